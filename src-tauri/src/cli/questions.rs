//! A turn's questions, asked at the terminal.

use errand_agent::{ApprovalRequest, Arguments, Decision, InputAnswer, InputKind, InputRequest};
use errand_app::{Answer, App, Question, QuestionKind};
use errand_problem::{Code, Problem, Result};
use serde_json::Value;

use crate::output::{note, report};
use crate::terminal;

/// What the flags answer beforehand.
#[derive(Clone, Copy)]
pub(crate) struct Consent {
    pub(crate) calls: bool,
}

pub(crate) async fn answer(
    app: &App,
    chat: String,
    question: Question,
    consent: Consent,
) -> Result<()> {
    loop {
        let answer = match &question.kind {
            QuestionKind::Approval { calls } => {
                Answer::Approval { decisions: decide(calls, consent.calls).await? }
            }
            QuestionKind::Input { request } => Answer::Input { answer: input(request).await? },
            _ => return Err(Problem::internal("a question can't be asked at a terminal")),
        };
        match app.answer(chat.clone(), question.id.clone(), answer).await {
            Err(problem) if problem.code == Code::Invalid => report(&problem),
            // Whoever asked has stopped waiting.
            Err(problem) if problem.code == Code::NotFound => return Ok(()),
            outcome => return outcome,
        }
    }
}

async fn decide(calls: &[ApprovalRequest], yes: bool) -> Result<Vec<Decision>> {
    if yes {
        return Ok(vec![Decision::Once; calls.len()]);
    }
    if !terminal::is_interactive() {
        note(
            "There is no terminal to ask in, so the answer is no. Pass --yes to allow tool calls.",
        );
        return Ok(vec![Decision::Deny; calls.len()]);
    }
    for call in calls {
        note(&format!("\n{} {:#}", call.name, call.arguments));
        call.preview.iter().for_each(|preview| note(&preview.diff));
    }
    let each = if calls.len() > 1 { ", [e]ach on its own" } else { "" };
    if let Some(decision) =
        ask(&format!("Allow? [y]es, for this [c]hat, [a]lways, [N]o{each}: ")).await?
    {
        return Ok(vec![decision; calls.len()]);
    }
    let mut decisions = Vec::new();
    for (number, call) in (1..).zip(calls) {
        decisions.push(
            ask(&format!("{number}. {}? [y/c/a/N]: ", call.name)).await?.unwrap_or(Decision::Deny),
        );
    }
    Ok(decisions)
}

/// None asks for each call on its own.
async fn ask(prompt: &str) -> Result<Option<Decision>> {
    loop {
        let answer = terminal::read_line(prompt).await?.unwrap_or_default();
        return Ok(match answer.trim().to_lowercase().as_str() {
            "y" | "yes" => Some(Decision::Once),
            "c" | "chat" => Some(Decision::Chat),
            "a" | "always" => Some(Decision::Always),
            "" | "n" | "no" => Some(Decision::Deny),
            "e" | "each" => None,
            _ => continue,
        });
    }
}

async fn input(request: &InputRequest) -> Result<InputAnswer> {
    note(&format!("\n{} asks: {}", request.server, request.message));
    if !terminal::is_interactive() {
        note("There is no terminal to ask in, so it gets no answer.");
        return Ok(InputAnswer::Cancel);
    }
    let question = match &request.kind {
        InputKind::Link { url } => format!("Open {}?", url.escape_debug()),
        InputKind::SignIn => "Sign in now?".to_owned(),
        _ => "Answer it?".to_owned(),
    };
    if !terminal::agrees(&question).await? {
        return Ok(InputAnswer::Decline);
    }
    let mut values = Arguments::new();
    if let InputKind::Form { schema } = &request.kind {
        for (name, field) in schema["properties"].as_object().into_iter().flatten() {
            note(&label(name, field));
            let Some(typed) = terminal::read_line("> ").await? else {
                return Ok(InputAnswer::Cancel);
            };
            values.extend(
                (!typed.trim().is_empty()).then(|| (name.clone(), value_of(typed.trim(), field))),
            );
        }
    }
    Ok(InputAnswer::Accept { values })
}

fn label(name: &str, field: &Value) -> String {
    let lists =
        [&field["enum"], &field["oneOf"], &field["items"]["enum"], &field["items"]["anyOf"]];
    let choices = lists.into_iter().filter_map(Value::as_array).flatten();
    let choices: Vec<&str> =
        choices.filter_map(|choice| choice.as_str().or(choice["const"].as_str())).collect();
    let hints = [
        field["description"].as_str().map(str::to_owned),
        (!choices.is_empty()).then(|| choices.join(", ")),
        (field["type"] == "boolean").then(|| "yes or no".to_owned()),
        field.get("default").map(|default| format!("by default {default}")),
    ];
    let hints: String = hints.into_iter().flatten().map(|hint| format!(" ({hint})")).collect();
    format!("{}{hints}", field["title"].as_str().unwrap_or(name))
}

/// What doesn't fit the field's type stays text, for validation to explain.
fn value_of(typed: &str, field: &Value) -> Value {
    match (field["type"].as_str(), typed.to_lowercase().as_str()) {
        (Some("boolean"), "y" | "yes" | "true") => true.into(),
        (Some("boolean"), "n" | "no" | "false") => false.into(),
        (Some("number" | "integer"), _) => {
            typed.parse().map_or_else(|_| typed.into(), Value::Number)
        }
        (Some("array"), _) => typed.split(',').map(str::trim).collect(),
        _ => typed.into(),
    }
}
