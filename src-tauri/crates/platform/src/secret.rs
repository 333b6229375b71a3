//! Keys in memory, and the means to keep them out of any text.

use std::fmt;
use std::sync::Arc;

use parking_lot::RwLock;
use serde_json::Value;

/// What [`redact`] puts in a key's place.
pub const REDACTED: &str = "[key]";

/// Shorter values are placeholders such as `ollama`, and blanking them would mangle ordinary text.
const SHORTEST_REDACTED: usize = 8;

/// Every secret that this process has held, longest first so that one inside another leaves no tail.
static KNOWN: RwLock<Vec<Arc<str>>> = RwLock::new(Vec::new());

/// A key. It can't be printed or serialized, and [`redact`] blanks it from the moment it exists.
#[derive(Clone, PartialEq, Eq)]
pub struct Secret(Arc<str>);

impl Secret {
    pub fn new(value: &str) -> Self {
        let value: Arc<str> = value.into();
        let mut known = KNOWN.write();
        if value.len() >= SHORTEST_REDACTED && !known.contains(&value) {
            let position = known.partition_point(|other| other.len() > value.len());
            known.insert(position, value.clone());
        }
        Self(value)
    }

    pub fn expose(&self) -> &str {
        &self.0
    }
}

impl fmt::Debug for Secret {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("Secret(..)")
    }
}

/// `text` with every known key blanked. Redact before clipping, or half a key survives.
pub fn redact(text: &str) -> String {
    let mut text = text.to_owned();
    for secret in KNOWN.read().iter() {
        if text.contains(&**secret) {
            text = text.replace(&**secret, REDACTED);
        }
    }
    text
}

/// Blanks every known key in the strings of `value`.
pub fn redact_json(value: &mut Value) {
    match value {
        Value::String(text) => *text = redact(text),
        Value::Array(items) => items.iter_mut().for_each(redact_json),
        Value::Object(fields) => fields.values_mut().for_each(redact_json),
        _ => {}
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_key_is_blanked_even_when_another_is_its_prefix() {
        let short = Secret::new("sk-prefix-1234");
        Secret::new("sk-prefix-1234-and-more");
        assert_eq!(redact("a sk-prefix-1234-and-more b sk-prefix-1234"), "a [key] b [key]");
        assert_eq!(format!("{short:?}"), "Secret(..)");
    }

    #[test]
    fn a_placeholder_is_left_alone() {
        Secret::new("ollama");
        assert_eq!(redact("ollama is running"), "ollama is running");
    }
}
