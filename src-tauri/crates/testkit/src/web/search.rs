//! Serper, Tavily, SearXNG and Wikipedia. Their links lead to this server's own pages.

use serde_json::{Value, json};

use super::{Answer, FakeWeb, MARKUP, Request, found, json};

const TITLES: &[&str] = &[
    "Tide tables for the week ahead",
    "How to read a tide table",
    "Spring and neap tides explained",
    "Harbour tide times and heights",
    "Why there are two tides a day",
    "Tides for beginners",
];

/// Items with the given names for the link and the snippet. The third has no snippet.
fn results(request: &Request, query: &str, link: &str, snippet: &str) -> Vec<Value> {
    let result = |(index, title): (usize, &str)| {
        let text = if title == MARKUP {
            title
        } else {
            "High water is at 06:12 and 18:37, with a range of 4.1 metres at the harbour mouth."
        };
        json!({ "title": title, link: format!("http://{}/pages/article?n={index}", request.header("host").unwrap()), snippet: (index != 2).then_some(text) })
    };
    found(query, TITLES).into_iter().map(result).collect()
}

pub(super) fn serper(request: &Request) -> Answer {
    request.only("q num gl hl location")?;
    match (request.header("x-api-key"), request.field("q")?) {
        (key, _) if key != Some(FakeWeb::KEY) => {
            json(403, json!({ "message": "Unauthorized.", "statusCode": 403 }))
        }
        _ if request.is_over_quota => {
            json(400, json!({ "message": "Not enough credits", "statusCode": 400 }))
        }
        (_, query) => json(
            200,
            json!({ "organic": results(request, query, "link", "snippet"), "credits": 1 }),
        ),
    }
}

pub(super) fn tavily(request: &Request) -> Answer {
    request.only("query max_results")?;
    let query = request.field("query")?;
    match (request.header("authorization"), request.header("x-tavily-access-mode")) {
        (None, Some("keyless")) if request.is_over_quota => json(
            429,
            json!({ "error": { "code": "cap_reached", "message": "Keyless limit reached", "window": "hour", "retry_after_seconds": 60 } }),
        ),
        (Some(key), None) if key != format!("Bearer {}", FakeWeb::KEY) => {
            json(401, json!({ "detail": { "error": "Unauthorized: invalid API key" } }))
        }
        (Some(_), None) if request.is_over_quota => {
            json(432, json!({ "detail": { "error": "This request exceeds your plan's limit" } }))
        }
        (None, Some("keyless")) | (Some(_), None) => {
            json(200, json!({ "results": results(request, query, "url", "content") }))
        }
        _ => Err("it needs either a key or keyless mode".to_owned()),
    }
}

pub(super) fn searxng(request: &Request) -> Answer {
    match (request.parameter("q")?, request.parameter("format")?) {
        _ if request.is_over_quota => json(429, Value::Null),
        ("json is off", _) => json(403, Value::Null),
        ("engines are down", _) => {
            json(200, json!({ "results": [], "unresponsive_engines": [["example", "timeout"]] }))
        }
        (query, "json") => {
            let unlinked = [
                json!({ "title": "No link", "url": null }),
                json!({ "title": "A script", "url": "javascript:1" }),
            ];
            json(
                200,
                json!({ "results": ([&unlinked[..], &results(request, query, "url", "content")].concat()), "unresponsive_engines": [] }),
            )
        }
        _ => Err("the format is not JSON".to_owned()),
    }
}

pub(super) fn wikipedia(request: &Request) -> Answer {
    request.number("limit", 1.0..=100.0)?;
    let page = |(_, title): (usize, &str)| json!({ "key": title.replace(' ', "_"), "title": title, "excerpt": "The <span class=\"searchmatch\">tide</span> ebbs &amp; flows" });
    let pages: Vec<Value> =
        found(request.parameter("q")?, &["Tide", "Tide table?"]).into_iter().map(page).collect();
    if request.is_over_quota {
        json(429, json!({ "message": "Too many requests" }))
    } else {
        json(200, json!({ "pages": pages }))
    }
}
