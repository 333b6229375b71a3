//! The context of a model in Ollama. It drops what doesn't fit without a word, so no overflow tells the size.

use std::time::Duration;

use errand_platform::read_body;
use reqwest::Method;
use serde_json::{Value, json};

use crate::Endpoint;
use crate::too_large::LIKELY_LIMITS;

const LOOK_TIMEOUT: Duration = Duration::from_secs(2);
const MAX_ANSWER_BYTES: usize = 16 << 20;

/// Only a loaded model has a size, and Ollama unloads one after five idle minutes. So this may load it, as the chat
/// is about to.
pub(crate) async fn context(
    endpoint: &Endpoint,
    model: &str,
    load_timeout: Duration,
) -> Option<u64> {
    let post =
        async |path| ask(endpoint, path, Some(json!({ "model": model })), load_timeout).await;
    let size = match loaded(endpoint, model).await? {
        Some(entry) => entry["context_length"].as_u64(),
        // A model in Ollama's cloud is never loaded here, and gets all that it can take.
        None if model.ends_with("cloud") => {
            let shown = post("/api/show").await?;
            let mut facts = shown["model_info"].as_object()?.iter();
            facts.find(|(name, _)| name.ends_with(".context_length"))?.1.as_u64()
        }
        None => {
            post("/api/generate").await;
            loaded(endpoint, model).await??["context_length"].as_u64()
        }
    };
    size.filter(|size| LIKELY_LIMITS.contains(size))
}

/// The outer none means that the server gave no list.
async fn loaded(endpoint: &Endpoint, model: &str) -> Option<Option<Value>> {
    let list = ask(endpoint, "/api/ps", None, LOOK_TIMEOUT).await?;
    let names = [model.to_owned(), format!("{model}:latest")];
    let is_it = |entry: &&Value| {
        entry["name"]
            .as_str()
            .is_some_and(|name| names.iter().any(|own| own.eq_ignore_ascii_case(name)))
    };
    Some(list["models"].as_array()?.iter().find(is_it).cloned())
}

/// A failure is left for the chat's own request to meet and explain.
async fn ask(
    endpoint: &Endpoint,
    path: &str,
    body: Option<Value>,
    timeout: Duration,
) -> Option<Value> {
    let url = endpoint.base.join(path).ok()?;
    let request = match body {
        Some(body) => endpoint.request_at(Method::POST, &url).ok()?.json(&body),
        None => endpoint.request_at(Method::GET, &url).ok()?,
    };
    let response = request.timeout(timeout).send().await.ok()?;
    serde_json::from_slice(&read_body(&endpoint.name, response, MAX_ANSWER_BYTES).await.ok()?).ok()
}
