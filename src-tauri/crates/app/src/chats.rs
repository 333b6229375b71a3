//! Browsing and tidying the history. None of it needs a key or the network.

use errand_agent::{Delay, Message, Part};
use errand_platform::{redact, text::clip};
use errand_problem::{Problem, Result};
use errand_store::{ChatOptions, ChatSummary};
use serde::Serialize;
use ts_rs::TS;

use crate::{App, Event, Question};

const FIRST_TITLE_CHARS: usize = 60;
const MAX_TITLE_CHARS: usize = 200;
const MAX_INSTRUCTION_CHARS: usize = 20_000;

#[derive(Debug, Clone, PartialEq, Eq, Serialize, TS)]
#[non_exhaustive]
pub struct ChatListing {
    #[serde(flatten)]
    pub summary: ChatSummary,
    /// Its turn waits for the user's answer.
    pub waiting: bool,
}

#[derive(Debug, Clone, PartialEq, Serialize, TS)]
#[non_exhaustive]
pub struct Chat {
    #[serde(flatten)]
    pub summary: ChatSummary,
    pub options: ChatOptions,
    pub messages: Vec<Message>,
    /// Set while this program runs the last message: the revision of the last update that it includes.
    /// A running message with none is another program's, and can't be stopped from here.
    pub revision: Option<u64>,
    /// What the running turn is waiting to hear.
    pub questions: Vec<Question>,
    /// What else holds it up.
    pub delay: Option<Delay>,
}

impl App {
    /// Every chat, the newest first.
    pub async fn list_chats(&self) -> Result<Vec<ChatListing>> {
        let chats = self.with_store(|store| store.recover().and_then(|()| store.chats())).await?;
        let is_waiting =
            |chat: &str| self.live(chat).is_some_and(|live| !live.questions.open().is_empty());
        Ok(chats
            .into_iter()
            .map(|summary| ChatListing { waiting: is_waiting(&summary.id), summary })
            .collect())
    }

    pub async fn open_chat(&self, chat: String) -> Result<Chat> {
        let (summary, options, mut messages) = self
            .with_store(move |store| {
                store.recover().and_then(|()| {
                    Ok((store.chat(&chat)?, store.chat_options(&chat)?, store.messages(&chat)?))
                })
            })
            .await?;
        self.0.unstored.restore(&mut messages);
        let (mut revision, mut questions, mut delay) = (None, Vec::new(), None);
        if let Some(live) = self.live(&summary.id) {
            let (reply, latest) = live.reply.snapshot();
            if let Some(stored) = messages.last_mut().filter(|stored| stored.id == reply.id) {
                (*stored, revision, questions) = (reply, Some(latest), live.questions.open());
                delay = live.reply.delay();
            }
        }
        Ok(Chat { summary, options, messages, revision, questions, delay })
    }

    pub async fn rename_chat(&self, chat: String, title: String) -> Result<()> {
        let title = one_line(&redact(&title), MAX_TITLE_CHARS);
        if title.is_empty() {
            return Err(Problem::invalid("The title is empty.", "Type a title."));
        }
        self.with_store(move |store| store.rename_chat(&chat, &title)).await?;
        self.0.events.emit(Event::ChatsChanged);
        Ok(())
    }

    /// Applies from the chat's next turn.
    pub async fn set_chat_options(&self, chat: String, options: ChatOptions) -> Result<()> {
        let options = checked_options(options)?;
        self.with_store(move |store| store.set_chat_options(&chat, &options)).await
    }

    /// Stops the chat's turn, if it has one, and deletes it for good.
    pub async fn delete_chat(&self, chat: String) -> Result<()> {
        self.stop(chat.clone()).await?;
        let undo = self.undo_store();
        self.with_store(move |store| {
            let messages = store.messages(&chat)?;
            store.delete_chat(store.lock(&chat)?)?;
            messages.iter().flat_map(Message::calls).try_for_each(|call| undo.forget(&call.id))
        })
        .await?;
        self.0.events.emit(Event::ChatsChanged);
        Ok(())
    }
}

pub(crate) fn checked_options(mut options: ChatOptions) -> Result<ChatOptions> {
    options.instructions = checked_instructions(&options.instructions)?;
    Ok(options)
}

pub(crate) fn checked_instructions(text: &str) -> Result<String> {
    if text.chars().count() > MAX_INSTRUCTION_CHARS {
        return Err(Problem::invalid(
            format!(
                "The instructions are longer than the limit of {MAX_INSTRUCTION_CHARS} characters."
            ),
            "Shorten them, or attach the rest as a file.",
        ));
    }
    Ok(redact(text.trim()))
}

/// From a chat's first message, or failing that from the name of its attachment.
pub(crate) fn first_title(message: &Message) -> String {
    match message.parts.first() {
        Some(Part::Attachment(file)) if message.text().is_empty() => title_from(&file.name),
        _ => title_from(&message.text()),
    }
}

pub(crate) fn title_from(text: &str) -> String {
    one_line(text, FIRST_TITLE_CHARS)
}

fn one_line(text: &str, limit: usize) -> String {
    let words =
        text.split(|c: char| c.is_whitespace() || c.is_control()).filter(|word| !word.is_empty());
    clip(&words.take(limit).collect::<Vec<_>>().join(" "), limit)
}
