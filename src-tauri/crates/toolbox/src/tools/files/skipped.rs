//! What a search or a listing did not look into, so that "nothing found" never stands for "not looked at".

use std::fmt;
use std::path::Path;

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use ts_rs::TS;

use super::walk::Walk;
use crate::folders::place::Place;
use crate::folders::{Folders, resolve};

pub(super) const MAX_SEARCHED_TEXT_BYTES: u64 = 4 << 20;
const MOST_NAMED: usize = 3;

#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize, JsonSchema, TS)]
#[non_exhaustive]
pub struct SkippedFiles {
    pub reason: SkipReason,
    pub count: usize,
    /// The first few.
    pub names: Vec<String>,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize, JsonSchema, TS)]
#[serde(rename_all = "snake_case")]
#[non_exhaustive]
pub enum SkipReason {
    NotText,
    TooLarge,
    Unreadable,
    /// The search had already read as much as one may.
    OverLimit,
    /// A link, a device, a pipe or a socket.
    Link,
    HiddenFolder,
    UnreadableFolder,
    /// It lies outside the workspace, which is all that was asked for.
    GrantedFolder,
    /// It was searched, but perhaps as the wrong characters.
    GuessedEncoding,
    Encrypted,
    Damaged,
    /// Some or all of its pages are pictures. Any others were searched.
    Scanned,
}

impl SkippedFiles {
    pub(super) fn add(all: &mut Vec<Self>, reason: SkipReason, path: &Path) {
        let position = all.iter().position(|own| own.reason == reason).unwrap_or_else(|| {
            all.push(Self { reason, count: 0, names: Vec::new() });
            all.len() - 1
        });
        let own = &mut all[position];
        own.count += 1;
        own.names.extend((own.count <= MOST_NAMED).then(|| path.display().to_string()));
    }

    /// Whoever names no folder may mean all that Errand can reach.
    pub(super) fn add_granted(all: &mut Vec<Self>, place: &Place, folders: &Folders) {
        if resolve(&folders.workspace).is_ok_and(|workspace| workspace == place.full) {
            let outside = folders.granted.iter().filter(|folder| !folder.starts_with(&place.full));
            outside.for_each(|folder| Self::add(all, SkipReason::GrantedFolder, folder));
        }
    }

    pub(super) fn add_folders(all: &mut Vec<Self>, walk: &Walk) {
        walk.hidden.iter().for_each(|path| Self::add(all, SkipReason::HiddenFolder, path));
        walk.unreadable.iter().for_each(|path| Self::add(all, SkipReason::UnreadableFolder, path));
    }
}

impl fmt::Display for SkippedFiles {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let (noun, why) = match self.reason {
            SkipReason::NotText => ("file", "not text".to_owned()),
            SkipReason::TooLarge => ("file", format!("over {} MiB of text, or too large a document", MAX_SEARCHED_TEXT_BYTES >> 20)),
            SkipReason::Encrypted => ("file", "protected by a password".to_owned()),
            SkipReason::Damaged => ("file", "damaged".to_owned()),
            SkipReason::Scanned => ("file", "read_file shows them as pictures".to_owned()),
            SkipReason::Unreadable => ("file", "could not be read".to_owned()),
            SkipReason::OverLimit => {
                ("file", "past the limit of one search; search again to go on, or give a smaller folder as `path`".to_owned())
            }
            SkipReason::Link => ("link", "not followed".to_owned()),
            SkipReason::HiddenFolder => {
                ("folder", "hidden or of packages; give one as `path` to look in it".to_owned())
            }
            SkipReason::UnreadableFolder => ("folder", "could not be opened".to_owned()),
            SkipReason::GrantedFolder => (
                "folder",
                "granted, outside the workspace; give one as `path` to look in it".to_owned(),
            ),
            SkipReason::GuessedEncoding => {
                ("file", "it may hide a match; read_file takes an `encoding`".to_owned())
            }
        };
        let more = if self.count > self.names.len() { ", …" } else { "" };
        let count = errand_platform::text::counted(self.count, noun);
        let verb = match self.reason {
            SkipReason::GuessedEncoding => "Guessed the encoding of",
            SkipReason::Scanned => "Skipped the scanned pages of",
            _ => "Skipped",
        };
        write!(f, "[{verb} {count} ({why}): {}{more}]", self.names.join(", "))
    }
}
