//! A chat as the wire wants it. Whatever happened in it, every call that is sent has its result.

use std::collections::HashSet;

use errand_agent::{Message, Part, Request, Role, ToolCall, ToolResult, ToolSpec};
use serde_json::{Value, json};

const GO_ON: &str = "Continue from exactly where you stopped, without repeating anything.";
const MAX_NAME_LENGTH: usize = 64;

/// The model's share of one round.
#[derive(Default)]
struct Round<'a> {
    text: String,
    reasoning: Option<(&'a str, &'a str)>,
    calls: Vec<&'a ToolCall>,
}

pub(crate) fn messages(request: &Request, model: &str) -> Vec<Value> {
    let mut wire = Wire::default();
    if !request.instructions.is_empty() {
        wire.say("system", request.instructions);
    }
    for message in request.history.iter().chain([request.reply]) {
        match message.role {
            Role::User => wire.say("user", &user_text(message)),
            Role::Assistant => {
                let replay_reasoning = message.model.as_deref() == Some(model);
                rounds(message)
                    .into_iter()
                    .for_each(|round| wire.add_round(round, replay_reasoning));
            }
        }
    }
    if wire.messages.last().is_some_and(|last| last["role"] == "assistant") {
        wire.say("user", GO_ON);
    }
    wire.messages
}

pub(crate) fn tool(spec: &ToolSpec) -> Value {
    let mut parameters = spec.input_schema.as_object().cloned().unwrap_or_default();
    parameters.shift_remove("$schema");
    parameters.entry("type").or_insert("object".into());
    parameters.entry("properties").or_insert(json!({}));
    json!({ "type": "function", "function": { "name": spec.name, "description": spec.description, "parameters": parameters } })
}

#[derive(Default)]
struct Wire<'a> {
    messages: Vec<Value>,
    call_ids: HashSet<&'a str>,
}

impl<'a> Wire<'a> {
    /// Joins neighbours with one role, since many chat templates insist that roles alternate.
    fn say(&mut self, role: &str, text: &str) {
        match self
            .messages
            .last_mut()
            .filter(|last| last["role"] == role)
            .map(|last| &mut last["content"])
        {
            Some(Value::String(earlier)) => *earlier += &format!("\n\n{text}"),
            _ => self.messages.push(json!({ "role": role, "content": text })),
        }
    }

    fn add_round(&mut self, round: Round<'a>, replay_reasoning: bool) {
        if round.calls.is_empty() {
            if !round.text.trim().is_empty() {
                self.say("assistant", &round.text);
            }
            return;
        }
        let (mut calls, mut results) = (Vec::new(), Vec::new());
        for call in round.calls {
            let id =
                call.model_id.as_deref().filter(|id| self.call_ids.insert(id)).unwrap_or(&call.id);
            let arguments = if call.arguments.is_object() {
                call.arguments.to_string()
            } else {
                "{}".to_owned()
            };
            calls.push(json!({ "id": id, "type": "function", "function": { "name": legal_name(&call.name), "arguments": arguments } }));
            results.push(json!({ "role": "tool", "tool_call_id": id, "content": result_text(call.result.as_ref()) }));
        }
        let mut message =
            json!({ "role": "assistant", "content": round.text, "tool_calls": calls });
        if let Some((field, text)) = round.reasoning.filter(|_| replay_reasoning) {
            message[field] = text.into();
        }
        self.messages.push(message);
        self.messages.extend(results);
    }
}

fn user_text(message: &Message) -> String {
    let attachments = message.parts.iter().filter_map(|part| match part {
        Part::Attachment(errand_agent::Attachment { name, text, .. }) => {
            Some(format!("Attached file {name}:\n{text}\n\n"))
        }
        _ => None,
    });
    attachments.chain([message.text()]).collect()
}

fn rounds(message: &Message) -> Vec<Round<'_>> {
    let mut rounds = Vec::new();
    let mut round = Round::default();
    for part in &message.parts {
        let begins_another = |last: &&ToolCall| match part {
            Part::ToolCall(call) => call.parent.is_none() && call.round != last.round,
            _ => true,
        };
        if round.calls.last().is_some_and(begins_another) {
            rounds.push(std::mem::take(&mut round));
        }
        match part {
            Part::Text { text } => round.text += text,
            Part::Reasoning(reasoning) => {
                round.reasoning =
                    reasoning.field.as_deref().map(|field| (field, reasoning.text.as_str()))
            }
            Part::ToolCall(call) if call.parent.is_none() => round.calls.push(call),
            _ => {}
        }
    }
    rounds.push(round);
    rounds
}

fn result_text(result: Option<&ToolResult>) -> String {
    match result.map(|result| (result.is_error, result.to_text())) {
        Some((true, text)) => format!("Error: {text}"),
        Some((false, text)) if text.is_empty() => "Done, with no output.".to_owned(),
        Some((false, text)) => text,
        None => "Error: the outcome of this call is unknown.".to_owned(),
    }
}

/// A model can invent a name that its own server then refuses to be reminded of.
fn legal_name(name: &str) -> String {
    let legal = name
        .chars()
        .take(MAX_NAME_LENGTH)
        .map(|c| if c.is_ascii_alphanumeric() || c == '-' { c } else { '_' });
    if name.is_empty() { "unnamed".to_owned() } else { legal.collect() }
}
