//! Adding messages to a chat.

use errand_agent::{Message, MessageId};
use errand_problem::Result;
use jiff::Timestamp;
use rusqlite::{Connection, params};

use crate::chats::put_options;
use crate::columns::Json;
use crate::error::Fault;
use crate::messages::insert;
use crate::search::index_title;
use crate::{ChatLock, ChatModel, ChatOptions, Store, Survives};

/// What changes together with a message that is sent.
#[derive(Debug, Clone, Default)]
#[non_exhaustive]
pub struct Sending {
    pub options: Option<ChatOptions>,
    /// It becomes the chat's, unless the chat has one.
    pub model: Option<ChatModel>,
    /// The id of the folder that the chat goes into.
    pub folder: Option<String>,
    /// The message's id in the queue, which it leaves.
    pub queued: Option<i64>,
    /// The chat's saved draft is removed if it is this one, as JSON.
    pub draft: Option<serde_json::Value>,
}

impl Sending {
    fn apply(&self, db: &Connection, chat: &str, is_new: bool) -> Result<(), Fault> {
        const MODEL: &str =
            "UPDATE chats SET options = json_insert(options, '$.model', json(?)) WHERE id = ?";
        const FOLDER: &str =
            "UPDATE chats SET folder_id = (SELECT id FROM folders WHERE id = ?) WHERE id = ?";
        const DRAFT: &str = "DELETE FROM drafts WHERE chat_id IS ? AND NOT is_queued AND data = ?";
        if let Some(options) = &self.options {
            put_options(db, chat, options)?;
        }
        if let Some(model) = &self.model {
            db.execute(MODEL, params![Json(model), chat])?;
        }
        if let Some(folder) = &self.folder {
            db.execute(FOLDER, [folder, chat])?;
        }
        if let Some(id) = self.queued {
            db.execute("DELETE FROM drafts WHERE id = ? AND is_queued", [id])?;
        }
        if let Some(draft) = &self.draft {
            db.execute(DRAFT, params![Some(chat).filter(|_| !is_new), Json(draft)])?;
        }
        Ok(())
    }
}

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
        self.append_with(lock, title, parent, messages, &Sending::default())
    }

    /// The same, with all else that sending changes. It is one transaction, so a crash leaves all of it or none.
    pub fn append_with(
        &self,
        lock: &ChatLock,
        title: &str,
        parent: Option<MessageId>,
        messages: &mut [Message],
        sending: &Sending,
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
            sending.apply(db, lock.chat(), is_new > 0)
        })
    }
}

#[cfg(test)]
mod tests {
    use serde_json::{Value, json};

    use super::*;
    use crate::Folder;

    #[test]
    fn a_message_is_stored_with_all_that_goes_with_it_or_not_at_all() {
        let home = tempfile::tempdir().unwrap();
        let store = Store::open(&home.path().join("history.db"), home.path()).unwrap();
        store.put_folder(&Folder { id: "trips".into(), ..Folder::default() }).unwrap();
        let draft = json!({ "text": "Hi" });
        store.set_draft(None, Some(&draft)).unwrap();
        let model = ChatModel::new("nvidia", None);
        let options = ChatOptions { instructions: "Be brief.".into(), ..ChatOptions::default() };
        let sending = Sending {
            options: Some(options.clone()),
            model: Some(model.clone()),
            folder: Some("trips".into()),
            queued: None,
            draft: Some(draft),
        };
        let lock = store.lock("chat").unwrap();
        let send = || store.append_with(&lock, "", None, &mut [Message::user("Hi")], &sending);
        let run = |sql| store.connections.writer().execute_batch(sql).unwrap();
        let drafts = || store.drafts::<Value>(None, false).unwrap().len();

        run("CREATE TRIGGER fail BEFORE DELETE ON drafts BEGIN SELECT raise(FAIL, 'no'); END");
        assert!(send().is_err());
        assert_eq!((store.chats().unwrap().len(), drafts()), (0, 1));

        run("DROP TRIGGER fail");
        send().unwrap();
        assert_eq!(store.chat("chat").unwrap().filing.folder, sending.folder);
        assert_eq!(
            store.chat_options("chat").unwrap(),
            ChatOptions { model: Some(model), ..options }
        );
        assert_eq!(drafts(), 0);
    }
}
