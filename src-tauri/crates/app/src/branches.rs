//! Other versions of a message. Each is a new branch, so nothing is overwritten.

use errand_agent::{Message, MessageId, Role, new_id};
use errand_problem::{Problem, Result};
use errand_store::Store;
use errand_toolbox::UndoStore;
use serde::Deserialize;
use ts_rs::TS;

use crate::context::changes_remain;
use crate::turns::{Answerer, Stored};
use crate::{App, Draft, Event};

#[derive(Debug, Clone, PartialEq, Eq, Deserialize, TS)]
#[non_exhaustive]
pub struct ModelChoice {
    pub provider: String,
    pub model: String,
}

impl ModelChoice {
    pub fn new(provider: impl Into<String>, model: impl Into<String>) -> Self {
        Self { provider: provider.into(), model: model.into() }
    }
}

impl App {
    /// Sends `draft` as a new version of one of the user's messages.
    pub async fn edit_message(&self, chat: String, message: MessageId, draft: Draft) -> Result<()> {
        let (question, undo) =
            (self.expand_prompt(draft).await?.into_message()?, self.undo_store());
        self.start(self.usual_answerer(), move |store| {
            branch(store, &undo, &chat, message, Some(question))
        })
        .await
        .map(drop)
    }

    /// Makes a new version of a reply. `model` is for this reply alone.
    pub async fn regenerate(
        &self,
        chat: String,
        message: MessageId,
        model: Option<ModelChoice>,
    ) -> Result<()> {
        let (answerer, undo) =
            (model.map_or(self.usual_answerer(), Answerer::Chosen), self.undo_store());
        self.start(answerer, move |store| branch(store, &undo, &chat, message, None))
            .await
            .map(drop)
    }

    /// Shows a branch that has this message, and returns its position there. It fails as busy if that means leaving a running reply.
    pub async fn show_message(&self, chat: String, message: MessageId) -> Result<u32> {
        let (position, was_shown) = self
            .with_store(move |store| {
                let (position, is_shown) = store.locate(&chat, message)?;
                if !is_shown {
                    store.show_branch(&store.lock(&chat)?, message)?;
                }
                Ok((position, is_shown))
            })
            .await?;
        if !was_shown {
            self.0.events.emit(Event::ChatsChanged);
        }
        Ok(position)
    }

    /// Copies the chat up to and including this message into a new one, and returns its id.
    pub async fn fork_chat(&self, chat: String, message: MessageId) -> Result<String> {
        let fork = move |store: &Store| {
            let (mut tree, id) = (store.tree(&chat)?, new_id());
            (tree.id, tree.title, tree.leaf) = (id.clone(), format!("{} (fork)", tree.title), None);
            (tree.messages, tree.updated_at) =
                (store.messages_to(&chat, message)?, jiff::Timestamp::now().as_millisecond());
            (tree.filing.pinned, tree.filing.archived) = (false, false);
            store.add_tree(tree).map(|_| id)
        };
        let id = self.with_store(fork).await?;
        self.0.events.emit(Event::ChatsChanged);
        Ok(id)
    }
}

/// Starts a branch beside `old`: with `question` if that is the user's, and otherwise with the new reply itself.
fn branch(
    store: &Store,
    undo: &UndoStore,
    chat: &str,
    old: MessageId,
    question: Option<Message>,
) -> Result<Stored> {
    let old = store.light_message(chat, old)?;
    let lock = store.lock(chat)?;
    let role = if question.is_some() { Role::User } else { Role::Assistant };
    if old.role != role || question.is_none() && old.parent.is_none() {
        return Err(Problem::invalid(
            "That message can't have another version.",
            "Edit one of your messages, or regenerate a reply to one.",
        ));
    }
    let left = match store.locate(chat, old.id)? {
        (position, true) => store.light_messages(chat, position)?,
        _ => vec![old.clone()],
    };
    let notice = changes_remain(&left, undo)?;
    Stored::append(store, lock, old.parent, "", question, notice.into_iter().collect())
}
