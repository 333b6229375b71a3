//! A chat's tree of messages.

use std::time::Duration;

use errand_agent::{Change, Message, MessageId, Part, Status};
use errand_problem::Result;
use rusqlite::{Connection, params};

use crate::columns::{Json, StoredPart, Word};
use crate::connections::BUSY_TIMEOUT;
use crate::error::{Fault, no_such_chat};
use crate::rows::load_all;
use crate::search::index_message;
use crate::unsaved::SHORT_WAIT;
use crate::{ChatLock, Store, Survives};

impl Store {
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
        let _alone = self.recovering.lock();
        let chats: Vec<String> = self.read(|db| {
            let mut query = db
                .prepare_cached("SELECT DISTINCT chat_id FROM messages WHERE status = 'running'")?;
            Ok(query.query_map([], |row| row.get(0))?.collect::<Result<_, _>>()?)
        })?;
        for chat in chats {
            let settled = self.try_lock(&chat).and_then(|lock| {
                // A list of chats must not wait for an import.
                let lock = lock.filter(|_| self.connections.is_writer_free(SHORT_WAIT));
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
        put.execute(params![message, position(index), StoredPart(&*part.for_storage())])?;
    }
    Ok(())
}

pub(crate) fn position(index: usize) -> i64 {
    i64::try_from(index).unwrap_or(i64::MAX)
}
