//! Reading a message from its rows.

use errand_agent::{Message, MessageId};
use rusqlite::Connection;

use crate::columns::{Json, StoredPart, Word};
use crate::error::Fault;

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
        .query_map([id], |row| row.get(0).map(|StoredPart(part)| part))?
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
