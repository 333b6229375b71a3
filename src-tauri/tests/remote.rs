//! Remote servers: both transports, retries and reconnections.

use errand_app::App;
use errand_testkit::Trouble::{ComeBackLater, EmptyStream, Expire, Flood, Hang, Status};
use errand_testkit::{Home, RemoteServer};
use serde_json::{Value, json};

use crate::driver::Driver;

fn home_with(url: String, mut entry: Value) -> Home {
    let home = Home::default();
    entry["url"] = url.into();
    if entry["retry"].is_null() {
        entry["retry"] = json!({ "initialBackoffMs": 1 });
    }
    home.set_servers(json!({ "r": entry }));
    home
}

async fn call(app: &App, tool: &str) -> String {
    app.call_tool(format!("r__{tool}"), "{}".into()).await.unwrap().to_text()
}

#[test]
fn every_spelling_of_a_type_works_and_none_is_detected() {
    let server = RemoteServer::default();
    let spellings = ["http", "streamable_http", "streamable-http", "streamableHttp"]
        .map(|kind| ("/mcp", Some(kind)));
    for (path, kind) in
        spellings.into_iter().chain([("/sse", Some("sse")), ("/mcp", None), ("/sse", None)])
    {
        let home = home_with(
            server.url(path),
            json!({ "type": kind, "headers": { "Authorization": "Bearer ${TOKEN}", "Accept": "text/html" } }),
        );
        assert_eq!(
            home.with("TOKEN", "a-remote-token").call("r__pay", json!({})).success(),
            "done\n",
            "{path} {kind:?}"
        );
        assert_eq!(server.authorization().unwrap(), "Bearer a-remote-token");
    }
}

#[test]
fn a_probe_that_goes_wrong_falls_back_and_is_not_repeated() {
    for trouble in [EmptyStream, Status(500), Status(404)] {
        let server = RemoteServer::default();
        server.trouble("server/discover", [trouble]);
        let home = home_with(server.url("/mcp"), json!({ "retry": 0 }));
        for _ in 0..2 {
            assert_eq!(home.json(&["servers", "list"])[0]["protocol"], "2025-03-26", "{trouble:?}");
        }
        assert_eq!(server.count("server/discover"), 1);
    }
}

#[test]
fn a_streamed_reply_past_the_limit_is_refused_by_that_limit() {
    let server = RemoteServer::default();
    server.trouble("tools/call", [Flood]);
    home_with(server.url("/mcp"), json!({}))
        .call("r__look", json!({}))
        .fails_with("limit of 16 MiB");
    assert_eq!(server.count("tools/call"), 1);
}

#[tokio::test]
async fn a_call_is_repeated_only_if_it_did_not_run_or_is_harmless() {
    for path in ["/mcp", "/sse"] {
        let server = RemoteServer::default();
        let home = home_with(server.url(path), json!({}));
        let app = Driver::new(&home).app;
        for (tool, troubles, requests, words) in [
            ("pay", &[Status(408), Status(429)][..], 3, "done"),
            ("pay", &[Status(503)], 1, "outcome is unknown"),
            ("pay", &[Status(409)], 1, "outcome is unknown"),
            ("look", &[Status(503), Status(409)], 3, "done"),
            ("set", &[Status(500)], 2, "done"),
            ("look", &[Status(502); 4], 3, "HTTP 502"),
            ("look", &[Status(403)], 1, "HTTP 403"),
            ("look", &[ComeBackLater], 1, "HTTP 429"),
        ] {
            server.trouble("tools/call", troubles.to_vec());
            let result = call(&app, tool).await;
            assert!(result.contains(words), "{path} {tool} {troubles:?}: {result}");
            assert_eq!(server.count("tools/call"), requests, "{path} {tool} {troubles:?}");
        }
        assert_eq!(server.count("initialize"), 1);
    }
}

#[tokio::test]
async fn an_expired_session_is_renewed_and_the_refused_call_resent() {
    for (path, status) in [("/mcp", 404), ("/mcp", 400), ("/sse", 404)] {
        let server = RemoteServer::default();
        let home = home_with(server.url(path), json!({ "reconnectAttempts": 1 }));
        let app = Driver::new(&home).app;
        for _ in 0..2 {
            server.trouble("tools/call", [Expire(status)]);
            assert_eq!(call(&app, "pay").await, "done", "{path} {status}");
        }
        assert_eq!((server.count("tools/call"), server.count("initialize")), (4, 3));
    }
}

#[tokio::test]
async fn retries_and_reconnections_do_not_multiply() {
    let server = RemoteServer::default();
    let home = home_with(server.url("/mcp"), json!({}));
    let app = Driver::new(&home).app;
    server.trouble("tools/call", [Status(503), Expire(404)].repeat(10));
    call(&app, "look").await;
    assert_eq!((server.count("tools/call"), server.count("initialize")), (5, 3));

    server.trouble("tools/call", [Expire(404)]);
    server.trouble("initialize", [Status(503); 20]);
    assert!(call(&app, "look").await.contains("HTTP 503"));
    assert_eq!(server.count("initialize"), 3);
}

#[tokio::test]
async fn a_lost_answer_is_unknown_unless_the_server_may_repeat_calls() {
    for (repeat_calls, requests, words) in [(false, 1, "outcome is unknown"), (true, 2, "done")] {
        let server = RemoteServer::default();
        let home = home_with(server.url("/mcp"), json!({ "repeatCalls": repeat_calls }));
        server.trouble("tools/call", [EmptyStream]);
        let result = call(&Driver::new(&home).app, "pay").await;
        assert!(result.contains(words), "{result}");
        assert_eq!(server.count("tools/call"), requests);
    }
}

#[tokio::test]
async fn a_timeout_is_retried_and_does_not_reconnect() {
    let server = RemoteServer::default();
    let home = home_with(server.url("/mcp"), json!({ "timeoutSeconds": 2 }));
    let app = Driver::new(&home).app;
    app.connect_servers(None).await.unwrap();
    server.count("initialize");
    server.trouble("tools/call", [Hang]);
    assert_eq!((call(&app, "look").await.as_str(), server.count("initialize")), ("done", 0));
}

#[test]
fn connecting_is_retried_and_a_failure_says_why_without_the_token() {
    let server = RemoteServer::default();
    let home = home_with(
        server.url("/mcp"),
        json!({ "headers": { "Authorization": "Bearer a-remote-token" } }),
    );
    server.trouble("initialize", [Status(503)]);
    server.trouble("tools/list", [Status(429)]);
    assert_eq!(home.json(&["servers", "list"])[0]["state"], "ready");

    server.trouble("initialize", [Status(401)]);
    let listed = home.json(&["servers", "list"]).to_string();
    assert!(listed.contains("HTTP 401") && !listed.contains("a-remote-token"), "{listed}");
    assert_eq!(home.files_containing("a-remote-token"), [home.path("mcp.json")]);
}

#[test]
fn wrong_settings_and_addresses_name_their_cause() {
    let server = RemoteServer::default();
    let home = Home::default();
    home.run(&["servers", "add", "path", &server.url("/wrong")]).success();
    assert!(
        home.json(&["servers", "list"])[0]["problem"]["fix"]
            .as_str()
            .unwrap()
            .contains("Check its URL")
    );
    for (entry, cause) in [
        (json!({ "url": "https://server.invalid/mcp" }), "Offline mode is on"),
        (
            json!({ "url": server.url("/mcp"), "type": "websocket" }),
            "other than stdio, http or sse",
        ),
        (json!({ "url": server.url("/mcp"), "retry": 11 }), "from 0 to 10 for `maxRetries`"),
        (
            json!({ "url": server.url("/mcp"), "headers": { "X-A": "one\r\nX-B: two" } }),
            "line break",
        ),
    ] {
        home.set_servers(json!({ "r": entry }));
        home.call("r__look", json!({})).fails_with(cause);
    }
}

#[test]
fn progress_keeps_a_call_alive_past_its_timeout() {
    let home = Home::default();
    let mut entry = home.awkward_server(&[]);
    entry["timeoutSeconds"] = 1.5.into();
    home.set_servers(json!({ "a": entry }));
    assert_eq!(home.call("a__slow", json!({})).success(), "finished\n");
    home.call("a__record_and_hang", json!({}))
        .fails_with("did not answer within 1.5 seconds. The call's outcome is unknown.");
}
