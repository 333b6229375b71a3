//! A message before it is sent.

use errand_agent::{Attachment, Message, Part, Role, Status};
use errand_platform::redact;
use errand_problem::{Problem, Result};
use errand_store::ChatOptions;
use serde::{Deserialize, Serialize};
use ts_rs::TS;

use crate::{App, Event, attachments};

const MAX_MESSAGE_BYTES: usize = 2 << 20;
const MAX_ATTACHMENTS: usize = 20;

#[derive(Debug, Clone, Default, PartialEq, Eq, Serialize, Deserialize, TS)]
#[serde(default)]
#[non_exhaustive]
pub struct Draft {
    pub text: String,
    pub attachments: Vec<Attachment>,
    /// If set, they become the chat's.
    pub options: Option<ChatOptions>,
    /// The folder that a new chat starts in.
    #[ts(optional = nullable)]
    pub folder: Option<String>,
}

#[derive(Debug, Clone, PartialEq, Eq, Serialize, TS)]
#[non_exhaustive]
pub struct Queued {
    pub id: i64,
    pub draft: Draft,
}

impl App {
    /// No chat stands for a new one. An empty draft removes it.
    pub async fn save_draft(&self, chat: Option<String>, draft: Draft) -> Result<()> {
        let draft = Some(draft.without_keys()?).filter(|draft| *draft != Draft::default());
        self.with_store(move |store| store.set_draft(chat.as_deref(), draft.as_ref())).await
    }

    pub async fn load_draft(&self, chat: Option<String>) -> Result<Draft> {
        let mut drafts = self.with_store(move |store| store.drafts(chat.as_deref(), false)).await?;
        Ok(drafts.pop().map(|(_, draft)| draft).unwrap_or_default())
    }

    /// Stores a message, to be sent when the running reply has ended well. After Stop or a failure it stays in the queue.
    pub async fn queue_message(&self, chat: String, draft: Draft) -> Result<()> {
        draft.clone().into_message()?;
        let (id, draft) = (chat.clone(), draft.without_keys()?);
        let status = self
            .with_store(move |store| {
                store
                    .chat(&id)
                    .and_then(|_| store.queue(&id, &draft))
                    .and_then(|()| store.chat(&id))
            })
            .await?
            .status;
        self.0.events.emit(Event::QueueChanged { chat: chat.clone() });
        // The reply may have ended meanwhile.
        if status == Status::Done {
            self.send_queued(chat);
        }
        Ok(())
    }

    pub(crate) async fn unqueue_message(&self, chat: String, id: i64) -> Result<()> {
        self.with_store(move |store| store.unqueue(id)).await?;
        self.0.events.emit(Event::QueueChanged { chat });
        Ok(())
    }

    /// Sends the first message of the queue, in the background. It leaves the queue only once it is in the chat.
    pub(crate) fn send_queued(&self, chat: String) {
        let app = self.clone();
        tokio::spawn(async move {
            let _one_at_a_time = app.0.sending_queued.lock().await;
            let send = async {
                let id = chat.clone();
                let first = app
                    .with_store(move |store| store.drafts(Some(&id), true))
                    .await?
                    .into_iter()
                    .next();
                let Some((id, draft)) = first.filter(|_| app.live(&chat).is_none()) else {
                    return Ok(());
                };
                app.send_draft(Some(chat.clone()), draft).await?;
                app.unqueue_message(chat.clone(), id).await
            };
            if let Err(problem) = send.await {
                tracing::warn!(code = ?problem.code, "a message stays in its queue");
            }
        });
    }
}

impl From<String> for Draft {
    fn from(text: String) -> Self {
        Self { text, ..Self::default() }
    }
}

impl Draft {
    /// What is said of a text past the limit.
    pub fn too_large() -> Problem {
        Problem::invalid(
            format!("The message is larger than the limit of {} MiB.", MAX_MESSAGE_BYTES >> 20),
            "Put the text in a file in the workspace, and ask about the file.",
        )
    }

    fn check_size(&self) -> Result<()> {
        if self.text.len() > MAX_MESSAGE_BYTES {
            return Err(Self::too_large());
        }
        if self.attachments.len() > MAX_ATTACHMENTS {
            return Err(Problem::invalid(
                format!("The message has more than the limit of {MAX_ATTACHMENTS} attachments."),
                "Send them in several messages.",
            ));
        }
        Ok(())
    }

    fn without_keys(self) -> Result<Self> {
        self.check_size()?;
        let attachments =
            self.attachments.into_iter().map(attachments::checked).collect::<Result<_>>()?;
        Ok(Self { text: redact(&self.text), attachments, ..self })
    }

    /// The message to store, if it is within the limits. Keys are blanked.
    pub(crate) fn into_message(self) -> Result<Message> {
        if self.text.trim().is_empty() && self.attachments.is_empty() {
            return Err(Problem::invalid("The message is empty.", "Type something to send."));
        }
        self.check_size()?;
        let attachments = self
            .attachments
            .into_iter()
            .map(|attachment| attachments::checked(attachment).map(Part::Attachment));
        let text =
            (!self.text.trim().is_empty()).then(|| Ok(Part::Text { text: redact(&self.text) }));
        Ok(Message::new(Role::User, attachments.chain(text).collect::<Result<_>>()?))
    }
}
