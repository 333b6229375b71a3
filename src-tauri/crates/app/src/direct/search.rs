//! Requests for the web: a page, a search, or a plain question.

use serde_json::json;

use super::files::names_a_file;
use super::patterns::{first_match, has, regex, unquote};
use super::places;
use super::request::{Call, Request};

/// A longer text is no question for a search engine, and may be private.
const MAX_QUESTION_BYTES: usize = 200;

#[rustfmt::skip]
const SEARCHES: &[&str] = &[
    "(?:(?:do|run|have)(?: quick)? )?(?:(?:search|check|look|ask)(?: on)? (?:web|internet|online|google)|(?:web|internet|online|google) search)(?: (?:for|about|on|whether|if))?~(?<query>.+)",
    "(?:(?:do|run)(?: quick)? )?(?:search|google|bing|look up|lookup|look into|research|read up)(?: (?:for|about|up|on))?~(?<query>.+?)(?:~(?:online|on (?:web|internet)))?",
    "(?:find|get|dig up|any)(?: any)? (?:out|info|information|news|articles?)(?: (?:about|on))?~(?<query>.+)",
    "(?:see )?what(?:'s|s| does| do)? (?:web|internet) (?:says?|saying|has|have) (?:about|on)~(?<query>.+)",
    "look~(?<query>.+)~up(?: online)?",
];

const QUESTION: &str = r"^(?:who|whos|what|whats|when|whens|where|wheres|why|which|how|hows|whose|is|are|was|were|do|does|did|can|could|should|will|would|has|have|whether|if|about)\b";
const CURIOSITY: &str = r"^(?:find|define|explain|best|top|cheap\w*|latest|tips|ideas|ways?|list of|(?:\w+ ){1,2}of \w+)|\b(?:news|headlines|recipes?|reviews?|prices?|cost|meaning|definition|score|results|symptoms|opening (?:hours|times)|timetable|tutorial|guide|instructions|online|internet|web|info|information|facts|articles?|vs|versus|difference between|how to|wikipedia)\b";
/// A question with these is about the user's own life or secrets. The web can't answer it, and should not hear it.
const PERSONAL: &str = r"\b(?:(?:did|have|had|was|am) i|i(?:'?m|'?ve| am| have| had| was)|should i (?:tell|ask|say)|(?:my|our) (?:\w+ )?(?:password|passcode|pin|account|card|email|inbox|diary|calendar|address|boss|wife|husband|partner|doctor)s?)\b";
/// These ask how a thing is done, whoever owns it.
const HOW_TO: &str = r"^(?:how (?:do|can|to|should|often|long)|why (?:is|are|do|does|won'?t)|what (?:should|can|do) i|(?:best )?ways? to)\b";
/// These ask for a deed, with or without a question mark.
const ORDERS: &str = r"^(?:remind|remember|text|e-?mail|message|call|phone|ring|send|tell|book|order|pay|cancel|schedule|set|note|save|forget)\b";
/// A search would not answer these.
const NEEDS_A_MODEL: &str = r"^(?:write|compose|draft|rewrite|translate|summari[sz]e|proofread|make|come up|invent|brainstorm|imagine|pretend|sing|give me an? (?:\w+ )?(?:name|joke|story))\b|\b(?:jokes?|poem|haiku|limerick|story about|yourself)\b|^(?:how (?:are|r|have|'?ve) (?:you|u|things)|how'?s (?:your|it going|things|life|everything)|how (?:is|was) your|(?:who|what) (?:are|made|built) you|what (?:can|do) you (?:do|think)|what'?s (?:your|up|new$)|what is your|are you|do you (?:like|love|think|have|want|ever|feel|believe)|(?:what|who|where) (?:is|are|was) (?:this|that|it|my|these)\b|help$)";

pub(super) fn page(request: &Request) -> Option<Call> {
    let address = regex(r#"(?:https?://|\bwww\.)[^\s"<>]+"#)
        .find(request.trimmed)
        .map(|found| found.as_str());
    let bare = regex(
        r"^(?:fetch|visit|go to)\s+([\w-]+(?:\.[\w-]+)+(?:/\S*)?)|(?:^|[\s(:])([\w-]+(?:\.[\w-]+)*\.(?:com|org|net|gov|edu|io|uk)(?:/\S*)?)(?:$|[\s,?])",
    );
    let url = address.or_else(|| {
        let found = bare
            .captures(request.trimmed)
            .filter(|_| !has(request.trimmed, "search|google|is|who|find"))?;
        Some(found.get(1).or(found.get(2))?.as_str())
    })?;
    let is_about_it = has(&request.trimmed.replace(url, ""), r"summar\w+|translat\w+");
    (!is_about_it).then(|| ("fetch_url", json!({ "url": url.trim_end_matches([',', '.', '?']) })))
}

pub(super) fn explicit(request: &Request) -> Option<Call> {
    if !has(
        request.trimmed,
        "search|google|bing|look|lookup|research|online|web|internet|out|up|info|information|news|articles?",
    ) {
        return None;
    }
    let found = first_match(SEARCHES, request.trimmed)?;
    // "Search my email for…" is not about the web.
    if regex(r"^(?:my|our)\b").is_match(found["query"].as_str()?) {
        return None;
    }
    let is_for_places =
        has(request.trimmed, r"^(?:search for|look up) .*\b(?:near|nearby|nearest|closest)");
    is_for_places
        .then(|| places::read(request))
        .flatten()
        .or_else(|| Some(call(found["query"].as_str()?)))
}

pub(super) fn question(request: &Request) -> Option<Call> {
    let text = request.trimmed;
    let is_asked = regex(QUESTION).is_match(text)
        || request.whole.ends_with('?') && !text.contains([',', '.', ';'])
        || has(request.opening(), "know|tell me|any idea|wonder(?:ing)?|curious");
    let is_personal =
        regex(PERSONAL).is_match(text) || has(text, "my|our|mine") && !regex(HOW_TO).is_match(text);
    let is_plain = text.len() <= MAX_QUESTION_BYTES
        && text.contains(' ')
        && !text.contains('\n')
        && !names_a_file(text);
    let is_searchable = is_plain
        && (is_asked || regex(CURIOSITY).is_match(text))
        && !is_personal
        && !regex(ORDERS).is_match(text)
        && !regex(NEEDS_A_MODEL).is_match(text);
    // "Can I freeze rice" needs the opener that "can I have the time" doesn't.
    let asked = regex(r"\b(?:can|could|may) (?:i|we|you) $").find(request.opening());
    let lead =
        asked.filter(|_| !regex(r"^(?:find|get|have|tell|give|show|check|see)\b").is_match(text));
    is_searchable.then(|| {
        call(&format!(
            "{}{}",
            lead.map_or("", |lead| lead.as_str()),
            regex(r"^(?:find (?:me )?|about )").replace(text, "")
        ))
    })
}

fn call(query: &str) -> Call {
    ("web_search", json!({ "query": unquote(query) }))
}
