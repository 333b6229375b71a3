//! Whether a result's text already holds its structured result, so that a model isn't sent it twice.

use std::collections::HashSet;

use serde_json::Value;

pub(crate) fn says_all(text: &str, value: &Value) -> bool {
    // MCP wants an object, so servers' libraries wrap any other value in one with a single field.
    let inner = match value.as_object().filter(|fields| fields.len() == 1) {
        Some(fields) => fields.get("result").or(fields.get("content")).unwrap_or(value),
        None => value,
    };
    let mut pieces = serde_json::Deserializer::from_str(text).into_iter::<Value>();
    pieces.next().is_some_and(|json| json.is_ok_and(|json| json == *value || json == *inner))
        || has_words_of(&words(text).collect(), inner)
}

fn has_words_of(known: &HashSet<&str>, value: &Value) -> bool {
    let has = |text: &str| words(text).all(|word| known.contains(word));
    match value {
        Value::Null => true,
        Value::String(text) => has(text),
        Value::Array(items) => items.iter().all(|item| has_words_of(known, item)),
        Value::Object(fields) => {
            fields.iter().all(|(name, field)| has(name) && has_words_of(known, field))
        }
        other => has(&other.to_string()),
    }
}

/// A number keeps its sign and its decimals.
fn words(text: &str) -> impl Iterator<Item = &str> {
    let pieces = text.split(|c: char| !c.is_alphanumeric() && !matches!(c, '-' | '.'));
    pieces.map(|word| word.trim_end_matches(['-', '.'])).filter(|word| !word.is_empty())
}

#[cfg(test)]
mod tests {
    use serde_json::json;

    use super::*;

    #[test]
    fn a_summary_says_less_and_another_spelling_says_all() {
        for (text, value, expected) in [
            ("Found 2 trains.", json!({ "trains": ["08:14", "09:02"] }), false),
            ("Balance 20 checked", json!({ "Balance": -20 }), false),
            ("rate 5 of 2", json!({ "rate": 2.5 }), false),
            ("20 degrees", json!({ "temperature": 20, "humidity": 20 }), false),
            ("{\n  \"town\": \"Troms\\u00f8\"\n}", json!({ "town": "Tromsø" }), true),
            ("Oslo\nBergen", json!({ "result": ["Oslo", "Bergen"] }), true),
            ("{\"a\": 1}\n{\"a\": 2}", json!({ "result": [{ "a": 1 }, { "a": 2 }] }), true),
        ] {
            assert_eq!(says_all(text, &value), expected, "{text}");
        }
    }
}
