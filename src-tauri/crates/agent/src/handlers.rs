//! Code that sees each message, call, result and reply, and may add to it, rewrite it or block it.

use async_trait::async_trait;
use serde::Serialize;
use serde_json::Value;

use crate::script::HandlerAct;
use crate::spec::Arguments;

#[async_trait]
pub trait Handlers: Send + Sync {
    /// What the handlers did, in order, each having seen the one before's output. Stop drops this future.
    async fn react(&self, signal: Signal<'_>) -> Vec<HandlerAct>;
}

#[derive(Debug, Clone, Copy, Serialize)]
#[serde(tag = "type", rename_all = "snake_case")]
#[non_exhaustive]
pub enum Signal<'a> {
    UserMessage {
        text: &'a str,
    },
    ToolCall {
        name: &'a str,
        arguments: &'a Arguments,
    },
    ToolResult {
        name: &'a str,
        arguments: &'a Arguments,
        text: &'a str,
        value: Option<&'a Value>,
        is_error: bool,
    },
    Reply {
        text: &'a str,
    },
}

impl Signal<'_> {
    pub const NAMES: [&'static str; 4] = [USER_MESSAGE, "tool_call", "tool_result", REPLY];

    pub fn name(&self) -> &'static str {
        match self {
            Self::UserMessage { .. } => USER_MESSAGE,
            Self::ToolCall { .. } => "tool_call",
            Self::ToolResult { .. } => "tool_result",
            Self::Reply { .. } => REPLY,
        }
    }
}

pub(crate) const USER_MESSAGE: &str = "user_message";
pub(crate) const REPLY: &str = "reply";
