//! Requests for the time or today's date.

use serde_json::json;

use super::patterns::{has, regex};
use super::request::{Call, Request};
use super::words::{GRAMMAR, Words};

const SIGNS: &str = r"time|date|clock|o'clock|how (?:late|early)|(?:what|which)(?:'?s| is)? (?:the )?(?:day|month|year|hour)";
const TIME_WORDS: &str = "time date day today today's todays clock o'clock late early week month year hour which exact zone remind say says";

pub(super) fn read(request: &Request) -> Option<Call> {
    let text = request.trimmed;
    if !has(text, SIGNS) {
        return None;
    }
    let mut words = Words::new(text, &format!("{GRAMMAR} {TIME_WORDS}"));
    let place = words.take_place("in at for");
    match (place, &words.unknown_runs()[..]) {
        (place, []) => Some(in_zone(place)),
        // "Tokyo time", "time Tokyo"
        (None, [name]) if name.split(' ').count() <= 2 => {
            let beside = regex(
                r"^(?:what(?:'?s| is) )?(?:the )?(?:current |local )?(?:_ (?:local |current )?time(?: now)?|time\W+_)$",
            );
            beside
                .is_match(&text.replacen(name, "_", 1))
                .then(|| in_zone(Some(name.trim_end_matches("'s"))))
        }
        _ => None,
    }
}

pub(super) fn in_zone(place: Option<&str>) -> Call {
    ("current_time", place.map_or(json!({}), |place| json!({ "timezone": place })))
}
