//! Whole chats, with all of their branches, going out and coming in.

use std::collections::{BTreeMap, HashMap};
use std::ops::Range;

use errand_agent::{Message, MessageId, Status};
use errand_problem::Result;
use rusqlite::{Connection, params};
use serde::{Deserialize, Serialize};

use crate::columns::Json;
use crate::error::Fault;
use crate::messages::insert;
use crate::rows::load_all;
use crate::search::index_title;
use crate::{ChatOptions, Filing, Store, Survives};

/// This is also the form of a chat in the JSON export.
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Tree {
    pub id: String,
    pub title: String,
    /// Milliseconds since 1970.
    pub created_at: i64,
    pub updated_at: i64,
    #[serde(flatten)]
    pub filing: Filing,
    #[serde(default)]
    pub options: ChatOptions,
    /// The last message of the branch that is shown. By default it is the last of all.
    pub leaf: Option<MessageId>,
    /// Each comes after its parent.
    pub messages: Vec<Message>,
    /// What another app knows each message by. Otherwise that is its id.
    #[serde(default, skip_serializing_if = "BTreeMap::is_empty")]
    pub origins: BTreeMap<MessageId, String>,
}

impl Store {
    pub fn tree(&self, chat: &str) -> Result<Tree> {
        const ORIGINS: &str =
            "SELECT id, origin FROM messages WHERE chat_id = ? AND origin != CAST(id AS TEXT)";
        let (summary, options) = (self.chat(chat)?, self.chat_options(chat)?);
        self.read(|db| {
            let messages =
                load_all(db, "SELECT id FROM messages WHERE chat_id = ? ORDER BY id", chat)?;
            let leaf =
                db.query_row("SELECT leaf_id FROM chats WHERE id = ?", [chat], |row| row.get(0))?;
            let origins = db
                .prepare_cached(ORIGINS)?
                .query_map([chat], |row| row.try_into())?
                .collect::<Result<_, _>>()?;
            let crate::ChatSummary { id, title, created_at, updated_at, filing, .. } = summary;
            Ok(Tree { id, title, created_at, updated_at, filing, options, leaf, messages, origins })
        })
    }

    /// Those of these tool calls that no chat has. A fork shares its calls with its original.
    pub fn calls_gone(&self, calls: &[String]) -> Result<Vec<String>> {
        const GONE: &str = r#"SELECT value FROM json_each(?) EXCEPT SELECT data ->> 'id' FROM parts WHERE instr(data, '"tool_call"')"#;
        if calls.is_empty() {
            return Ok(Vec::new());
        }
        self.read(|db| {
            Ok(db
                .prepare(GONE)?
                .query_map([Json(calls)], |row| row.get(0))?
                .collect::<Result<_, _>>()?)
        })
    }

    /// Adds a chat, or to one that is there already the messages that it lacks. Returns how many were added.
    /// Each gets the free id nearest to its own, which is a time, so that row order stays time order.
    pub fn add_tree(&self, tree: Tree) -> Result<usize> {
        const ADD: &str = "INSERT OR IGNORE INTO chats (id, title, created_at, updated_at, options, folder_id, pinned, archived)
            VALUES (?, ?, ?, ?, ?, (SELECT id FROM folders WHERE id = ?), ?, ?)";
        // A chat that has gone on here stays where it is.
        const SHOW: &str = "UPDATE chats SET leaf_id = ?2, updated_at = max(updated_at, ?3) WHERE id = ?1 AND (leaf_id IS NULL OR updated_at <= ?3)";
        let Tree {
            id: chat,
            title,
            created_at,
            updated_at,
            filing,
            options,
            leaf,
            messages,
            mut origins,
        } = tree;
        let Some(leaf) = leaf
            .filter(|leaf| messages.iter().any(|message| message.id == *leaf))
            .or(messages.last().map(|last| last.id))
        else {
            return Ok(0);
        };
        let now = jiff::Timestamp::now().as_microsecond();
        self.write(Survives::Kill, |db| {
            if db.execute(
                ADD,
                params![
                    chat,
                    title,
                    created_at,
                    updated_at,
                    Json(options),
                    filing.folder,
                    filing.pinned,
                    filing.archived
                ],
            )? > 0
            {
                index_title(db, &chat)?;
            }
            let (known, mut ours, mut added) = (known(db, &chat)?, HashMap::new(), 0);
            for mut message in messages {
                let theirs = message.id;
                let origin = origins.remove(&theirs).unwrap_or_else(|| theirs.to_string());
                if let Some(id) = known.get(&origin) {
                    ours.insert(theirs, *id);
                    continue;
                }
                message.parent = message.parent.and_then(|parent| ours.get(&parent).copied());
                message.id = free_id(
                    db,
                    &mut self.taken_ids.lock(),
                    theirs.clamp(1, now).max(message.parent.map_or(1, |parent| parent + 1)),
                )?;
                message.settle(if message.status == Status::Running {
                    Status::Interrupted
                } else {
                    message.status
                });
                insert(db, &chat, &message, Some(&origin))?;
                ours.insert(theirs, message.id);
                added += 1;
            }
            if added > 0 {
                db.execute(SHOW, params![chat, ours.get(&leaf), updated_at])?;
            }
            Ok(added)
        })
    }
}

/// A chat's messages by their origins, and by their own ids.
fn known(db: &Connection, chat: &str) -> Result<HashMap<String, MessageId>, Fault> {
    const BOTH: &str = "SELECT CAST(id AS TEXT), id FROM messages WHERE chat_id = ?1 UNION ALL SELECT origin, id FROM messages WHERE chat_id = ?1 AND origin NOT NULL";
    Ok(db
        .prepare_cached(BOTH)?
        .query_map([chat], |row| row.try_into())?
        .collect::<Result<_, _>>()?)
}

/// `taken` is the run of ids that was last walked. Without it, chats that all have one time would each walk it again.
fn free_id(
    db: &Connection,
    taken: &mut Range<MessageId>,
    from: MessageId,
) -> Result<MessageId, Fault> {
    let mut exists = db.prepare_cached("SELECT 1 FROM messages WHERE id = ?")?;
    let mut id = from;
    while exists.exists([id])? {
        id = if taken.contains(&id) { taken.end } else { id + 1 };
    }
    if id > from {
        *taken = if taken.contains(&from) { taken.start } else { from }..id;
    }
    Ok(id)
}
