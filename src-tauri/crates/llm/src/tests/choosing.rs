//! Finding a model that answers, and checking a key.

use super::*;
use crate::{Dialect, KeyCheck};

fn first_of(server: &ScriptedModel, preferred: &[&str]) -> ProviderModel {
    client(server, Choice::FirstOf(preferred.iter().map(|model| (*model).to_owned()).collect()))
}

fn asked(server: &ScriptedModel) -> Vec<String> {
    server.requests().iter().map(|request| request["model"].as_str().unwrap().to_owned()).collect()
}

#[tokio::test]
async fn the_walk_skips_what_is_not_listed_and_stays_with_what_worked() {
    let server = ScriptedModel::start([
        refusal(410, "end of life"),
        refusal(404, "Not found for account"),
        Reply::call("echo", json!({})),
        Reply::text("Hello."),
    ]);
    server.offer(&["retired", "closed", "a-base", "a-embed", "z-instruct"]);
    let reply =
        answer(first_of(&server, &["retired", "unlisted", "closed"]), vec![Message::user("Hi")])
            .await;
    assert_eq!(reply.model.as_deref(), Some("z-instruct"));
    assert_eq!(asked(&server), ["retired", "closed", "z-instruct", "z-instruct"]);
}

#[tokio::test]
async fn a_base_with_a_path_of_its_own_may_leave_off_the_version() {
    let server = ScriptedModel::start([Reply::text("Hello.")]);
    let mut model = chosen(&server);
    model.endpoint.base = Endpoint::parse_base(&server.url().replace("/v1", "/api/")).unwrap();
    assert_eq!(answer(model, vec![Message::user("Hi")]).await.text(), "Hello.");
}

#[tokio::test]
async fn a_key_is_good_bad_or_could_not_be_told() {
    let server = ScriptedModel::start([]);
    let mut model = first_of(&server, &["retired", "nvidia/nemotron-3-ultra-550b-a55b", MODEL]);
    server.answer_with(|request| (request["model"] != MODEL).then(|| refusal(503, "overloaded")));
    assert_eq!(model.check_key().await, KeyCheck::Good { model: MODEL.into() });
    assert!(server.requests().iter().all(|request| request["max_tokens"] == 16));

    server.answer_with(|_| Some(Reply::text("").after_release("")));
    model.retry_policy.silence = Duration::from_millis(200);
    assert!(matches!(model.check_key().await, KeyCheck::Unknown { .. }));

    model = first_of(&server, &["retired"]);
    model.endpoint.key = Some(Secret::new("a-wrong-key"));
    assert!(matches!(model.check_key().await, KeyCheck::Bad { .. }));
    server.offer(&[]);
    assert!(matches!(model.check_key().await, KeyCheck::Unknown { .. }));
    model.dialect = Dialect::OpenRouter;
    assert!(matches!(model.check_key().await, KeyCheck::Bad { .. }));
}

#[tokio::test]
async fn a_preferred_model_that_is_down_gives_way_to_the_next() {
    let server = ScriptedModel::start([Reply::text("Hello.")]);
    server.offer(&["down", "other", "up"]);
    server.answer_with(|request| {
        (request["model"] == "down").then(|| refusal(400, "DEGRADED function cannot be invoked"))
    });
    answer(first_of(&server, &["down", "unlisted", "up"]), vec![Message::user("Hi")]).await;
    assert_eq!(asked(&server), ["down", "down", "up"]);
}
