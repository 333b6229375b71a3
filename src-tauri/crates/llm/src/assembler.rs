//! Builds one answer from a stream's events, taking them as irregular as they really come.

use errand_agent::{Chunk, Completion, ProposedCall, Usage};
use serde_json::Value;

use crate::think::ThinkFilter;

const REASONING_FIELDS: [&str; 2] = ["reasoning_content", "reasoning"];

#[derive(Default)]
pub(crate) struct Assembler {
    think: ThinkFilter,
    calls: Vec<(Option<u64>, ProposedCall)>,
    finish_reason: Option<String>,
    usage: Option<Usage>,
}

impl Assembler {
    pub(crate) fn push(&mut self, event: &Value, emit: &mut impl FnMut(Chunk)) {
        if let Some((input_tokens, output_tokens)) = event["usage"]["prompt_tokens"]
            .as_u64()
            .zip(event["usage"]["completion_tokens"].as_u64())
        {
            self.usage = Some(Usage { input_tokens, output_tokens });
        }
        let choice = &event["choices"][0];
        if let Some(reason) = filled(&choice["finish_reason"]) {
            self.finish_reason = Some(reason.to_owned());
        }
        // A server that ignores `stream` sends the whole `message`.
        let delta = choice.get("delta").unwrap_or(&choice["message"]);
        if let Some((field, text)) =
            REASONING_FIELDS.into_iter().find_map(|field| Some((field, filled(&delta[field])?)))
        {
            self.think.expect_none();
            emit(Chunk::Reasoning { text: text.to_owned(), field: Some(field) });
        }
        if let Some(text) = filled(&delta["content"]).or_else(|| filled(&delta["refusal"])) {
            self.think.push(text, emit);
        }
        for fragment in delta["tool_calls"].as_array().into_iter().flatten() {
            self.push_call(fragment);
        }
    }

    pub(crate) fn has_finished(&self) -> bool {
        self.finish_reason.is_some()
    }

    pub(crate) fn finish(mut self, emit: &mut impl FnMut(Chunk)) -> Completion {
        self.think.finish(emit);
        Completion {
            calls: self.calls.into_iter().map(|(_, call)| call).collect(),
            cut_short: self.finish_reason.as_deref() == Some("length"),
            usage: self.usage,
            needs_no_text: false,
        }
    }

    fn push_call(&mut self, fragment: &Value) {
        let index = fragment["index"].as_u64();
        let id = filled(&fragment["id"])
            .map(str::to_owned)
            .or_else(|| fragment["id"].as_number().map(ToString::to_string));
        let name = filled(&fragment["function"]["name"]);
        let arguments = match &fragment["function"]["arguments"] {
            Value::String(text) => text.clone(),
            Value::Null => String::new(),
            whole => whole.to_string(),
        };

        let candidates = || {
            self.calls
                .iter()
                .enumerate()
                .rev()
                .filter(|(_, (known, _))| index.is_none() || *known == index)
        };
        let earlier = candidates()
            .find(|(_, (_, call))| id.is_some() && call.id == id)
            .or_else(|| candidates().next());
        let continued = earlier.filter(|(_, (_, call))| {
            let has_new_id = id.is_some() && call.id.is_some() && call.id != id;
            // With ids missing or repeated, only a name that comes again shows where the next call starts.
            let starts_over = name.is_some_and(|name| {
                !call.name.is_empty()
                    && (name != call.name
                        || !arguments.is_empty() && is_whole(&call.arguments)
                        || id.is_none() && is_whole(&call.arguments))
            });
            !has_new_id && !starts_over
        });
        let position = continued.map(|(position, _)| position).unwrap_or_else(|| {
            self.calls.push((index, ProposedCall::default()));
            self.calls.len() - 1
        });

        let (_, call) = &mut self.calls[position];
        call.id = call.id.take().or(id);
        if let Some(name) = name {
            name.clone_into(&mut call.name);
        }
        call.arguments += &arguments;
    }
}

fn filled(value: &Value) -> Option<&str> {
    value.as_str().filter(|text| !text.is_empty())
}

fn is_whole(json: &str) -> bool {
    json.trim_end().ends_with('}') && serde_json::from_str::<serde::de::IgnoredAny>(json).is_ok()
}
