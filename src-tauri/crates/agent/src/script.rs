//! What scripts leave in a chat. These types are also the stored format.

use serde::{Deserialize, Serialize};
use serde_json::Value;
use ts_rs::TS;

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, TS)]
#[serde(tag = "event", rename_all = "snake_case")]
#[non_exhaustive]
pub enum ScriptEvent {
    /// The model wrote code in this call. Code to be run once has no name.
    Generation {
        call: String,
        name: Option<String>,
        lines: usize,
    },
    /// The script of this call ran. Its result has the whole record.
    Execution {
        call: String,
        name: Option<String>,
        succeeded: bool,
        duration_ms: u64,
        peak_memory_bytes: u64,
        calls: u32,
    },
    /// The user accepted a script.
    ToolCreation {
        call: String,
        name: String,
    },
    HandlerCreation {
        call: String,
        name: String,
    },
    FlowCreation {
        call: String,
        name: String,
    },
    Handler(Box<HandlerAct>),
    /// A flow's `notify` step.
    Notification {
        call: String,
        title: String,
        text: String,
    },
}

/// What a handler did about a signal. One that skips leaves none.
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize, TS)]
#[serde(default)]
#[non_exhaustive]
pub struct HandlerAct {
    pub handler: String,
    /// `user_message`, `tool_call`, `tool_result`, `reply`, or the name of a raised signal.
    pub signal: String,
    /// The signal that began it all: one of the first four.
    pub origin: String,
    /// The call that it is about, if any.
    pub call: Option<String>,
    /// More for the model to know.
    pub context: Option<String>,
    /// The text or the arguments before and after.
    pub rewrite: Option<(Value, Value)>,
    /// Its reason for blocking the signal.
    pub block: Option<String>,
    pub raised: Vec<String>,
    pub error: Option<String>,
}

#[derive(Debug, Clone, Default, PartialEq, Eq, Serialize, Deserialize, TS)]
#[serde(default)]
#[non_exhaustive]
pub struct RunRecord {
    pub logs: Vec<String>,
    pub duration_ms: u64,
    pub cpu_ms: u64,
    pub peak_memory_bytes: u64,
    pub calls: u32,
    /// A flow's steps, in the order in which they first began.
    pub steps: Vec<StepRecord>,
}

#[derive(Debug, Clone, Default, PartialEq, Eq, Serialize, Deserialize, TS)]
#[serde(default)]
#[non_exhaustive]
pub struct StepRecord {
    pub id: String,
    /// How often it began, in a loop or on a retry, and how often it ended well.
    pub begun: u32,
    pub done: u32,
    /// The latest failure, unless a retry repaired it.
    pub error: Option<String>,
}
