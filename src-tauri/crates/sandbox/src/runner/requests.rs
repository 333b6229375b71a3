//! Answers what a script asks for, through its host.

use errand_agent::{CallState, ProposedCall, ToolCall};
use errand_platform::{redact, text::clip};
use futures::future::join_all;
use serde_json::Value;

use crate::protocol::{Answer, Request};
use crate::{Action, Host, Script, flow};

/// Calls that were made together go through the gate together, so that the user is asked once.
pub(super) async fn serve(
    script: &Script,
    host: Option<&dyn Host>,
    requests: Vec<(u64, Request)>,
) -> Vec<Answer> {
    let refusal =
        |id, error: String| Answer { id, value: Value::Null, error: Some(error), is_final: true };
    let Some(host) = host else {
        return requests
            .into_iter()
            .map(|(id, _)| refusal(id, "A handler can't call tools.".to_owned()))
            .collect();
    };
    let (mut ids, mut calls, mut others) = (Vec::new(), Vec::new(), Vec::new());
    for (id, request) in requests {
        match request {
            Request::Call { name, arguments } => {
                ids.push(id);
                calls.push(ProposedCall::new(clip(&name, 200), arguments.to_string()));
            }
            other => others.push((id, other)),
        }
    }
    let has_step = |wanted: &dyn Fn(&Action) -> bool| {
        flow::all(&script.steps).iter().any(|step| wanted(&step.action))
    };
    let others = others.into_iter().map(async |(id, request)| {
        let outcome = match request {
            Request::Notify { to, title, text }
                if has_step(
                    &|action| matches!(action, Action::Notify { to: own, .. } if *own == to),
                ) =>
            {
                host.notify(to, redact(&title), redact(&text)).await.map(|()| Value::Null)
            }
            Request::Ask { prompt } if has_step(&|action| matches!(action, Action::Ask { .. })) => {
                host.ask_model(redact(&prompt)).await.map(Value::from)
            }
            _ => return refusal(id, "The script has no step that may do that.".to_owned()),
        };
        Answer {
            id,
            error: outcome.as_ref().err().map(ToString::to_string),
            value: outcome.unwrap_or_default(),
            is_final: false,
        }
    });
    let mut answers = join_all(others.collect::<Vec<_>>()).await;
    let mut ended =
        if calls.is_empty() { Vec::new() } else { host.call_tools(calls).await }.into_iter();
    answers.extend(ids.into_iter().map(|id| {
        ended.next().map_or_else(
            || refusal(id, "The call was stopped.".to_owned()),
            |call| answer(id, call),
        )
    }));
    answers
}

/// A script gets the structured result, or the JSON in the text, or failing both the text.
fn answer(id: u64, call: ToolCall) -> Answer {
    let result = call.result.unwrap_or_default();
    let text = result.to_text();
    if result.is_error {
        let is_final = call.state != CallState::Failed;
        return Answer {
            id,
            value: Value::Null,
            error: Some(format!("{} failed: {text}", call.name)),
            is_final,
        };
    }
    let in_text = || {
        serde_json::from_str(&text).ok().filter(|json: &Value| json.is_object() || json.is_array())
    };
    let value = result
        .structured
        .or(result.run.map(|_| Value::Null))
        .or_else(in_text)
        .unwrap_or_else(|| text.clone().into());
    Answer { id, value, error: None, is_final: false }
}
