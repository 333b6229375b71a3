//! The result of reading or changing one file.

use std::fmt;

use errand_documents::Picture;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use ts_rs::TS;

use crate::folders::place::Place;

#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize, JsonSchema, TS)]
#[non_exhaustive]
pub struct FileCard {
    pub action: FileAction,
    /// The full path.
    pub path: String,
    /// The path from the workspace, or the full path of a file outside it.
    pub name: String,
    /// In bytes.
    pub size: u64,
    /// What was read, or the start of what was written, added or deleted. None for a binary file.
    pub text: Option<String>,
    /// The character at which the rest begins, if `text` is not all of it.
    pub next_offset: Option<usize>,
    /// The SHA-256 of the file, as it was read or as it was left. None if some of it could not be read.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    #[ts(optional)]
    pub hash: Option<String>,
    /// The encoding that it was read in, if that was a guess.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    #[ts(optional)]
    pub guessed_encoding: Option<String>,
    /// Such as PDF or Word, if `text` is Markdown that stands for the file.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    #[ts(optional)]
    pub format: Option<String>,
    /// The first page or slide that was read.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    #[ts(optional)]
    pub page: Option<u32>,
    /// The first sheet that was read.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    #[ts(optional)]
    pub sheet: Option<String>,
    /// What was guessed or left out.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    #[ts(as = "Option<Vec<String>>", optional)]
    pub notes: Vec<String>,
    /// What the caller can do next. The card doesn't show it.
    #[serde(skip)]
    pub(crate) advice: Vec<String>,
    /// They go into the result's content.
    #[serde(skip)]
    pub(crate) pictures: Vec<Picture>,
}

impl FileCard {
    pub(super) fn new(action: FileAction, place: &Place, size: usize) -> Self {
        let (text, next_offset, hash, guessed_encoding, format, page, sheet) = Default::default();
        let (notes, advice, pictures) = Default::default();
        let (path, name) = (place.full.display().to_string(), place.name.clone());
        Self {
            action,
            path,
            name,
            size: size as u64,
            text,
            next_offset,
            hash,
            guessed_encoding,
            format,
            page,
            sheet,
            notes,
            advice,
            pictures,
        }
    }
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize, JsonSchema, TS)]
#[serde(rename_all = "snake_case")]
#[non_exhaustive]
pub enum FileAction {
    Created,
    Edited,
    Deleted,
    Read,
    Appended,
}

/// What was read comes first, so that a position in the result is also one in the page.
impl fmt::Display for FileCard {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Self { name, size, .. } = self;
        match (self.action, self.text.as_deref().unwrap_or_default()) {
            (FileAction::Created, _) => write!(f, "Created {name} ({size} bytes).")?,
            (FileAction::Edited, _) => write!(f, "Edited {name} (now {size} bytes).")?,
            (FileAction::Appended, _) => write!(f, "Added to the end of {name}.")?,
            (FileAction::Deleted, _) => return write!(f, "Deleted {name}."),
            (FileAction::Read, "") if !self.pictures.is_empty() => {
                write!(f, "[{name} is a picture]")?
            }
            (FileAction::Read, "") if self.format.is_some() => write!(f, "[{name} has no text]")?,
            (FileAction::Read, "") => write!(f, "[{name} is empty]")?,
            (FileAction::Read, text) => f.write_str(text)?,
        }
        if let Some(encoding) = &self.guessed_encoding {
            write!(
                f,
                "\n[The encoding was guessed: {encoding}. If the text looks wrong, call read_file with another `encoding`, and give that to each change too.]"
            )?;
        }
        if self.hash.is_none()
            && self.format.is_none()
            && self.text.as_ref().is_some_and(|text| text.contains('\u{fffd}'))
        {
            f.write_str(
                "\n[Some bytes are not text in this encoding. Each is shown as \u{fffd}.]",
            )?;
        }
        self.notes.iter().chain(&self.advice).try_for_each(|note| write!(f, "\n[{note}]"))?;
        match self.next_offset.filter(|_| self.action == FileAction::Read) {
            Some(next) => write!(f, "\n[There is more: read again with offset {next}.]"),
            None => Ok(()),
        }
    }
}
