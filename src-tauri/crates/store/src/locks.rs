//! A turn has an owner: whoever holds its chat's file lock. The OS frees it when the owner dies.

use std::fs::{self, File, TryLockError};
use std::io;
use std::path::{Path, PathBuf};

use errand_problem::{Code, Problem, Result};

use crate::Store;
use crate::connections::BUSY_TIMEOUT;
use crate::error::Fault;

/// The right to write to one chat, until dropped.
#[derive(Debug)]
pub struct ChatLock {
    file: File,
    chat: String,
}

impl ChatLock {
    pub fn chat(&self) -> &str {
        &self.chat
    }
}

impl Drop for ChatLock {
    fn drop(&mut self) {
        // Closing alone would leave it locked while a child that is being started shares the descriptor.
        if let Err(error) = self.file.unlock() {
            tracing::warn!(%error, "could not unlock a chat");
        }
    }
}

impl Store {
    /// Takes a chat, new or old, and settles any turn that its last owner left running.
    pub fn lock(&self, chat: &str) -> Result<ChatLock> {
        let busy = || {
            Problem::new(
                Code::Busy,
                "This chat is busy with another reply.",
                "Wait for it to finish, or stop it.",
            )
        };
        let lock = self.try_lock(chat)?.ok_or_else(busy)?;
        self.settle_interrupted(&lock, BUSY_TIMEOUT)?;
        Ok(lock)
    }

    pub(crate) fn try_lock(&self, chat: &str) -> Result<Option<ChatLock>> {
        let attempt = || {
            let file = open(&self.path, &file_name(chat))?;
            match file.try_lock() {
                Ok(()) => Ok(Some(ChatLock { file, chat: chat.to_owned() })),
                Err(TryLockError::WouldBlock) => Ok(None),
                Err(TryLockError::Error(error)) => Err(error),
            }
        };
        attempt().map_err(|error| Fault::Io(error).explain(&self.path))
    }

    pub(crate) fn lock_path(&self, lock: &ChatLock) -> PathBuf {
        folder(&self.path).join(file_name(&lock.chat))
    }

    /// Only for a chat that is gone: with its file removed, two programs could each lock a new one.
    pub(crate) fn discard_lock(&self, lock: ChatLock) {
        let path = self.lock_path(&lock);
        drop(lock);
        if let Err(error) = fs::remove_file(path) {
            tracing::warn!(%error, "could not remove a chat's lock file");
        }
    }
}

/// Opens a lock file that belongs to the database.
pub(crate) fn open(database: &Path, name: &str) -> io::Result<File> {
    let folder = folder(database);
    fs::create_dir_all(&folder)?;
    File::options().create(true).truncate(false).write(true).open(folder.join(name))
}

fn folder(database: &Path) -> PathBuf {
    database.with_added_extension("locks")
}

/// Hex, so that no id can name another folder, or clash where letter case is ignored.
fn file_name(chat: &str) -> String {
    chat.bytes().take(100).fold("chat-".to_owned(), |name, byte| name + &format!("{byte:02x}"))
}
