//! Tiny chats that find out one thing: whether a model answers, or which tool it refuses.

use std::time::Duration;

use errand_agent::ToolSpec;
use serde_json::{Value, json};

use crate::assembler::Assembler;
use crate::body::{Plan, mark};
use crate::failure::Failure;
use crate::notebook::{Lesson, Quirk};
use crate::stream::{self, patiently};
use crate::{Dialect, OpenAiModel};

pub(crate) const PROBE_TIMEOUT: Duration = Duration::from_secs(12);
/// The least that reasoning models accept.
const OUTPUT_TOKENS: u64 = 16;

impl OpenAiModel {
    pub(crate) async fn probe(&self, model: &str, functions: Vec<Value>) -> Result<(), Failure> {
        let mut body = json!({ "model": model, "messages": [{ "role": "user", "content": "Hi" }], "stream": true });
        if !functions.is_empty() {
            body["tools"] = functions.into();
        }
        let (name, endpoint) = (&self.endpoint.name, &self.endpoint);
        let chat = async |limit: &str| {
            let mut body = body.clone();
            body[limit] = OUTPUT_TOKENS.into();
            let response = endpoint.send("chat/completions", Some(&body)).await?;
            stream::read(name, response, Assembler::default(), PROBE_TIMEOUT, &mut drop)
                .await
                .map(drop)
        };
        let either = async {
            let usual = if self.dialect == Dialect::OpenAi {
                "max_completion_tokens"
            } else {
                "max_tokens"
            };
            match chat(usual).await {
                Err(Failure::Refused(refusal))
                    if refusal.text.contains("max_completion_tokens") =>
                {
                    chat("max_completion_tokens").await
                }
                outcome => outcome,
            }
        };
        match patiently(name, PROBE_TIMEOUT.min(self.patience.silence), either).await? {
            // The model ran, and spent its few tokens on thinking or on half a call.
            Err(Failure::Refused(refusal))
                if refusal.text.contains("output limit was reached") || refusal.is_bad_call() =>
            {
                Ok(())
            }
            outcome => outcome,
        }
    }

    /// A tool is at fault only if the server refuses it by itself, and takes a plain one. It starts with the `suspect`,
    /// and otherwise halves the list.
    pub(crate) async fn find_refused_tool(
        &self,
        plan: &Plan<'_>,
        suspect: Option<&ToolSpec>,
        status: u16,
    ) -> Option<Lesson> {
        let is_refused = async |tools: &[&ToolSpec]| {
            let functions = tools.iter().map(|tool| plan.function(tool)).collect();
            matches!(self.probe(plan.model, functions).await, Err(Failure::Refused(refusal)) if refusal.status == status)
        };
        let city = json!({ "properties": { "city": { "type": "string" } } });
        if is_refused(&[&ToolSpec::new("weather", "Gives the weather.", city)]).await {
            return (!is_refused(&[]).await).then_some(Lesson::Quirk(Quirk::NoTools));
        }
        let ban = |tool: &ToolSpec| Lesson::Tool { mark: mark(tool), name: tool.name.clone() };
        if let Some(tool) = suspect
            && is_refused(&[tool]).await
        {
            return Some(ban(tool));
        }
        let tools = plan.tools();
        let mut suspects = tools.as_slice();
        while suspects.len() > 1 {
            let (first, second) = suspects.split_at(suspects.len() / 2);
            suspects = if is_refused(first).await { first } else { second };
        }
        is_refused(suspects).await.then_some(suspects.first()?).map(|tool| ban(tool))
    }
}
