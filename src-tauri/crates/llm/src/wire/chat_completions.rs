//! OpenAI's chat completions, which NIM and most other servers speak too.

pub(crate) mod assembler;
mod body;
mod content;
mod history;
mod ollama;

use std::time::Duration;

use async_trait::async_trait;
use errand_agent::{Chunk, ToolSpec};
use errand_problem::Result;
use reqwest::Response;
use serde_json::{Value, json};

use super::{Answer, Dialect, PROBE_OUTPUT_TOKENS, Reading, Wire, refusals, schema, stream};
use crate::Endpoint;
use crate::facts::ListedModel;
use crate::failure::{Failure, Refusal};
use crate::plan::Plan;
use crate::quirks::Lessons;
use crate::repair::Repair;
use assembler::Assembler;

/// What Ollama gives a model on most computers, for a version that doesn't tell.
const OLLAMA_CONTEXT: u64 = 4_096;

pub(super) struct ChatCompletions(pub(super) Dialect);

#[async_trait]
impl Wire for ChatCompletions {
    fn body(&self, plan: &Plan) -> Value {
        body::body(plan, self.0)
    }

    fn probe_body(&self, model: &str, tools: &[&ToolSpec], lessons: &Lessons) -> Value {
        let mut body = json!({ "model": model, "messages": [{ "role": "user", "content": "Hi" }], "stream": true });
        if !tools.is_empty() {
            let function = |tool: &&ToolSpec| schema::function(tool, &lessons.refused_keywords);
            body["tools"] = tools.iter().map(function).collect();
        }
        body[body::limit_field(self.0, lessons)] = PROBE_OUTPUT_TOKENS.into();
        body
    }

    async fn send(
        &self,
        endpoint: &Endpoint,
        _model: &str,
        body: &Value,
    ) -> Result<Response, Failure> {
        endpoint.send("chat/completions", Some(body)).await
    }

    async fn read(
        &self,
        response: Response,
        reading: Reading<'_>,
        mut emit: &mut (dyn FnMut(Chunk) + Send),
    ) -> Result<Answer, Failure> {
        let assembler = Assembler::new(reading.tools.clone()).continuing(reading.continues);
        stream::read(&reading, response, assembler, &mut emit).await
    }

    fn diagnose<'a>(&self, plan: &Plan<'a>, sent: &Value, refusal: &Refusal) -> Option<Repair<'a>> {
        refusals::diagnose(plan, sent, refusal)
    }

    fn thinking_field(&self, plan: &Plan) -> Option<&'static str> {
        body::thinking(plan, self.0).map(|(field, _)| field)
    }

    async fn models(&self, endpoint: &Endpoint) -> Result<Vec<ListedModel>> {
        endpoint.listed_models().await
    }

    async fn context_size(
        &self,
        endpoint: &Endpoint,
        model: &str,
        timeout: Duration,
    ) -> Option<u64> {
        match self.0 {
            Dialect::Ollama => {
                Some(ollama::context(endpoint, model, timeout).await.unwrap_or(OLLAMA_CONTEXT))
            }
            _ => None,
        }
    }

    /// At OpenRouter a chat's 403 may be about its content, and so says nothing of the key.
    async fn check_key(&self, endpoint: &Endpoint) -> Result<(), Failure> {
        match self.0 {
            Dialect::OpenRouter => endpoint.send("key", None).await.map(drop),
            _ => Ok(()),
        }
    }
}
