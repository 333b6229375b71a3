//! Passes a chat's signals through its handlers.

use std::collections::VecDeque;

use async_trait::async_trait;
use errand_agent::{Arguments, HandlerAct, Handlers, Signal};
use errand_problem::Result;
use errand_sandbox::Input;
use serde::Deserialize;
use serde_json::{Value, json};

use super::Library;
use super::saved::SavedScript;

/// How many signals may be raised on account of one, which ends any cycle.
const MOST_RAISED: usize = 16;

pub(crate) struct ChatHandlers {
    library: Library,
    chat: String,
    /// The user is watching its turn.
    is_attended: bool,
    switched_off: Vec<String>,
    /// The chat's shared state, once read. It is held throughout a signal, since results come side by side.
    state: tokio::sync::Mutex<Option<Arguments>>,
}

/// What a handler returns, unless it skips.
#[derive(Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
struct Emitted {
    context: Value,
    rewrite: Value,
    block: Value,
    raise: Value,
}

impl ChatHandlers {
    pub(crate) fn new(
        library: Library,
        chat: String,
        is_attended: bool,
        switched_off: Vec<String>,
    ) -> Self {
        Self { library, chat, is_attended, switched_off, state: tokio::sync::Mutex::default() }
    }

    async fn pass(&self, first: Signal<'_>, acts: &mut Vec<HandlerAct>) -> Result<()> {
        let saved = self.library.saved_scripts().await?;
        let in_force = saved
            .iter()
            .filter(|saved| !saved.standing.is_off && !self.switched_off.contains(&saved.name));
        let handlers: Vec<(&SavedScript, Vec<String>)> =
            in_force.filter_map(|saved| Some((saved, saved.accepted()?.on))).collect();
        if !handlers.iter().any(|(_, on)| on.iter().any(|name| name == first.name())) {
            return Ok(());
        }
        let mut held = self.state.lock().await;
        let chat = self.chat.clone();
        let before = match held.clone() {
            Some(state) => state,
            None => {
                self.library.history.with_store(move |store| store.handler_state(&chat)).await?
            }
        };
        let (mut state, mut queue, mut raised) =
            (before.clone(), VecDeque::from([json!(first)]), 0);
        while let Some(mut signal) = queue.pop_front() {
            let name = signal["type"].as_str().unwrap_or_default().to_owned();
            for (handler, _) in handlers.iter().filter(|(_, on)| on.contains(&name)) {
                let mut act = new_act(&handler.name, &name, first);
                let untouched = act.clone();
                let answer = self.run(handler, &signal, &mut state).await;
                match answer.and_then(|answer| apply(answer, &mut signal, &mut act)) {
                    Ok(more) if raised + more.len() > MOST_RAISED => {
                        act.error = Some(format!(
                            "Handlers have raised {MOST_RAISED} signals in a row, which looks like a cycle, so no more are raised."
                        ));
                    }
                    Ok(more) => {
                        raised += more.len();
                        act.raised = more
                            .iter()
                            .filter_map(|signal| signal["type"].as_str().map(str::to_owned))
                            .collect();
                        queue.extend(more);
                    }
                    Err(error) => act = failed(untouched.clone(), error),
                }
                let is_blocked = act.block.is_some();
                acts.extend((act != untouched).then_some(act));
                if is_blocked {
                    queue.clear();
                    break;
                }
            }
        }
        *held = Some(state.clone());
        let chat = self.chat.clone();
        if state == before {
            Ok(())
        } else {
            self.library
                .history
                .with_store(move |store| store.set_handler_state(&chat, &state))
                .await
        }
    }

    async fn run(
        &self,
        handler: &SavedScript,
        signal: &Value,
        state: &mut Arguments,
    ) -> Result<Value, String> {
        let run = async {
            let (script, sandbox) = (handler.runnable()?, self.library.sandbox()?);
            let mut input = Input::default();
            (input.signal, input.state) = (signal.clone(), state.clone());
            self.library
                .run_saved(script, input, self.is_attended, async |input| {
                    Ok(sandbox.run(script, input, None).await)
                })
                .await
        };
        let finished = run.await.map_err(|problem| problem.to_string())?;
        finished.outcome.inspect(|_| *state = finished.state)
    }
}

#[async_trait]
impl Handlers for ChatHandlers {
    async fn react(&self, signal: Signal<'_>) -> Vec<HandlerAct> {
        let mut acts = Vec::new();
        if let Err(problem) = self.pass(signal, &mut acts).await {
            acts.push(failed(new_act("Library", signal.name(), signal), problem.to_string()));
        }
        acts
    }
}

fn new_act(handler: &str, signal: &str, origin: Signal) -> HandlerAct {
    let mut act = HandlerAct::default();
    (act.handler, act.signal, act.origin) =
        (handler.to_owned(), signal.to_owned(), origin.name().to_owned());
    act
}

/// A guard that fails must not let a call through.
fn failed(mut act: HandlerAct, error: String) -> HandlerAct {
    act.block = (act.signal == "tool_call")
        .then(|| format!("It guards tool calls, and it failed. {error}"));
    act.error = Some(error);
    act
}

/// Makes a handler's answer part of the signal and the act, and returns the signals that it raises.
fn apply(answer: Value, signal: &mut Value, act: &mut HandlerAct) -> Result<Vec<Value>, String> {
    if answer.is_null() || answer == "skip" {
        return Ok(Vec::new());
    }
    let wrong = || "It must return skip(), or emit({ context, rewrite, block, raise }).".to_owned();
    let Emitted { context, rewrite, block, raise } =
        Emitted::deserialize(&answer).ok().filter(|_| answer.is_object()).ok_or_else(wrong)?;
    let raised = match raise {
        Value::Null => Vec::new(),
        Value::Array(signals) => signals,
        signal => vec![signal],
    };
    if !raised
        .iter()
        .all(|signal| signal["type"].as_str().is_some_and(|name| !Signal::NAMES.contains(&name)))
    {
        return Err("A signal that it raises needs a `type` of its own.".to_owned());
    }
    let (field, fits) = match act.signal.as_str() {
        "tool_call" => ("arguments", rewrite.is_object()),
        name if Signal::NAMES.contains(&name) => ("text", rewrite.is_string()),
        _ => ("data", true),
    };
    if !rewrite.is_null() && rewrite != signal[field] {
        if !fits {
            return Err(format!("Its `rewrite` must be the signal's new `{field}`."));
        }
        act.rewrite = Some((std::mem::replace(&mut signal[field], rewrite.clone()), rewrite));
        if act.signal == "tool_result" {
            signal["value"] = Value::Null;
        }
    }
    let words = |value: Value| match value {
        Value::Null | Value::Bool(false) => None,
        Value::Bool(true) => Some("It gave no reason.".to_owned()),
        Value::String(text) => Some(text),
        other => Some(other.to_string()),
    };
    (act.context, act.block) = (words(context), words(block));
    Ok(raised)
}
