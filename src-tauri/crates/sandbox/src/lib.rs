//! Scripts that a model or a person writes, and the sandbox that runs them.
//!
//! A [`Script`] is a tool, a handler or a flow. [`Sandbox::review`] checks one for the user, and [`Sandbox::run`]
//! runs it in a process of its own, whose only way out is its [`Host`]. That process is [`work`].

mod flow;
mod limits;
mod protocol;
mod review;
mod runner;
mod schedule;
mod script;
mod source;
mod templates;
mod worker;

use flow::{Action, Step};

pub use flow::Destination;
pub use limits::ScriptLimits;
pub use review::{Finding, Known, Review};
pub use runner::{Finished, Host, Input, Sandbox};
pub use schedule::Schedule;
pub use script::{Script, ScriptKind};
pub use templates::{Template, templates};
pub use worker::{WORKER_COMMAND, work};
