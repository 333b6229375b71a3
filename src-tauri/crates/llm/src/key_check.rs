//! Whether a key works. A list of models is often public, so it takes a one-token chat to tell.

use std::time::Duration;

use errand_agent::ToolSpec;
use errand_problem::{Code, Problem};
use serde::Serialize;
use serde_json::json;
use ts_rs::TS;

use crate::assembler::Assembler;
use crate::failure::Failure;
use crate::stream::{self, patiently};
use crate::{Dialect, OpenAiModel, schema};

const PROBE_TIMEOUT: Duration = Duration::from_secs(12);
/// How many models may hang or fail before the verdict is that there is none.
const MOST_INCONCLUSIVE: u32 = 3;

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

impl OpenAiModel {
    /// Any model will do, so the chosen one is only the first to be tried.
    pub async fn check_key(&self) -> KeyCheck {
        let verdict = |problem: Problem| match problem.code {
            Code::BadKey | Code::NoKey => KeyCheck::Bad { problem },
            _ => KeyCheck::Unknown { problem },
        };
        // There a chat's 403 may be about its content, and a key has a check of its own.
        if self.dialect == Dialect::OpenRouter
            && let Ok(Err(failure)) =
                patiently(&self.endpoint.name, PROBE_TIMEOUT, self.endpoint.send("key", None)).await
            && let bad @ KeyCheck::Bad { .. } = verdict(failure.explain(&self.endpoint, None))
        {
            return bad;
        }
        let (mut walk, mut inconclusive, mut last_doubt) = (self.walk(), 0, None);
        loop {
            let model = match walk.next().await {
                Ok(model) => model,
                Err(problem) => return verdict(last_doubt.unwrap_or(problem)),
            };
            let Err(failure) = self.probe(&model, &[]).await else {
                return KeyCheck::Good { model };
            };
            if !failure.is_model_gone() {
                inconclusive += 1;
                match verdict(failure.explain(&self.endpoint, Some(&model))) {
                    KeyCheck::Unknown { problem }
                        if inconclusive < MOST_INCONCLUSIVE
                            && matches!(problem.code, Code::Service | Code::Network)
                            && !matches!(failure, Failure::Unreachable(_)) =>
                    {
                        last_doubt = Some(problem)
                    }
                    verdict => return verdict,
                }
            }
        }
    }

    /// A chat of one token.
    pub(crate) async fn probe(&self, model: &str, tools: &[&ToolSpec]) -> Result<(), Failure> {
        let mut body = json!({ "model": model, "messages": [{ "role": "user", "content": "Hi" }], "stream": true });
        if !tools.is_empty() {
            body["tools"] = tools.iter().copied().map(schema::function).collect();
        }
        let (name, endpoint) = (&self.endpoint.name, &self.endpoint);
        let chat = async |limit: &str| {
            let mut body = body.clone();
            body[limit] = 1.into();
            let response = endpoint.send("chat/completions", Some(&body)).await?;
            stream::read(name, response, Assembler::default(), PROBE_TIMEOUT, &mut drop)
                .await
                .map(drop)
        };
        let either = async {
            match chat("max_tokens").await {
                Err(Failure::Refused(refusal))
                    if refusal.text.contains("max_completion_tokens") =>
                {
                    chat("max_completion_tokens").await
                }
                outcome => outcome,
            }
        };
        patiently(name, PROBE_TIMEOUT.min(self.patience.silence), either).await?
    }
}
