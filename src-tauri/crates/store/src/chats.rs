//! The list of chats.

use errand_agent::Status;
use errand_problem::{Code, Problem, Result};
use rusqlite::{OptionalExtension, Row};
use serde::Serialize;
use ts_rs::TS;

use crate::columns::Word;
use crate::{ChatLock, Store, Survives};

const SUMMARIES: &str = "SELECT chats.id, title, chats.created_at, updated_at, depth, status FROM chats JOIN messages ON messages.id = leaf_id";

#[derive(Debug, Clone, PartialEq, Eq, Serialize, TS)]
#[non_exhaustive]
pub struct ChatSummary {
    pub id: String,
    pub title: String,
    /// Milliseconds since 1970.
    pub created_at: i64,
    pub updated_at: i64,
    /// The messages in the branch that is shown.
    pub message_count: u32,
    /// That of the last message.
    pub status: Status,
}

impl Store {
    /// Every chat, the latest to change first.
    pub fn chats(&self) -> Result<Vec<ChatSummary>> {
        self.read(|db| {
            let mut query =
                db.prepare_cached(&format!("{SUMMARIES} ORDER BY updated_at DESC, leaf_id DESC"))?;
            Ok(query.query_map([], summary)?.collect::<Result<_, _>>()?)
        })
    }

    pub fn chat(&self, id: &str) -> Result<ChatSummary> {
        let found = self.read(|db| {
            Ok(db
                .prepare_cached(&format!("{SUMMARIES} WHERE chats.id = ?"))?
                .query_row([id], summary)
                .optional()?)
        })?;
        found.ok_or_else(|| no_such_chat(id))
    }

    pub fn rename_chat(&self, id: &str, title: &str) -> Result<()> {
        let changed = self.write(Survives::Kill, |db| {
            Ok(db.execute("UPDATE chats SET title = ? WHERE id = ?", [title, id])?)
        })?;
        if changed == 0 { Err(no_such_chat(id)) } else { Ok(()) }
    }

    pub fn delete_chat(&self, lock: ChatLock) -> Result<()> {
        self.write(Survives::Kill, |db| {
            Ok(db.execute("DELETE FROM chats WHERE id = ?", [lock.chat()])?)
        })?;
        self.discard_lock(lock);
        Ok(())
    }
}

fn summary(row: &Row) -> rusqlite::Result<ChatSummary> {
    let (id, title, created_at, updated_at, message_count, Word(status)) = row.try_into()?;
    Ok(ChatSummary { id, title, created_at, updated_at, message_count, status })
}

pub(crate) fn no_such_chat(id: &str) -> Problem {
    Problem::new(
        Code::NotFound,
        format!("There is no chat with the id `{id}`."),
        "Choose one from the list of chats (`errand history list`).",
    )
}
