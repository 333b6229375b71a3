//! A lone call that the user tries out. It runs as a turn that is stored nowhere.

use std::sync::Arc;

use errand_agent::{Message, Role, Tool};
use errand_problem::{Code, Problem, Result};
use errand_store::ChatOptions;
use serde_json::Value;

use super::Turns;

impl Turns {
    /// Starts a call with JSON arguments. `run` is any new id: it stands for the chat in
    /// the turn's events, and in `answer` and `stop`.
    pub async fn try_tool(&self, run: String, name: String, arguments: String) -> Result<()> {
        let tool = self.tools.find_tool(&name).await?;
        self.launch_call(run, tool, arguments)
    }

    /// Starts a trial run of a script that need not be kept, as `try_tool` does. Its calls ask as usual, and
    /// nothing that it stores is saved. A handler's `arguments` are a signal, such as `{"type": "reply", "text": "Hi"}`.
    pub async fn try_script(&self, run: String, script: Value, arguments: String) -> Result<()> {
        let review = self.tools.review_script(script).await?;
        if let Some(errors) = review.errors() {
            return Err(Problem::invalid(errors, "Correct it first."));
        }
        self.launch_call(run, self.tools.trial(review.script), arguments)
    }

    fn launch_call(&self, run: String, tool: Arc<dyn Tool>, arguments: String) -> Result<()> {
        if self.running.get(&run).is_some() {
            return Err(Problem::new(
                Code::Busy,
                "That call is still running.",
                "Wait for it, or stop it.",
            ));
        }
        self.launch(run, None, None, Message::new(Role::Assistant, Vec::new()), |mut turn| {
            self.tools.equip(&mut turn, &ChatOptions::default());
            async move {
                match turn.call_requested(tool, arguments).await {
                    Ok(_) => turn.reply.snapshot().0,
                    Err(problem) => turn.finish(Err(problem)).await,
                }
            }
        });
        Ok(())
    }
}
