//! What a running turn asks the user. The channel for the answer lives in the open question, so
//! a question that is shown can always be answered.

use async_trait::async_trait;
use errand_agent::{ApprovalRequest, Decision, InputAnswer, InputKind, InputRequest, User, new_id};
use errand_problem::{Code, Problem, Result};
use errand_sandbox::Review;
use parking_lot::Mutex;
use serde::{Deserialize, Serialize};
use tokio::sync::oneshot;
use ts_rs::TS;

use crate::events::Events;
use crate::{App, Event};

#[derive(Debug, Clone, PartialEq, Serialize, TS)]
#[non_exhaustive]
pub struct Question {
    pub id: String,
    #[serde(flatten)]
    pub kind: QuestionKind,
}

#[derive(Debug, Clone, PartialEq, Serialize, TS)]
#[serde(tag = "kind", rename_all = "snake_case")]
#[non_exhaustive]
pub enum QuestionKind {
    Approval {
        calls: Vec<ApprovalRequest>,
    },
    /// A server asks, in the middle of a call.
    Input {
        request: InputRequest,
    },
    /// The model wants to keep a script.
    Review {
        review: Box<Review>,
    },
}

#[derive(Debug, Clone, PartialEq, Deserialize, TS)]
#[serde(tag = "kind", rename_all = "snake_case")]
#[non_exhaustive]
pub enum Answer {
    /// One decision for each call, in order.
    Approval {
        decisions: Vec<Decision>,
    },
    Input {
        answer: InputAnswer,
    },
    /// With `unasked`, the script may use its listed tools without asking.
    Review {
        accept: bool,
        unasked: bool,
    },
}

pub(crate) struct Questions {
    chat: String,
    events: Events,
    open: Mutex<Vec<(Question, oneshot::Sender<Answer>)>>,
}

impl Questions {
    pub(crate) fn new(chat: String, events: Events) -> Self {
        Self { chat, events, open: Mutex::default() }
    }

    pub(crate) fn open(&self) -> Vec<Question> {
        self.open.lock().iter().map(|(question, _)| question.clone()).collect()
    }

    pub(crate) async fn ask(&self, kind: QuestionKind) -> Option<Answer> {
        let question = Question { id: new_id(), kind };
        let (sender, answer) = oneshot::channel();
        let _withdrawn = Withdrawal { questions: self, id: question.id.clone() };
        self.open.lock().push((question.clone(), sender));
        self.events.emit(Event::Question { chat: self.chat.clone(), question });
        self.events.emit(Event::ChatsChanged);
        answer.await.ok()
    }

    fn take(&self, id: &str) -> Option<oneshot::Sender<Answer>> {
        self.open
            .lock()
            .extract_if(.., |(question, _)| question.id == id)
            .next()
            .map(|(_, sender)| sender)
    }
}

/// Takes a question away however the wait for it ends.
struct Withdrawal<'a> {
    questions: &'a Questions,
    id: String,
}

impl Drop for Withdrawal<'_> {
    fn drop(&mut self) {
        let Questions { chat, events, .. } = self.questions;
        self.questions.take(&self.id);
        events.emit(Event::Answered { chat: chat.clone(), question: self.id.clone() });
        events.emit(Event::ChatsChanged);
    }
}

#[async_trait]
impl User for Questions {
    async fn approve(&self, calls: Vec<ApprovalRequest>) -> Vec<Decision> {
        match self.ask(QuestionKind::Approval { calls }).await {
            Some(Answer::Approval { decisions }) => decisions,
            _ => Vec::new(),
        }
    }

    async fn input(&self, request: InputRequest) -> InputAnswer {
        match self.ask(QuestionKind::Input { request }).await {
            Some(Answer::Input { answer }) => answer,
            _ => InputAnswer::Cancel,
        }
    }
}

impl App {
    /// A form that is not valid, or a link that can't be opened, is an error and leaves the question open.
    pub async fn answer(&self, chat: String, question: String, answer: Answer) -> Result<()> {
        let closed = || {
            Problem::new(Code::NotFound, "That question is no longer open.", "Go on with the chat.")
        };
        let questions = self.live(&chat).ok_or_else(closed)?.questions.clone();
        let asked =
            questions.open().into_iter().find(|open| open.id == question).ok_or_else(closed)?;
        if let (
            QuestionKind::Input { request },
            Answer::Input { answer: InputAnswer::Accept { values } },
        ) = (asked.kind, &answer)
        {
            request.complete(values.clone())?;
            if let InputKind::Link { url } = request.kind {
                self.open_link(url).await?;
            }
        }
        questions.take(&question).and_then(|sender| sender.send(answer).ok()).ok_or_else(closed)
    }
}
