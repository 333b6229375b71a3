//! The body of a request.

use serde_json::{Value, json};

use super::{history, schema};
use crate::Dialect;
use crate::plan::Plan;
use crate::quirks::{ESSENTIAL_FIELDS, Lessons, Quirk};

pub(super) fn body(plan: &Plan, dialect: Dialect) -> Value {
    let Plan { request, model, settings, lessons, .. } = plan;
    let mut body = json!({ "model": model, "messages": history::messages(request, model, lessons, plan.images) });
    body[limit_field(dialect, lessons)] = plan.output_limit().into();
    (body["stream"], body["stream_options"]) = (true.into(), json!({ "include_usage": true }));
    if let Some(temperature) = settings.temperature {
        body["temperature"] = temperature.into();
    }
    if let Some((field, value)) = thinking(plan, dialect) {
        body[field] = value;
    }
    for (field, value) in
        settings.extra.iter().filter(|(field, _)| !ESSENTIAL_FIELDS.contains(&field.as_str()))
    {
        match (&mut body[field], value) {
            (Value::Object(ours), Value::Object(theirs)) => ours.extend(theirs.clone()),
            (ours, Value::Number(theirs)) if field.starts_with("max_") && ours.is_u64() => {
                *ours = theirs.as_u64().min(ours.as_u64()).into()
            }
            (ours, theirs) => *ours = theirs.clone(),
        }
    }
    if let Value::Object(fields) = &mut body {
        fields.retain(|field, _| !lessons.refused_fields.contains(field));
    }
    let tools = plan.tools();
    if !tools.is_empty() {
        body["tools"] = tools
            .into_iter()
            .map(|tool| schema::function(tool, &lessons.refused_keywords))
            .collect();
        if lessons.has(Quirk::NoEffortWithTools) {
            body["reasoning_effort"] = "none".into();
        }
    }
    body
}

pub(super) fn limit_field(dialect: Dialect, lessons: &Lessons) -> &'static str {
    let is_renamed = dialect == Dialect::OpenAi || lessons.has(Quirk::MaxCompletionTokens);
    if is_renamed { "max_completion_tokens" } else { "max_tokens" }
}

/// No one switch works for every model.
pub(super) fn thinking(plan: &Plan, dialect: Dialect) -> Option<(&'static str, Value)> {
    let model = plan.model.to_lowercase();
    let is_template = dialect == Dialect::ChatTemplate;
    // DeepSeek V4 is reported to hang on NIM unless it is told.
    let by_default = (is_template && model.contains("deepseek-v4")).then_some(true);
    let thinks = if plan.request.is_aside && dialect != Dialect::OpenAi {
        false
    } else {
        plan.settings.thinking.or(by_default)?
    };
    Some(match dialect {
        Dialect::ChatTemplate if model.contains("deepseek") && thinks => {
            ("chat_template_kwargs", json!({ "thinking": true, "reasoning_effort": "high" }))
        }
        Dialect::ChatTemplate if model.contains("deepseek") => {
            ("chat_template_kwargs", json!({ "thinking": false }))
        }
        Dialect::ChatTemplate if model.contains("glm") => {
            ("chat_template_kwargs", json!({ "enable_thinking": thinks, "clear_thinking": false }))
        }
        Dialect::ChatTemplate => ("chat_template_kwargs", json!({ "enable_thinking": thinks })),
        Dialect::Ollama | Dialect::OpenAi => {
            ("reasoning_effort", if thinks { "high" } else { "none" }.into())
        }
        Dialect::OpenRouter => ("reasoning", json!({ "enabled": thinks })),
    })
}
