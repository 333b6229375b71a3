//! Starting, resuming and stopping turns.

use std::panic::AssertUnwindSafe;
use std::path::PathBuf;
use std::sync::Arc;

use async_trait::async_trait;
use errand_agent::{
    Agent, CancellationToken, Change, Journal, Message, MessageId, Part, Reply, Role, Status, Turn,
    Update, new_id,
};
use errand_problem::{Problem, Result};
use errand_store::{ChatLock, Filing, Store};
use futures::FutureExt;
use parking_lot::Mutex;

use crate::chats::{checked_options, first_title};
use crate::direct::Direct;
use crate::questions::Questions;
use crate::{App, ChatSettings, Draft, Event, ModelChoice, ProviderView, ReplyUpdate};

/// A turn that this program is running.
pub(crate) struct Live {
    pub(crate) reply: Arc<Reply>,
    pub(crate) questions: Arc<Questions>,
    /// Folders that the user would not grant, and is not asked about again in this turn.
    pub(crate) refused_folders: Mutex<Vec<PathBuf>>,
    /// It belongs to a chat in the history, and is no lone call.
    pub(crate) is_stored: bool,
    cancel: CancellationToken,
    ended: CancellationToken,
}

impl Live {
    pub(crate) async fn stop(&self) {
        self.cancel.cancel();
        self.ended.cancelled().await;
    }
}

/// A turn that is on disk and has not begun.
pub(crate) struct Stored {
    lock: ChatLock,
    /// None if it answers one that was there before.
    question: Option<Message>,
    reply: Message,
}

impl Stored {
    /// Adds the question, if there is a new one, and a reply that starts with these parts.
    pub(crate) fn append(
        store: &Store,
        lock: ChatLock,
        parent: Option<MessageId>,
        title: &str,
        question: Option<Message>,
        parts: Vec<Part>,
    ) -> Result<Self> {
        let mut new: Vec<Message> =
            question.into_iter().chain([Message::new(Role::Assistant, parts)]).collect();
        store.append(&lock, title, parent, &mut new)?;
        let reply = new.remove(new.len() - 1);
        Ok(Self { lock, question: new.pop(), reply })
    }
}

pub(crate) enum Answerer {
    /// The model in the settings, or direct mode if there is none.
    Usual,
    Direct,
    Chosen(ModelChoice),
}

impl App {
    /// Stores the message, in a new chat if none is named, starts the reply, and returns the chat's id.
    /// An error means that nothing was stored. What goes wrong afterwards is part of the reply.
    pub async fn send(&self, chat: Option<String>, text: String) -> Result<String> {
        self.send_draft(chat, text.into()).await
    }

    /// The same, with attachments and the chat's options.
    pub async fn send_draft(&self, chat: Option<String>, draft: Draft) -> Result<String> {
        let mut draft = self.expand_prompt(draft).await?;
        let folder = draft.folder.take().filter(|_| chat.is_none());
        let options = draft.options.take().map(checked_options).transpose()?;
        let question = draft.into_message()?;
        let title = first_title(&question);
        self.start(self.usual_answerer(), move |store| {
            let (lock, parent) = match chat {
                Some(chat) => (take(store, &chat)?, Some(store.last_message(&chat)?)),
                None => (store.lock(&new_id())?, None),
            };
            let stored = Stored::append(store, lock, parent, &title, Some(question), Vec::new())?;
            options
                .iter()
                .try_for_each(|options| store.set_chat_options(stored.lock.chat(), options))?;
            if folder.is_some() {
                let mut filing = Filing::default();
                filing.folder = folder;
                store.file_chat(stored.lock.chat(), &filing)?;
            }
            Ok(stored)
        })
        .await
    }

    /// Retries a reply that failed, continues one that was cut off, or answers a message that has none.
    /// No finished tool runs again.
    pub async fn resume(&self, chat: String) -> Result<()> {
        self.resume_with(chat, self.usual_answerer()).await
    }

    /// Answers in direct mode the message whose reply failed, for when the model can't be reached.
    pub async fn resume_direct(&self, chat: String) -> Result<()> {
        self.resume_with(chat, Answerer::Direct).await
    }

    pub(crate) fn usual_answerer(&self) -> Answerer {
        if self.0.options.direct { Answerer::Direct } else { Answerer::Usual }
    }

    async fn resume_with(&self, chat: String, answerer: Answerer) -> Result<()> {
        let prepare = move |store: &Store| {
            let lock = take(store, &chat)?;
            let last = store.page(&chat, None, 1)?.1.pop();
            if let Some(asked) = last.as_ref().filter(|last| last.role == Role::User) {
                return Stored::append(store, lock, Some(asked.id), "", None, Vec::new());
            }
            let unfinished = last.filter(|last| last.status != Status::Done);
            let mut reply = unfinished.ok_or_else(|| {
                Problem::invalid("This chat's last reply is complete.", "Send a new message.")
            })?;
            if reply.status == Status::Failed {
                // The failed attempt stays in the tree, with whatever it had written.
                let failed = reply;
                reply = Message::new(Role::Assistant, failed.finished_rounds().to_vec());
                (reply.model, reply.parent) = (failed.model, failed.parent);
                store.append(&lock, "", reply.parent, std::slice::from_mut(&mut reply))?;
            } else {
                reply.status = Status::Running;
                store.save(&lock, &Change::new(&reply, []))?;
            }
            Ok(Stored { lock, question: None, reply })
        };
        self.start(answerer, prepare).await.map(drop)
    }

    /// Stops the chat's turn, if this program is running one, and waits until it is stored.
    pub async fn stop(&self, chat: String) -> Result<()> {
        if let Some(live) = self.live(&chat) {
            live.stop().await;
        }
        Ok(())
    }

    pub(crate) fn live(&self, chat: &str) -> Option<Arc<Live>> {
        self.0.turns.lock().get(chat).cloned()
    }

    pub(crate) async fn start(
        &self,
        answerer: Answerer,
        prepare: impl FnOnce(&Store) -> Result<Stored> + Send + 'static,
    ) -> Result<String> {
        let Stored { lock, question, mut reply } = self.with_store(prepare).await?;
        self.0.unstored.restore([&mut reply]);
        let chat = lock.chat().to_owned();
        let app = self.clone();
        self.launch(chat.clone(), Some(lock), question, reply, |turn| async move {
            app.run(turn, answerer).await
        });
        Ok(chat)
    }

    /// Runs `work` as a turn that can be watched, answered and stopped. With no lock, nothing of it is stored.
    pub(crate) fn launch<F: Future<Output = Message> + Send + 'static>(
        &self,
        chat: String,
        lock: Option<ChatLock>,
        question: Option<Message>,
        reply: Message,
        work: impl FnOnce(Turn) -> F,
    ) {
        let messages = question.iter().chain([&reply]).cloned().collect();
        let is_stored = lock.is_some();
        let journal = Arc::new(ChatJournal {
            app: self.clone(),
            chat: chat.clone(),
            message: reply.id,
            is_stored,
            lock: Mutex::new(lock.map(Arc::new)),
        });
        let live = Arc::new(Live {
            reply: Arc::new(Reply::new(reply, journal.clone())),
            questions: Arc::new(Questions::new(chat.clone(), self.0.events.clone())),
            refused_folders: Mutex::default(),
            is_stored,
            cancel: CancellationToken::new(),
            ended: CancellationToken::new(),
        });
        let mut turn = Turn::new(question.into_iter().collect(), live.questions.clone());
        (turn.chat, turn.reply, turn.cancel) =
            (chat.clone(), live.reply.clone(), live.cancel.clone());

        self.0.turns.lock().insert(chat.clone(), live.clone());
        self.0.events.emit(Event::Started { chat: chat.clone(), messages });
        self.0.events.emit(Event::ChatsChanged);
        let (app, work) = (self.clone(), work(turn));
        tokio::spawn(async move {
            let _ended = live.ended.clone().drop_guard();
            let message = match AssertUnwindSafe(work).catch_unwind().await {
                Ok(message) => message,
                // A fault of ours must not leave the chat locked and its reply running.
                Err(_) => {
                    let mut wreck = Turn::new(Vec::new(), live.questions.clone());
                    wreck.reply = live.reply.clone();
                    wreck.finish(Err(Problem::internal("a turn panicked"))).await
                }
            };
            // The chat is free before anyone hears of the end, and no later turn's events can come first.
            let mut turns = app.0.turns.lock();
            turns.remove(&chat);
            journal.lock.lock().take();
            let goes_on = is_stored && message.status == Status::Done;
            if !goes_on {
                app.0.queue.hold(&chat);
            }
            app.0.events.emit(Event::Finished { chat: chat.clone(), message });
            app.0.events.emit(Event::ChatsChanged);
            if goes_on {
                app.send_queued(chat);
            }
        });
    }

    async fn run(&self, mut turn: Turn, answerer: Answerer) -> Message {
        let prepared =
            turn.cancel.clone().run_until_cancelled_owned(self.agent(&mut turn, answerer)).await;
        let turn = &turn;
        match prepared {
            Some(Ok((agent, provider))) => {
                let reply = agent.run(turn).await;
                if let Some((provider, model)) = provider.zip(reply.model.as_ref()) {
                    self.note_working_model(&provider, model);
                    if let [asked] = turn.history.as_slice()
                        && self.0.options.model_titles
                        && reply.status == Status::Done
                    {
                        self.improve_title(&turn.chat, asked, &reply);
                    }
                }
                reply
            }
            Some(Err(problem)) => turn.finish(Err(problem)).await,
            None => turn.finish(Ok(Status::Stopped)).await,
        }
    }

    /// With the provider that it uses, which in direct mode is none.
    async fn agent(
        &self,
        turn: &mut Turn,
        answerer: Answerer,
    ) -> Result<(Agent, Option<ProviderView>)> {
        let settings = self.settings()?;
        let provider = match &answerer {
            Answerer::Chosen(ModelChoice { provider, model }) => ProviderView {
                model: Some(model.clone()),
                is_set_up: true,
                ..self.provider(provider)?
            },
            _ => self.active_provider(&settings)?,
        };
        let chat = turn.chat.clone();
        let (options, folder) = self
            .with_store(move |store| {
                let own = store.chat(&chat)?.filing.folder;
                Ok((
                    store.chat_options(&chat)?,
                    store.folders()?.into_iter().find(|folder| Some(&folder.id) == own.as_ref()),
                ))
            })
            .await?;
        self.equip(turn, &options);
        // Direct mode needs no more than this.
        if turn.history.is_empty() {
            turn.history = self.history_for(&turn.reply, Some(1)).await?;
        }
        let asked = turn.history.last().map(Message::text).unwrap_or_default();
        let saved =
            if asked.trim_start().starts_with('/') { self.saved_specs().await } else { Vec::new() };
        let model = Direct { has_model: provider.is_set_up, saved };
        if matches!(answerer, Answerer::Direct) || !provider.is_set_up || model.is_command(&asked) {
            self.sync_servers_or_go_on().await;
            return Ok((Agent::new(Arc::new(model), self.own_tools(&turn.chat)), None));
        }
        let mut agent = Agent::new(
            Arc::new(self.model(&provider).await?),
            turn.tools.clone().unwrap_or_default(),
        );
        agent.max_rounds = self.max_rounds(&settings)?;
        agent.instructions = self.instructions(&settings, &folder.unwrap_or_default(), &options);
        agent.recent_messages =
            ChatSettings::from(&settings).recent_messages.map(|count| count as usize);
        turn.history = self.history_for(&turn.reply, agent.recent_messages).await?;
        if let Err(problem) = self.start_servers().await {
            tracing::warn!(%problem, "a chat goes on without the server list");
        }
        Ok((agent, Some(provider)))
    }
}

/// Locks a chat that exists.
pub(crate) fn take(store: &Store, chat: &str) -> Result<ChatLock> {
    store.chat(chat)?;
    store.lock(chat)
}

struct ChatJournal {
    app: App,
    chat: String,
    message: MessageId,
    is_stored: bool,
    /// Given up when the turn ends, whoever still holds the reply.
    lock: Mutex<Option<Arc<ChatLock>>>,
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
        self.app.0.unstored.keep(&change);
        self.app.with_store(move |store| store.save_or_set_aside(&lock, &change)).await
    }

    fn observe(&self, revision: u64, update: Update) {
        self.app.0.events.emit(Event::Update(ReplyUpdate {
            update,
            chat: self.chat.clone(),
            message: self.message,
            revision,
        }));
    }
}
