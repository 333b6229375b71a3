//! A planned change to one file: shown as a diff, or made with its undo saved first.

use std::time::Duration;

use cap_std::fs::Permissions;
use errand_agent::Preview;
use errand_platform::text::{self, clip, page};
use errand_problem::{Code, Problem, Result};
use similar::TextDiff;

use super::folders::Place;
use super::{FileAction, FileCard, UndoStore, hash};
use crate::{Mode, Scope};

const MAX_DIFF_CHARS: usize = 100_000;
const CARD_CHARS: usize = 8_000;
/// After this the diff is still right, but may not be the shortest.
const DIFF_PATIENCE: Duration = Duration::from_secs(1);

/// None stands for no file.
pub(crate) struct Change {
    pub(super) place: Place,
    pub(super) before: Option<(Vec<u8>, Permissions)>,
    pub(super) after: Option<Vec<u8>>,
}

impl Change {
    pub(crate) fn preview(&self) -> Preview {
        let as_text = |bytes: Option<&[u8]>| match bytes.map(text::decode) {
            Some(Some((text, _))) => text.replace("\r\n", "\n"),
            Some(None) => "[a binary file]\n".to_owned(),
            None => String::new(),
        };
        let (old, new) = (as_text(self.old_bytes()), as_text(self.after.as_deref()));
        let diff = TextDiff::configure()
            .timeout(DIFF_PATIENCE)
            .diff_lines(&old, &new)
            .unified_diff()
            .missing_newline_hint(false)
            .to_string();
        Preview::new(
            self.place.name.clone(),
            clip(&diff, MAX_DIFF_CHARS),
            self.old_bytes().map(hash),
        )
    }

    pub(crate) fn apply(self, scope: &Scope) -> Result<FileCard> {
        if matches!(&scope.mode, Mode::RunIfUnchanged(expected) if *expected != self.old_bytes().map(hash))
        {
            let message = format!(
                "{} changed after the preview was made, so it was left alone.",
                self.place.name
            );
            return Err(Problem::new(
                Code::Busy,
                message,
                "Read it again, then repeat the change.",
            ));
        }
        let undo = scope.undo.as_ref().map(|(folder, call)| (UndoStore::new(folder.clone()), call));
        if let Some((store, call)) = &undo {
            store.save(call, &self)?;
        }
        let written = match &self.after {
            Some(bytes) => self.place.store(
                bytes,
                self.before.as_ref().map(|(_, permissions)| permissions.clone()),
                self.before.is_some(),
            ),
            None => self.place.remove(),
        };
        if let (Err(_), Some((store, call))) = (&written, &undo) {
            store.forget(call)?;
        }
        written.and_then(|()| self.card())
    }

    pub(super) fn old_bytes(&self) -> Option<&[u8]> {
        self.before.as_ref().map(|(bytes, _)| bytes.as_slice())
    }

    fn card(&self) -> Result<FileCard> {
        let (action, bytes) = match (self.old_bytes(), self.after.as_deref()) {
            (None, bytes) => (FileAction::Created, bytes.unwrap_or_default()),
            (Some(_), Some(bytes)) => (FileAction::Edited, bytes),
            (Some(bytes), None) => (FileAction::Deleted, bytes),
        };
        let whole = text::decode(bytes).map(|(text, _)| text);
        let (text, next_offset) =
            whole.as_deref().map(|whole| page(whole, 0, CARD_CHARS)).transpose()?.unzip();
        Ok(FileCard {
            action,
            path: self.place.full.display().to_string(),
            name: self.place.name.clone(),
            size: bytes.len() as u64,
            text: text.map(str::to_owned),
            next_offset: next_offset.flatten(),
        })
    }
}
