//! One provider's address and key.

use std::time::Duration;

use errand_platform::{Http, Secret, read_body};
use errand_problem::{Code, Problem, Result};
use reqwest::{Method, RequestBuilder, Response};
use serde_json::Value;
use url::Url;

use crate::failure::Failure;

const LIST_TIMEOUT: Duration = Duration::from_secs(20);
const MAX_LIST_BYTES: usize = 16 << 20;

/// Words in the ids of models that can't chat.
const NOT_FOR_CHAT: &[&str] = &[
    "embed",
    "rerank",
    "retriever",
    "guard",
    "safety",
    "reward",
    "moderation",
    "parse",
    "clip",
    "whisper",
    "tts",
    "transcribe",
    "realtime",
    "audio",
    "dall-e",
    "image",
    "sora",
    "davinci",
    "babbage",
];

#[derive(Clone)]
pub struct Endpoint {
    /// What errors call it, such as "NVIDIA NIM".
    pub name: String,
    pub base: Url,
    pub key: Option<Secret>,
    pub http: Http,
}

impl Endpoint {
    /// A base URL as people type it: with or without `/v1`, a trailing slash or the scheme.
    pub fn parse_base(text: &str) -> Result<Url> {
        let text = text.trim();
        let invalid = |what: &str| {
            Problem::new(
                Code::Config,
                format!("The base URL {what}."),
                "Write it like https://example.com/v1 or http://localhost:8000/v1.",
            )
        };
        let has_scheme = text.contains("://");
        let with = |scheme: &str| {
            Url::parse(&format!("{scheme}{text}"))
                .map_err(|error| invalid(&format!("is not an address: {error}")))
        };
        let mut url = with(if has_scheme { "" } else { "http://" })?;
        if !has_scheme && !Http::is_loopback(&url) {
            url = with("https://")?;
        }
        if !matches!(url.scheme(), "http" | "https") {
            return Err(invalid("does not start with http:// or https://"));
        }
        if url.password().is_some() || !url.username().is_empty() {
            return Err(invalid("holds a name or password, which belongs in the key"));
        }
        let path =
            url.path().trim_end_matches('/').trim_end_matches("/chat/completions").to_owned();
        url.set_path(if path.is_empty() { "/v1" } else { &path });
        Ok(url)
    }

    /// The ids of the chat models on offer, in order of name. Being listed doesn't mean that an account may call it.
    pub async fn models(&self) -> Result<Vec<String>> {
        let request = self.request(Method::GET, "models")?.timeout(LIST_TIMEOUT);
        let response = self.send(request).await.map_err(|failure| failure.explain(self, None))?;
        let body: Value =
            serde_json::from_slice(&read_body(&self.name, response, MAX_LIST_BYTES).await?)
                .unwrap_or_default();
        let entries = body.get("data").unwrap_or(&body).as_array().ok_or_else(|| {
            Problem::new(
                Code::Config,
                format!("{} did not answer with a list of models.", self.name),
                "Check the base URL.",
            )
        })?;
        let ids = entries.iter().filter_map(|entry| entry["id"].as_str());
        let mut ids: Vec<String> = ids
            .filter(|id| !NOT_FOR_CHAT.iter().any(|word| id.to_lowercase().contains(word)))
            .map(str::to_owned)
            .collect();
        ids.sort();
        ids.dedup();
        Ok(ids)
    }

    pub(crate) fn request(&self, method: Method, path: &str) -> Result<RequestBuilder> {
        let mut url = self.base.clone();
        url.set_path(&format!("{}/{path}", self.base.path().trim_end_matches('/')));
        let request = self.http.request(method, &url)?;
        Ok(match &self.key {
            Some(key) if !key.expose().chars().all(|c| c.is_ascii_graphic()) => {
                let message =
                    format!("The key for {} holds spaces or unusual characters.", self.name);
                return Err(Problem::new(
                    Code::BadKey,
                    message,
                    "Copy it again, with nothing around it.",
                ));
            }
            Some(key) => request.bearer_auth(key.expose()),
            None => request,
        })
    }

    /// The response, if it is a success.
    pub(crate) async fn send(&self, request: RequestBuilder) -> Result<Response, Failure> {
        let response = request.send().await.map_err(|error| Http::explain(&self.name, error))?;
        if response.status().is_success() {
            Ok(response)
        } else {
            Err(Failure::read(response).await)
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_base_is_read_as_people_type_it() {
        for (typed, base) in [
            ("https://example.test", "https://example.test/v1"),
            (" https://example.test/v1/ ", "https://example.test/v1"),
            ("example.test/api/v1/chat/completions", "https://example.test/api/v1"),
            ("localhost:11434", "http://localhost:11434/v1"),
        ] {
            assert_eq!(Endpoint::parse_base(typed).unwrap().as_str(), base);
        }
        for typed in ["", "ftp://example.test", "https://me:secret@example.test"] {
            assert!(Endpoint::parse_base(typed).is_err(), "{typed}");
        }
    }
}
