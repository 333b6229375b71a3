//! Requests for the weather.

use serde_json::json;

use super::patterns::{has, regex};
use super::request::{Call, Request};
use super::words::{GRAMMAR, Words};

/// These are seldom about anything else.
const SURE_SIGNS: &str = r"weather|forecast|umbrella|brolly|raincoat|(?:like|looking|doing|degrees|temp|temperature) (?:outside|out there|outdoors|out$)";
const SIGNS: &str = r"(?:rain|snow|storm|thunder|hail|drizzl|wind|cloud|fog|frost|freez|humid|shower|pour)\w*|temps?|temperatures?|degrees|conditions|high|low|highs|lows|sunny|sunshine|sun(?: going to)?(?: be| come)? (?:out|shining)|(?:any|some|much) sun|hot|cold|warm|chilly|nippy|cool|mild|muggy|breezy|overcast|icy|dry|wet|uv|heatwave|coat|jacket|jumper|sweater|shorts|gloves|wellies|sunscreen|sun cream|(?:nice|fine|clear) (?:out|outside|day|weekend)|be (?:nice|fine|clear)|outlook";
const WEATHER_WORDS: &str = "weather forecast forecasts report update outlook conditions condition temp temps temperature temperatures degrees \
    humidity humid rain raining rainy rainfall snow snowing snowy snowfall sun sunny sunshine shining cloudy clouds overcast wind winds windy \
    breezy speed storm storms stormy thunder thunderstorm thunderstorms lightning hail drizzle drizzling showers pouring pour fog foggy frost \
    frosty freezing freeze icy hot cold warm chilly nippy cool mild muggy dry wet clear fine nice good bad uv index heatwave high low highs lows \
    max min umbrella brolly raincoat coat jacket jumper sweater shorts gloves wellies sunscreen cream bring take pack wear grab outside outdoors \
    chance chances odds risk likely expected expecting expect due meant supposed set stay stop start clear come coming looking looks doing \
    feel feels they later morning afternoon evening night overnight day days week weeks next few rest hourly weekly daily latest enough too \
    heading headed driving flying travelling traveling visiting trip celsius fahrenheit way below above drop reach hit hold strong heavy";
const DAYS: &str = r"day\safter\stomorrow|today|tonight|tonite|tomorrow|tmrw|yesterday|(?:mon|tues|wednes|thurs|fri|satur|sun)day|weekend|\d{4}-\d\d-\d\d";
/// These ask how weather comes about, or for a text.
const OTHER_SUBJECTS: &str = r"^(?:why|who|write|explain|how (?:do|does|to)|what (?:causes|makes)|where|buy|find (?:me )?an?)\b|\b(?:average|usually|typical|climate|ever|record)\b";
/// A date in words that we don't know would be looked up as part of the town's name, or passed over.
const UNREAD_DATE: &str = r"\b(?:on|next|this|in)\s(?:the\s|\w+\s)?\d{1,2}(?:st|nd|rd|th)?(?:$|\s(?:of|days)\b)|\b(?:next|this|last) (?:month|year)\b|\blast (?:week|night)\b|\bin \w+ (?:days|weeks?|months?)\b|\b(?:on|at|for|over) (?:christmas|easter|new year)|\b(?:in|on) (?:january|february|march|april|may|june|july|august|september|october|november|december)\b";

pub(super) fn read(request: &Request) -> Option<Call> {
    let text = request.trimmed;
    let is_sure = has(text, SURE_SIGNS);
    if !is_sure && !has(text, SIGNS)
        || regex(OTHER_SUBJECTS).is_match(text)
        || regex(UNREAD_DATE).is_match(text)
    {
        return None;
    }
    let (day, rest) = without_day(text);
    let rest = regex(r"\b\d+[-\s]days?\b|'s\b").replace_all(&rest, "");
    // Where the user is doesn't matter if they ask about somewhere else.
    let rest = regex(r"^(?:i'?m|i am|we'?re|i live) in [^,]+,(.*\bin\b)").replace(&rest, "$1");
    let mut words = Words::new(&rest, &format!("{GRAMMAR} {WEATHER_WORDS}"));
    // All that follows is a name, even "nice", "hot springs" or "portland me".
    let plain = regex(
        r"\b(?:weather|forecast)(?: like)? (?:in|for) ((?:nice|hot|cold|clear|high|sun|dry)\b[\w ]{0,12}|[\w ]{3,20} (?:me|in|or))$",
    );
    if let Some(found) = plain.captures(rest.trim()) {
        return Some(call(Some(&found[1]), day));
    }
    let is_trip = has(
        &rest,
        r"(?:off|going|head(?:ing|ed)|driving|flying|travell?ing|trip|get) (?:\w+ )?to [^a-z]|(?:off|head(?:ing|ed)|driving|flying|travell?ing|trip) to",
    );
    let mut city = words.take_place(if is_trip {
        "in visiting to at near around over for"
    } else {
        "in visiting at near around over for"
    });
    // One call can't answer for two towns.
    if city.is_some_and(|city| {
        regex(r"^ (?:and|or) (?-i:[A-Z][a-z])")
            .is_match(rest.split_once(city).unwrap_or_default().1)
    }) {
        return None;
    }
    // "Seattle weather", "forecast Oslo", "is Oslo cold"
    if let (None, [name]) = (city, &words.unknown_runs()[..]) {
        let beside = r"^(?:weather|forecast|temp|temperature)(?: forecast)?\W+_$|_\W+(?:weather|forecast|temp|temperature)|^(?:is|will|how (?:\w+ )?(?:is|will)) _";
        let is_beside = regex(beside).is_match(&rest.trim().replacen(name, "_", 1));
        let is_place = is_sure || day.is_some() || name.starts_with(char::is_uppercase);
        city = (is_beside && is_place).then_some(name);
        if city.is_some() {
            return Some(call(city, day));
        }
    }
    let is_dated =
        day.is_some() || has(text, "outside|later|this (?:morning|afternoon|evening|week)");
    let tolerated = if is_sure {
        6
    } else if is_dated {
        3
    } else {
        0
    };
    (words.unknown_count() <= tolerated).then(|| call(city, day))
}

/// What follows `/weather` is a place, whatever its words.
pub(super) fn command(rest: &str) -> Call {
    let (day, place) = without_day(rest);
    let place = regex(r"^\s*(?:in|for|at)\s").replace(&place, "");
    call(Some(place.trim_matches([' ', ','])).filter(|place| !place.is_empty()), day)
}

/// "Friday" is a day only where it can't be the start of a name, as in Friday Harbor.
fn without_day(text: &str) -> (Option<String>, String) {
    let phrase = regex(&format!(
        r"(?:\b(?:on|for|at|over|this|next|coming|the)\s+)*\b(?<day>{DAYS})(?:'?s)?\b(?<name>(?-i:\s[A-Z][a-z]))?"
    ));
    let starts_a_name = |found: &regex::Captures| {
        found.name("name").is_some() && text[..found.get_match().start()].ends_with("in ")
    };
    let Some(found) = phrase.captures_iter(text).find(|found| !starts_a_name(found)) else {
        return (None, text.to_owned());
    };
    let day = found["day"]
        .to_lowercase()
        .replace("weekend", "saturday")
        .replace("tonite", "tonight")
        .replace("tmrw", "tomorrow");
    let end = found.name("name").map_or(found.get_match().end(), |name| name.start());
    (Some(day), format!("{}{}", text[..found.get_match().start()].trim_end(), &text[end..]))
}

fn call(city: Option<&str>, day: Option<String>) -> Call {
    let mut arguments = json!({ "city": city.unwrap_or("near me") });
    if let Some(day) = day {
        arguments["date"] = day.into();
    }
    ("get_weather", arguments)
}
