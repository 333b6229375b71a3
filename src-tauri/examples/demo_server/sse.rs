//! The server's side of HTTP+SSE, which rmcp lacks.

use std::collections::HashMap;
use std::sync::Arc;

use axum::extract::{Path, State};
use axum::http::StatusCode;
use axum::response::IntoResponse;
use axum::response::sse::{Event, Sse};
use axum::routing::{get, post};
use axum::{Json, Router};
use futures::channel::mpsc::{UnboundedSender, unbounded};
use futures::{StreamExt, stream};
use rmcp::ServiceExt;
use rmcp::model::{ClientJsonRpcMessage, ServerJsonRpcMessage};
use tokio::sync::Mutex;

use crate::tools::Demo;

type Sessions = Arc<Mutex<HashMap<String, UnboundedSender<ClientJsonRpcMessage>>>>;

pub(crate) fn router() -> Router {
    Router::new()
        .route("/sse", get(open))
        .route("/message/{session}", post(deliver))
        .with_state(Sessions::default())
}

async fn open(State(sessions): State<Sessions>) -> impl IntoResponse {
    let ((inbox, requests), (replies, outbox)) = (unbounded(), unbounded::<ServerJsonRpcMessage>());
    let session = errand_agent::new_id();
    let endpoint = Event::default().event("endpoint").data(format!("/message/{session}"));
    sessions.lock().await.insert(session, inbox);
    tokio::spawn(async { Demo.serve((replies, requests)).await.ok()?.waiting().await.ok() });
    Sse::new(
        stream::iter([Ok(endpoint)])
            .chain(outbox.map(|message| Event::default().event("message").json_data(message))),
    )
}

async fn deliver(
    State(sessions): State<Sessions>,
    Path(session): Path<String>,
    Json(message): Json<ClientJsonRpcMessage>,
) -> StatusCode {
    let was_delivered = sessions
        .lock()
        .await
        .get(&session)
        .is_some_and(|inbox| inbox.unbounded_send(message).is_ok());
    if was_delivered { StatusCode::ACCEPTED } else { StatusCode::NOT_FOUND }
}
