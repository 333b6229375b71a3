//! `read_file`, and finding a file whose extension was left out.

use std::path::Path;

use errand_platform::text::page;
use errand_problem::{Code, Problem, Result};
use schemars::JsonSchema;
use serde::Deserialize;

use super::folders::Place;
use super::{FileAction, FileCard};
use crate::Scope;

const PAGE_CHARS: usize = 100_000;

#[derive(Deserialize, JsonSchema)]
pub(crate) struct Named {
    /// The folder, relative to the workspace; `.` for the workspace itself.
    pub(super) path: String,
    pub(super) filename: String,
}

#[derive(Deserialize, JsonSchema)]
pub(crate) struct Read {
    #[serde(flatten)]
    file: Named,
    /// The character to start at, for reading on in a long file.
    offset: Option<usize>,
}

pub(crate) fn read(arguments: Read, scope: &Scope) -> Result<FileCard> {
    let place = arguments.file.find(scope)?;
    let (bytes, _) = place.load()?.ok_or_else(|| missing(&place, &[]))?;
    // Before it is cut into pages, or a key might survive in two halves.
    let text = errand_platform::redact(&place.decode(&bytes)?.0);
    let (text, next_offset) = page(&text, arguments.offset.unwrap_or(0), PAGE_CHARS)?;
    Ok(FileCard {
        action: FileAction::Read,
        path: place.full.display().to_string(),
        name: place.name,
        size: bytes.len() as u64,
        text: Some(text.to_owned()),
        next_offset,
    })
}

impl Named {
    /// Exactly this name, with `extension` added unless it is there already.
    pub(super) fn place(&self, extension: &str, scope: &Scope) -> Result<Place> {
        if self.filename.trim().is_empty()
            || Path::new(&self.filename).file_name().is_none()
            || self.filename.ends_with('/')
        {
            return Err(Problem::invalid(
                "`filename` does not name a file.",
                "Give a name such as notes.md.",
            ));
        }
        if extension.contains(['/', '\\']) {
            return Err(Problem::invalid(
                "`extension` holds a slash.",
                "Give one such as md, and put folders in `path`.",
            ));
        }
        let ending = format!(".{}", extension.trim().trim_start_matches('.'));
        let is_complete =
            ending == "." || self.filename.to_lowercase().ends_with(&ending.to_lowercase());
        let filename = if is_complete {
            self.filename.clone()
        } else {
            format!("{}{ending}", self.filename.trim_end_matches('.'))
        };
        scope.folders.locate(&self.path, &filename)
    }

    /// The file of this name, or else the only one that has this name and an extension.
    pub(super) fn find(&self, scope: &Scope) -> Result<Place> {
        let place = self.place("", scope)?;
        if place.is_file() {
            return Ok(place);
        }
        let has_extension =
            place.full.extension().and_then(|extension| extension.to_str()).is_some_and(
                |extension| extension.len() <= 4 && extension.chars().all(char::is_alphabetic),
            );
        match candidates(&place, scope).as_slice() {
            [] if place.root.exists(&place.relative) => Ok(place),
            // `notes.md` is a whole name, and doesn't mean `notes.md.bak`.
            [only] if !has_extension => {
                scope.folders.locate(&place.full.with_file_name(only).to_string_lossy(), "")
            }
            others => Err(missing(&place, others)),
        }
    }
}

/// The files beside `place` that are its name plus an extension.
pub(super) fn candidates(place: &Place, scope: &Scope) -> Vec<String> {
    let start = format!("{}.", place.full.file_name().unwrap_or_default().to_string_lossy());
    let is_protected = scope.folders.protection();
    let neighbours = place
        .relative
        .parent()
        .and_then(|folder| place.root.read_dir(folder).ok())
        .into_iter()
        .flatten()
        .flatten();
    let files = neighbours
        .filter(|entry| entry.file_type().is_ok_and(|kind| !kind.is_dir()))
        .filter_map(|entry| entry.file_name().into_string().ok());
    let mut names: Vec<String> = files
        .filter(|name| name.starts_with(&start) && !is_protected(&place.full.with_file_name(name)))
        .collect();
    names.sort();
    names
}

pub(super) fn missing(place: &Place, candidates: &[String]) -> Problem {
    let fix = if candidates.is_empty() {
        "Check its name and folder with list_files.".to_owned()
    } else {
        format!("Name one of these in full: {}.", candidates.join(", "))
    };
    Problem::new(Code::NotFound, format!("The file {} does not exist.", place.name), fix)
}
