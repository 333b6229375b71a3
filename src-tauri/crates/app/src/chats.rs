//! Browsing and tidying the history. None of it needs a key or the network.

use errand_agent::{Delay, Message, MessageId, Part, new_id};
use errand_platform::{redact, text::clip};
use errand_problem::{Problem, Result};
use errand_store::{ChatOptions, ChatSummary, Filing, Folder, Hit, Place, Store};
use serde::Serialize;
use ts_rs::TS;

use crate::{App, Event, Question, Queued};

const FIRST_TITLE_CHARS: usize = 60;
pub(crate) const MAX_TITLE_CHARS: usize = 200;
const MAX_INSTRUCTION_CHARS: usize = 20_000;

#[derive(Debug, Clone, PartialEq, Eq, Serialize, TS)]
#[non_exhaustive]
pub struct ChatListing {
    #[serde(flatten)]
    pub summary: ChatSummary,
    /// Its turn waits for the user's answer.
    pub waiting: bool,
}

#[derive(Debug, Clone, PartialEq, Eq, Serialize, TS)]
#[non_exhaustive]
pub struct ChatList {
    pub chats: Vec<ChatListing>,
    /// The length of the whole list.
    pub total: u32,
}

#[derive(Debug, Clone, PartialEq, Serialize, TS)]
#[non_exhaustive]
pub struct Chat {
    #[serde(flatten)]
    pub summary: ChatSummary,
    pub options: ChatOptions,
    /// The position in its branch of the first of `messages`.
    pub start: u32,
    pub messages: Vec<Message>,
    /// For each message, the ids of all its versions, itself included, oldest first.
    pub versions: Vec<Vec<MessageId>>,
    /// What was sent during a reply, and has not gone yet.
    pub queue: Vec<Queued>,
    /// Set while this program runs the last message: the revision of the last update that it includes.
    /// A running message with none is another program's, and can't be stopped from here.
    pub revision: Option<u64>,
    /// What the running turn is waiting to hear.
    pub questions: Vec<Question>,
    /// What else holds it up.
    pub delay: Option<Delay>,
}

impl App {
    /// Every chat outside the trash, the newest first.
    pub async fn list_chats(&self) -> Result<Vec<ChatListing>> {
        let chats = self.with_store(|store| store.recover().and_then(|()| store.chats())).await?;
        Ok(self.listings(chats))
    }

    /// A page of one of the sidebar's lists, the newest first.
    pub async fn list_chats_in(&self, place: Place, offset: u32, count: u32) -> Result<ChatList> {
        let (chats, total) = self
            .with_store(move |store| {
                store.recover().and_then(|()| store.chats_in(&place, offset, count))
            })
            .await?;
        Ok(ChatList { chats: self.listings(chats), total })
    }

    fn listings(&self, chats: Vec<ChatSummary>) -> Vec<ChatListing> {
        let is_waiting =
            |chat: &str| self.live(chat).is_some_and(|live| !live.questions.open().is_empty());
        chats
            .into_iter()
            .map(|summary| ChatListing { waiting: is_waiting(&summary.id), summary })
            .collect()
    }

    /// Titles that match, then up to `count` messages, the newest first. For the next page give the last one as `before`.
    /// With `chat`, only its messages are searched, in all of its branches.
    pub async fn search(
        &self,
        text: String,
        chat: Option<String>,
        before: Option<MessageId>,
        count: u32,
    ) -> Result<Vec<Hit>> {
        self.with_store(move |store| store.search(&text, chat.as_deref(), before, count)).await
    }

    /// Up to `count` chats whose titles match, the latest first. `search` gives only the first eight.
    pub async fn search_titles(&self, text: String, count: u32) -> Result<Vec<Hit>> {
        self.with_store(move |store| store.search_titles(&text, count)).await
    }

    /// With the whole of the branch that is shown.
    pub async fn open_chat(&self, chat: String) -> Result<Chat> {
        self.open_chat_page(chat, None, u32::MAX).await
    }

    /// With only the `count` messages before the position `end`, or with none the last.
    pub async fn open_chat_page(&self, chat: String, end: Option<u32>, count: u32) -> Result<Chat> {
        let (summary, options, start, mut messages, versions, queue) = self
            .with_store(move |store| {
                store.recover()?;
                let (start, messages) = store.page(&chat, end, count)?;
                let versions = store.versions(&chat, &messages)?;
                Ok((
                    store.chat(&chat)?,
                    store.chat_options(&chat)?,
                    start,
                    messages,
                    versions,
                    store.drafts(Some(&chat), true)?,
                ))
            })
            .await?;
        let queue = queue
            .into_iter()
            .map(|(id, draft)| self.0.queue.view(&summary.id, id, draft))
            .collect();
        self.0.unstored.restore(&mut messages);
        let (mut revision, mut questions, mut delay) = (None, Vec::new(), None);
        if let Some(live) = self.live(&summary.id) {
            let (reply, latest) = live.reply.snapshot();
            if let Some(stored) = messages.last_mut().filter(|stored| stored.id == reply.id) {
                (*stored, revision, questions) = (reply, Some(latest), live.questions.open());
                delay = live.reply.delay();
            }
        }
        Ok(Chat { summary, options, start, messages, versions, queue, revision, questions, delay })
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
    pub(crate) async fn set_chat_options(&self, chat: String, options: ChatOptions) -> Result<()> {
        let options = checked_options(options)?;
        self.with_store(move |store| store.set_chat_options(&chat, &options)).await
    }

    /// Pins, archives, moves or trashes a chat, or takes that back. Trashing stops its turn.
    pub async fn file_chat(&self, chat: String, filing: Filing) -> Result<()> {
        if filing.trashed {
            self.stop(chat.clone()).await?;
        }
        self.with_store(move |store| store.file_chat(&chat, &filing)).await?;
        self.0.events.emit(Event::ChatsChanged);
        Ok(())
    }

    /// Stops the chat's turn, if it has one, and deletes it for good.
    pub async fn delete_chat(&self, chat: String) -> Result<()> {
        self.delete_for_good(vec![chat]).await
    }

    /// Deletes for good the chats in the trash, with their attachments and their words in the index. Backups keep them.
    pub async fn empty_trash(&self) -> Result<()> {
        let trash = self.list_chats_in(Place::Trash, 0, u32::MAX).await?.chats;
        self.delete_for_good(trash.into_iter().map(|chat| chat.summary.id).collect()).await
    }

    async fn delete_for_good(&self, chats: Vec<String>) -> Result<()> {
        for chat in &chats {
            self.stop(chat.clone()).await?;
        }
        let (undo, app) = (self.undo_store(), self.clone());
        let deleted = self.with_store(move |store| {
            let mut calls = Vec::new();
            for chat in chats {
                let messages = store.tree(&chat)?.messages;
                store.delete_chat(store.lock(&chat)?)?;
                calls.extend(messages.iter().flat_map(Message::calls).map(|call| call.id.clone()));
            }
            let gone = store.calls_gone(&calls)?;
            app.0.unstored.forget(&gone);
            gone.iter().try_for_each(|call| undo.forget(call))?;
            store.scrub()
        });
        let deleted = deleted.await;
        self.0.events.emit(Event::ChatsChanged);
        deleted
    }

    pub(crate) async fn list_folders(&self) -> Result<Vec<Folder>> {
        self.with_store(Store::folders).await
    }

    /// An empty id makes a new folder. Returns its id.
    pub async fn save_folder(&self, mut folder: Folder) -> Result<String> {
        (folder.name, folder.instructions) = (
            one_line(&redact(&folder.name), MAX_TITLE_CHARS),
            checked_instructions(&folder.instructions)?,
        );
        if folder.name.is_empty() {
            return Err(Problem::invalid("The folder has no name.", "Type a name."));
        }
        if folder.id.is_empty() {
            folder.id = new_id();
        }
        let id =
            self.with_store(move |store| store.put_folder(&folder).map(|()| folder.id)).await?;
        self.0.events.emit(Event::ChatsChanged);
        Ok(id)
    }

    /// Its chats stay.
    pub async fn remove_folder(&self, folder: String) -> Result<()> {
        self.with_store(move |store| store.remove_folder(&folder)).await?;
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

pub(crate) fn one_line(text: &str, limit: usize) -> String {
    let words =
        text.split(|c: char| c.is_whitespace() || c.is_control()).filter(|word| !word.is_empty());
    clip(&words.take(limit).collect::<Vec<_>>().join(" "), limit)
}
