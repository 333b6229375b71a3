//! The loop: ask the model, run its calls, and repeat until it has answered.

use std::sync::Arc;
use std::time::Duration;

use errand_problem::{Code, Problem, Result};
use tokio_util::sync::CancellationToken;

use crate::calls::Round;
use crate::gate::{Gate, User};
use crate::message::{Message, Part, Status, ToolCall, new_id};
use crate::model::{Completion, Model, ProposedCall, Request};
use crate::registry::ToolRegistry;
use crate::reply::Reply;
use crate::tool::{Tool, ToolSpec};

pub const DEFAULT_MAX_ROUNDS: u32 = 50;

/// Half of the second within which streamed text must be on disk.
const SAVE_EVERY: Duration = Duration::from_millis(500);

#[non_exhaustive]
pub struct Agent {
    pub model: Arc<dyn Model>,
    pub tools: ToolRegistry,
    pub instructions: String,
    pub max_rounds: u32,
}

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
        }
    }

    /// Makes one call with no model involved, by the same way as any other.
    pub async fn call(&self, tool: Arc<dyn Tool>, arguments: String) -> Result<ToolCall> {
        self.call_as(tool, arguments, false).await
    }

    /// The same, for a call that the user asked for by name: only a rule can still deny it.
    pub async fn call_requested(&self, tool: Arc<dyn Tool>, arguments: String) -> Result<ToolCall> {
        self.call_as(tool, arguments, true).await
    }

    async fn call_as(
        &self,
        tool: Arc<dyn Tool>,
        arguments: String,
        is_requested: bool,
    ) -> Result<ToolCall> {
        let call = ProposedCall { id: None, name: tool.spec().name.clone(), arguments };
        let round = Round { turn: self, tools: &[tool], number: 0, is_requested };
        round.run(Completion { calls: vec![call], ..Completion::default() }).await?;
        let reply = self.finish(Ok(Status::Done)).await;
        reply
            .calls()
            .rfind(|call| call.parent.is_none())
            .cloned()
            .ok_or_else(|| Problem::internal("a call was not recorded"))
    }

    /// Ends the turn with a status or a failure, and stores and returns its reply.
    pub async fn finish(&self, outcome: Result<Status>) -> Message {
        let fail = |problem| {
            self.reply.push(Part::Error(problem));
            Status::Failed
        };
        let had_failed = outcome.is_err();
        self.reply.settle(outcome.unwrap_or_else(fail));
        if let Err(problem) = self.reply.flush().await
            && !had_failed
        {
            self.reply.settle(fail(problem));
        }
        self.reply.snapshot().0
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

impl Agent {
    pub fn new(model: Arc<dyn Model>, tools: ToolRegistry) -> Self {
        Self { model, tools, instructions: String::new(), max_rounds: DEFAULT_MAX_ROUNDS }
    }

    /// Runs a turn to its end and returns the reply, in which every call has a result.
    /// A failure is the reply's last part.
    pub async fn run(&self, turn: &Turn) -> Message {
        turn.finish(self.rounds(turn).await).await
    }

    async fn rounds(&self, turn: &Turn) -> Result<Status> {
        let first = turn.reply.snapshot().0.calls().next_back().map_or(0, |call| call.round + 1);
        for number in first..first.saturating_add(self.max_rounds) {
            let Some(tools) = turn.unless_stopped(self.tools.tools()).await else {
                return Ok(Status::Stopped);
            };
            let Some(completion) = self.stream(turn, &tools).await? else {
                return Ok(Status::Stopped);
            };
            let wrote_text = turn.reply.end_round(completion.usage);
            if completion.calls.is_empty() {
                return match (completion.cut_short, wrote_text || completion.needs_no_text) {
                    (true, _) => Ok(Status::OutputLimit),
                    (false, true) => Ok(Status::Done),
                    (false, false) => Err(Problem::new(
                        Code::Service,
                        "The model sent an empty reply.",
                        "Retry, or choose another model.",
                    )),
                };
            }
            Round { turn, tools: &tools, number, is_requested: false }.run(completion).await?;
        }
        Ok(if turn.cancel.is_cancelled() { Status::Stopped } else { Status::RoundLimit })
    }

    /// One answer from the model, or none if the user stops it.
    async fn stream(&self, turn: &Turn, tools: &[Arc<dyn Tool>]) -> Result<Option<Completion>> {
        let specs: Vec<ToolSpec> = tools.iter().map(|tool| tool.spec().clone()).collect();
        let reply = turn.reply.begin_round();
        let request = Request {
            instructions: &self.instructions,
            history: &turn.history,
            reply: &reply,
            tools: &specs,
        };
        let emit = |chunk| turn.reply.receive(chunk);
        let mut answer = std::pin::pin!(turn.unless_stopped(self.model.complete(request, &emit)));
        loop {
            tokio::select! {
                biased;
                () = tokio::time::sleep(SAVE_EVERY) => turn.reply.flush().await?,
                completion = &mut answer => return completion.transpose(),
            }
        }
    }
}
