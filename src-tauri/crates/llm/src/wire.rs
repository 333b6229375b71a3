//! The protocols. To add one, write a module with a [`Wire`], and give it a [`Dialect`].
//!
//! A wire builds a request, reads a stream and names an error. Retry, repair and model fallback are shared.

pub(crate) mod chat_completions;

use std::time::Duration;

use async_trait::async_trait;
use errand_agent::{Chunk, Completion, ToolSpec};
use errand_problem::{Problem, Result};
use reqwest::Response;
use serde_json::Value;

use crate::Endpoint;
use crate::failure::{Failure, Refusal};
use crate::plan::Plan;
use crate::quirks::Lessons;
use crate::repair::Repair;
use chat_completions::ChatCompletions;

/// A kind of server: its protocol, and its own variant of that.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq)]
#[non_exhaustive]
pub enum Dialect {
    /// NIM, vLLM, llama.cpp and their like.
    #[default]
    ChatTemplate,
    Ollama,
    OpenAi,
    OpenRouter,
}

impl Dialect {
    pub(crate) fn wire(self) -> Box<dyn Wire> {
        match self {
            Self::ChatTemplate | Self::Ollama | Self::OpenAi | Self::OpenRouter => {
                Box::new(ChatCompletions(self))
            }
        }
    }
}

#[async_trait]
pub(crate) trait Wire: Send + Sync {
    fn body(&self, plan: &Plan) -> Value;

    /// The smallest chat that offers these tools. It finds out whether a key or a tool is refused.
    fn probe_body(&self, model: &str, tools: &[&ToolSpec], lessons: &Lessons) -> Value;

    /// Any response but a success is a failure.
    async fn send(
        &self,
        endpoint: &Endpoint,
        model: &str,
        body: &Value,
    ) -> Result<Response, Failure>;

    /// Reads a response to its end, and emits text and reasoning as they come.
    async fn read(
        &self,
        response: Response,
        reading: Reading<'_>,
        emit: &mut (dyn FnMut(Chunk) + Send),
    ) -> Result<Answer, Failure>;

    /// What to change in a request that was refused, if the refusal tells.
    fn diagnose<'a>(
        &self,
        _plan: &Plan<'a>,
        _sent: &Value,
        _refusal: &Refusal,
    ) -> Option<Repair<'a>> {
        None
    }

    /// The field of `body` that switches thinking on or off, so that the user can be told if it is refused.
    fn thinking_field(&self, _plan: &Plan) -> Option<&'static str> {
        None
    }

    /// The ids of the chat models on offer.
    async fn models(&self, endpoint: &Endpoint) -> Result<Vec<String>>;

    /// In tokens, for a server that tells it.
    async fn context_size(
        &self,
        _endpoint: &Endpoint,
        _model: &str,
        _timeout: Duration,
    ) -> Option<u64> {
        None
    }

    /// For a server that can check a key without a chat.
    async fn check_key(&self, _endpoint: &Endpoint) -> Result<(), Failure> {
        Ok(())
    }
}

/// What it takes to read one response.
#[derive(Default)]
pub(crate) struct Reading<'a> {
    /// What errors call the server.
    pub(crate) service: &'a str,
    /// The longest wait for the next byte.
    pub(crate) silence: Duration,
    /// Those that the request offered.
    pub(crate) tools: Vec<&'a ToolSpec>,
    /// The answer may go on with a text that was cut off.
    pub(crate) continues: bool,
}

pub(crate) struct Answer {
    pub(crate) completion: Completion,
    /// The name that the server gave the model.
    pub(crate) model: Option<String>,
    /// Why it is no answer, although its stream ended well.
    pub(crate) flaw: Option<Problem>,
}
