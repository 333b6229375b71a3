//! The sign-in service of a protected [`RemoteServer`](super::RemoteServer). Its page leads straight back to the callback.

use std::collections::HashMap;

use axum::extract::Query;
use axum::http::{HeaderMap, StatusCode};
use axum::response::{IntoResponse, Redirect, Response};
use axum::routing::{get, post};
use axum::{Json, Router};
use base64::Engine;
use base64::prelude::{BASE64_STANDARD, BASE64_URL_SAFE_NO_PAD};
use serde_json::{Value, json};
use sha2::{Digest, Sha256};
use url::Url;

use super::{Context, State};

type Fields = HashMap<String, String>;

#[derive(Default)]
pub struct SignIns {
    /// If set, only this client id and secret are taken, and nobody may register.
    pub client: Option<(String, String)>,
    /// In place of the real sign-in page.
    pub page: Option<String>,
    /// The user says no.
    pub refuses: bool,
    pub access_token: Option<String>,
    /// Each works once.
    pub refresh_token: Option<String>,
    /// The grant type of each token that was given.
    pub grants: Vec<String>,
    /// The query of the latest visit to the page.
    visit: Fields,
}

pub(super) fn routes() -> Router<super::Handle> {
    let resource = async |headers: HeaderMap| {
        Json(json!({ "resource": origin(&headers), "authorization_servers": [origin(&headers)] }))
    };
    let register = async |Json(mut client): Json<Value>| {
        client["client_id"] = "registered-client".into();
        (StatusCode::CREATED, Json(client))
    };
    Router::new()
        .route("/.well-known/oauth-protected-resource", get(resource))
        .route("/.well-known/oauth-authorization-server", get(metadata))
        .route("/register", post(register))
        .route("/authorize", get(authorize))
        .route("/token", post(token))
}

impl SignIns {
    /// The refusal of a request that lacks the current token.
    pub(super) fn challenge(&self, headers: &HeaderMap) -> Option<Response> {
        let given = headers
            .get("authorization")
            .and_then(|value| value.to_str().ok()?.strip_prefix("Bearer "));
        let header = format!(
            r#"Bearer resource_metadata="{}/.well-known/oauth-protected-resource""#,
            origin(headers)
        );
        (given.is_none() || given != self.access_token.as_deref())
            .then(|| (StatusCode::UNAUTHORIZED, [("www-authenticate", header)]).into_response())
    }
}

fn origin(headers: &HeaderMap) -> String {
    format!("http://{}", headers["host"].to_str().unwrap())
}

async fn metadata(State(shared): Context, headers: HeaderMap) -> Json<Value> {
    let (origin, shared) = (origin(&headers), shared.lock());
    let sign_ins = shared.sign_ins.as_ref().unwrap();
    Json(json!({
        "issuer": origin,
        "authorization_endpoint": sign_ins.page.clone().unwrap_or(format!("{origin}/authorize")),
        "token_endpoint": format!("{origin}/token"),
        "registration_endpoint": sign_ins.client.is_none().then(|| format!("{origin}/register")),
        "response_types_supported": ["code"],
        "code_challenge_methods_supported": ["S256"],
    }))
}

async fn authorize(State(shared): Context, Query(visit): Query<Fields>) -> Redirect {
    let mut shared = shared.lock();
    let sign_ins = shared.sign_ins.as_mut().unwrap();
    let outcome = if sign_ins.refuses { ("error", "access_denied") } else { ("code", "a-code") };
    let callback =
        Url::parse_with_params(&visit["redirect_uri"], [outcome, ("state", &visit["state"])])
            .unwrap();
    assert_eq!(callback.host_str(), Some("127.0.0.1"));
    sign_ins.visit = visit;
    Redirect::to(callback.as_str())
}

async fn token(State(shared): Context, headers: HeaderMap, body: String) -> Response {
    let form: Fields = url::form_urlencoded::parse(body.as_bytes()).into_owned().collect();
    let mut shared = shared.lock();
    let sign_ins = shared.sign_ins.as_mut().unwrap();
    let is_our_client = sign_ins.client.as_ref().is_none_or(|(id, secret)| {
        headers.get("authorization").is_some_and(|given| {
            *given == format!("Basic {}", BASE64_STANDARD.encode(format!("{id}:{secret}")))
        })
    });
    let is_due = match form.get("code_verifier") {
        Some(verifier) => {
            BASE64_URL_SAFE_NO_PAD.encode(Sha256::digest(verifier))
                == sign_ins.visit["code_challenge"]
        }
        None => form.get("refresh_token") == sign_ins.refresh_token.as_ref(),
    };
    if !is_our_client || !is_due || form["resource"].trim_end_matches('/') != origin(&headers) {
        return (StatusCode::BAD_REQUEST, Json(json!({ "error": "invalid_grant" })))
            .into_response();
    }
    sign_ins.grants.push(form["grant_type"].clone());
    // Longer than one keychain entry may be on Windows.
    let new = |kind: &str| {
        format!(
            "{kind}-token-{}",
            String::from_iter(std::iter::repeat_with(fastrand::alphanumeric).take(4_096))
        )
    };
    (sign_ins.access_token, sign_ins.refresh_token) = (Some(new("access")), Some(new("refresh")));
    Json(json!({ "token_type": "Bearer", "expires_in": 3_600, "access_token": sign_ins.access_token, "refresh_token": sign_ins.refresh_token })).into_response()
}
