//! Requests for places.

use errand_toolbox::names_a_kind_of_place;
use serde_json::{Value, json};

use super::patterns::{first_match, has, regex};
use super::request::{Call, Request};
use super::words::{GRAMMAR, Words};

const HERE: &str = r"near\s?by|close by|nearest|closest|(?:near|around|round|close to|next to) (?:me|here|us|home|where i am)|in (?:town|(?:my|the|this) (?:area|neighbou?rhood))|locally|(?:with)?in walking distance";
const SEEKING: &str = r"where\w*|find|show|list|locate|recommend\w*|suggest\w*|look\w* for|need|want|fancy|craving|after|(?:is|are) there|any\w*|some(?:where|place)|take me|point me|directions|go for|kill for|could (?:do with|use)|grab|get|have";
const PLACE_WORDS: &str = "where where's wheres which nearest closest nearby close next round far away list locate recommend recommendations \
    suggest suggestions looking search seeking fancy craving after anywhere anything somewhere someplace something place places spot spots \
    options good best decent nice great top cheap few couple all grab buy take point directions way visit worth try kill use \
    town area neighborhood neighbourhood locally walking distance within home tonight today tomorrow visiting staying urgently asap \
    map open late hungry starving";
/// These ask about a kind of place, and not for one.
const OTHER_SUBJECTS: &str = r"^(?:why|who|when|write|explain|how (?:to|do|does|long|much|many|old)|what time)\b|\b(?:recipes?|history|prices?|cost|reviews?|news|articles?|calories|out (?:about|if|whether))\b";

/// Other ways to name a kind of place.
#[rustfmt::skip]
const NEEDS: &[(&str, &str)] = &[
    (r"(?:things|stuff|what) to (?:do|see)", "attractions"),
    (r"(?<lead>(?:can|do|should) (?:i|we)|(?:where|place|spot) to) park(?: (?:the|my) car)?", "$lead parking"),
    (r"(?:get|have) my hair cut", "get haircut"),
    (r"charge (?:my|the) (?:electric )?(?:car|ev)", "get charging station"),
    (r"fill up(?: (?:my|the) (?:car|tank))?(?: on| with)?(?: gas| petrol)?", "get fuel"),
    (r"fish (?:and|&|n) chips", "fish-and-chips"),
];

pub(super) fn read(request: &Request) -> Option<Call> {
    if regex(OTHER_SUBJECTS).is_match(request.trimmed) {
        return None;
    }
    let (text, options) = without_options(request.trimmed);
    let text = NEEDS.iter().fold(text, |text, (need, kind)| {
        regex(&format!(r"\b{need}\b")).replace(&text, *kind).into_owned()
    });
    let text = regex(r"^(?:does|has) (.+?) (?:have|got) (.+)").replace(&text, "have $2 in $1");
    let mut words = Words::new(&text, &format!("{GRAMMAR} {PLACE_WORDS}"));
    let follows_nearness = has(&text, "nearest|closest|close|next");
    let location = words.take_place(if follows_nearness {
        "near around in to at by"
    } else {
        "near around in visiting by at round"
    });
    let is_near = has(&text, HERE) || location.is_some() && has(&text, "near|close to|next to");
    let is_sought = has(request.typed, SEEKING);

    let runs = words.unknown_runs();
    let kind = runs.iter().rev().find_map(|run| kind_in(run));
    let query = match (kind, &runs[..]) {
        (Some(kind), _) => {
            let others = words.unknown_count() - kind.split_whitespace().count();
            let is_bare = !regex(r"^(?:what|which|is|are|do|does|can|how)\b").is_match(&text)
                || has(&text, "are there|good|best");
            let tolerated = if is_near || is_sought && location.is_some() {
                4
            } else {
                usize::from(is_sought && runs.len() > 1) * 3
            };
            (others <= tolerated && (is_near || is_sought || is_bare || location.is_some()))
                .then_some(kind)
        }
        (None, [.., last]) if is_near && words.unknown_count() <= 4 => Some(*last),
        (None, [only])
            if has(
                &text,
                r"where (?:can|could|do) (?:i|we) (?:buy|get|find)|^(?:find|locate|recommend)",
            ) && location.is_some() =>
        {
            Some(*only)
        }
        _ => None,
    };
    match query {
        Some(query) => Some(call(&query.replace("-and-", " and "), location, options)),
        None => landmark(request.trimmed),
    }
}

/// What follows `/places` is a query, whatever its words.
pub(super) fn command(rest: &str) -> Call {
    let (text, options) = without_options(rest);
    let parts = regex(r"^(.+?)\s+(?:near|in|around|close to|next to)\s+(.+)$").captures(&text);
    match &parts {
        Some(parts) => call(&parts[1], Some(&parts[2]), options),
        None => call(text.trim_end_matches(" nearby"), None, options),
    }
}

/// The run up to the end of the kind that it names: the "vet" of "vet urgently".
fn kind_in(run: &str) -> Option<&str> {
    let mut ends = run.match_indices(' ').map(|(end, _)| end).chain([run.len()]).rev();
    ends.find_map(|end| Some(&run[..end]).filter(|words| names_a_kind_of_place(words)))
}

fn landmark(text: &str) -> Option<Call> {
    let found = first_match(&["where(?:'s|s| is) (?<name>.+)"], text)?;
    let name = found["name"]
        .as_str()
        .filter(|name| name.split(' ').count() <= 4 && !has(text, "my|best"))?;
    Some(call(name, Some(name), json!({})))
}

fn without_options(text: &str) -> (String, Value) {
    let open = regex(r"[\s,]+(?:(?:that|which)(?:'?s|\sis|\sare)\s)?(?:still\s)?open(?:\snow)?\b");
    let radius = regex(r"\bwithin (\d+(?:\.\d+)?)\s?(km|kilomet(?:er|re)s?|mi|miles?)(?: of\b|$)");
    let mut options = json!({});
    if open.is_match(text) {
        options["open_now"] = true.into();
    }
    if let Some(found) = radius.captures(text) {
        let km_per_unit = if found[2].starts_with(['m', 'M']) { 1.609 } else { 1.0 };
        options["radius_km"] =
            json!(found[1].parse::<f64>().ok().map(|distance| distance * km_per_unit));
    }
    (radius.replace(&open.replace(text, ""), "near").into_owned(), options)
}

fn call(query: &str, location: Option<&str>, mut options: Value) -> Call {
    (options["query"], options["location"]) = (query.into(), location.unwrap_or("near me").into());
    ("find_locations", options)
}
