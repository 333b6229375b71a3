//! Turns a request into a tool's call, by asking a reader for each subject in turn.

use serde_json::{Value, json};

use super::patterns::{regex, unquote};
use super::{files, folders, places, search, sums, time, weather};

/// The tool and its arguments.
pub(super) type Call = (&'static str, Value);

/// Only a file's content is ever longer.
const MAX_PLAIN_BYTES: usize = 2_000;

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

pub(super) fn understand(text: &str) -> Option<Call> {
    let typed = regex(r"^(\W*(?:\w+\W+){0,3}?(?:what|how|where|i|it|let|don|today|tomorrow))’")
        .replace(text.trim(), "$1'");
    let whole = regex(&format!(r"^(?:(?:{OPENERS})[\s,.!:]+)+")).replace(&typed, "");
    let trimmed = without_closers(&whole);
    let request = Request { typed: &typed, whole: &whole, trimmed };
    if typed.len() > MAX_PLAIN_BYTES {
        return files::change(&request);
    }
    let readers = [
        files::change,
        search::page,
        files::read,
        folders::search,
        search::explicit,
        folders::list,
        sums::read,
        time::read,
        weather::read,
        places::read,
        search::question,
    ];
    readers.into_iter().find_map(|read| read(&request))
}

pub(super) fn without_closers(text: &str) -> &str {
    let closers = regex(&format!(r"(?:[\s,]+(?:{CLOSERS})|[\s,.?]|\b!+)+$"));
    &text[..closers.find(text).map_or(text.len(), |closers| closers.start())]
}

/// A built-in slash command, with what follows its name.
pub(super) fn command(name: &str, rest: &str) -> Option<Call> {
    let rest = rest.trim();
    let given = Some(unquote(rest)).filter(|rest| !rest.is_empty());
    Some(match name {
        "weather" => weather::command(rest),
        "places" => places::command(given?),
        "search" => ("web_search", json!({ "query": given? })),
        "fetch" => ("fetch_url", json!({ "url": given? })),
        "calc" => ("calculator", json!({ "expression": sums::with_signs(given?) })),
        "time" => time::in_zone(given.map(|place| place.strip_prefix("in ").unwrap_or(place))),
        "files" => folders::listing(given),
        "find" => ("search_files", json!({ "query": given? })),
        _ => return files::command(name, rest),
    })
}
