//! `fetch_url`: what it reads, when it asks, and what it may reach. Every address here is our own fake.

use errand_agent::{CallState, Decision, Effect, Subject};
use errand_testkit::{FakeWeb, Fault, Home, Reply, ScriptedModel};
use serde_json::json;

use crate::driver::{Driver, states};

fn fetch(url: &str) -> Reply {
    Reply::call("fetch_url", json!({ "url": url }))
}

#[test]
fn a_page_comes_as_readable_text_in_pages() {
    let (web, home) = (FakeWeb::default(), Home::default());
    let page = |name: &str, offset: usize| {
        home.call(
            "fetch_url",
            json!({ "url": format!("{}/pages/{name}", web.origin()), "offset": offset }),
        )
        .success()
    };
    let article = page("redirect?to=article", 0);
    assert!(
        article.starts_with("Tides & currents\n") && article.contains("The sea rises"),
        "{article}"
    );
    assert!(
        ["Shop", "track()", "color", "<p>"].iter().all(|noise| !article.contains(noise)),
        "{article}"
    );
    assert!(page("latin", 0).ends_with("Łódź\n"));
    assert!(
        page("long", 0).ends_with("offset 20000.]\n")
            && page("long", 20_000).ends_with("The end\n")
    );
}

#[test]
fn size_time_redirects_and_kinds_are_capped() {
    let (web, home) = (FakeWeb::default(), Home::default());
    let page = |name: &str| {
        home.call("fetch_url", json!({ "url": format!("{}/pages/{name}", web.origin()) }))
    };
    for (name, words) in [
        ("huge", "more than the limit"),
        ("deep", "nested more than"),
        ("loop", "redirects more than 5"),
        ("image", "image/png"),
        ("gone", "404"),
        ("redirect?to=file:///x", "Only http"),
    ] {
        page(name).fails_with(words);
    }
    home.write("settings.toml", "service_timeout_seconds = 0.2");
    web.set_fault("/pages/", Some(Fault::Hang));
    page("article").fails_with("did not load within");
}

#[tokio::test]
async fn a_typed_address_runs_unasked_and_a_changed_one_asks() {
    let web = FakeWeb::default();
    let typed = format!("{}/pages/article", web.origin());
    let model = ScriptedModel::start([
        fetch(&typed),
        fetch(&format!("{typed}?leak=1")),
        fetch(&format!("{typed}?fine=1")),
        Reply::text("Done."),
    ]);
    let home = Home::with_model(&model);
    let mut driver = Driver::new(&home);
    driver.send(&format!("Read {typed}, please")).await;
    driver.decide(&[Decision::Deny]).await;
    driver.decide(&[Decision::Once]).await;
    assert_eq!(
        states(&driver.reply().await),
        [CallState::Done, CallState::Denied, CallState::Done]
    );
    assert_eq!(web.requests(), ["/pages/article", "/pages/article?fine=1"]);
}

#[tokio::test]
async fn neither_a_search_result_nor_a_standing_rule_opens_a_private_address() {
    let web = FakeWeb::default();
    let result = format!("{}/pages/article?n=0", web.origin());
    let by_name = result.replace("127.0.0.1", "localhost");
    let model = ScriptedModel::start([
        Reply::call("web_search", json!({ "query": "tide" })),
        fetch(&result),
        Reply::text("No."),
        fetch(&by_name),
        Reply::text("No."),
    ]);
    let home = web.serving(Home::with_model(&model));
    let mut driver = Driver::new(&home);
    driver.send("Tides?").await;
    assert_eq!(states(&driver.reply().await), [CallState::Done, CallState::Failed]);

    driver.app.set_rule(Subject::Tool("fetch_url".into()), Effect::Allow).await.unwrap();
    driver.send("Again").await;
    driver.reply().await;
    assert!(model.heard("tool")[0].contains("private or local address"));
    assert_eq!(web.requests(), ["/search"]);
}

#[test]
fn trust_does_not_follow_a_redirect_to_another_private_origin() {
    let (web, other) = (FakeWeb::default(), FakeWeb::default());
    let url = format!("{}/pages/redirect?to={}/pages/article", web.origin(), other.origin());
    Home::default().call("fetch_url", json!({ "url": url })).fails_with("private or local address");
    assert_eq!(other.requests().len(), 0);
}
