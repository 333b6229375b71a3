//! The way of a call: validate, preview, gate, journal, run.

use std::collections::HashSet;
use std::sync::Arc;
use std::time::Instant;

use errand_problem::Result;
use futures::future::join_all;
use serde_json::Value;

use crate::arguments;
use crate::gate::{ApprovalRequest, Decision, Effect};
use crate::message::{CallState, Part, ToolCall, new_id};
use crate::model::{Completion, ProposedCall};
use crate::registry::named;
use crate::reply::millis_since;
use crate::tool::{Arguments, CallContext, Tool, ToolResult, ToolSpec};
use crate::turn::Turn;

const MOST_NAMES_LISTED: usize = 60;

/// The calls that the model asked for at one go.
pub(crate) struct Round<'a> {
    pub(crate) turn: &'a Turn,
    pub(crate) tools: &'a [Arc<dyn Tool>],
    pub(crate) number: u32,
    /// The user asked for these very calls, so only a rule can still deny them.
    pub(crate) is_requested: bool,
}

/// A call that passed validation.
struct Call {
    index: usize,
    tool: Arc<dyn Tool>,
    arguments: Arguments,
    context: CallContext,
    clearance: Clearance,
}

#[derive(Clone, Copy, PartialEq, Eq)]
enum Clearance {
    Ask,
    Run,
    /// It already has its result.
    Ended,
}

impl Round<'_> {
    /// Returns early on Stop, and leaves the unfinished calls for the turn to settle.
    pub(crate) async fn run(&self, completion: Completion) -> Result<()> {
        let count = completion.calls.len();
        let proposed = completion.calls.into_iter().enumerate();
        let mut calls: Vec<Call> = proposed
            .filter_map(|(position, call)| {
                self.propose(call, completion.cut_short && position + 1 == count)
            })
            .collect();

        let mut rest = calls.as_mut_slice();
        while !rest.is_empty() {
            let Some(size) =
                self.turn.unless_stopped(self.prepare_batch(rest)).await.transpose()?
            else {
                break;
            };
            let (batch, later) = rest.split_at_mut(size);
            self.run_batch(batch).await?;
            rest = later;
        }
        self.turn.reply.flush().await
    }

    /// Records a call. One that can't run gets its error at once, for the model to correct.
    fn propose(&self, proposed: ProposedCall, was_last_before_limit: bool) -> Option<Call> {
        let tool = named(self.tools, &proposed.name);
        let spec = tool.as_ref().map(|tool| tool.spec());
        let arguments = arguments::parse(&proposed.arguments);
        let checked = match spec {
            _ if was_last_before_limit && serde_json::from_str::<Value>(&proposed.arguments).is_err() => {
                Err("The output limit cut this call short, so it did not run. Send it again, shorter.".to_owned())
            }
            Some(spec) => arguments::check(spec, &arguments),
            None => Err(self.unknown_tool(&proposed.name)),
        };
        let id = new_id();
        let mut call = ToolCall {
            id: id.clone(),
            model_id: proposed.id,
            parent: None,
            round: self.number,
            title: spec
                .map_or_else(|| ToolSpec::title_from(&proposed.name), |spec| spec.title.clone()),
            name: proposed.name,
            server: spec.and_then(|spec| spec.server.clone()),
            arguments,
            state: CallState::Proposed,
            preview: None,
            result: None,
            duration_ms: None,
        };
        let arguments =
            checked.map_err(|fault| call.end(CallState::Failed, ToolResult::error(fault))).ok();
        let index = self.turn.reply.push(Part::ToolCall(Box::new(call)));
        let context = CallContext {
            chat: self.turn.chat.clone(),
            call: id,
            approved: false,
            preview: None,
            cancel: self.turn.cancel.clone(),
            user: self.turn.user.clone(),
            reply: self.turn.reply.clone(),
            index,
        };
        Some(Call { index, tool: tool?, arguments: arguments?, context, clearance: Clearance::Ask })
    }

    fn unknown_tool(&self, name: &str) -> String {
        let names: Vec<&str> = self
            .tools
            .iter()
            .take(MOST_NAMES_LISTED)
            .map(|tool| tool.spec().name.as_str())
            .collect();
        format!("There is no tool named `{name}`. The tools include: {}.", names.join(", "))
    }

    /// Previews calls and applies the rules. Returns how many can be put to the user together:
    /// a call whose preview depends on an earlier one's effect waits for the next batch.
    async fn prepare_batch(&self, calls: &mut [Call]) -> Result<usize> {
        let mut subjects = HashSet::new();
        let mut follows_a_change = false;
        for (position, call) in calls.iter_mut().enumerate() {
            let ruling = self.turn.gate.ruling(&self.turn.chat, call.tool.spec()).await?;
            if ruling == Some(Effect::Deny) {
                self.end(
                    call,
                    CallState::Denied,
                    ToolResult::error("The user's rules never allow this tool."),
                );
                continue;
            }
            match call.tool.preview(&call.arguments, &call.context).await {
                Ok(Some(preview)) if !subjects.insert(preview.subject.clone()) => {
                    return Ok(position);
                }
                Ok(preview) => call.context.preview = preview,
                Err(_) if follows_a_change => return Ok(position),
                Err(error) => {
                    self.end(call, CallState::Failed, error);
                    continue;
                }
            }
            call.context.approved = self.is_requested;
            if self.is_requested
                || ruling == Some(Effect::Allow)
                || call.tool.is_safe(&call.arguments, &call.context).await
            {
                call.clearance = Clearance::Run;
            }
            follows_a_change |= !call.tool.spec().read_only;
        }
        Ok(calls.len())
    }

    /// Runs read-only neighbours side by side and the others in order, asking once, when first needed.
    async fn run_batch(&self, mut calls: &mut [Call]) -> Result<()> {
        while let Some(first) = calls.first() {
            if first.clearance == Clearance::Ask {
                self.ask(calls).await?;
            }
            if self.turn.cancel.is_cancelled() {
                break;
            }
            let readers = calls
                .iter()
                .take_while(|call| call.tool.spec().read_only && call.clearance != Clearance::Ask);
            let (group, later) = calls.split_at_mut(readers.count().max(1));
            let cleared = group.iter().filter(|call| call.clearance == Clearance::Run);
            join_all(cleared.map(|call| self.execute(call)))
                .await
                .into_iter()
                .collect::<Result<()>>()?;
            calls = later;
        }
        Ok(())
    }

    async fn ask(&self, calls: &mut [Call]) -> Result<()> {
        let asked: Vec<&mut Call> =
            calls.iter_mut().filter(|call| call.clearance == Clearance::Ask).collect();
        for call in &asked {
            self.mark(call, CallState::Waiting);
        }
        self.turn.reply.flush().await?;

        let requests = asked.iter().map(|call| call.approval_request()).collect();
        let Some(decisions) = self.turn.unless_stopped(self.turn.user.approve(requests)).await
        else {
            return Ok(());
        };
        for (call, decision) in
            asked.into_iter().zip(decisions.into_iter().chain(std::iter::repeat(Decision::Deny)))
        {
            if decision == Decision::Deny {
                let denial = "The user denied this call, so it did not run. Don't repeat it unless they ask.";
                self.end(call, CallState::Denied, ToolResult::error(denial));
            } else {
                self.turn.gate.remember(&self.turn.chat, call.tool.spec(), decision).await?;
                call.clearance = Clearance::Run;
                call.context.approved = true;
                self.mark(call, CallState::Proposed);
            }
        }
        Ok(())
    }

    async fn execute(&self, call: &Call) -> Result<()> {
        let reply = &self.turn.reply;
        self.mark(call, CallState::Running);
        let saved = reply.flush().await;
        if saved.is_err() || self.turn.cancel.is_cancelled() {
            self.mark(call, CallState::Proposed);
            return saved;
        }

        let started = Instant::now();
        let (state, result) = match self
            .turn
            .unless_stopped(call.tool.call(call.arguments.clone(), &call.context))
            .await
        {
            Some(result) if result.outcome_unknown => (CallState::Unknown, result),
            Some(result) if result.is_error => (CallState::Failed, result),
            Some(result) => (CallState::Done, result),
            None if call.tool.spec().read_only => {
                (CallState::Cancelled, ToolResult::error("The user stopped this call."))
            }
            None => return Ok(()),
        };
        reply.edit_call(call.index, |record| {
            record.duration_ms = Some(millis_since(started));
            record.end(state, result);
        });
        reply.flush().await
    }

    fn mark(&self, call: &Call, state: CallState) {
        self.turn.reply.edit_call(call.index, |record| {
            record.state = state;
            record.preview.clone_from(&call.context.preview);
        });
    }

    fn end(&self, call: &mut Call, state: CallState, result: ToolResult) {
        call.clearance = Clearance::Ended;
        self.turn.reply.edit_call(call.index, |record| record.end(state, result));
    }
}

impl Call {
    fn approval_request(&self) -> ApprovalRequest {
        let spec = self.tool.spec();
        ApprovalRequest {
            call: self.context.call.clone(),
            name: spec.name.clone(),
            title: spec.title.clone(),
            description: spec.description.clone(),
            server: spec.server.clone(),
            read_only: spec.read_only,
            arguments: Value::Object(self.arguments.clone()),
            preview: self.context.preview.clone(),
        }
    }
}
