//! What Errand and a worker tell each other, as one JSON value to a line. Errand trusts none of what it hears.

use errand_agent::Arguments;
use serde::{Deserialize, Serialize};
use serde_json::Value;

use crate::limits::Limit;
use crate::{Destination, ScriptLimits};

/// The first line to a worker.
#[derive(Serialize, Deserialize)]
pub(crate) struct Job {
    pub(crate) limits: ScriptLimits,
    /// The bodies of async functions, each with the name that errors give it.
    pub(crate) sources: Vec<(String, String)>,
    /// For `runtime.js`. With null, the sources are only compiled.
    pub(crate) input: Value,
}

/// Each later line to a worker.
#[derive(Serialize)]
pub(crate) struct Answer {
    pub(crate) id: u64,
    pub(crate) value: Value,
    pub(crate) error: Option<String>,
    /// Trying again would be wrong: it was denied, or may have had its effect.
    pub(crate) is_final: bool,
}

#[derive(Serialize, Deserialize)]
#[serde(tag = "type", rename_all = "snake_case")]
pub(crate) enum Report {
    /// All that was asked for before the script had to wait.
    Requests {
        requests: Vec<(u64, Request)>,
    },
    Log {
        text: String,
    },
    /// A flow's step began, or ended.
    Step {
        id: String,
        has_ended: bool,
        error: Option<String>,
    },
    Returned {
        value: Value,
        store: Arguments,
        state: Arguments,
    },
    Threw {
        message: String,
        source: Option<String>,
        line: Option<usize>,
    },
    Passed {
        limit: Limit,
    },
    /// Sent before each wait, and before the last report.
    Used {
        cpu_ms: u64,
        peak_memory_bytes: u64,
    },
}

#[derive(Serialize, Deserialize)]
#[serde(tag = "kind", rename_all = "snake_case")]
pub(crate) enum Request {
    Call { name: String, arguments: Value },
    Notify { to: Destination, title: String, text: String },
    Ask { prompt: String },
}
