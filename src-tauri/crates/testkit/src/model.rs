//! A scripted OpenAI-compatible server that is as strict as a real one.
//!
//! Besides `/v1/models` and `/v1/chat/completions` it has, for tests in other languages:
//! `POST /script` (an array of [`Reply`]), `POST /release` and `GET /requests`.

mod reply;
mod rules;

use std::collections::VecDeque;
use std::sync::Arc;

use axum::extract::State;
use axum::http::HeaderMap;
use axum::response::Response;
use axum::routing::{get, post};
use axum::{Json, Router};
use parking_lot::Mutex;
use serde_json::{Value, json};
use tokio::sync::watch;

pub use reply::Reply;

use crate::serve::Server;

pub struct ScriptedModel {
    shared: Arc<Shared>,
    server: Server,
}

struct Shared {
    key: Option<String>,
    models: Mutex<Vec<String>>,
    script: Mutex<VecDeque<Reply>>,
    requests: Mutex<Vec<Value>>,
    /// Requests that no real server would have taken.
    violations: Mutex<Vec<String>>,
    releases: watch::Sender<u32>,
}

impl ScriptedModel {
    pub const KEY: &str = "nvapi-test-0123456789abcdef";

    /// A server that wants [`Self::KEY`].
    pub fn start(script: impl IntoIterator<Item = Reply>) -> Self {
        let model = Self::with_key(Some(Self::KEY));
        model.script(script);
        model
    }

    pub fn with_key(key: Option<&str>) -> Self {
        let shared = Arc::new(Shared {
            key: key.map(str::to_owned),
            models: Mutex::new(
                ["deepseek-ai/deepseek-v4-pro", "acme/swift-1", "acme/embed-1"]
                    .map(String::from)
                    .into(),
            ),
            script: Mutex::default(),
            requests: Mutex::default(),
            violations: Mutex::default(),
            releases: watch::Sender::new(0),
        });
        let router = Router::new()
            .route("/v1/models", get(list_models))
            .route("/v1/chat/completions", post(complete))
            .route(
                "/script",
                post(async |State(shared): State<Arc<Shared>>, Json(script): Json<Vec<Reply>>| {
                    shared.script.lock().extend(script)
                }),
            )
            .route("/release", post(async |State(shared): State<Arc<Shared>>| shared.release()))
            .route(
                "/requests",
                get(async |State(shared): State<Arc<Shared>>| Json(shared.requests.lock().clone())),
            );
        Self { server: Server::start(router.with_state(shared.clone())), shared }
    }

    /// The base URL.
    pub fn url(&self) -> String {
        format!("{}/v1", self.server.origin)
    }

    pub fn script(&self, replies: impl IntoIterator<Item = Reply>) {
        self.shared.script.lock().extend(replies);
    }

    /// Any other model gets a 404.
    pub fn offer(&self, models: &[&str]) {
        *self.shared.models.lock() = models.iter().map(|model| (*model).to_owned()).collect();
    }

    /// Lets every reply that is being held go on.
    pub fn release(&self) {
        self.shared.release();
    }

    /// The bodies of the chat requests so far.
    pub fn requests(&self) -> Vec<Value> {
        self.shared.requests.lock().clone()
    }

    /// The contents of the latest request's messages with this role.
    pub fn heard(&self, role: &str) -> Vec<String> {
        let request = self.requests().pop().expect("no request came");
        let messages = request["messages"]
            .as_array()
            .unwrap()
            .iter()
            .filter(|message| message["role"] == role);
        messages.map(|message| message["content"].as_str().unwrap().to_owned()).collect()
    }

    /// Any that are not taken fail the test when the server is dropped.
    pub fn take_violations(&self) -> Vec<String> {
        std::mem::take(&mut self.shared.violations.lock())
    }
}

impl Drop for ScriptedModel {
    fn drop(&mut self) {
        if !std::thread::panicking() {
            assert_eq!(
                self.take_violations(),
                Vec::<String>::new(),
                "the model server got invalid requests"
            );
        }
    }
}

impl Shared {
    fn release(&self) {
        self.releases.send_modify(|count| *count += 1);
    }

    fn reply_to(&self, headers: &HeaderMap, request: &Value) -> Reply {
        // As on hosted NIM, the model is looked up before the key is.
        if !self.models.lock().iter().any(|model| request["model"] == *model) {
            return Reply::error(404, "404 page not found");
        }
        match (&self.key, headers.get("authorization")) {
            (Some(_), None) => {
                return Reply::error(401, json!({ "status": 401, "title": "Unauthorized" }));
            }
            (Some(key), Some(given)) if *given != format!("Bearer {key}") => {
                return Reply::error(
                    403,
                    json!({ "status": 403, "title": "Forbidden", "detail": "Authorization failed" }),
                );
            }
            _ => {}
        }
        if let Err(violation) = rules::check(request) {
            self.violations.lock().push(violation.clone());
            return Reply::error(
                400,
                json!({ "error": { "message": violation, "type": "Bad Request", "code": 400 } }),
            );
        }
        if request["max_tokens"] == 1 {
            return Reply::text("Hi").finish("length");
        }
        let messages = request["messages"].as_array().unwrap();
        let asked = messages
            .iter()
            .rfind(|message| message["role"] == "user")
            .map(|message| message["content"].to_string())
            .unwrap_or_default();
        let mut script = self.script.lock();
        let next = script
            .iter()
            .position(|reply| reply.answers(&asked))
            .and_then(|position| script.remove(position));
        next.unwrap_or_else(|| {
            Reply::error(400, json!({ "error": "the script has no reply left" }))
        })
    }
}

/// It needs no key, as on hosted NIM.
async fn list_models(State(shared): State<Arc<Shared>>) -> Json<Value> {
    let data: Vec<Value> =
        shared.models.lock().iter().map(|id| json!({ "id": id, "object": "model" })).collect();
    Json(json!({ "object": "list", "data": data }))
}

async fn complete(
    State(shared): State<Arc<Shared>>,
    headers: HeaderMap,
    Json(request): Json<Value>,
) -> Response {
    let releases = shared.releases.subscribe();
    let reply = shared.reply_to(&headers, &request);
    let mut requests = shared.requests.lock();
    requests.push(request);
    reply.into_response(requests.len(), releases)
}
