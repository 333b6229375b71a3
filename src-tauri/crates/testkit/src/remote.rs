//! An MCP server of the legacy era over both HTTP transports (`/mcp` and `/sse`), which has trouble on demand.

mod oauth;

use std::collections::{HashMap, VecDeque};
use std::convert::Infallible;
use std::sync::Arc;

use axum::body::Body;
use axum::extract::{Query, State};
use axum::http::{HeaderMap, StatusCode};
use axum::response::{IntoResponse, Response};
use axum::routing::{get, post};
use axum::{Json, Router};
use futures::stream;
use parking_lot::Mutex;
use serde_json::{Value, json};
use tokio::sync::mpsc::{UnboundedSender, unbounded_channel};

use crate::serve::Server;
pub use oauth::SignIns;

pub struct RemoteServer {
    shared: Arc<Mutex<Shared>>,
    server: Server,
}

/// What befalls one request.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Trouble {
    Status(u16),
    /// 429, with a Retry-After of an hour.
    ComeBackLater,
    /// Every session is forgotten, and refused with this status and an error that has no id.
    Expire(u16),
    /// The answer is an event stream that ends with nothing in it.
    EmptyStream,
    /// The same, but it promises more and asks to be resumed at once.
    BrokenStream,
    /// The answer is one event of 20 MiB.
    Flood,
    /// A redirect to this port of the loopback address, which is another origin.
    Elsewhere(u16),
    Hang,
}

#[derive(Default)]
struct Shared {
    /// With the event stream of each that is over HTTP+SSE.
    sessions: HashMap<String, Option<UnboundedSender<String>>>,
    troubles: HashMap<String, VecDeque<Trouble>>,
    methods: Vec<String>,
    authorization: Option<String>,
    /// Set for a server that wants OAuth.
    sign_ins: Option<SignIns>,
}

type Handle = Arc<Mutex<Shared>>;
type Context = State<Handle>;

impl Default for RemoteServer {
    fn default() -> Self {
        let shared = Arc::new(Mutex::default());
        let router = Router::new()
            .route("/mcp", post(streamable))
            .route("/sse", get(open_stream))
            .route("/message", post(message))
            .merge(oauth::routes());
        Self { server: Server::start(router.with_state(shared.clone())), shared }
    }
}

impl RemoteServer {
    /// A server that wants its users to sign in.
    pub fn protected() -> Self {
        let server = Self::default();
        server.shared.lock().sign_ins = Some(SignIns::default());
        server
    }

    pub fn sign_ins<T>(&self, work: impl FnOnce(&mut SignIns) -> T) -> T {
        work(self.shared.lock().sign_ins.as_mut().unwrap())
    }

    pub fn url(&self, path: &str) -> String {
        format!("{}{path}", self.server.origin)
    }

    /// The next requests with this method each meet one of these.
    pub fn trouble(&self, method: &str, troubles: impl IntoIterator<Item = Trouble>) {
        self.shared.lock().troubles.insert(method.to_owned(), troubles.into_iter().collect());
    }

    /// How many requests with this method have come since the last time that this was asked.
    pub fn count(&self, method: &str) -> usize {
        self.shared.lock().methods.extract_if(.., |seen| seen == method).count()
    }

    /// That of the latest request.
    pub fn authorization(&self) -> Option<String> {
        self.shared.lock().authorization.clone()
    }
}

async fn streamable(
    State(shared): Context,
    headers: HeaderMap,
    Json(request): Json<Value>,
) -> Response {
    assert_eq!(headers["accept"], "application/json, text/event-stream");
    if let Some(response) = trouble(&shared, &headers, &request).await {
        return response;
    }
    let mut shared = shared.lock();
    let session = match headers.get("mcp-session-id") {
        Some(id) if shared.sessions.contains_key(id.to_str().unwrap()) => {
            id.to_str().unwrap().to_owned()
        }
        None if request["method"] == "initialize" => shared.open(None),
        _ => return no_session(400),
    };
    answer(&request).map_or_else(
        || StatusCode::ACCEPTED.into_response(),
        |answer| ([("mcp-session-id", session)], Json(answer)).into_response(),
    )
}

async fn open_stream(State(shared): Context, headers: HeaderMap) -> Response {
    if let Some(refusal) =
        shared.lock().sign_ins.as_ref().and_then(|sign_ins| sign_ins.challenge(&headers))
    {
        return refusal;
    }
    let (sender, receiver) = unbounded_channel();
    let session = shared.lock().open(Some(sender.clone()));
    sender
        .send(format!(": hello\n\nevent: endpoint\ndata: /message?session={session}\n\n"))
        .unwrap();
    let events = stream::unfold(receiver, async |mut receiver| {
        Some((Ok::<_, Infallible>(receiver.recv().await?), receiver))
    });
    ([("content-type", "text/event-stream")], Body::from_stream(events)).into_response()
}

async fn message(
    State(shared): Context,
    Query(query): Query<HashMap<String, String>>,
    headers: HeaderMap,
    Json(request): Json<Value>,
) -> Response {
    // Held so that a refusal arrives before the stream's end does.
    let events = shared.lock().sessions.get(&query["session"]).cloned().flatten();
    match (trouble(&shared, &headers, &request).await, events) {
        (Some(response), events) => {
            std::mem::forget(events);
            response
        }
        (None, None) => no_session(404),
        (None, Some(events)) => {
            answer(&request).into_iter().for_each(|answer| {
                events.send(format!("event: message\ndata: {answer}\n\n")).unwrap()
            });
            StatusCode::ACCEPTED.into_response()
        }
    }
}

impl Shared {
    fn open(&mut self, events: Option<UnboundedSender<String>>) -> String {
        let id = format!("session-{}", fastrand::u64(..));
        self.sessions.insert(id.clone(), events);
        id
    }
}

async fn trouble(shared: &Mutex<Shared>, headers: &HeaderMap, request: &Value) -> Option<Response> {
    let method = request["method"].as_str().unwrap_or_default();
    let trouble = {
        let mut shared = shared.lock();
        if let Some(refusal) =
            shared.sign_ins.as_ref().and_then(|sign_ins| sign_ins.challenge(headers))
        {
            return Some(refusal);
        }
        shared.methods.push(method.to_owned());
        shared.authorization =
            headers.get("authorization").map(|value| value.to_str().unwrap().to_owned());
        shared.troubles.get_mut(method)?.pop_front()?
    };
    Some(match trouble {
        Trouble::Status(status) => (
            StatusCode::from_u16(status).unwrap(),
            format!("trouble for {:?}", headers.get("authorization")),
        )
            .into_response(),
        Trouble::ComeBackLater => {
            (StatusCode::TOO_MANY_REQUESTS, [("retry-after", "3600")]).into_response()
        }
        Trouble::Expire(status) => {
            shared.lock().sessions.clear();
            no_session(status)
        }
        Trouble::EmptyStream => [("content-type", "text/event-stream")].into_response(),
        Trouble::BrokenStream => {
            ([("content-type", "text/event-stream")], "id: 1\nretry: 1\ndata:\n\n").into_response()
        }
        Trouble::Flood => {
            ([("content-type", "text/event-stream")], format!("data: {}", "x".repeat(20 << 20)))
                .into_response()
        }
        Trouble::Elsewhere(port) => {
            axum::response::Redirect::temporary(&format!("http://127.0.0.1:{port}/mcp"))
                .into_response()
        }
        Trouble::Hang => std::future::pending().await,
    })
}

fn no_session(status: u16) -> Response {
    let error = json!({ "jsonrpc": "2.0", "error": { "code": -32000, "message": "No valid session ID provided" } });
    (StatusCode::from_u16(status).unwrap(), Json(error)).into_response()
}

/// Its tools come in two pages.
fn answer(request: &Value) -> Option<Value> {
    let tool = |name: &str, hint: &str| json!({ "name": name, "inputSchema": { "type": "object" }, "annotations": { hint: true } });
    let result = match request["method"].as_str()? {
        "initialize" => {
            json!({ "protocolVersion": "2025-03-26", "capabilities": { "tools": {} }, "serverInfo": { "name": "remote", "version": "1" } })
        }
        "tools/list" if request["params"]["cursor"].is_null() => {
            json!({ "tools": [tool("look", "readOnlyHint")], "nextCursor": "more" })
        }
        "tools/list" => {
            json!({ "tools": [tool("set", "idempotentHint"), tool("pay", "destructiveHint")] })
        }
        "tools/call" => json!({ "content": [{ "type": "text", "text": "done" }] }),
        _ => {
            return Some(
                json!({ "jsonrpc": "2.0", "id": request.get("id")?, "error": { "code": -32601, "message": "Method not found" } }),
            );
        }
    };
    Some(json!({ "jsonrpc": "2.0", "id": request["id"], "result": result }))
}
