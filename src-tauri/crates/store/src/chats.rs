//! The list of chats.

use errand_agent::Status;
use errand_problem::{Code, Problem, Result};
use rusqlite::{OptionalExtension, Row, params};
use serde::{Deserialize, Serialize};
use ts_rs::TS;

use crate::columns::{Json, Word};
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

/// What one chat does differently from the others.
#[derive(Debug, Clone, Default, PartialEq, Eq, Serialize, Deserialize, TS)]
#[serde(default)]
#[non_exhaustive]
pub struct ChatOptions {
    /// Added to the user's instructions for all chats.
    pub instructions: String,
    /// The names of what is switched off in it.
    pub servers_off: Vec<String>,
    pub tools_off: Vec<String>,
    pub handlers_off: Vec<String>,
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

    /// Renames a chat unless its title is no longer `old`.
    pub fn retitle_chat(&self, id: &str, old: &str, new: &str) -> Result<()> {
        self.write(Survives::Kill, |db| {
            Ok(db
                .execute("UPDATE chats SET title = ? WHERE id = ? AND title = ?", [new, id, old])
                .map(drop)?)
        })
    }

    pub fn chat_options(&self, id: &str) -> Result<ChatOptions> {
        let found = self.read(|db| {
            Ok(db
                .prepare_cached("SELECT options FROM chats WHERE id = ?")?
                .query_row([id], |row| row.get(0))
                .optional()?)
        })?;
        found.map(|Json(options)| options).ok_or_else(|| no_such_chat(id))
    }

    pub fn set_chat_options(&self, id: &str, options: &ChatOptions) -> Result<()> {
        let changed = self.write(Survives::Kill, |db| {
            Ok(db
                .execute("UPDATE chats SET options = ? WHERE id = ?", params![Json(options), id])?)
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
