//! The file tools. Each reaches a file through [`Folders::locate`] and nothing else.

mod browse;
mod change;
mod folders;
mod read;
mod undo;
mod write;

use std::fmt;

use parking_lot::Mutex;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use sha2::{Digest, Sha256};
use ts_rs::TS;

pub(crate) use browse::{FolderCard, MatchesCard, list, search};
pub(crate) use change::Change;
pub use folders::Folders;
pub(crate) use read::read;
pub use undo::{UndoState, UndoStore};
pub(crate) use write::{create, delete, edit, replace};

/// Held from reading a file to replacing it, so that two chats can't lose each other's change.
pub(crate) static CHANGING: Mutex<()> = Mutex::new(());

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
    /// What was read, or the start of what was written or deleted. None for a binary file.
    pub text: Option<String>,
    /// The character at which the rest begins, if `text` is not all of it.
    pub next_offset: Option<usize>,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize, JsonSchema, TS)]
#[serde(rename_all = "snake_case")]
#[non_exhaustive]
pub enum FileAction {
    Created,
    Edited,
    Deleted,
    Read,
}

impl fmt::Display for FileCard {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Self { name, size, .. } = self;
        match (self.action, self.text.as_deref().unwrap_or_default(), self.next_offset) {
            (FileAction::Created, ..) => write!(f, "Created {name} ({size} bytes)."),
            (FileAction::Edited, ..) => write!(f, "Edited {name} (now {size} bytes)."),
            (FileAction::Deleted, ..) => write!(f, "Deleted {name}."),
            (FileAction::Read, "", _) => write!(f, "[{name} is empty]"),
            (FileAction::Read, text, None) => f.write_str(text),
            (FileAction::Read, text, Some(next)) => {
                write!(f, "{text}\n[There is more: read again with offset {next}.]")
            }
        }
    }
}

fn hash(bytes: &[u8]) -> String {
    format!("{:x}", Sha256::digest(bytes))
}
