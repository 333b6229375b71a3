//! `search_files`

use std::fmt;
use std::io::{self, Read};
use std::path::{Path, PathBuf};

use errand_documents::text;
use errand_platform::redact;
use errand_platform::text::{clip, counted};
use errand_problem::{Problem, Result};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use ts_rs::TS;

use super::skipped::{MAX_SEARCHED_FILE_BYTES, SkipReason, SkippedFiles};
use super::walk::{Entry, Kind, Walk};
use crate::Scope;
use crate::folders::place::Place;
use crate::folders::spelling::folded;
use crate::paging::Paging;

const PAGE_MATCHES: usize = 100;
/// Past either of these only names are searched.
const MAX_SEARCHED_BYTES: usize = 256 << 20;
const MAX_SEARCHED_FILES: usize = 200_000;
const MAX_VISITED: usize = 1_000_000;
/// Enough to tell a photo or an archive from text, without reading it all.
const START_BYTES: u64 = 4 << 10;
const LINE_CHARS: usize = 200;
/// With this few matches, the start of a file often saves the call that would read it.
const MOST_WITH_STARTS: usize = 5;

#[derive(Deserialize, JsonSchema)]
pub(crate) struct Search {
    query: String,
    path: Option<String>,
    offset: Option<usize>,
}

#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize, JsonSchema, TS)]
#[non_exhaustive]
pub struct MatchesCard {
    pub query: String,
    /// The folder that was searched.
    pub name: String,
    pub matches: Vec<FileMatch>,
    /// There may be more matches: on the next page, or in what was skipped.
    pub truncated: bool,
    /// The `offset` of the next page, if there is one.
    #[serde(default)]
    #[ts(optional = nullable)]
    pub next_offset: Option<usize>,
    /// How many files' text was searched, on this page and those before it.
    #[serde(default)]
    #[ts(as = "Option<usize>", optional)]
    pub searched: usize,
    /// Only the names of these were searched.
    #[serde(default)]
    #[ts(as = "Option<Vec<SkippedFiles>>", optional)]
    pub skipped: Vec<SkippedFiles>,
}

#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize, JsonSchema, TS)]
#[non_exhaustive]
pub struct FileMatch {
    /// The path from the searched folder.
    pub name: String,
    /// None where the name itself matched.
    pub line: Option<usize>,
    /// The line, or for a name the start of the file or of the folder's list.
    pub text: String,
}

pub(crate) fn search(arguments: Search, scope: &Scope) -> Result<MatchesCard> {
    let wanted = folded(arguments.query.trim());
    if wanted.is_empty() {
        return Err(Problem::invalid("`query` is empty.", "Give the text to look for."));
    }
    let place = scope.folders.locate(&arguments.path.unwrap_or_default(), "")?;
    let paging = Paging::new(arguments.offset, &scope.caller);
    let mut reader =
        Reader { place: &place, scope, wanted, files: 0, bytes: 0, skipped: Vec::new() };
    let (matches, next_offset) = if place.is_file() {
        let itself = Entry { path: PathBuf::new(), kind: Kind::File };
        paging.items(reader.matches(&itself).into_iter(), PAGE_MATCHES)?
    } else {
        let mut walk = Walk::new(&place, scope, true)?;
        let found = walk.by_ref().take(MAX_VISITED).flat_map(|entry| reader.matches(&entry));
        let page = paging.items(found, PAGE_MATCHES)?;
        if page.1.is_none() && walk.next().is_some() {
            return Err(Problem::invalid(
                format!("There are more than {MAX_VISITED} files in {}.", place.name),
                "Call again with a folder further down as `path`.",
            ));
        }
        SkippedFiles::add_folders(&mut reader.skipped, &walk);
        SkippedFiles::add_granted(&mut reader.skipped, &place, &scope.folders);
        page
    };
    let Reader { files, skipped, .. } = reader;
    Ok(MatchesCard {
        query: arguments.query,
        name: place.name,
        matches,
        // A link holds no text of its own.
        truncated: next_offset.is_some()
            || skipped.iter().any(|own| own.reason != SkipReason::Link),
        next_offset,
        searched: files,
        skipped,
    })
}

/// Searches one entry after another, and keeps count of what it could and could not read.
struct Reader<'a> {
    place: &'a Place,
    scope: &'a Scope,
    wanted: String,
    files: usize,
    bytes: usize,
    skipped: Vec<SkippedFiles>,
}

impl Reader<'_> {
    fn matches(&mut self, Entry { path, kind }: &Entry) -> Vec<FileMatch> {
        let shown = if path.as_os_str().is_empty() { Path::new(&self.place.name) } else { path };
        let text = match kind {
            Kind::File => self.text(path, shown),
            Kind::Folder => Ok(String::new()),
            Kind::Other => Err(SkipReason::Link),
        };
        let text = text.unwrap_or_else(|reason| {
            SkippedFiles::add(&mut self.skipped, reason, shown);
            String::new()
        });
        let holds = |text: &str| folded(text).contains(&self.wanted);
        let found = |line, text: &str| FileMatch {
            name: shown.display().to_string(),
            line,
            text: clip(text.trim(), LINE_CHARS),
        };
        let by_name = path.file_name().filter(|name| holds(&name.to_string_lossy()));
        let lines = (1..).zip(text.lines()).filter(|(_, line)| holds(line));
        let by_text = lines.map(|(number, line)| found(Some(number), line));
        let by_name = by_name.map(|_| match kind {
            Kind::Folder => found(None, &self.names_in(path).unwrap_or_default()),
            _ => found(None, &text),
        });
        by_name.into_iter().chain(by_text).collect()
    }

    /// The first of a folder's names. They are only a hint, so one that can't be listed has none.
    fn names_in(&self, folder: &Path) -> Option<String> {
        let place = self.scope.folders.locate(self.place.full.join(folder).to_str()?, "").ok()?;
        let entries = Walk::new(&place, self.scope, false).ok()?.take(LINE_CHARS);
        let names = Vec::from_iter(entries.map(|entry| entry.path.display().to_string()));
        (!names.is_empty()).then(|| format!("This folder holds {}", names.join(", ")))
    }

    fn text(&mut self, path: &Path, shown: &Path) -> Result<String, SkipReason> {
        if self.bytes > MAX_SEARCHED_BYTES || self.files >= MAX_SEARCHED_FILES {
            return Err(SkipReason::OverLimit);
        }
        let bytes = self.read(path).map_err(|_| SkipReason::Unreadable)??;
        self.bytes += bytes.len();
        let (text, format) = text::decode(&bytes).ok_or(SkipReason::NotText)?;
        // A PDF may be all ASCII, and still not show its words.
        if text.starts_with("%PDF-") {
            return Err(SkipReason::NotText);
        }
        if format.guess().is_some() {
            SkippedFiles::add(&mut self.skipped, SkipReason::GuessedEncoding, shown);
        }
        self.files += 1;
        Ok(redact(&text))
    }

    fn read(&self, path: &Path) -> io::Result<Result<Vec<u8>, SkipReason>> {
        let path: PathBuf = self.place.relative.join(path).components().collect();
        let (file, mut bytes) = (self.place.root.open(path)?, Vec::new());
        (&file).take(START_BYTES).read_to_end(&mut bytes)?;
        // Even UTF-16 has no four zeros in a row.
        if bytes.windows(4).any(|run| run == [0; 4]) {
            return Ok(Err(SkipReason::NotText));
        } else if file.metadata()?.len() > MAX_SEARCHED_FILE_BYTES {
            return Ok(Err(SkipReason::TooLarge));
        }
        file.take(MAX_SEARCHED_FILE_BYTES).read_to_end(&mut bytes).map(|_| Ok(bytes))
    }
}

impl MatchesCard {
    pub(crate) fn cut_to_page(&mut self) -> Option<(usize, &mut Option<usize>)> {
        self.matches.get(PAGE_MATCHES)?;
        self.matches.truncate(PAGE_MATCHES);
        self.truncated = true;
        Some((PAGE_MATCHES, &mut self.next_offset))
    }
}

impl fmt::Display for MatchesCard {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Self { query, name, .. } = self;
        match (self.matches.is_empty(), self.truncated) {
            (false, _) => write!(f, "Matches for \"{query}\" in {name}.")?,
            (true, false) => write!(f, "Nothing matches \"{query}\" in {name}.")?,
            (true, true) => write!(
                f,
                "No match for \"{query}\" in the {} searched in {name}. It may be in what is named below.",
                counted(self.searched, "file")
            )?,
        }
        if self.matches.is_empty() && query.contains('*') {
            f.write_str(
                "\n[The query is plain text, with no wildcards: call again without the *.]",
            )?;
        }
        for FileMatch { name, line, text } in &self.matches {
            match line {
                Some(line) => write!(f, "\n{name}:{line}: {text}")?,
                None if text.is_empty() || self.matches.len() > MOST_WITH_STARTS => {
                    write!(f, "\n{name}")?
                }
                None => write!(f, "\n{name}, which says: {text:?}")?,
            }
        }
        self.skipped.iter().try_for_each(|skipped| write!(f, "\n{skipped}"))?;
        self.next_offset.iter().try_for_each(|next| {
            write!(f, "\n[There are more: call search_files again with offset {next}.]")
        })
    }
}
