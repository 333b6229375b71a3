//! Whether a key works. A list of models is often public, so it takes a tiny chat to tell.

use errand_problem::{Code, Problem};
use serde::Serialize;
use ts_rs::TS;

use super::ProviderModel;
use super::probe::PROBE_TIMEOUT;
use crate::failure::Failure;
use crate::quirks::Lessons;
use crate::transport::unless_silent;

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

impl ProviderModel {
    /// Any model will do, so the chosen one is only the first to be tried.
    pub async fn check_key(&self) -> KeyCheck {
        let verdict = |problem: Problem| match problem.code {
            Code::BadKey | Code::NoKey => KeyCheck::Bad { problem },
            _ => KeyCheck::Unknown { problem },
        };
        let wire = self.dialect.wire();
        if let Ok(Err(failure)) =
            unless_silent(&self.endpoint.name, PROBE_TIMEOUT, wire.check_key(&self.endpoint)).await
            && let bad @ KeyCheck::Bad { .. } = verdict(failure.explain(&self.endpoint, None))
        {
            return bad;
        }
        let (mut fallback, mut inconclusive, mut last_doubt) = (self.fallback(), 0, None);
        loop {
            let model = match fallback.next().await {
                Ok(model) => model,
                Err(problem) => return verdict(last_doubt.unwrap_or(problem)),
            };
            let Err(failure) = self.probe(&model, &[], Lessons::default()).await else {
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
