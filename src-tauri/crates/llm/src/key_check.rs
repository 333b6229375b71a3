//! Whether a key works. A list of models is often public, so it takes a tiny chat to tell.

use errand_problem::{Code, Problem};
use serde::Serialize;
use ts_rs::TS;

use crate::failure::Failure;
use crate::probe::PROBE_TIMEOUT;
use crate::stream::patiently;
use crate::{Dialect, OpenAiModel};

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
            let Err(failure) = self.probe(&model, Vec::new()).await else {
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
}
