//! A chat's tree of messages.

use std::time::Duration;

use errand_agent::{Change, Message, MessageId, Part, Status};
use errand_problem::Result;
use jiff::Timestamp;
use rusqlite::{Connection, params};

use crate::chats::no_such_chat;
use crate::columns::{Json, Word};
use crate::error::Fault;
use crate::open::BUSY_TIMEOUT;
use crate::search::{index_message, index_title};
use crate::unsaved::SHORT_WAIT;
use crate::{ChatLock, Store, Survives};

impl Store {
    /// Adds `messages` one below the other under `parent`, gives them their ids, and shows that branch.
    /// A chat that doesn't exist is made, with `title`. One that was put away comes back.
    pub fn append(
        &self,
        lock: &ChatLock,
        title: &str,
        parent: Option<MessageId>,
        messages: &mut [Message],
    ) -> Result<()> {
        let now = Timestamp::now();
        self.write(Survives::PowerLoss, |db| {
            let is_new = db.execute(
                "INSERT OR IGNORE INTO chats (id, title, created_at, updated_at) VALUES (?1, ?2, ?3, ?3)",
                params![lock.chat(), title, now.as_millisecond()],
            )?;
            if is_new > 0 {
                index_title(db, lock.chat())?;
            }
            let mut parent = parent;
            for message in messages {
                // Never below an earlier id, even if the clock was set back.
                message.id = db.query_row(
                    "SELECT max(?, coalesce(max(id), 0) + 1) FROM messages",
                    [now.as_microsecond()],
                    |row| row.get(0),
                )?;
                message.parent = parent;
                message.created_at = now.as_millisecond();
                insert(db, lock.chat(), message, None)?;
                parent = Some(message.id);
            }
            db.execute(
                "UPDATE chats SET leaf_id = ?2, updated_at = ?2 / 1000, trashed = 0, archived = 0 WHERE id = ?1",
                params![lock.chat(), parent],
            )?;
            Ok(())
        })
    }

    /// Stores a change to a message of the locked chat.
    pub fn save(&self, lock: &ChatLock, change: &Change) -> Result<()> {
        self.save_within(BUSY_TIMEOUT, lock, change)
    }

    pub(crate) fn save_within(
        &self,
        wait: Duration,
        lock: &ChatLock,
        change: &Change,
    ) -> Result<()> {
        let survives =
            if change.status == Status::Running { Survives::Kill } else { Survives::PowerLoss };
        self.write_within(wait, survives, |db| {
            let mut update = db.prepare_cached(
                "UPDATE messages SET status = ?, model = ?, usage = ? WHERE id = ? AND chat_id = ?",
            )?;
            if update.execute(params![
                Word(change.status),
                change.model,
                change.usage.map(Json),
                change.id,
                lock.chat()
            ])? == 0
            {
                return Err(no_such_chat(lock.chat()).into());
            }
            db.prepare_cached("DELETE FROM parts WHERE message_id = ? AND position >= ?")?
                .execute([change.id, position(change.part_count)])?;
            put_parts(db, change.id, change.parts.iter().map(|(index, part)| (*index, part)))?;
            if change.status == Status::Running { Ok(()) } else { index_message(db, change.id) }
        })
    }

    /// Marks as interrupted every turn whose owner is gone. Turns that another program is running are left alone.
    pub fn recover(&self) -> Result<()> {
        let chats: Vec<String> = self.read(|db| {
            let mut query = db
                .prepare_cached("SELECT DISTINCT chat_id FROM messages WHERE status = 'running'")?;
            Ok(query.query_map([], |row| row.get(0))?.collect::<Result<_, _>>()?)
        })?;
        for chat in chats {
            let settled = self.try_lock(&chat).and_then(|lock| {
                lock.iter().try_for_each(|lock| self.settle_interrupted(lock, SHORT_WAIT))
            });
            // A history that is locked, or on a full or read-only disk, must still open.
            if let Err(problem) = settled {
                tracing::warn!(code = ?problem.code, "could not settle an interrupted turn");
            }
        }
        Ok(())
    }

    pub(crate) fn settle_interrupted(&self, lock: &ChatLock, wait: Duration) -> Result<()> {
        const RUNNING: &str = "SELECT id FROM messages WHERE status = 'running' AND chat_id = ?";
        for mut message in self.read(|db| load_all(db, RUNNING, lock.chat()))? {
            let mut changed = self.take_up_unsaved(lock, &mut message)?;
            if message.status == Status::Running {
                changed.extend(message.settle(Status::Interrupted));
            }
            self.save_within(wait, lock, &Change::new(&message, changed))?;
        }
        self.forget_unsaved(lock)
    }
}

/// The messages whose ids `query` selects.
pub(crate) fn load_all(db: &Connection, query: &str, chat: &str) -> Result<Vec<Message>, Fault> {
    let mut query = db.prepare_cached(query)?;
    let ids = query.query_map([chat], |row| row.get(0))?;
    ids.map(|id| load(db, id?)).collect()
}

pub(crate) fn load(db: &Connection, id: MessageId) -> Result<Message, Fault> {
    load_with(db, id, "SELECT data FROM parts WHERE message_id = ? ORDER BY position")
}

/// With the parts that this query selects.
pub(crate) fn load_with(db: &Connection, id: MessageId, parts: &str) -> Result<Message, Fault> {
    let mut parts = db.prepare_cached(parts)?;
    let parts = parts
        .query_map([id], |row| row.get(0).map(|Json(part)| part))?
        .collect::<Result<_, _>>()?;
    let mut header = db.prepare_cached(
        "SELECT parent_id, role, status, model, usage, created_at FROM messages WHERE id = ?",
    )?;
    let (parent, Word(role), Word(status), model, usage, created_at) =
        header.query_row([id], |row| row.try_into())?;
    let mut message = Message::new(role, parts);
    (message.id, message.parent, message.status) = (id, parent, status);
    (message.model, message.created_at) = (model, created_at);
    message.usage = Option::map(usage, |Json(usage)| usage);
    Ok(message)
}

pub(crate) fn insert(
    db: &Connection,
    chat: &str,
    message: &Message,
    origin: Option<&str>,
) -> Result<(), Fault> {
    let Message { id, parent, role, status, parts, model, usage, created_at, .. } = message;
    db.prepare_cached("INSERT INTO messages VALUES (?1, ?2, ?3, 1 + coalesce((SELECT depth FROM messages WHERE id = ?3), 0), ?4, ?5, ?6, ?7, ?8, ?9)")?
        .execute(params![id, chat, parent, Word(role), Word(status), model, usage.map(Json), created_at, origin])?;
    put_parts(db, *id, parts.iter().enumerate())?;
    index_message(db, *id)
}

fn put_parts<'a>(
    db: &Connection,
    message: MessageId,
    parts: impl Iterator<Item = (usize, &'a Part)>,
) -> Result<(), Fault> {
    let mut put = db.prepare_cached(
        "INSERT INTO parts VALUES (?, ?, ?) ON CONFLICT DO UPDATE SET data = excluded.data",
    )?;
    for (index, part) in parts {
        put.execute(params![message, position(index), Json(part.for_storage())])?;
    }
    Ok(())
}

pub(crate) fn position(index: usize) -> i64 {
    i64::try_from(index).unwrap_or(i64::MAX)
}
