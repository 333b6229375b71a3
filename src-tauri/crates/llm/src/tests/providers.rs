//! The rules of particular providers, and what is learnt from breaking one.

use errand_agent::{Role, Status};
use errand_problem::Code;
use errand_testkit::Provider;

use super::*;

fn server_of(provider: Provider, script: impl IntoIterator<Item = Reply>) -> ScriptedModel {
    let server = ScriptedModel::start(script);
    server.act_as(provider);
    server
}

fn lessons(model: &ProviderModel) -> Vec<String> {
    model.quirks.lessons(MODEL).describe()
}

fn last_request(server: &ScriptedModel) -> Value {
    server.requests().pop().unwrap()
}

async fn answer_with_tools(model: &Arc<ProviderModel>, specs: Vec<ToolSpec>) -> Message {
    let mut tools = ToolRegistry::default();
    specs.into_iter().for_each(|spec| tools.register(Echo(spec)));
    let turn = Turn::new(vec![Message::user("Hi")], Arc::new(Unattended(Decision::Deny)));
    Agent::new(model.clone(), tools).run(&turn).await
}

#[tokio::test]
async fn nothing_of_a_reply_is_dropped_whatever_its_form() {
    let thinking = json!({ "type": "thinking", "thinking": [{ "type": "text", "text": "Hm." }] });
    let cited = json!([{ "type": "url_citation", "url_citation": { "url": "https://a.test/" } }]);
    let server = ScriptedModel::start([deltas([
        json!({ "content": [thinking, { "type": "text", "text": "Do not " }] }),
        json!({ "content": "eat " }),
        json!({ "content": 7 }),
        json!({ "content": { "type": "text", "text": ". " }, "refusal": "No. " }),
        json!({ "content": [{ "type": "image_url", "image_url": {} }], "annotations": cited }),
    ])]);
    let reply = reply_from(&server).await;
    assert!(matches!(&reply.parts[0], Part::Reasoning(reasoning) if reasoning.text == "Hm."));
    assert_eq!(
        reply.text(),
        "Do not eat 7. No. [image_url that Errand can't show]\n\nSources:\n\n1. <https://a.test/>"
    );
}

#[tokio::test]
async fn a_signature_goes_back_with_its_call_and_a_call_without_one_gets_a_stand_in() {
    let signature = json!({ "google": { "thought_signature": "c2ln" } });
    let call = json!({ "id": "a", "function": { "name": "echo", "arguments": "{}" }, "extra_content": signature });
    let server = server_of(
        Provider::Gemini,
        [deltas([json!({ "tool_calls": [call] })]), Reply::text("Done."), Reply::text("Yes.")],
    );
    let reply = reply_from(&server).await;
    assert_eq!(
        (
            server.requests().len(),
            &last_request(&server)["messages"][1]["tool_calls"][0]["extra_content"]
        ),
        (2, &signature)
    );

    let mut stored: Message = serde_json::from_value(json!(reply)).unwrap();
    assert_eq!(stored, reply);
    stored.model = Some("another".into());
    let reply =
        answer(chosen(&server), vec![Message::user("Hi"), stored, Message::user("Sure?")]).await;
    assert!(reply.text() == "Yes." && !last_request(&server).to_string().contains("c2ln"));
}

#[tokio::test]
async fn the_reasoning_of_a_plain_answer_goes_back_to_a_server_that_demands_it() {
    let server =
        server_of(Provider::DeepSeek, [Reply::text("One.").reasoning("Hm."), Reply::text("Two.")]);
    let history = vec![Message::user("Hi"), reply_from(&server).await, Message::user("More")];
    assert_eq!(answer(chosen(&server), history).await.text(), "Two.");
    assert_eq!(last_request(&server)["messages"][1]["reasoning_content"], "Hm.");
}

#[tokio::test]
async fn the_user_never_speaks_straight_after_a_tool() {
    let server = ScriptedModel::start([
        Reply::call("echo", json!({})),
        refusal(402, "Spent"),
        Reply::text("Here."),
    ]);
    let history = vec![Message::user("Hi"), reply_from(&server).await, Message::user("Well?")];
    assert_eq!(answer(chosen(&server), history).await.text(), "Here.");
}

#[tokio::test]
async fn a_call_that_the_server_finds_wrong_is_asked_for_again_and_teaches_nothing() {
    let error = json!({ "code": "tool_use_failed", "status_code": 400, "message": "parameters for tool 'echo' did not match schema" });
    for failure in
        [Reply::error(400, json!({ "error": error })), Reply::events([json!({ "error": error })])]
    {
        let server = ScriptedModel::start([failure.clone(), Reply::text("Done.")]);
        let model = Arc::new(chosen(&server));
        assert_eq!(answer(model.clone(), vec![Message::user("Hi")]).await.text(), "Done.");
        assert_eq!((&server.requests()[0], lessons(&model)), (&last_request(&server), vec![]));

        let stubborn = ScriptedModel::start(vec![failure; 9]);
        assert!(problem_of(reply_from(&stubborn).await).message.contains("did not match schema"));
        assert_eq!(stubborn.requests().len(), 4);
    }
}

#[tokio::test]
async fn a_complaint_about_one_schema_costs_a_keyword_or_at_most_that_tool() {
    let map = json!({ "properties": { "tags": { "type": "object", "additionalProperties": { "type": "string" } } } });
    let server = server_of(Provider::Gemini, [Reply::text("Done.")]);
    let model = Arc::new(chosen(&server));
    let tools = vec![
        echo(),
        ToolSpec::new("tag", "", map),
        ToolSpec::new("3d", "", json!({})),
        ToolSpec::new("last", "", json!({})),
    ];
    assert_eq!(answer_with_tools(&model, tools).await.text(), "Done.");
    assert_eq!(
        lessons(&model),
        ["It refuses additionalproperties in a tool's schema.", "It refuses the tool 3d."]
    );
    let sent = last_request(&server)["tools"].to_string();
    assert!(
        ["echo", "tag", "last"].iter().all(|name| sent.contains(&format!("\"name\":\"{name}\"")))
    );
}

#[tokio::test]
async fn a_lesson_is_kept_only_if_it_was_what_made_the_retry_work() {
    let passing = ScriptedModel::start([
        refusal(400, "Invalid schema for function 'echo'"),
        Reply::text("Done."),
    ]);
    let model = Arc::new(chosen(&passing));
    assert_eq!(answer(model.clone(), vec![Message::user("Hi")]).await.status, Status::Failed);
    assert_eq!(lessons(&model), [""; 0], "the tool is taken by itself");

    let failing = ScriptedModel::start([
        refusal(400, "Unsupported parameter: stream_options"),
        refusal(401, "No"),
    ]);
    let model = Arc::new(chosen(&failing));
    answer(model.clone(), vec![Message::user("Hi")]).await;
    assert_eq!(lessons(&model), [""; 0], "the retry failed");

    let vague = ScriptedModel::start([Reply::text("Done.")]);
    vague.offer(&["deepseek-v4"]);
    vague.answer_with(|request| {
        request.get("stream_options").map(|_| refusal(422, "Extra inputs are not permitted"))
    });
    let model = Arc::new(client(&vague, Choice::Only("deepseek-v4".into())));
    assert_eq!(answer(model.clone(), vec![Message::user("Hi")]).await.text(), "Done.");
    assert_eq!(
        model.quirks.lessons("deepseek-v4").describe(),
        ["It refuses the field stream_options."],
        "the first guess was wrong"
    );
}

#[tokio::test]
async fn a_request_that_is_too_large_is_made_smaller() {
    let long = || vec![Message::user("Word ".repeat(8_000))];
    for (provider, learnt) in [
        (Provider::Groq(6_000), &["Its context, or the provider's limit, is 6000 tokens."][..]),
        (Provider::LmStudio(4_096), &["Its context, or the provider's limit, is 4096 tokens."]),
        (Provider::OpenRouter(2_750), &[]),
    ] {
        let server = server_of(provider, [Reply::text("Fits.")]);
        let model = Arc::new(chosen(&server));
        assert_eq!(answer(model.clone(), long()).await.text(), "Fits.", "{provider:?}");
        assert_eq!(
            (server.requests().len(), lessons(&model)),
            (2, Vec::from_iter(learnt.iter().map(|&lesson| lesson.to_owned())))
        );
    }
    let proxy = ScriptedModel::start([Reply::text("Fits.")]);
    proxy.answer_with(|request| {
        (request.to_string().len() > 20_000).then(|| Reply::error(413, "<html>"))
    });
    assert_eq!(answer(chosen(&proxy), long()).await.text(), "Fits.");
}

#[tokio::test]
async fn an_overflow_in_mid_reply_leaves_no_text_twice() {
    let overflow = Reply::events([
        json!({ "choices": [{ "delta": { "content": "Half" } }] }),
        json!({ "error": { "message": "Context size has been exceeded." } }),
    ]);
    let server = ScriptedModel::start([overflow, Reply::text("Half an answer.")]);
    assert_eq!(reply_from(&server).await.text(), "Half an answer.");
}

#[tokio::test]
async fn a_limit_that_no_request_can_meet_is_told_in_the_providers_words() {
    let spent = problem_of(reply_from(&server_of(Provider::OpenRouter(20), [])).await);
    assert!(spent.code == Code::Quota && spent.message.contains("afford 20"), "{spent}");
    let server = ScriptedModel::start(vec![refusal(413, "Over the gateway's limit"); 30]);
    assert!(problem_of(reply_from(&server).await).message.contains("gateway's limit"));
}

#[tokio::test]
async fn a_routers_error_shows_the_reason_behind_it() {
    for raw in [
        json!("Top k is too high"),
        json!(r#"{"error":{"message":"Top k is too high"}}"#),
        json!({ "detail": "Top k is too high" }),
    ] {
        let error = json!({ "message": "Provider returned error", "metadata": { "raw": raw, "provider_name": "Hosts" } });
        let server = ScriptedModel::start([Reply::error(400, json!({ "error": error }))]);
        assert!(
            problem_of(reply_from(&server).await)
                .message
                .ends_with("Hosts says: Top k is too high.")
        );
    }
}

#[tokio::test]
async fn a_tools_picture_is_dropped_for_a_server_that_refuses_it_in_any_words() {
    let call = json!({ "type": "tool_call", "id": "a", "round": 0, "name": "shot", "title": "Shot", "arguments": {}, "state": "done",
        "result": { "is_error": false, "content": [{ "type": "image", "mime_type": "image/png", "data": "AAAA" }] } });
    let shown = Message::new(Role::Assistant, serde_json::from_value(json!([call])).unwrap());
    let server = ScriptedModel::start([Reply::text("I can't see.")]);
    server.answer_with(|request| {
        request.to_string().contains("base64,AAAA").then(|| refusal(400, "Bad request"))
    });
    let reply =
        answer(chosen(&server), vec![Message::user("Shoot"), shown, Message::user("Well?")]).await;
    assert!(matches!(&reply.parts[..], [Part::Notice { .. }, Part::Text { .. }]), "{reply:?}");
    let told = server.heard("tool").concat();
    assert!(told.starts_with("[image/png, shown to the user]\n[You can't see"), "{told}");
}

#[tokio::test]
async fn an_empty_function_call_is_none_and_reasoning_in_details_alone_is_shown() {
    let server = ScriptedModel::start([deltas([
        json!({ "reasoning_details": [{ "type": "reasoning.text", "text": "Hm." }] }),
        json!({ "content": "4", "function_call": { "name": "", "arguments": "" } }),
    ])]);
    let reply = reply_from(&server).await;
    assert!(matches!(&reply.parts[0], Part::Reasoning(reasoning) if reasoning.text == "Hm."));
    assert_eq!((reply.text(), reply.calls().count(), reply.status), ("4".into(), 0, Status::Done));
}
