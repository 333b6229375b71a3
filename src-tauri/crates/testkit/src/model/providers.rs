//! The rules that only some providers have, each refused in that provider's own form.

use serde_json::{Value, json};

use super::Reply;

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Provider {
    /// It wants a signature on the first call of each message, and knows no `additionalProperties` or `$anchor`. A tool's
    /// name must start with a letter.
    Gemini,
    /// With tools, it wants `reasoning_content` on every message of the assistant's.
    DeepSeek,
    /// The prompt and the output limit together must fit this many tokens a minute.
    Groq(u64),
    /// The account's credit pays for this many tokens of output.
    OpenRouter(u64),
    /// A prompt past this many tokens is refused inside a stream.
    LmStudio(u64),
}

impl Provider {
    pub(super) fn refusal(self, request: &Value, prompt: u64) -> Option<Reply> {
        let output = request["max_tokens"].as_u64().unwrap_or(0);
        let mut said =
            request["messages"].as_array()?.iter().filter(|message| message["role"] == "assistant");
        let error = |status, message: String| {
            Reply::error(status, json!({ "error": { "message": message, "code": status } }))
        };
        match self {
            Self::Gemini => {
                let is_unsigned = |message: &Value| {
                    let first = &message["tool_calls"][0];
                    first.is_object() && !first["extra_content"]["google"]["thought_signature"].is_string()
                };
                let unsigned = said.any(is_unsigned).then(|| "Function call is missing a thought_signature.".to_owned());
                let message = unsigned.or_else(|| gemini_schema_fault(request))?;
                Some(Reply::error(400, json!([{ "error": { "code": 400, "message": message, "status": "INVALID_ARGUMENT" } }])))
            }
            Self::DeepSeek => {
                let lacks_it = request.get("tools").is_some() && said.any(|message| !message["reasoning_content"].is_string());
                lacks_it.then(|| error(400, "The `reasoning_content` in the thinking mode must be passed back.".into()))
            }
            Self::Groq(limit) => (prompt + output > limit).then(|| {
                error(413, format!("Request too large on tokens per minute (TPM): Limit {limit}, Requested {}.", prompt + output))
            }),
            Self::OpenRouter(credit) => (output > credit).then(|| {
                error(402, format!("This needs more credits, or fewer max_tokens. You requested up to {output} tokens, but can only afford {credit}."))
            }),
            Self::LmStudio(context) => (prompt > context).then(|| {
                Reply::events([json!({ "error": format!("The model is loaded with context length of only {context} tokens.") })])
            }),
        }
    }
}

fn gemini_schema_fault(request: &Value) -> Option<String> {
    request["tools"].as_array()?.iter().enumerate().find_map(|(position, tool)| {
        let (place, function) =
            (format!("tools[0].function_declarations[{position}]"), &tool["function"]);
        let has = |keyword: &&str| {
            function["parameters"].to_string().contains(&format!("\"{keyword}\":"))
        };
        match ["additionalProperties", "$anchor"].into_iter().find(has) {
            Some(keyword) => Some(format!(
                "Invalid JSON payload received. Unknown name \"{keyword}\" at '{place}.parameters'."
            )),
            None if function["name"].as_str()?.starts_with(char::is_alphabetic) => None,
            None => Some(format!("{place}.name: Invalid function name.")),
        }
    })
}
