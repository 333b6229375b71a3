//! OAuth. There is no keychain here, so a sign-in lasts until the app quits; the window's tests have a real one.

use std::sync::Arc;

use errand_agent::{InputAnswer, InputKind};
use errand_app::{App, ServerState};
use errand_platform::Http;
use errand_problem::{Code, Problem, Result};
use errand_testkit::{HAS_KEYCHAIN, Home, RemoteServer};
use reqwest::Method;
use serde_json::{Value, json};

use crate::driver::{Desktop, Driver, accept, until};

fn home_with(server: &RemoteServer, path: &str, oauth: Value) -> Home {
    let home = Home::default().with("CLIENT_SECRET", "a-client-secret");
    home.set_servers(json!({ "team": { "url": server.url(path), "oauth": oauth } }));
    home
}

/// Visits the page that the app opens, and returns what the callback shows.
async fn browse(desktop: &Desktop) -> String {
    until("a page opened", async || !desktop.opened.lock().unwrap().is_empty()).await;
    let get = async |url: &str| {
        Http::new(true).request(Method::GET, &url.parse().unwrap()).unwrap().send().await.unwrap()
    };
    let address = desktop.opened.lock().unwrap().pop().unwrap();
    let callback = get(&address).await.headers()["location"].to_str().unwrap().to_owned();
    let stray = callback.split("state=").next().unwrap().to_owned() + "state=another";
    assert_eq!(get(&stray).await.status(), 404);
    get(&callback).await.text().await.unwrap()
}

async fn sign_in(app: &App, desktop: &Arc<Desktop>) -> Result<Option<Problem>> {
    tokio::join!(app.sign_in("team".into()), browse(desktop)).0
}

async fn pay(app: &App) -> String {
    app.call_tool("team__pay".into(), "{}".into()).await.unwrap().to_text()
}

#[tokio::test]
async fn signing_in_refreshing_and_signing_out_work_over_both_transports() {
    for path in ["/mcp", "/sse"] {
        let server = RemoteServer::protected();
        let home = home_with(&server, path, Value::Null);
        let Driver { app, desktop, .. } = Driver::new(&home);
        let listed = app.connect_servers(None).await.unwrap();
        assert_eq!(listed[0].state.problem().unwrap().code, Code::SignIn, "{path}");
        assert!(desktop.opened.lock().unwrap().is_empty());

        let warning = sign_in(&app, &desktop).await.unwrap().map(|problem| problem.code);
        assert_eq!(warning, (!HAS_KEYCHAIN).then_some(Code::Keychain));
        assert!(
            matches!(&app.list_servers().await.unwrap()[0], view if view.is_signed_in && matches!(view.state, ServerState::Ready { .. }))
        );
        server.sign_ins(|service| service.access_token = None);
        assert_eq!(tokio::join!(pay(&app), pay(&app)), ("done".into(), "done".into()));
        assert_eq!(
            server.sign_ins(|service| service.grants.clone()),
            ["authorization_code", "refresh_token"]
        );
        assert_eq!(server.count("tools/call"), 2);

        app.restart_server("team".into()).await.unwrap();
        assert_eq!(pay(&app).await, "done");
        app.sign_out("team".into()).await.unwrap();
        assert!(pay(&app).await.contains("wants you to sign in"));
        app.close().await;
        assert_eq!(home.files_containing("-token-"), Vec::<std::path::PathBuf>::new());
    }
}

#[tokio::test]
async fn a_call_whose_sign_in_has_lapsed_asks_and_then_goes_on() {
    let server = RemoteServer::protected();
    let home = home_with(&server, "/mcp", Value::Null);
    let mut driver = Driver::new(&home);
    sign_in(&driver.app, &driver.desktop).await.unwrap();
    server.sign_ins(|service| (service.access_token, service.refresh_token) = (None, None));

    driver.try_tool("team__pay", json!({})).await;
    assert_eq!(driver.give(InputAnswer::Decline).await.kind, InputKind::SignIn);
    assert!(driver.result().await.contains("errand servers login team"));
    driver.try_tool("team__pay", json!({})).await;
    driver.give(accept(json!({}))).await;
    assert!(browse(&driver.desktop).await.contains("You are signed in"));
    assert_eq!((driver.result().await.as_str(), server.count("tools/call")), ("done", 1));
}

#[tokio::test]
async fn a_server_that_takes_no_registration_needs_the_client_id_and_secret() {
    let server = RemoteServer::protected();
    server.sign_ins(|service| service.client = Some(("desk".into(), "a-client-secret".into())));
    let home = home_with(&server, "/mcp", Value::Null);
    assert!(
        Driver::new(&home).app.sign_in("team".into()).await.unwrap_err().fix.contains("client id")
    );

    let home = home_with(
        &server,
        "/mcp",
        json!({ "clientId": "desk", "clientSecret": "${CLIENT_SECRET}" }),
    );
    let Driver { app, desktop, .. } = Driver::new(&home);
    sign_in(&app, &desktop).await.unwrap();
    server.sign_ins(|service| service.access_token = None);
    assert_eq!(pay(&app).await, "done");
}

#[tokio::test]
async fn a_refusal_a_cancellation_and_a_strange_page_each_say_so() {
    let server = RemoteServer::protected();
    let home = home_with(&server, "/mcp", Value::Null);
    let Driver { app, desktop, .. } = Driver::new(&home);
    server.sign_ins(|service| service.refuses = true);
    assert!(sign_in(&app, &desktop).await.unwrap_err().message.contains("refused (access_denied)"));

    let cancel = async {
        until("a page opened", async || desktop.opened.lock().unwrap().pop().is_some()).await;
        app.cancel_sign_in().await.unwrap();
    };
    assert_eq!(
        tokio::join!(app.sign_in("team".into()), cancel).0.unwrap_err().code,
        Code::Declined
    );

    server.sign_ins(|service| service.page = Some("smb://127.0.0.1/share".into()));
    assert!(app.sign_in("team".into()).await.unwrap_err().message.starts_with("Could not sign in"));
    assert!(desktop.opened.lock().unwrap().is_empty());
}

#[tokio::test]
async fn a_renamed_server_stays_signed_in() {
    let server = RemoteServer::protected();
    let home = home_with(&server, "/mcp", Value::Null);
    let Driver { app, desktop, .. } = Driver::new(&home);
    sign_in(&app, &desktop).await.unwrap();
    let transport = app.list_servers().await.unwrap().remove(0).transport.unwrap();
    app.save_server(Some("team".into()), "work".into(), transport, errand_app::Keep::UntilQuit)
        .await
        .unwrap();
    assert_eq!(app.call_tool("work__pay".into(), "{}".into()).await.unwrap().to_text(), "done");
    assert!(app.list_servers().await.unwrap()[0].is_signed_in);
}
