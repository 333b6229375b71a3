//! One answer in one chat.

use std::sync::Arc;
use std::time::Duration;

use errand_problem::{Code, Result};
use tokio_util::sync::CancellationToken;

use crate::gate::{Gate, User};
use crate::handlers::Handlers;
use crate::message::{Message, Part, Status, new_id};
use crate::nested::Waits;
use crate::registry::ToolRegistry;
use crate::reply::{Delay, Reply};

/// Half of the second within which streamed text must be on disk.
const SAVE_EVERY: Duration = Duration::from_millis(500);

/// All that belongs to one answer in one chat. Turns share no state, so any number can run at once.
#[non_exhaustive]
pub struct Turn {
    pub chat: String,
    /// The chat up to and including the user's message.
    pub history: Vec<Message>,
    pub reply: Arc<Reply>,
    pub gate: Gate,
    pub user: Arc<dyn User>,
    pub cancel: CancellationToken,
    pub handlers: Option<Arc<dyn Handlers>>,
    /// What a call may call in turn. By default those are the agent's tools.
    pub tools: Option<ToolRegistry>,
    pub(crate) waits: Arc<Waits>,
}

impl Turn {
    /// A turn in a chat of its own that is kept nowhere.
    pub fn new(history: Vec<Message>, user: Arc<dyn User>) -> Self {
        Self {
            chat: new_id(),
            history,
            reply: Arc::default(),
            gate: Gate::default(),
            user,
            cancel: CancellationToken::new(),
            handlers: None,
            tools: None,
            waits: Arc::default(),
        }
    }

    /// Ends the turn with a status or a failure, and stores and returns its reply.
    pub async fn finish(&self, outcome: Result<Status>) -> Message {
        let fail = |problem| {
            self.reply.push(Part::Error(problem));
            Status::Failed
        };
        let had_failed = outcome.is_err();
        self.reply.settle(outcome.unwrap_or_else(fail));
        if let Err(problem) = self.save().await
            && !had_failed
        {
            self.reply.settle(fail(problem));
        }
        self.reply.snapshot().0
    }

    /// Saves the reply, and waits for as long as the history is locked. Only Stop ends that wait early.
    pub(crate) async fn save(&self) -> Result<()> {
        loop {
            let saved = self.reply.flush().await;
            if is_locked(&saved) {
                self.reply.set_delay(Some(Delay::LockedHistory));
                if self.unless_stopped(tokio::time::sleep(SAVE_EVERY)).await.is_some() {
                    continue;
                }
            }
            if self.reply.delay() == Some(Delay::LockedHistory) {
                self.reply.set_delay(None);
            }
            return if is_locked(&saved) { Ok(()) } else { saved };
        }
    }

    /// The outcome of `work`, or none if the user stops it. The reply is saved as it grows, and a lock holds nothing up.
    pub(crate) async fn while_saving<T>(
        &self,
        work: impl Future<Output = Result<T>>,
    ) -> Result<Option<T>> {
        let ended = CancellationToken::new();
        let work = async {
            let outcome = self.unless_stopped(work).await;
            ended.cancel();
            Ok(outcome)
        };
        let saving = async {
            while ended.run_until_cancelled(tokio::time::sleep(SAVE_EVERY)).await.is_some() {
                let saved = self.reply.flush().await;
                if !is_locked(&saved) {
                    saved?;
                }
            }
            Ok(())
        };
        futures::future::try_join(work, saving).await.and_then(|(outcome, ())| outcome.transpose())
    }

    /// The future's output, or none if the user stops the turn first.
    pub(crate) async fn unless_stopped<T>(&self, future: impl Future<Output = T>) -> Option<T> {
        tokio::select! {
            biased;
            () = self.cancel.cancelled() => None,
            output = future => Some(output),
        }
    }
}

fn is_locked(saved: &Result<()>) -> bool {
    saved.as_ref().is_err_and(|problem| problem.code == Code::Busy)
}
