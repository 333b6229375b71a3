//! A call that the user asked for by name, with no model.

use std::sync::Arc;

use errand_problem::{Problem, Result};

use super::Round;
use crate::message::{Status, ToolCall};
use crate::model::{Completion, ProposedCall};
use crate::tool::Tool;
use crate::turn::Turn;

impl Turn {
    /// The call goes the same way as any other, but only a rule can still deny it.
    pub async fn call_requested(&self, tool: Arc<dyn Tool>, arguments: String) -> Result<ToolCall> {
        let call = ProposedCall::new(&tool.spec().name, arguments);
        let (tools, registry) = ([tool], self.tools.clone().unwrap_or_default());
        let round = Round { is_requested: true, ..Round::new(self, &tools, &registry, 0) };
        round.run(Completion { calls: vec![call], ..Completion::default() }).await?;
        let reply = self.finish(Ok(Status::Done)).await;
        reply
            .calls()
            .rfind(|call| call.parent.is_none())
            .cloned()
            .ok_or_else(|| Problem::internal("a call was not recorded"))
    }
}
