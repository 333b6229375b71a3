//! Endpoints as they really behave.

mod choosing;
mod errors;
mod fuzz;
mod providers;
mod quirks;
mod streams;

use std::sync::Arc;
use std::time::Duration;

use async_trait::async_trait;
use errand_agent::{
    Agent, Arguments, CallContext, Decision, Message, Part, Tool, ToolRegistry, ToolResult,
    ToolSpec, Turn, Unattended,
};
use errand_platform::{Http, Secret};
use errand_problem::Problem;
use errand_testkit::{Reply, ScriptedModel};
use serde_json::{Value, json};

use crate::{Choice, Endpoint, ProviderModel};

const MODEL: &str = "acme/swift-1";

/// Returns its arguments.
struct Echo(ToolSpec);

#[async_trait]
impl Tool for Echo {
    fn spec(&self) -> &ToolSpec {
        &self.0
    }

    async fn call(&self, arguments: Arguments, _context: &CallContext) -> ToolResult {
        ToolResult::text(Value::Object(arguments).to_string())
    }
}

fn echo() -> ToolSpec {
    ToolSpec::new("echo", "", json!({ "type": "object", "properties": { "city": { "type": "string" }, "days": { "type": "integer" } } })).read_only()
}

fn client(server: &ScriptedModel, choice: Choice) -> ProviderModel {
    let key = Some(Secret::new(ScriptedModel::KEY));
    let endpoint = Endpoint::new("Acme", server.url().parse().unwrap(), key, Http::new(true));
    let mut model = ProviderModel::new(endpoint, choice);
    model.retry_policy.backoff.first = Duration::ZERO;
    model
}

fn chosen(server: &ScriptedModel) -> ProviderModel {
    client(server, Choice::Only(MODEL.into()))
}

async fn answer(model: impl Into<Arc<ProviderModel>>, history: Vec<Message>) -> Message {
    let mut tools = ToolRegistry::default();
    tools.register(Echo(echo()));
    Agent::new(model.into(), tools)
        .run(&Turn::new(history, Arc::new(Unattended(Decision::Deny))))
        .await
}

async fn reply_from(server: &ScriptedModel) -> Message {
    answer(chosen(server), vec![Message::user("Hi")]).await
}

fn problem_of(mut reply: Message) -> Problem {
    match reply.parts.pop() {
        Some(Part::Error(problem)) => problem,
        other => panic!("no error, but {other:?}"),
    }
}

fn refusal(status: u16, words: &str) -> Reply {
    Reply::error(status, json!({ "error": { "message": words } }))
}

fn deltas(deltas: impl IntoIterator<Item = Value>) -> Reply {
    Reply::events(deltas.into_iter().map(|delta| json!({ "choices": [{ "delta": delta }] })))
}
