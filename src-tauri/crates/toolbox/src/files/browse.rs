//! `list_files` and `search_files`. Neither follows links.

use std::collections::VecDeque;
use std::fmt;
use std::path::PathBuf;

use errand_platform::redact;
use errand_platform::text::{self, clip};
use errand_problem::{Code, Problem, Result};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use ts_rs::TS;

use super::folders::Place;
use crate::Scope;

const MAX_LISTED: usize = 500;
const MAX_VISITED: usize = 20_000;
const MAX_MATCHES: usize = 100;
const MAX_SEARCHED_FILE_BYTES: u64 = 4 << 20;
const MAX_SEARCHED_BYTES: u64 = 256 << 20;
const LINE_CHARS: usize = 200;
/// Folders that are listed but not entered, as are those whose name starts with a dot.
const BULKY: &[&str] = &["node_modules", "__pycache__"];

#[derive(Deserialize, JsonSchema)]
pub(crate) struct List {
    /// The folder, relative to the workspace, which is the default.
    path: Option<String>,
    /// Include what is in its folders.
    recursive: Option<bool>,
}

#[derive(Deserialize, JsonSchema)]
pub(crate) struct Search {
    query: String,
    /// The folder to search in and below; by default the workspace.
    path: Option<String>,
}

#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize, JsonSchema, TS)]
#[non_exhaustive]
pub struct FolderCard {
    /// The full path.
    pub path: String,
    pub name: String,
    pub entries: Vec<FolderEntry>,
    /// There are more entries than these.
    pub truncated: bool,
}

#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize, JsonSchema, TS)]
#[non_exhaustive]
pub struct FolderEntry {
    /// The path from the listed folder.
    pub name: String,
    pub is_folder: bool,
    /// In bytes; none for all but a plain file.
    pub size: Option<u64>,
}

#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize, JsonSchema, TS)]
#[non_exhaustive]
pub struct MatchesCard {
    pub query: String,
    /// The folder that was searched.
    pub name: String,
    pub matches: Vec<FileMatch>,
    /// A limit ended the search, or a file was too large or could not be read.
    pub truncated: bool,
}

#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize, JsonSchema, TS)]
#[non_exhaustive]
pub struct FileMatch {
    /// The path from the searched folder.
    pub name: String,
    /// None where the name itself matched.
    pub line: Option<usize>,
    pub text: String,
}

pub(crate) fn list(arguments: List, scope: &Scope) -> Result<FolderCard> {
    let place = scope.folders.locate(&arguments.path.unwrap_or_default(), "")?;
    let (mut entries, mut truncated) = walk(&place, scope, arguments.recursive.unwrap_or(false))?;
    truncated |= entries.len() > MAX_LISTED;
    entries.truncate(MAX_LISTED);
    entries.sort_by_cached_key(|entry| PathBuf::from(entry.name.to_lowercase()));
    Ok(FolderCard { path: place.full.display().to_string(), name: place.name, entries, truncated })
}

pub(crate) fn search(arguments: Search, scope: &Scope) -> Result<MatchesCard> {
    let wanted = arguments.query.trim().to_lowercase();
    if wanted.is_empty() {
        return Err(Problem::invalid("`query` is empty.", "Give the text to look for."));
    }
    let place = scope.folders.locate(&arguments.path.unwrap_or_default(), "")?;
    let (entries, mut truncated) = walk(&place, scope, true)?;
    let (mut matches, mut searched) = (Vec::new(), 0);
    for FolderEntry { name, size, .. } in entries {
        if matches.len() > MAX_MATCHES || searched > MAX_SEARCHED_BYTES {
            truncated = true;
            break;
        }
        if name
            .rsplit(std::path::MAIN_SEPARATOR)
            .next()
            .is_some_and(|own| own.to_lowercase().contains(&wanted))
        {
            matches.push(FileMatch { name: name.clone(), line: None, text: String::new() });
        }
        let Some(size) = size else { continue };
        let Some(Ok(bytes)) =
            (size <= MAX_SEARCHED_FILE_BYTES).then(|| place.root.read(place.relative.join(&name)))
        else {
            truncated = true;
            continue;
        };
        searched += size;
        let text = text::decode(&bytes).map(|(text, _)| redact(&text)).unwrap_or_default();
        let lines = (1..)
            .zip(text.lines())
            .filter(|(_, line)| line.to_lowercase().contains(&wanted))
            .take(MAX_MATCHES + 1);
        matches.extend(lines.map(|(number, line)| FileMatch {
            name: name.clone(),
            line: Some(number),
            text: clip(line.trim(), LINE_CHARS),
        }));
    }
    truncated |= matches.len() > MAX_MATCHES;
    matches.truncate(MAX_MATCHES);
    Ok(MatchesCard { query: arguments.query, name: place.name, matches, truncated })
}

/// A folder's entries, the shallowest first, and whether some were left out.
fn walk(place: &Place, scope: &Scope, recursive: bool) -> Result<(Vec<FolderEntry>, bool)> {
    if !place.root.is_dir(&place.relative) {
        return Err(Problem::new(
            Code::NotFound,
            format!("There is no folder {}.", place.name),
            "List the workspace to see what there is.",
        ));
    }
    let is_protected = scope.folders.protection();
    let (mut entries, mut incomplete) = (Vec::new(), false);
    let mut folders = VecDeque::from([PathBuf::new()]);
    while let Some(folder) = folders.pop_front() {
        let mut found: Vec<_> = match place.root.read_dir(place.relative.join(&folder)) {
            Ok(found) => found.flatten().take(MAX_VISITED + 1).collect(),
            Err(error) if entries.is_empty() => return Err(place.failure("list", &error)),
            Err(_) => {
                incomplete = true;
                continue;
            }
        };
        found.sort_by_key(cap_std::fs::DirEntry::file_name);
        for entry in found {
            let path = folder.join(entry.file_name());
            let Some(metadata) =
                entry.metadata().ok().filter(|_| !is_protected(&place.full.join(&path)))
            else {
                continue;
            };
            if entries.len() == MAX_VISITED {
                return Ok((entries, true));
            }
            entries.push(FolderEntry {
                name: path.display().to_string(),
                is_folder: metadata.is_dir(),
                size: metadata.is_file().then(|| metadata.len()),
            });
            let is_entered = entry
                .file_name()
                .to_str()
                .is_some_and(|name| !name.starts_with('.') && !BULKY.contains(&name));
            if recursive && metadata.is_dir() && is_entered {
                folders.push_back(path);
            }
        }
    }
    Ok((entries, incomplete))
}

impl fmt::Display for FolderCard {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        if self.entries.is_empty() {
            return write!(f, "There is nothing in {}.", self.name);
        }
        write!(f, "In {}:", self.name)?;
        for FolderEntry { name, is_folder, size } in &self.entries {
            match size {
                Some(size) => write!(f, "\n{name} ({size} bytes)")?,
                None => write!(f, "\n{name}{}", if *is_folder { "/" } else { "" })?,
            }
        }
        if self.truncated {
            f.write_str("\n[There are more: list a folder further down.]")
        } else {
            Ok(())
        }
    }
}

impl fmt::Display for MatchesCard {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let found = if self.matches.is_empty() { "Nothing matches" } else { "Matches for" };
        write!(f, "{found} \"{}\" in {}.", self.query, self.name)?;
        for FileMatch { name, line, text } in &self.matches {
            match line {
                Some(line) => write!(f, "\n{name}:{line}: {text}")?,
                None => write!(f, "\n{name}")?,
            }
        }
        if self.truncated {
            f.write_str("\n[Not everything was searched: narrow the query or the folder.]")
        } else {
            Ok(())
        }
    }
}
