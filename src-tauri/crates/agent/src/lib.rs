//! The agent loop: it streams from a [`Model`], passes each tool call through the [`Gate`] to the
//! [`ToolRegistry`], and writes all of it to a [`Reply`].
//!
//! This crate knows no HTTP, SQL, MCP or Tauri.

mod agent;
mod arguments;
mod calls;
mod gate;
mod input;
mod message;
mod model;
mod registry;
mod reply;
mod tool;

pub use agent::{Agent, DEFAULT_MAX_ROUNDS, Turn};
pub use gate::{ApprovalRequest, Decision, Effect, Gate, Rule, Rules, Subject, Unattended, User};
pub use input::{InputAnswer, InputKind, InputRequest};
pub use message::{
    Attachment, CallState, Message, MessageId, Part, Reasoning, Role, Status, ToolCall, Usage,
    new_id,
};
pub use model::{Chunk, Completion, Model, ProposedCall, Request};
pub use registry::{ToolRegistry, ToolSource};
pub use reply::{Change, Journal, Reply, Update};
pub use tokio_util::sync::CancellationToken;
pub use tool::{Arguments, CallContext, Content, Preview, Progress, Tool, ToolResult, ToolSpec};
