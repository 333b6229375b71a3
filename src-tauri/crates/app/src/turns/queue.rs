//! Messages that were sent during a reply. Each waits for that reply, and is held for good if it doesn't end well.

use std::collections::HashMap;

use errand_agent::Status;
use errand_problem::{Problem, Result};
use parking_lot::Mutex;
use serde::Serialize;
use ts_rs::TS;

use super::Turns;
use crate::events::Event;
use crate::history::Draft;

#[derive(Debug, Clone, PartialEq, Eq, Serialize, TS)]
#[non_exhaustive]
pub struct Queued {
    pub id: i64,
    pub draft: Draft,
    /// It goes only when the user sends it.
    pub is_held: bool,
}

#[derive(Default)]
pub(super) struct Queue {
    /// By chat, the messages that will go by themselves. They are not stored, so a restart holds every one.
    waiting: Mutex<HashMap<String, Vec<i64>>>,
    sending: tokio::sync::Mutex<()>,
}

impl Queue {
    pub(super) fn hold(&self, chat: &str) {
        self.waiting.lock().remove(chat);
    }

    pub(super) fn hold_all(&self) {
        self.waiting.lock().clear();
    }

    pub(super) fn view(&self, chat: &str, id: i64, draft: Draft) -> Queued {
        Queued { id, draft, is_held: !self.is_waiting(chat, id) }
    }

    fn forget(&self, chat: &str, id: i64) {
        if let Some(ids) = self.waiting.lock().get_mut(chat) {
            ids.retain(|own| *own != id);
        }
    }

    fn is_waiting(&self, chat: &str, id: i64) -> bool {
        self.waiting.lock().get(chat).is_some_and(|ids| ids.contains(&id))
    }
}

impl Turns {
    /// Stores a message, to be sent when the running reply has ended well. After Stop or a failure it stays in the queue.
    pub async fn queue_message(&self, chat: String, draft: Draft) -> Result<()> {
        draft.clone().into_message()?;
        let (own, draft) = (chat.clone(), draft.without_keys()?);
        let id = self
            .history
            .with_store(move |store| store.chat(&own).and_then(|_| store.enqueue(&own, &draft)))
            .await?;
        self.queue.waiting.lock().entry(chat.clone()).or_default().push(id);
        // The reply may have ended meanwhile.
        if self.running.get(&chat).is_none() {
            let own = chat.clone();
            match self.history.with_store(move |store| store.chat(&own)).await?.status {
                Status::Done => self.send_queued(chat.clone()),
                _ if self.running.get(&chat).is_none() => self.queue.hold(&chat),
                _ => {}
            }
        }
        self.config.events().emit(Event::QueueChanged { chat });
        Ok(())
    }

    pub(crate) async fn unqueue_message(&self, chat: String, id: i64) -> Result<()> {
        self.queue.forget(&chat, id);
        self.history.with_store(move |store| store.unqueue(id)).await?;
        self.config.events().emit(Event::QueueChanged { chat });
        Ok(())
    }

    /// Sends the first message that waits, in the background.
    pub(super) fn send_queued(&self, chat: String) {
        let turns = self.clone();
        tokio::spawn(async move {
            let queue = &turns.queue;
            let _one_at_a_time = queue.sending.lock().await;
            let send = async {
                let own = chat.clone();
                let drafts =
                    turns.history.with_store(move |store| store.drafts(Some(&own), true)).await?;
                let first = drafts.into_iter().find(|(id, _)| queue.is_waiting(&chat, *id));
                let Some((id, draft)) = first.filter(|_| turns.running.get(&chat).is_none()) else {
                    return Ok(());
                };
                turns.send_from(Some(chat.clone()), draft, Some(id)).await?;
                queue.forget(&chat, id);
                turns.config.events().emit(Event::QueueChanged { chat: chat.clone() });
                Ok::<_, Problem>(())
            };
            if let Err(problem) = send.await {
                tracing::warn!(code = ?problem.code, "a message stays in its queue");
                queue.hold(&chat);
                turns.config.events().emit(Event::QueueChanged { chat });
            }
        });
    }
}
