//! The two HTTP transports, over Errand's own HTTP client. rmcp's would hide the statuses that decide
//! whether a request may be repeated, and would know nothing of offline mode.

mod sse;
mod streamable;

use std::collections::BTreeMap;
use std::sync::Arc;

use errand_platform::retry::retry_after;
use errand_platform::text::clip;
use errand_platform::{Http, Secret, bounded_events, read_body, redact_for_log};
use errand_problem::{Code, Problem};
use futures::stream::BoxStream;
use futures::{StreamExt, TryStreamExt};
use reqwest::header::{
    ACCEPT, AUTHORIZATION, CONTENT_TYPE, HeaderMap, HeaderName, HeaderValue, WWW_AUTHENTICATE,
};
use reqwest::{Method, RequestBuilder, Response};
use serde_json::Value;
use sse_stream::{Sse, SseStream};
use url::Url;

pub(crate) use sse::SseTransport;

use crate::fault::Fault;
use crate::log::{Log, LogSource};
use crate::oauth::Authorizer;
use crate::server::Server;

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
    log: Log,
    /// None where the headers hold the user's own token.
    authorizer: Option<Arc<Authorizer>>,
}

/// An HTTP error, and its body if that is JSON.
struct Refusal {
    fault: Fault,
    body: Value,
}

impl Remote {
    pub(crate) fn new(
        server: &Server,
        url: &str,
        headers: &BTreeMap<String, String>,
    ) -> Result<Self, Problem> {
        let name = server.name.as_str();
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
        let header = |(key, value): (&String, &String)| {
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
        let authorizer = server.authorizer.clone().filter(|_| !headers.contains_key(AUTHORIZATION));
        Ok(Self {
            name: name.into(),
            url,
            headers,
            http: server.services.http.clone(),
            log: server.log.clone(),
            authorizer,
        })
    }

    pub(crate) fn url(&self) -> &Url {
        &self.url
    }

    fn request(&self, method: Method, url: &Url, accept: &str) -> Result<RequestBuilder, Fault> {
        Ok(self.http.request(method, url)?.headers(self.headers.clone()).header(ACCEPT, accept))
    }

    /// Sends a request with the user's token, and once more if that was refused and there is a newer one.
    async fn send_signed(&self, request: RequestBuilder) -> Result<Response, Fault> {
        let send = async |request: RequestBuilder, token: Option<&Secret>| {
            let request = token
                .into_iter()
                .fold(request, |request, token| request.bearer_auth(token.expose()));
            request.send().await.map_err(|error| Fault::network(&self.name, error))
        };
        let Some(authorizer) = &self.authorizer else { return send(request, None).await };
        let (again, token) = (request.try_clone(), authorizer.token(&self.url).await?);
        let response = send(request, token.as_ref()).await?;
        if let Some(again) = again.filter(|_| response.status() == 401)
            && let Some(token) = authorizer.renew(&self.url, token.as_ref()).await?
        {
            return send(again, Some(&token)).await;
        }
        Ok(response)
    }

    async fn send(&self, request: RequestBuilder) -> Result<Result<Response, Refusal>, Fault> {
        let response = self.send_signed(request).await.inspect_err(|fault| {
            self.log.push(LogSource::Protocol, &format!("← {}", fault.problem.message))
        })?;
        if response.status().is_success() {
            return Ok(Ok(response));
        }
        let (status, wait) = (response.status().as_u16(), retry_after(response.headers()));
        self.log.push(LogSource::Protocol, &format!("← HTTP {}", response.status()));
        let challenge =
            response.headers().get(WWW_AUTHENTICATE).and_then(|header| header.to_str().ok());
        if self
            .authorizer
            .as_ref()
            .is_some_and(|authorizer| authorizer.is_challenged(&self.url, status, challenge))
        {
            return Err(Fault::sign_in(&self.name, status));
        }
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
                &clip(redact_for_log(words).trim_end_matches('.'), 300),
            ),
            body,
        }))
    }

    fn events(&self, response: Response) -> Events {
        let log = self.log.clone();
        let repair = move |mut event: sse_stream::Sse| {
            event.data = event.data.map(|data| {
                String::from_utf8_lossy(&crate::incoming::repaired(data.as_bytes(), &log))
                    .into_owned()
            });
            event
        };
        let log = self.log.clone();
        let bytes = bounded_events(self.name.to_string(), response)
            .inspect_err(move |problem| log.push(LogSource::Protocol, &problem.message));
        SseStream::from_bytes_stream(bytes).map(move |event| event.map(&repair)).boxed()
    }
}

fn is_event_stream(response: &Response) -> bool {
    response.headers().get(CONTENT_TYPE).is_some_and(|kind| {
        kind.as_bytes().to_ascii_lowercase().starts_with(EVENT_STREAM.as_bytes())
    })
}
