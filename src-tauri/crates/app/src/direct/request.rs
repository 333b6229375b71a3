//! A request, and the politeness around it.

use serde_json::Value;

use super::patterns::regex;

/// The tool and its arguments.
pub(super) type Call = (&'static str, Value);

/// Politeness that is dropped from the start of a request.
const OPENERS: &str = "hey|hi|hiya|hello|yo|ok|okay|so|well|oh|um|uh|errand|please|pls|plz|kindly|just|now|quickly|and|also|sorry|\
    actually|right,|quick (?:one|question)|(?:good )?morning,|excuse me|(?:can|could|would|will) (?:you|u)(?: mind| possibly| be able to)?|\
    (?:can|could|may) (?:i|we)|i(?:'?d| would) (?:like|love)(?: you)? to(?: know)?|i (?:want|need)(?: you)? to(?: know)?|i wanna(?: know)?|\
    (?:do you|d'you) (?:happen to )?know|any idea|let me(?: know)?|let'?s|help me|go ahead and|do me a favou?r and|tell me|\
    (?:don'?t forget|remember) to|i wonder|(?:i was |i'?m )?wondering(?: if you could)?|(?:i'?m )?curious";

/// And from its end.
const CLOSERS: &str = "please|pls|plz|thanks|thank you|thx|cheers|for me|right now|at the moment|currently|real quick|\
    (?:would|will|could) you|if you (?:can|could)";

/// A request without its politeness.
pub(super) struct Request<'a> {
    /// As it was typed.
    pub(super) typed: &'a str,
    /// Its end is as it was typed, since that may be a file's content.
    pub(super) whole: &'a str,
    pub(super) trimmed: &'a str,
}

impl<'a> Request<'a> {
    pub(super) fn new(typed: &'a str) -> Self {
        let openers = regex(&format!(r"^(?:(?:{OPENERS})[\s,.!:]+)+")).find(typed);
        let whole = &typed[openers.map_or(0, |openers| openers.end())..];
        Self { typed, whole, trimmed: without_closers(whole) }
    }

    /// The politeness that it began with.
    pub(super) fn opening(&self) -> &str {
        &self.typed[..self.typed.len() - self.whole.len()]
    }
}

/// Only in its first words, since later ones may be a file's content.
pub(super) fn with_plain_apostrophe(text: &str) -> String {
    regex(r"^(\W*(?:\w+\W+){0,3}?(?:what|how|where|i|it|let|don|today|tomorrow))’")
        .replace(text.trim(), "$1'")
        .into_owned()
}

pub(super) fn without_closers(text: &str) -> &str {
    let closers = regex(&format!(r"(?:[\s,]+(?:{CLOSERS})|[\s,.?]|\b!+)+$"));
    &text[..closers.find(text).map_or(text.len(), |closers| closers.start())]
}
