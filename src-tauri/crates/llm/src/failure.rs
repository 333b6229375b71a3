//! What went wrong with a request, and what to tell the user.

use errand_platform::{read_body, redact, text::clip};
use errand_problem::{Code, Problem};
use reqwest::Response;
use serde_json::Value;

use crate::Endpoint;

const MAX_ERROR_BYTES: usize = 256 << 10;
const MAX_QUOTED_CHARS: usize = 400;

#[derive(Debug)]
pub(crate) enum Failure {
    /// The server said no, by its status or in an event of a stream.
    Refused {
        status: u16,
        words: String,
    },
    Other(Problem),
}

impl From<Problem> for Failure {
    fn from(problem: Problem) -> Self {
        Self::Other(problem)
    }
}

impl Failure {
    pub(crate) async fn read(response: Response) -> Self {
        let status = response.status().as_u16();
        // The status says enough when the body can't be had.
        let body = read_body("The server", response, MAX_ERROR_BYTES).await.unwrap_or_default();
        let text = String::from_utf8_lossy(&body);
        let words = match serde_json::from_str(&text) {
            Ok(json) => words_in(&json),
            Err(_) if text.trim_start().starts_with('<') => String::new(),
            Err(_) => text.trim().to_owned(),
        };
        Self::Refused { status, words }
    }

    /// The error in an event of a stream that began well, if there is one.
    pub(crate) fn in_event(event: &Value) -> Option<Self> {
        let error = event
            .get("error")
            .filter(|error| !error.is_null())
            .or((event["object"] == "error").then_some(event))?;
        let status = error["code"]
            .as_u64()
            .and_then(|code| u16::try_from(code).ok())
            .filter(|code| (400..600).contains(code));
        Some(Self::Refused { status: status.unwrap_or(500), words: words_in(event) })
    }

    /// Whether the model is retired, unknown or closed to this account.
    pub(crate) fn is_model_gone(&self) -> bool {
        matches!(self, Self::Refused { status: 404 | 410, .. })
    }

    pub(crate) fn mentions(&self, word: &str) -> bool {
        matches!(self, Self::Refused { status: 400 | 422, words } if words.contains(word))
    }

    pub(crate) fn explain(self, endpoint: &Endpoint, model: Option<&str>) -> Problem {
        let (status, words) = match self {
            Self::Other(problem) => return problem,
            Self::Refused { status, words } => (status, words),
        };
        let name = &endpoint.name;
        let (code, what, fix) = match (status, model) {
            (401 | 403, _) if endpoint.key.is_none() => (
                Code::NoKey,
                format!("{name} needs a key"),
                "Add one in Settings, or with `errand keys set`.",
            ),
            (401 | 403, _) => (
                Code::BadKey,
                format!("{name} refused the key"),
                "It may be wrong or expired: enter a new one.",
            ),
            (402, _) => (
                Code::Quota,
                format!("Your credit with {name} is spent"),
                "Add credit, or use another provider.",
            ),
            (404, Some(model)) => (
                Code::ModelUnavailable,
                format!("{name} has no model {model} for this account"),
                "Choose another model, or check the base URL.",
            ),
            (410, Some(model)) => (
                Code::ModelUnavailable,
                format!("{name} has retired {model}"),
                "Choose another model.",
            ),
            (300..=399 | 404 | 405, _) => (
                Code::Config,
                format!("{name} has no API at {}", endpoint.base),
                "Check the base URL.",
            ),
            (429, _) => (
                Code::Quota,
                format!("{name} is limiting your requests"),
                "Wait a moment and retry.",
            ),
            (500.., _) => {
                (Code::Service, format!("{name} had a failure of its own"), "Retry in a moment.")
            }
            _ => (
                Code::Service,
                format!("{name} refused the request"),
                "Retry, or choose another model.",
            ),
        };
        let words = clip(redact(&words).trim_end_matches('.'), MAX_QUOTED_CHARS);
        let message = if words.is_empty() {
            format!("{what} (HTTP {status}).")
        } else {
            format!("{what} (HTTP {status}): {words}.")
        };
        Problem::new(code, message, fix)
    }
}

/// The provider's own words, wherever it puts them.
fn words_in(body: &Value) -> String {
    let places = ["/error/message", "/detail", "/message", "/error", "/title", "/0/error/message"];
    match places.iter().filter_map(|place| body.pointer(place)).find(|value| !value.is_null()) {
        Some(Value::String(words)) => words.clone(),
        Some(other) => other.to_string(),
        None => String::new(),
    }
}
