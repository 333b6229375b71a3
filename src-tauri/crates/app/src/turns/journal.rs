//! Where a turn is written: its start, and then each change to its reply.

use std::sync::Arc;

use async_trait::async_trait;
use errand_agent::{Change, Journal, Message, MessageId, Part, Role, Update};
use errand_problem::{Problem, Result};
use errand_store::{ChatLock, Sending, Store};
use parking_lot::Mutex;

use crate::events::{Event, Events, ReplyUpdate};
use crate::history::History;

/// A turn that is on disk and has not begun.
pub(super) struct Stored {
    pub(super) lock: ChatLock,
    /// None if it answers one that was there before.
    pub(super) question: Option<Message>,
    pub(super) reply: Message,
}

impl Stored {
    /// Adds the question, if there is a new one, and a reply that starts with these parts.
    pub(super) fn append(
        store: &Store,
        lock: ChatLock,
        parent: Option<MessageId>,
        title: &str,
        question: Option<Message>,
        parts: Vec<Part>,
        sending: &Sending,
    ) -> Result<Self> {
        let mut new: Vec<Message> =
            question.into_iter().chain([Message::new(Role::Assistant, parts)]).collect();
        store.append_with(&lock, title, parent, &mut new, sending)?;
        let reply = new.remove(new.len() - 1);
        Ok(Self { lock, question: new.pop(), reply })
    }
}

pub(super) struct ChatJournal {
    history: History,
    events: Events,
    chat: String,
    message: MessageId,
    is_stored: bool,
    /// Given up when the turn ends, whoever still holds the reply.
    lock: Mutex<Option<Arc<ChatLock>>>,
}

impl ChatJournal {
    /// With no lock, nothing is stored.
    pub(super) fn new(
        history: History,
        events: Events,
        chat: String,
        message: MessageId,
        lock: Option<ChatLock>,
    ) -> Self {
        Self {
            history,
            events,
            chat,
            message,
            is_stored: lock.is_some(),
            lock: Mutex::new(lock.map(Arc::new)),
        }
    }

    pub(super) fn unlock(&self) {
        self.lock.lock().take();
    }
}

#[async_trait]
impl Journal for ChatJournal {
    async fn save(&self, change: Change) -> Result<()> {
        if !self.is_stored {
            return Ok(());
        }
        let lock = self
            .lock
            .lock()
            .clone()
            .ok_or_else(|| Problem::internal("a turn wrote after its end"))?;
        self.history.unstored().keep(&change);
        self.history.with_store(move |store| store.save_or_set_aside(&lock, &change)).await
    }

    fn observe(&self, revision: u64, update: Update) {
        self.events.emit(Event::Update(ReplyUpdate {
            update,
            chat: self.chat.clone(),
            message: self.message,
            revision,
        }));
    }
}
