//! One provider's address and key.

use std::time::Duration;

use errand_platform::pattern;
use errand_platform::{Http, Secret, read_body};
use errand_problem::{Code, Problem, Result};
use reqwest::header::HeaderName;
use reqwest::{Method, RequestBuilder, Response};
use serde_json::Value;
use url::Url;

use crate::failure::Failure;
use crate::stream::patiently;

const LIST_TIMEOUT: Duration = Duration::from_secs(20);
const POLL_PAUSE: Duration = Duration::from_millis(250);
const PENDING_ID: &str = "nvcf-reqid";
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
#[non_exhaustive]
pub struct Endpoint {
    /// What errors call it, such as "NVIDIA NIM".
    pub name: String,
    pub base: Url,
    pub key: Option<Secret>,
    pub http: Http,
}

impl Endpoint {
    pub fn new(name: impl Into<String>, base: Url, key: Option<Secret>, http: Http) -> Self {
        Self { name: name.into(), base, key, http }
    }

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
        let fetch = async {
            let response =
                self.send("models", None).await.map_err(|failure| failure.explain(self, None))?;
            read_body(&self.name, response, MAX_LIST_BYTES).await
        };
        let body: Value =
            serde_json::from_slice(&patiently(&self.name, LIST_TIMEOUT, fetch).await??)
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

    pub(crate) fn request_at(&self, method: Method, url: &Url) -> Result<RequestBuilder> {
        let request = self.http.request(method, url)?;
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

    /// A POST if there is a body, and otherwise a GET. The response is returned only if it is a success.
    pub(crate) async fn send(&self, path: &str, body: Option<&Value>) -> Result<Response, Failure> {
        let at = async |version: &str| {
            let mut url = self.base.clone();
            url.set_path(&format!("{}{version}/{path}", self.base.path().trim_end_matches('/')));
            self.execute(match body {
                Some(body) => self.request_at(Method::POST, &url)?.json(body),
                None => self.request_at(Method::GET, &url)?,
            })
            .await
        };
        let mut response = at("").await?;
        // A base with a path of its own may or may not need the `/v1` that was left off.
        if matches!(response.status().as_u16(), 404 | 405)
            && !pattern!(r"/v\d").is_match(self.base.path())
        {
            response =
                Some(at("/v1").await?).filter(|second| second.status() != 404).unwrap_or(response);
        }
        while let Some(status) = self.pending_at(&response) {
            tokio::time::sleep(POLL_PAUSE).await;
            response = self.execute(self.request_at(Method::GET, &status)?).await?;
            if response.status() == 202 && !response.headers().contains_key(PENDING_ID) {
                let id = status
                    .path_segments()
                    .and_then(|mut segments| segments.next_back()?.parse().ok());
                response
                    .headers_mut()
                    .extend(id.map(|id| (HeaderName::from_static(PENDING_ID), id)));
            }
        }
        if response.status().is_success() {
            Ok(response)
        } else {
            Err(Failure::read(response).await)
        }
    }

    async fn execute(&self, request: RequestBuilder) -> Result<Response, Failure> {
        request.send().await.map_err(|error| {
            let kind = if error.is_connect() { Failure::Unreachable } else { Failure::Other };
            kind(Http::explain(&self.name, error))
        })
    }

    /// Where to ask after a request that hosted NIM has queued. Any other server's key stays at its own origin.
    fn pending_at(&self, response: &Response) -> Option<Url> {
        let id = response
            .headers()
            .get(PENDING_ID)
            .filter(|_| response.status() == 202)?
            .to_str()
            .ok()?;
        let origin = if self.base.host_str() == Some("integrate.api.nvidia.com") {
            "https://api.nvcf.nvidia.com"
        } else {
            ""
        };
        let is_plain = id.chars().all(|c| c.is_ascii_alphanumeric() || c == '-');
        self.base.join(&format!("{origin}/v2/nvcf/pexec/status/{id}")).ok().filter(|_| is_plain)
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
