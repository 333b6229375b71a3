//! Keys in memory, and the means to keep them out of any text.

use std::fmt;
use std::sync::Arc;

use parking_lot::RwLock;
use serde_json::Value;

use crate::looks_like_credential;

/// What [`redact`] puts in a key's place.
pub const REDACTED: &str = "[key]";

/// Blanking a shorter value would leave no log readable.
const SHORTEST_BLANKED: usize = 4;

/// A shorter key is a placeholder such as `ollama`, which its server's errors use as a word.
const SHORTEST_OWN: usize = 8;

/// Every secret that this process has held, longest first so that one inside another leaves no tail.
static KNOWN: RwLock<Vec<Known>> = RwLock::new(Vec::new());

struct Known {
    value: Arc<str>,
    /// It could be an ordinary word, such as the password `postgres`.
    is_weak: bool,
}

/// A key. It can't be printed or serialized, and it is blanked from the moment it exists.
#[derive(Clone, PartialEq, Eq)]
pub struct Secret(Arc<str>);

impl Secret {
    pub fn new(value: &str) -> Self {
        let value: Arc<str> = value.into();
        let mut known = KNOWN.write();
        if value.len() >= SHORTEST_BLANKED && known.iter().all(|other| other.value != value) {
            let position = known.partition_point(|other| other.value.len() > value.len());
            let is_weak = !looks_like_credential(&value);
            known.insert(position, Known { value: value.clone(), is_weak });
        }
        Self(value)
    }

    /// Like [`redact`], for the words of this key's own service, which may quote it however weak it is.
    pub fn redact_own(&self, text: &str) -> String {
        let is_placeholder = self.0.len() < SHORTEST_OWN;
        blank(text, |other| !other.is_weak || other.value == self.0 && !is_placeholder)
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

/// `text` with every known key blanked, except those that could be ordinary words.
/// Redact before clipping, or half a key survives.
pub fn redact(text: &str) -> String {
    blank(text, |secret| !secret.is_weak)
}

/// The same with the weak ones too, for a log or a report, where a lost word costs little.
pub fn redact_for_log(text: &str) -> String {
    blank(text, |_| true)
}

fn blank(text: &str, is_wanted: impl Fn(&&Known) -> bool) -> String {
    let mut text = text.to_owned();
    for Known { value, .. } in KNOWN.read().iter().filter(is_wanted) {
        if text.contains(&**value) {
            text = text.replace(&**value, REDACTED);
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
        let short = Secret::new("sk-prefix-12ab34");
        Secret::new("sk-prefix-12ab34-and-more");
        assert_eq!(redact("a sk-prefix-12ab34-and-more b sk-prefix-12ab34"), "a [key] b [key]");
        assert_eq!(format!("{short:?}"), "Secret(..)");
    }

    #[test]
    fn a_weak_secret_is_blanked_in_logs_alone() {
        Secret::new("postgres");
        assert_eq!(redact("upgrade postgres"), "upgrade postgres");
        assert_eq!(redact_for_log("password postgres"), "password [key]");
    }
}
