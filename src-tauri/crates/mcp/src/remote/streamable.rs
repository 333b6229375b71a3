//! Streamable HTTP: rmcp runs the protocol, and we make its requests.

use std::collections::HashMap;
use std::sync::Arc;
use std::time::Duration;

use errand_platform::{MAX_EVENT_BYTES, read_body};
use errand_problem::{Code, Problem};
use futures::StreamExt;
use reqwest::header::{HeaderName, HeaderValue};
use reqwest::{Method, RequestBuilder};
use rmcp::model::{ClientJsonRpcMessage, ClientRequest, ErrorData, JsonRpcMessage, RequestId};
use rmcp::transport::common::client_side_sse::ExponentialBackoff;
use rmcp::transport::streamable_http_client::{
    StreamableHttpClient, StreamableHttpClientTransport, StreamableHttpClientTransportConfig,
    StreamableHttpError, StreamableHttpPostResponse as Posted,
};
use serde::Deserialize;
use serde_json::json;

use super::{EVENT_STREAM, Events, Refusal, Remote, is_event_stream};
use crate::fault::{Fault, Remedy, TOO_LARGE};

const SESSION_HEADER: &str = "mcp-session-id";

type Headers = HashMap<HeaderName, HeaderValue>;
type Error = StreamableHttpError<Fault>;

impl Remote {
    pub(crate) fn streamable(self) -> StreamableHttpClientTransport<Self> {
        // rmcp would try for ever to resume a broken stream, and would renew sessions where no budget counts them.
        let mut resumption = ExponentialBackoff::default();
        (resumption.max_times, resumption.base_duration) = (Some(2), Duration::from_millis(250));
        let mut config = StreamableHttpClientTransportConfig::with_uri(self.name.clone())
            .reinit_on_expired_session(false);
        config.retry_config = Arc::new(resumption);
        StreamableHttpClientTransport::with_client(self, config)
    }

    fn in_session(
        &self,
        method: Method,
        session: Option<&str>,
        mut headers: Headers,
    ) -> Result<RequestBuilder, Fault> {
        headers.extend(
            session
                .and_then(|id| Some((HeaderName::from_static(SESSION_HEADER), id.parse().ok()?))),
        );
        let accept = if method == Method::GET {
            EVENT_STREAM
        } else {
            "application/json, text/event-stream"
        };
        Ok(self.request(method, &self.url, accept)?.headers(headers.into_iter().collect()))
    }

    async fn post(
        &self,
        message: &ClientJsonRpcMessage,
        session: Option<&str>,
        headers: Headers,
    ) -> Result<Posted, Fault> {
        let response = match self
            .send(self.in_session(Method::POST, session, headers)?.json(message))
            .await?
        {
            Ok(response) => response,
            Err(refusal) => return self.refused(message, session.is_some(), refusal),
        };
        let session = response
            .headers()
            .get(SESSION_HEADER)
            .and_then(|id| id.to_str().ok())
            .map(str::to_owned);
        let request = match message {
            JsonRpcMessage::Request(request)
                if !matches!(response.status().as_u16(), 202 | 204) =>
            {
                request
            }
            _ => return Ok(Posted::Accepted),
        };
        if is_event_stream(&response) {
            return Ok(Posted::Sse(
                refusing_excess(self.events(response), request.id.clone()),
                session,
            ));
        }
        let body = read_body(&self.name, response, MAX_EVENT_BYTES).await.map_err(|problem| {
            let remedy =
                if problem.code == Code::Network { Remedy::Retry(None) } else { Remedy::None };
            Fault { remedy, may_have_run: true, ..problem.into() }
        })?;
        let not_mcp = |_| {
            Fault::new(
                &self.name,
                "answered with something other than MCP; its URL may be wrong",
                Remedy::None,
                true,
            )
        };
        Ok(Posted::Json(
            serde_json::from_slice(&crate::incoming::repaired(&body, &self.log))
                .map_err(not_mcp)?,
            session,
        ))
    }

    fn refused(
        &self,
        message: &ClientJsonRpcMessage,
        had_session: bool,
        Refusal { fault, body }: Refusal,
    ) -> Result<Posted, Fault> {
        let error = ErrorData::deserialize(&body["error"]).ok();
        let is_expired =
            fault.status == Some(404) || fault.status == Some(400) && body["id"].is_null();
        if had_session && is_expired {
            return Err(Fault::new(
                &self.name,
                "no longer knows this session",
                Remedy::Reconnect,
                false,
            ));
        }
        let JsonRpcMessage::Request(request) = message else { return Err(fault) };
        let is_probe = matches!(request.request, ClientRequest::DiscoverRequest(_));
        // Old servers refuse the probe in any way they like, and rmcp falls back only on a proper error.
        let error = match fault.status {
            Some(400 | 404..=406 | 415 | 422 | 500 | 501) if is_probe => {
                Some(error.unwrap_or_else(|| ErrorData::invalid_request("refused", None)))
            }
            Some(400 | 404) if !body["id"].is_null() => error,
            _ => None,
        };
        error
            .map(|error| Posted::Json(JsonRpcMessage::error(error, Some(request.id.clone())), None))
            .ok_or(fault)
    }
}

impl StreamableHttpClient for Remote {
    type Error = Fault;

    async fn post_message(
        &self,
        _uri: Arc<str>,
        message: ClientJsonRpcMessage,
        session: Option<Arc<str>>,
        _token: Option<String>,
        headers: Headers,
    ) -> Result<Posted, Error> {
        self.post(&message, session.as_deref(), headers).await.map_err(Error::Client)
    }

    async fn get_stream(
        &self,
        _uri: Arc<str>,
        session: Option<Arc<str>>,
        last_event: Option<String>,
        _token: Option<String>,
        headers: Headers,
    ) -> Result<Events, Error> {
        let request =
            self.in_session(Method::GET, session.as_deref(), headers).map_err(Error::Client)?;
        let request =
            last_event.into_iter().fold(request, |request, id| request.header("last-event-id", id));
        match self.send(request).await.map_err(Error::Client)? {
            Ok(response) if is_event_stream(&response) => Ok(self.events(response)),
            Err(refusal) if refusal.fault.status != Some(405) => Err(Error::Client(refusal.fault)),
            _ => Err(Error::ServerDoesNotSupportSse),
        }
    }

    async fn delete_session(
        &self,
        _uri: Arc<str>,
        session: Arc<str>,
        _token: Option<String>,
        headers: Headers,
    ) -> Result<(), Error> {
        let request =
            self.in_session(Method::DELETE, Some(&session), headers).map_err(Error::Client)?;
        self.send(request)
            .await
            .map_err(Error::Client)?
            .map(drop)
            .map_err(|_| Error::ServerDoesNotSupportDeleteSession)
    }
}

/// rmcp would take an event past the limit for a broken stream, and drop the reason. So the request is answered with it.
fn refusing_excess(events: Events, request: RequestId) -> Events {
    let is_excess = |cause: &Problem| cause.code == Code::Service;
    let refuse = move |event| match event {
        Err(sse_stream::Error::Body(cause)) if cause.downcast_ref().is_some_and(is_excess) => {
            let error = ErrorData::new(TOO_LARGE, "", None);
            let answer = json!({ "jsonrpc": "2.0", "id": request, "error": error });
            Ok(sse_stream::Sse::default().data(answer.to_string()))
        }
        other => other,
    };
    events.map(refuse).boxed()
}
