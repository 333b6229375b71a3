//! Estimating the size of a text in tokens.

use crate::spec::ToolSpec;

/// A guess on the high side, since no tokenizer fits every model.
pub fn tokens(text: &str) -> u64 {
    text.chars().map(tenths).sum::<u64>().div_ceil(10)
}

fn tenths(character: char) -> u64 {
    if character.is_ascii() { 3 } else { 10 }
}

/// The longest start of `text` that has at most this many tokens.
pub(crate) fn head(text: &str, most_tokens: u64) -> &str {
    let mut spent = 0;
    let end = text.char_indices().find(|(_, character)| {
        spent += tenths(*character);
        spent > most_tokens.saturating_mul(10)
    });
    end.map_or(text, |(index, _)| &text[..index])
}

pub(crate) fn tool_tokens(spec: &ToolSpec) -> u64 {
    let sent = (&spec.name, &spec.description, &spec.input_schema);
    tokens(&serde_json::to_string(&sent).unwrap_or_default()) + 20
}
