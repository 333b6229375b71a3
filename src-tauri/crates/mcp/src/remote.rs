//! The two HTTP transports, over Errand's own HTTP client. rmcp's would hide the statuses that decide
//! whether a request may be repeated, and would know nothing of offline mode.

mod sse;
mod streamable;

use std::sync::Arc;

use errand_platform::retry::retry_after;
use errand_platform::text::clip;
use errand_platform::{Http, bounded_events, read_body, redact};
use errand_problem::{Code, Problem};
use futures::StreamExt;
use futures::stream::BoxStream;
use reqwest::header::{ACCEPT, CONTENT_TYPE, HeaderMap, HeaderName, HeaderValue};
use reqwest::{Method, RequestBuilder, Response};
use serde_json::Value;
use sse_stream::{Sse, SseStream};
use url::Url;

pub(crate) use sse::SseTransport;

use crate::fault::Fault;

const EVENT_STREAM: &str = "text/event-stream";
const MAX_ERROR_BYTES: usize = 64 << 10;

type Events = BoxStream<'static, Result<Sse, sse_stream::Error>>;

/// A server's address and headers, with their references filled in.
#[derive(Clone)]
pub(crate) struct Remote {
    name: Arc<str>,
    url: Url,
    headers: HeaderMap,
    http: Http,
}

/// An HTTP error, and its body if that is JSON.
struct Refusal {
    fault: Fault,
    body: Value,
}

impl Remote {
    pub(crate) fn new(
        name: &str,
        url: &str,
        headers: &[(String, String)],
        http: Http,
    ) -> Result<Self, Problem> {
        let wrong = |what: &str| {
            Problem::new(
                Code::Config,
                format!("The server `{name}` has {what}."),
                "Correct it in the server's settings.",
            )
        };
        let url = Url::parse(url)
            .ok()
            .filter(|url| matches!(url.scheme(), "http" | "https"))
            .ok_or_else(|| wrong("a URL that is not http or https"))?;
        let header = |(key, value): &(String, String)| {
            let parsed =
                HeaderName::try_from(key.trim()).ok().zip(HeaderValue::try_from(value.trim()).ok());
            parsed.ok_or_else(|| {
                wrong(&format!("a header, {key:?}, with a line break or another illegal character"))
            })
        };
        let mut headers = headers.iter().map(header).collect::<Result<HeaderMap, _>>()?;
        // READMEs often list these, but the protocol decides them.
        headers.remove(ACCEPT);
        headers.remove(CONTENT_TYPE);
        Ok(Self { name: name.into(), url, headers, http })
    }

    fn request(&self, method: Method, url: &Url, accept: &str) -> Result<RequestBuilder, Fault> {
        Ok(self.http.request(method, url)?.headers(self.headers.clone()).header(ACCEPT, accept))
    }

    async fn send(&self, request: RequestBuilder) -> Result<Result<Response, Refusal>, Fault> {
        let response = request.send().await.map_err(|error| Fault::network(&self.name, error))?;
        if response.status().is_success() {
            return Ok(Ok(response));
        }
        let (status, wait) = (response.status().as_u16(), retry_after(response.headers()));
        // The status says enough when the body can't be had.
        let bytes = read_body(&self.name, response, MAX_ERROR_BYTES).await.unwrap_or_default();
        let body: Value = serde_json::from_slice(&bytes).unwrap_or_default();
        let text = String::from_utf8_lossy(&bytes);
        let words = body["error"]["message"]
            .as_str()
            .unwrap_or(if text.trim_start().starts_with('<') { "" } else { text.trim() });
        Ok(Err(Refusal {
            fault: Fault::from_status(
                &self.name,
                status,
                wait,
                &clip(redact(words).trim_end_matches('.'), 300),
            ),
            body,
        }))
    }

    fn events(&self, response: Response) -> Events {
        SseStream::from_bytes_stream(bounded_events(self.name.to_string(), response)).boxed()
    }
}

fn is_event_stream(response: &Response) -> bool {
    response.headers().get(CONTENT_TYPE).is_some_and(|kind| {
        kind.as_bytes().to_ascii_lowercase().starts_with(EVENT_STREAM.as_bytes())
    })
}
