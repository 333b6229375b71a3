//! Moving about in a chat's tree.

use errand_agent::{Message, MessageId};
use errand_problem::{Code, Problem, Result};
use rusqlite::{Connection, OptionalExtension, params};

use crate::error::{Fault, no_such_chat};
use crate::rows::load;
use crate::{ChatLock, Store, Survives};

impl Store {
    /// The branch that is shown, oldest message first.
    pub fn messages(&self, chat: &str) -> Result<Vec<Message>> {
        self.page(chat, None, u32::MAX).map(|(_, messages)| messages)
    }

    /// The `count` messages of that branch that come before the position `end`, or its last, with the first one's position.
    pub fn page(&self, chat: &str, end: Option<u32>, count: u32) -> Result<(u32, Vec<Message>)> {
        self.read(|db| {
            let (leaf, length) = leaf(db, chat)?;
            let end = end.unwrap_or(length).min(length);
            let start = end.saturating_sub(count);
            let ids = ancestors(db, leaf, start)?.into_iter().take((end - start) as usize);
            Ok((start, ids.map(|id| load(db, id)).collect::<Result<_, _>>()?))
        })
    }

    /// The branch from its root down to this message, shown or not.
    pub fn messages_to(&self, chat: &str, message: MessageId) -> Result<Vec<Message>> {
        self.read(|db| {
            depth(db, chat, message)?;
            ancestors(db, message, 0)?.into_iter().map(|id| load(db, id)).collect()
        })
    }

    /// For each message, the ids of all that share its parent, itself included, oldest first.
    pub fn versions(&self, chat: &str, messages: &[Message]) -> Result<Vec<Vec<MessageId>>> {
        self.read(|db| {
            let mut query = db.prepare_cached(
                "SELECT id FROM messages WHERE chat_id = ? AND parent_id IS ? ORDER BY id",
            )?;
            let siblings = |message: &Message| {
                query.query_map(params![chat, message.parent], |row| row.get(0))?.collect()
            };
            Ok(messages.iter().map(siblings).collect::<rusqlite::Result<_>>()?)
        })
    }

    /// A message's position in its branch, and whether that is the branch that is shown.
    pub fn locate(&self, chat: &str, message: MessageId) -> Result<(u32, bool)> {
        self.read(|db| {
            let position = depth(db, chat, message)? - 1;
            Ok((position, ancestors(db, leaf(db, chat)?.0, position)?.first() == Some(&message)))
        })
    }

    /// Shows the latest branch that goes through this message.
    pub fn show_branch(&self, lock: &ChatLock, message: MessageId) -> Result<()> {
        const SHOW: &str = "WITH RECURSIVE below (id) AS (
                SELECT ?2 UNION ALL SELECT messages.id FROM below JOIN messages ON chat_id = ?1 AND parent_id = below.id
            ) UPDATE chats SET leaf_id = (SELECT max(id) FROM below) WHERE id = ?1";
        self.write(Survives::Kill, |db| {
            depth(db, lock.chat(), message)?;
            Ok(db.execute(SHOW, params![lock.chat(), message]).map(drop)?)
        })
    }
}

/// The last message that is shown, and the length of its branch.
pub(crate) fn leaf(db: &Connection, chat: &str) -> Result<(MessageId, u32), Fault> {
    let mut query = db.prepare_cached("SELECT leaf_id, depth FROM chats JOIN messages ON messages.id = leaf_id WHERE chats.id = ?")?;
    Ok(query
        .query_row([chat], |row| row.try_into())
        .optional()?
        .ok_or_else(|| no_such_chat(chat))?)
}

pub(crate) fn depth(db: &Connection, chat: &str, message: MessageId) -> Result<u32, Fault> {
    let found = db
        .prepare_cached("SELECT depth FROM messages WHERE chat_id = ? AND id = ?")?
        .query_row(params![chat, message], |row| row.get(0));
    Ok(found.optional()?.ok_or_else(|| {
        Problem::new(Code::NotFound, "That message is not in this chat.", "Open the chat again.")
    })?)
}

/// From the position `start` down to `message` itself.
pub(crate) fn ancestors(
    db: &Connection,
    message: MessageId,
    start: u32,
) -> Result<Vec<MessageId>, Fault> {
    const UP: &str = "WITH RECURSIVE above (id, parent, depth) AS (
            SELECT id, parent_id, depth FROM messages WHERE id = ?1
            UNION ALL SELECT messages.id, parent_id, messages.depth FROM above JOIN messages ON messages.id = parent WHERE messages.depth > ?2
        ) SELECT id FROM above ORDER BY depth";
    Ok(db
        .prepare_cached(UP)?
        .query_map(params![message, start], |row| row.get(0))?
        .collect::<Result<_, _>>()?)
}
