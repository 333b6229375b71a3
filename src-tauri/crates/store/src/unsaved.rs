//! While another program has the history locked, a running reply waits in a file beside it.
//! Whoever takes the chat next saves it, so Stop, Quit and a kill lose nothing meanwhile.

use std::io::ErrorKind;
use std::path::PathBuf;
use std::time::Duration;

use errand_agent::{Change, Message, MessageId, Part, Status, Usage};
use errand_platform::files::write_atomically;
use errand_problem::{Code, Problem, Result};
use serde::{Deserialize, Serialize};

use crate::error::Fault;
use crate::{ChatLock, Store};

/// For a write that will be tried again.
pub(crate) const SHORT_WAIT: Duration = Duration::from_millis(200);

#[derive(Serialize, Deserialize)]
struct Unsaved {
    id: MessageId,
    status: Status,
    model: Option<String>,
    usage: Option<Usage>,
    parts: Vec<(usize, Part)>,
    part_count: usize,
}

impl Store {
    /// Like `save`, but a locked history fails at once with the code `busy`, and the change is kept in a file.
    /// The next change must hold all of this one too.
    pub fn save_or_set_aside(&self, lock: &ChatLock, change: &Change) -> Result<()> {
        let problem = match self.save_within(SHORT_WAIT, lock, change) {
            Err(problem) if problem.code == Code::Busy => problem,
            saved => return saved.and_then(|()| self.forget_unsaved(lock)),
        };
        let parts =
            change.parts.iter().map(|(index, part)| (*index, part.for_storage().into_owned()));
        let unsaved = Unsaved {
            id: change.id,
            status: change.status,
            model: change.model.clone(),
            usage: change.usage,
            parts: parts.collect(),
            part_count: change.part_count,
        };
        let bytes = serde_json::to_vec(&unsaved).map_err(Problem::internal)?;
        write_atomically(&self.unsaved_path(lock), &bytes).and(Err(problem))
    }

    /// Applies what was set aside for this message, and returns the positions of the parts that it changed.
    pub(crate) fn take_up_unsaved(
        &self,
        lock: &ChatLock,
        message: &mut Message,
    ) -> Result<Vec<usize>> {
        let read = std::fs::read(self.unsaved_path(lock));
        let unsaved = match read.and_then(|bytes| Ok(serde_json::from_slice::<Unsaved>(&bytes)?)) {
            Ok(unsaved) if unsaved.id == message.id => unsaved,
            Err(error) if error.kind() != ErrorKind::NotFound => {
                return Err(Fault::Io(error).explain(&self.unsaved_path(lock)));
            }
            _ => return Ok(Vec::new()),
        };
        (message.status, message.model, message.usage) =
            (unsaved.status, unsaved.model, unsaved.usage);
        message.parts.truncate(unsaved.part_count);
        let positions = unsaved.parts.iter().map(|(index, _)| *index).collect();
        for (index, part) in unsaved.parts {
            match message.parts.get_mut(index) {
                Some(old) => *old = part,
                None => message.parts.push(part),
            }
        }
        Ok(positions)
    }

    pub(crate) fn forget_unsaved(&self, lock: &ChatLock) -> Result<()> {
        match std::fs::remove_file(self.unsaved_path(lock)) {
            Err(error) if error.kind() != ErrorKind::NotFound => {
                Err(Fault::Io(error).explain(&self.path))
            }
            _ => Ok(()),
        }
    }

    fn unsaved_path(&self, lock: &ChatLock) -> PathBuf {
        self.lock_path(lock).with_added_extension("unsaved")
    }
}
