//! Regular expressions for English, in any letter case.
//!
//! A row matches a whole request. In it a space stands for spacing, punctuation and small words such as "the"; `~`
//! stands for spacing and punctuation alone, before words that must be kept; and `{NAME}` for one of [`PIECES`].

use std::collections::HashMap;
use std::sync::OnceLock;

use parking_lot::Mutex;
use regex::{Regex, RegexBuilder};
use serde_json::{Map, Value};

const SPACING: &str = r"[\s,:;!?]+";
/// What a space in a row may skip.
const SMALL_WORDS: &str = "the|a|an|some|me|us|my|our|please|just|current|currently|um|uh";

/// Later pieces may be used by earlier ones.
#[rustfmt::skip]
const PIECES: &[(&str, &str)] = &[
    ("file", r#"(?:(?:file|note|document)(?: (?:called|named))? {name}|(?<file2>"[^"]+"|[^\s"]*\.[a-z]\w{0,9})(?:~file)?)"#),
    ("name", r#"(?<file>"[^"]+"|'[^']+'|[^\s"]*[^\s",:;])"#),
    ("folder", r#"(?:~(?:in|from|under|inside) (?:workspace|(?:folder )?(?<path>"[^"]+"|[^\s,:]+)(?:~folder)?))?"#),
    ("saying", r"(?:(?:and )?(?:with|containing|put|write|add|insert)~(?:(?:the|this|these)~)?(?:following(?:~(?:contents?|text))?|contents?|text|words?|line)(?:~of)?|with|containing|saying|reading|(?:that|which|so it|so that it|it should|and have it|and make it) (?:just )?(?:says?|reads?|contains?|has)|to (?:say|read|contain)|and (?:write|put|add)|contents?|text)"),
    ("text", r"[:,]?\s+(?:-\s+)?(?<text>.+?)"),
    ("inside", r"(?:~(?:written~)?(?:in it|inside(?: it)?|in there|as (?:its )?(?:contents?|text)))?"),
    ("make", r"(?:create|make|write|start|save|touch|new|set up|generate|begin|(?:i|we) (?:need|want|would like)|i'd like|(?:give|get) me|(?:whip|knock) up|(?:add|open)(?: up)?(?: (?:new|blank|empty|fresh)))"),
    ("new", r"(?: (?:brand|new|text|plain|empty|blank|fresh|quick|(?<extension>markdown|csv|json)))*(?: (?:file|note|doc|document|list|one)(?: (?:called|named|titled|(?:and )?(?:call|name) it|with name))?)?"),
    ("add", r"(?:add(?: on| in)?|append|put(?: down)?|stick|pop|jot(?: down)?|note(?: down)?|write down|tack(?: on)?|throw|chuck|insert|log|record|include|slip|drop|bung)"),
    ("entry", r"(?: (?:new|another|one more|extra|this|these|following))*(?: (?:line|note|entry|item|text|words?|sentence|row|task|bullet|reminder))"),
    ("onto", r"(?:to|in|into|on|onto|on to|at)(?: (?:very )?(?:end|bottom|last line) of| (?:existing|list in|list at))?"),
    ("too", r"(?: (?:too|as well|also|at end|at bottom|(?:on|as) (?:new|last|its own) line))?"),
    ("swap", r"(?:find and replace|replace|change|swap(?: out)?|switch|correct|fix|update|alter|turn)"),
    ("every", r"(?:~(?:every|each|all|any)(?: (?:instances?|occurrences?|mentions?))?(?:~of)?)?(?:~the~(?:word|text|phrase|typo|line))?"),
    ("everywhere", r"(?: (?:everywhere|throughout|instead))?"),
    ("whole", r"(?:(?:(?:all|whole|entire|full|existing)(?: of)? )*(?:contents?|text)|everything|all|whole|what(?:ever)?(?:'s|s| is))(?: (?:of|in|inside))?"),
    ("clear", r"(?:wipe|clear|empty|erase|scrap|delete|ditch|remove|get rid of|throw (?:away|out))(?: out)?"),
    ("delete", r"(?:delete|del|remove|erase|trash|bin|rm|(?:get rid|dispose) of|throw (?:away|out)|discard|scrap|ditch|(?:chuck|toss)(?: (?:out|away))?|nuke)"),
    ("what", "(?:what(?:'s|s| is| are)|tell)"),
];

/// What the first row that fits has captured. A `2` at the end of a group's name is dropped.
pub(super) fn first_match(rows: &[&str], text: &str) -> Option<Map<String, Value>> {
    rows.iter().find_map(|row| {
        let pattern = regex(&expand(row));
        let found = pattern.captures(text)?;
        let group = |name: &str| {
            Some((
                name.trim_end_matches('2').to_owned(),
                unquote(found.name(name)?.as_str()).into(),
            ))
        };
        Some(pattern.capture_names().flatten().filter_map(group).collect())
    })
}

/// Whether the text has one of these alternatives as whole words.
pub(super) fn has(text: &str, alternatives: &str) -> bool {
    regex(&format!(r"\b(?:{alternatives})\b")).is_match(text)
}

pub(super) fn unquote(text: &str) -> &str {
    let inside =
        [('"', '"'), ('\'', '\''), ('“', '”'), ('‘', '’')].into_iter().find_map(|(open, close)| {
            text.strip_prefix(open)?.strip_suffix(close).filter(|inside| !inside.contains(close))
        });
    inside.unwrap_or(text)
}

fn expand(row: &str) -> String {
    let row = PIECES
        .iter()
        .fold(row.to_owned(), |row, (name, piece)| row.replace(&format!("{{{name}}}"), piece));
    let gap = format!("(?:{SPACING}(?:(?:{SMALL_WORDS}){SPACING})*)");
    format!(
        r"^(?:(?:{SMALL_WORDS})\s+)*?(?:{})$",
        row.replace(' ', &gap).replace('~', &format!("(?:{SPACING})"))
    )
}

/// Each pattern is compiled when it is first tried.
#[expect(clippy::unwrap_used, reason = "the patterns are constants, and a test compiles them all")]
pub(super) fn regex(pattern: &str) -> Regex {
    static COMPILED: OnceLock<Mutex<HashMap<String, Regex>>> = OnceLock::new();
    let compile = || {
        RegexBuilder::new(pattern)
            .case_insensitive(true)
            .dot_matches_new_line(true)
            .build()
            .unwrap()
    };
    COMPILED
        .get_or_init(Mutex::default)
        .lock()
        .entry(pattern.to_owned())
        .or_insert_with(compile)
        .clone()
}
