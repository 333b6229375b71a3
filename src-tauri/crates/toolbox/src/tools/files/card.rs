//! The result of reading or changing one file.

use std::fmt;

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use ts_rs::TS;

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
            (FileAction::Read, "") => write!(f, "[{name} is empty]")?,
            (FileAction::Read, text) => f.write_str(text)?,
        }
        if let Some(encoding) = &self.guessed_encoding {
            write!(
                f,
                "\n[The encoding was guessed: {encoding}. If the text looks wrong, call read_file with another `encoding`, and give that to each change too.]"
            )?;
        }
        if self.hash.is_none() && self.text.as_ref().is_some_and(|text| text.contains('\u{fffd}')) {
            f.write_str(
                "\n[Some bytes are not text in this encoding. Each is shown as \u{fffd}.]",
            )?;
        }
        match self.next_offset.filter(|_| self.action == FileAction::Read) {
            Some(next) => write!(f, "\n[There is more: read again with offset {next}.]"),
            None => Ok(()),
        }
    }
}
