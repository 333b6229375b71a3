//! Matches a request against the table of phrasings, and turns what it captured into a tool's arguments.

use std::collections::HashMap;
use std::sync::OnceLock;

use errand_toolbox::names_a_kind_of_place;
use parking_lot::Mutex;
use regex::{Regex, RegexBuilder};
use serde_json::{Map, Value, json};

use super::phrases::{CLOSERS, DAYS, OPENERS, PHRASES, PIECES, SMALL_WORDS};

const SPACING: &str = r"[\s,:;!?]+";
/// Only a file's content is ever longer.
const MAX_PLAIN_BYTES: usize = 2_000;

#[rustfmt::skip]
const SPOKEN_OPERATORS: &[(&str, &str)] = &[
    ("to the power of", "^"), ("to the power", "^"), ("square root of", "sqrt"), ("square root", "sqrt"), ("divided by", "/"), ("multiplied by", "*"),
    ("times", "*"), ("plus", "+"), ("minus", "-"), ("over", "/"), ("per cent", "%"), ("percent", "%"), ("squared", "^2"), ("cubed", "^3"), ("into", "to"),
];

pub(super) fn understand(text: &str) -> Option<(&'static str, Value)> {
    let text = regex(r"^(\W*(?:\w+\W+){0,3}?(?:what|how|where|i|let|today|tomorrow))’")
        .replace(text.trim(), "$1'");
    let whole = regex(&format!(r"^(?:(?:{OPENERS})\b[\s,.!:]+)+")).replace(&text, "");
    let trimmed = regex(&format!(r"(?:[\s,]+(?:{CLOSERS})|[\s,.?]|\b!+)+$")).replace(&whole, "");
    // "Friday" is a day only where it can't be the start of a name, as in Friday Harbor.
    let day_phrase = regex(&format!(
        r"(?:^|[\s,]+)(?:(?:on|for|this|next|the)\s+)*(?<day>{DAYS})(?:'s)?(?:\s(?:morning|afternoon|evening|night))?(?<next>$|[\s,]+(?:in|at|for|what|will|is|weather|forecast|date)\b)"
    ));
    let aside = regex(r"\s(?:for me|in (?:celsius|fahrenheit))\b");
    let open_phrase =
        regex(r"[\s,]+(?:(?:that|which)(?:'s|\sis|\sare)\s)?(?:still\s)?open(?:\snow)?\b");

    for (tool, rows) in
        PHRASES.iter().filter(|(tool, _)| text.len() <= MAX_PLAIN_BYTES || tool.ends_with("_file"))
    {
        let mut arguments = Map::new();
        let subject = match *tool {
            "get_weather" | "current_time" => {
                let day = day_phrase
                    .captures(&trimmed)
                    .map(|found| found["day"].to_lowercase())
                    .filter(|day| !matches!(&**day, "week" | "now"));
                match day {
                    Some(day) if *tool == "get_weather" => drop(
                        arguments
                            .insert("date".to_owned(), json!(day.replace("weekend", "saturday"))),
                    ),
                    // The clock knows only today.
                    Some(day) if day != "today" => continue,
                    _ => {}
                }
                aside
                    .replace_all(&day_phrase.replace_all(&trimmed, "$next"), "")
                    .into_owned()
                    .into()
            }
            "find_locations" => {
                arguments.extend(
                    open_phrase.is_match(&trimmed).then(|| ("open_now".to_owned(), json!(true))),
                );
                open_phrase.replace(&trimmed, "")
            }
            // After a lone number, or in a command, the mark is a factorial.
            "calculator" if regex(r"^(?:\D*\d+|/calc.*\w)![\s?]*$").is_match(&whole) => {
                format!("{trimmed}!").into()
            }
            _ => trimmed.clone(),
        };
        for row in *rows {
            let pattern = regex(&expand(row));
            // What goes into a file is kept to the letter, if it ends the request.
            let verbatim = pattern.captures(&whole).filter(|found| {
                found.name("content").is_some_and(|content| content.end() == whole.len())
            });
            if let Some(found) =
                verbatim.or_else(|| pattern.captures(subject.trim_matches([' ', ','])))
            {
                let is_no_place =
                    found.name("kind").is_some_and(|kind| !names_a_kind_of_place(kind.as_str()));
                // A date in words that we don't know would be looked up as part of the town's name.
                let has_unread_date = found.name("city").is_some_and(|city| {
                    regex(r"\s(?:on|in|next|this)\s.*(?:\d|days?|month|year)")
                        .is_match(city.as_str())
                });
                if is_no_place || has_unread_date {
                    continue;
                }
                let captured = pattern.capture_names().flatten().filter_map(|name| {
                    Some((
                        name.trim_end_matches('2').to_owned(),
                        json!(unquote(found.name(name)?.as_str())),
                    ))
                });
                arguments.extend(captured);
                return Some((tool, complete(tool, arguments)));
            }
        }
    }
    None
}

/// Adds what the tool requires, in the form that it wants.
fn complete(tool: &str, mut arguments: Map<String, Value>) -> Value {
    let mut take = |name: &str| {
        arguments.shift_remove(name).and_then(|value| value.as_str().map(str::to_owned))
    };
    let more = match tool {
        "get_weather" => json!({ "city": take("city").unwrap_or_else(|| "near me".to_owned()) }),
        "find_locations" => {
            let landmark = take("landmark");
            let query = take("query").or_else(|| take("kind")).or_else(|| landmark.clone());
            let mut search = json!({ "query": query, "location": take("location").or(landmark).unwrap_or_else(|| "near me".to_owned()) });
            if let Some(radius) = take("radius_km").and_then(|radius| radius.parse::<f64>().ok()) {
                search["radius_km"] = radius.into();
            }
            search
        }
        "calculator" => match take("expression") {
            Some(spoken) => {
                json!({ "expression": arithmetic(&spoken) + &take("unit").map(|unit| format!(" to {unit}")).unwrap_or_default() })
            }
            None => {
                let [a, b] = ["a", "b"].map(|name| {
                    take(name).and_then(|number| number.replace(',', "").parse::<f64>().ok())
                });
                json!({ "operation": take("operation").map(|operation| operation.to_lowercase()), "a": a, "b": b })
            }
        },
        _ => match take("file") {
            Some(file) => {
                let (inner, filename) = file
                    .rsplit_once(std::path::is_separator)
                    .map_or(("", &*file), |(folder, name)| {
                        (if folder.is_empty() { "/" } else { folder }, name)
                    });
                let path = take("path")
                    .into_iter()
                    .chain([inner.to_owned()])
                    .filter(|part| !part.is_empty())
                    .collect::<Vec<_>>()
                    .join("/");
                let mut place = json!({ "path": if path.is_empty() { "." } else { &path }, "filename": filename });
                if tool == "create_file" {
                    let kind = take("extension").map_or_else(
                        || "txt".to_owned(),
                        |kind| kind.to_lowercase().replace("markdown", "md"),
                    );
                    place["extension"] =
                        filename.rsplit_once('.').map_or(&*kind, |(_, extension)| extension).into();
                }
                place
            }
            None => json!({}),
        },
    };
    arguments.extend(more.as_object().cloned().unwrap_or_default());
    Value::Object(arguments)
}

fn arithmetic(spoken: &str) -> String {
    let signs = SPOKEN_OPERATORS.iter().fold(spoken.to_owned(), |sum, (words, sign)| {
        regex(&format!(r"\b{words}\b")).replace_all(&sum, *sign).into_owned()
    });
    regex(r"([1-9)]\d*|\s)x(\s*[\d(])").replace_all(&signs, "$1*$2").into_owned()
}

fn unquote(text: &str) -> &str {
    let inside = [('"', '"'), ('\'', '\''), ('“', '”')].into_iter().find_map(|(open, close)| {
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
        row.replace("[^ ]", r"\S").replace(' ', &gap).replace('~', &format!("(?:{SPACING})"))
    )
}

/// Each pattern is compiled when it is first tried.
#[expect(clippy::unwrap_used, reason = "the patterns are constants, and a test compiles them all")]
fn regex(pattern: &str) -> Regex {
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
