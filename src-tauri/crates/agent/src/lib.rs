//! The agent loop: it streams from a [`Model`], passes each tool call through the [`Gate`] to the
//! [`ToolRegistry`], and writes all of it to a [`Reply`].
//!
//! This crate knows no HTTP, SQL, MCP or Tauri.

mod agent;
mod arguments;
mod budget;
mod calls;
mod context;
mod gate;
mod handlers;
mod input;
mod message;
mod model;
mod nested;
mod offer;
mod registry;
mod reply;
mod script;
mod seen;
mod structured;
mod tool;
mod turn;
mod unknown_arguments;

pub use agent::{Agent, DEFAULT_MAX_ROUNDS};
pub use arguments::{MAX_JSON_DEPTH, is_too_deep};
pub use budget::MAX_TOOL_IMAGES;
pub use context::{CallContext, Progress};
pub use gate::{ApprovalRequest, Decision, Effect, Gate, Rule, Rules, Subject, Unattended, User};
pub use handlers::{Handlers, Signal};
pub use input::{InputAnswer, InputKind, InputRequest};
pub use message::{
    Attachment, CallState, Message, MessageId, Part, Reasoning, Role, Status, Summary, ToolCall,
    Usage, new_id,
};
pub use model::{Chunk, Completion, Limits, Model, ProposedCall, Request, Retry, ask_aside};
pub use nested::Permit;
pub use registry::{ToolRegistry, ToolSource};
pub use reply::{Change, Delay, Journal, Reply, Update};
pub use script::{HandlerAct, RunRecord, ScriptEvent, StepRecord};
pub use seen::SeenCall;
pub use tokio_util::sync::CancellationToken;
pub use tool::{Arguments, Content, Preview, Tool, ToolGroup, ToolResult, ToolSpec};
pub use turn::Turn;
pub use unknown_arguments::UnknownArguments;
