//! What one event of a reply says, in whichever form its provider says it.

use std::borrow::Cow;

use serde_json::Value;
use url::Url;

const MAX_SOURCES: usize = 100;

pub(crate) enum Piece<'a> {
    Text(Cow<'a, str>),
    Reasoning(&'a str),
}

pub(crate) fn pieces(delta: &Value) -> Vec<Piece<'_>> {
    let places =
        [&delta["content"], &delta["refusal"], &delta["audio"]["transcript"], &delta["images"]];
    let mut pieces = Vec::new();
    places.into_iter().for_each(|content| collect(content, false, &mut pieces));
    pieces
}

/// Content is a text, or a list of typed blocks that may hold lists in turn.
fn collect<'a>(content: &'a Value, is_reasoning: bool, pieces: &mut Vec<Piece<'a>>) {
    match content {
        Value::Null => {}
        Value::String(text) if text.is_empty() => {}
        Value::String(text) if is_reasoning => pieces.push(Piece::Reasoning(text)),
        Value::String(text) => pieces.push(Piece::Text(text.into())),
        Value::Array(blocks) => {
            blocks.iter().for_each(|block| collect(block, is_reasoning, pieces))
        }
        Value::Object(block) => {
            let kind = content["type"].as_str().unwrap_or("text");
            let is_reasoning =
                is_reasoning || kind.contains("thinking") || kind.contains("reasoning");
            let fields = ["text", "thinking", "reasoning", "summary", "refusal", "content"];
            match fields.into_iter().find_map(|field| block.get(field)) {
                Some(inner) => collect(inner, is_reasoning, pieces),
                // A reference is the number of a source that was given to the model, and has no words.
                None if is_reasoning || matches!(kind, "text" | "reference") => {}
                None => pieces.push(Piece::Text(format!("[{kind} that Errand can't show]").into())),
            }
        }
        // Some servers send a token such as `7` or `true` without its quotes.
        other => pieces.push(Piece::Text(other.to_string().into())),
    }
}

/// The pages that a provider's own web search cites beside the text.
#[derive(Default)]
pub(crate) struct Sources {
    cited: Vec<String>,
    text: String,
}

impl Sources {
    pub(crate) fn note_text(&mut self, text: &str) {
        self.text += text;
    }

    pub(crate) fn note_cited(&mut self, event: &Value, delta: &Value) {
        let annotations = delta["annotations"].as_array().into_iter().flatten();
        let cited = event["citations"].as_array().into_iter().flatten();
        for url in
            cited.chain(annotations.map(|note| &note["url_citation"]["url"])).filter_map(filled)
        {
            if self.cited.len() < MAX_SOURCES && self.cited.iter().all(|known| known != url) {
                self.cited.push(url.to_owned());
            }
        }
    }

    /// Numbered, since the text may say `[2]`. Empty if the text has them all.
    pub(crate) fn missing_from_text(&self) -> String {
        let is_missing = |url: &String| !self.text.contains(url.as_str());
        let line = |(number, url): (u32, &String)| {
            Some(format!("\n{number}. <{}>", Url::parse(url).ok()?))
        };
        match self.cited.iter().any(is_missing) {
            true => format!(
                "\n\nSources:\n{}",
                String::from_iter((1..).zip(&self.cited).filter_map(line))
            ),
            false => String::new(),
        }
    }
}

pub(crate) fn filled(value: &Value) -> Option<&str> {
    value.as_str().filter(|text| !text.is_empty())
}
