//! Chat completions, with the first model that answers.

use std::time::Duration;

use async_trait::async_trait;
use errand_agent::{Chunk, Completion, Model, Request};
use errand_problem::{Code, Problem, Result};
use parking_lot::Mutex;
use reqwest::{Method, Response};
use serde::Serialize;
use serde_json::{Value, json};
use ts_rs::TS;

use crate::failure::Failure;
use crate::{Endpoint, history, stream};

/// Always sent: some models' own default is spent on reasoning alone.
const MAX_TOKENS: u32 = 16_384;
/// How many of the listed models are tried once the preferred ones are gone.
const MOST_LISTED_TRIED: usize = 25;
const KEY_CHECK_TIMEOUT: Duration = Duration::from_secs(30);

#[derive(Debug, Clone, PartialEq, Eq)]
pub enum Choice {
    /// The user's own choice, which is never swapped.
    Only(String),
    /// The first of these that answers, or failing that one from the endpoint's list.
    FirstOf(Vec<String>),
}

#[derive(Debug, Clone, PartialEq, Eq, Serialize, TS)]
#[serde(tag = "verdict", rename_all = "snake_case")]
pub enum KeyCheck {
    /// This model answered.
    Good {
        model: String,
    },
    Bad {
        problem: Problem,
    },
    /// No model got as far as checking the key.
    Unknown {
        problem: Problem,
    },
}

pub struct OpenAiModel {
    endpoint: Endpoint,
    choice: Choice,
    /// The model that answered last, which is tried first from then on.
    working: Mutex<Option<String>>,
}

impl OpenAiModel {
    pub fn new(endpoint: Endpoint, choice: Choice) -> Self {
        Self { endpoint, choice, working: Mutex::default() }
    }

    /// Checks the key with a one-token chat, since a list of models is often public.
    pub async fn check_key(&self) -> KeyCheck {
        let body = |model: &str| json!({ "model": model, "messages": [{ "role": "user", "content": "Hi" }], "max_tokens": 1, "stream": true });
        let check = async {
            let (model, response) = self.start(&body).await?;
            stream::read(&self.endpoint.name, response, &mut drop)
                .await
                .map_err(|failure| failure.explain(&self.endpoint, Some(&model)))?;
            Ok(model)
        };
        let too_slow = || {
            Problem::new(
                Code::Network,
                format!("{} did not answer in time.", self.endpoint.name),
                "Check again later.",
            )
        };
        match tokio::time::timeout(KEY_CHECK_TIMEOUT, check)
            .await
            .unwrap_or_else(|_| Err(too_slow()))
        {
            Ok(model) => KeyCheck::Good { model },
            Err(problem) if matches!(problem.code, Code::BadKey | Code::NoKey) => {
                KeyCheck::Bad { problem }
            }
            Err(problem) => KeyCheck::Unknown { problem },
        }
    }

    /// The first model that takes the request, and its response.
    async fn start(&self, body: &(dyn Fn(&str) -> Value + Sync)) -> Result<(String, Response)> {
        let preferred = match &self.choice {
            Choice::Only(model) => {
                let response = self
                    .post(body(model))
                    .await
                    .map_err(|failure| failure.explain(&self.endpoint, Some(model)))?;
                return Ok((model.clone(), response));
            }
            Choice::FirstOf(preferred) => {
                self.working.lock().iter().chain(preferred).cloned().collect::<Vec<_>>()
            }
        };
        if let Some(started) = self.first_to_answer(&preferred, body).await? {
            return Ok(started);
        }
        let listed =
            self.endpoint.models().await?.into_iter().filter(|model| !preferred.contains(model));
        self.first_to_answer(&listed.take(MOST_LISTED_TRIED).collect::<Vec<_>>(), body)
            .await?
            .ok_or_else(|| {
                let message = format!(
                    "None of the models tried at {} is open to this account.",
                    self.endpoint.name
                );
                Problem::new(
                    Code::ModelUnavailable,
                    message,
                    "Choose a model, or check the base URL.",
                )
            })
    }

    async fn first_to_answer(
        &self,
        models: &[String],
        body: &(dyn Fn(&str) -> Value + Sync),
    ) -> Result<Option<(String, Response)>> {
        for model in models {
            match self.post(body(model)).await {
                Ok(response) => {
                    *self.working.lock() = Some(model.clone());
                    return Ok(Some((model.clone(), response)));
                }
                Err(failure) if failure.is_model_gone() => {}
                Err(failure) => return Err(failure.explain(&self.endpoint, Some(model))),
            }
        }
        Ok(None)
    }

    /// Posts a request, leaving out or renaming the optional fields that the server objects to.
    async fn post(&self, mut body: Value) -> Result<Response, Failure> {
        loop {
            let request = self.endpoint.request(Method::POST, "chat/completions")?.json(&body);
            let failure =
                match stream::patiently(&self.endpoint.name, self.endpoint.send(request)).await? {
                    Ok(response) => return Ok(response),
                    Err(failure) => failure,
                };
            let mut refused = |field| {
                failure.mentions(field).then(|| body.as_object_mut()?.shift_remove(field)).flatten()
            };
            match (refused("stream_options"), refused("max_tokens")) {
                (None, None) => return Err(failure),
                (_, Some(limit)) if failure.mentions("max_completion_tokens") => {
                    body["max_completion_tokens"] = limit
                }
                _ => {}
            }
        }
    }
}

#[async_trait]
impl Model for OpenAiModel {
    async fn complete(
        &self,
        request: Request<'_>,
        emit: &(dyn Fn(Chunk) + Sync),
    ) -> Result<Completion> {
        let body = |model: &str| {
            let mut body = json!({
                "model": model,
                "messages": history::messages(&request, model),
                "max_tokens": MAX_TOKENS,
                "stream": true,
                "stream_options": { "include_usage": true },
            });
            if !request.tools.is_empty() {
                body["tools"] = request.tools.iter().map(history::tool).collect();
            }
            body
        };
        let (model, response) = self.start(&body).await?;
        emit(Chunk::Model(model.clone()));
        stream::read(&self.endpoint.name, response, &mut |chunk| emit(chunk))
            .await
            .map_err(|failure| failure.explain(&self.endpoint, Some(&model)))
    }
}
