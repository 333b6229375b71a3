//! Failures: those that pass, those that stay, and overflows.

use errand_agent::{Model, Status};
use errand_problem::Code;

use super::*;
use crate::Dialect;

fn temporary() -> Vec<Reply> {
    let in_stream = |code: Value| {
        Reply::events([json!({ "error": { "message": "overloaded", "code": code } })])
    };
    let statuses = [408, 500, 502, 504, 529].map(|status| Reply::error(status, Value::Null));
    let others = [
        Reply::error(
            400,
            json!({ "status": 400, "title": "Bad Request", "detail": "Function id 'f': DEGRADED function cannot be invoked" }),
        ),
        Reply::error(404, Value::Null).header("Nvcf-Status", "errored"),
        Reply::error(429, json!({ "status": 429, "title": "Too Many Requests" }))
            .header("Retry-After", "0"),
        Reply::error(
            503,
            json!({ "message": "ResourceExhausted: all workers are busy", "code": 503 }),
        ),
        in_stream(503.into()),
        in_stream("server_error".into()),
        Reply::text("Half an ans").reasoning("Hm.").broken(),
        Reply::call("echo", json!({})).broken(),
        Reply::events(["{\"choices\":[{\"del".into()]).broken(),
        Reply::text("Half an ans").finish("error"),
        Reply::text("Let me. <｜DSML｜tool_calls><｜DSML｜invoke name=\"echo\">"),
        Reply::text(" \n").reasoning("Only a thought."),
    ];
    statuses.into_iter().chain(others).collect()
}

#[tokio::test]
async fn a_temporary_failure_is_retried_with_no_text_doubled_and_no_call_repeated() {
    for failure in temporary() {
        let server = ScriptedModel::start([
            Reply::call("echo", json!({})),
            failure.clone(),
            failure.clone(),
            Reply::text("Half an answer."),
        ]);
        let reply = reply_from(&server).await;
        assert!(
            matches!(&reply.parts[..], [Part::ToolCall(_), Part::Text { text }] if text == "Half an answer."),
            "{failure:?}: {reply:#?}"
        );
        assert_eq!(server.requests()[1], server.requests()[3]);
    }
}

#[tokio::test]
async fn a_silent_stream_is_retried() {
    let server =
        ScriptedModel::start([Reply::text("Wait").after_release(""), Reply::text("Here.")]);
    let mut model = chosen(&server);
    model.retry_policy.silence = Duration::from_secs(1);
    assert_eq!(answer(model, vec![Message::user("Hi")]).await.text(), "Here.");
}

#[tokio::test]
async fn after_ten_retries_it_is_an_error_and_the_last_words_stay() {
    let server = ScriptedModel::start(vec![Reply::text("Half").broken(); 12]);
    let reply = reply_from(&server).await;
    assert_eq!(
        (reply.status, reply.text().as_str(), server.requests().len()),
        (Status::Failed, "Half", 11)
    );
    assert!(problem_of(reply).message.contains("broke off"));
}

#[tokio::test]
async fn a_permanent_error_gives_the_providers_words_and_is_not_retried() {
    for (status, body, code) in [
        (
            400,
            json!({ "error": { "message": "its words", "type": "Bad Request", "code": 400 } }),
            Code::Service,
        ),
        (401, json!({ "message": "its words" }), Code::BadKey),
        (402, json!({ "message": "its words" }), Code::Quota),
        (403, json!({ "status": 403, "title": "Forbidden", "detail": "its words" }), Code::BadKey),
        (
            403,
            json!({ "error": { "message": "its words", "metadata": { "flagged_input": "Hi" } } }),
            Code::Service,
        ),
        (404, json!("its words"), Code::ModelUnavailable),
        (
            404,
            json!({ "status": 404, "detail": "Function 'f': Not found for account 'a', in its words" }),
            Code::ModelUnavailable,
        ),
        (410, json!({ "error": "its words" }), Code::ModelUnavailable),
        (422, json!({ "detail": "its words" }), Code::Service),
        (422, json!({ "detail": [{ "msg": "its words" }] }), Code::Service),
        (
            429,
            json!({ "error": { "message": "its words", "code": "insufficient_quota" } }),
            Code::Quota,
        ),
    ] {
        let server = ScriptedModel::start([Reply::error(status, body)]);
        let problem = problem_of(reply_from(&server).await);
        assert!(
            problem.code == code
                && problem.message.contains("its words")
                && !problem.fix.is_empty(),
            "{status}: {problem}"
        );
        assert_eq!(server.requests().len(), 1, "{status}");
    }
    for (reply, words) in [
        (Reply::error(200, "<html>").header("content-type", "text/html"), "not a chat reply"),
        (Reply::error(429, Value::Null).header("Retry-After", "3600"), "limiting your requests"),
        (Reply::text("Half").finish("content_filter"), "content filter"),
    ] {
        assert!(
            problem_of(reply_from(&ScriptedModel::start([reply])).await).message.contains(words)
        );
    }
}

#[tokio::test]
async fn a_pending_request_is_polled_until_it_is_answered() {
    let pending = Reply::error(202, Value::Null);
    let server = ScriptedModel::start([
        pending.clone().header("NVCF-REQID", "a-1"),
        pending,
        Reply::text("At last."),
    ]);
    assert_eq!(
        (reply_from(&server).await.text().as_str(), server.requests().len()),
        ("At last.", 1)
    );
}

#[tokio::test]
async fn each_wording_of_an_overflow_shrinks_the_request_and_teaches_what_it_names() {
    for (body, taught) in [
        (
            json!({ "message": "This model's maximum context length is 8192 tokens. However, you requested 17000." }),
            8_192,
        ),
        (
            json!({ "error": "You passed 90 input tokens, but the model's context length is only 8,000 tokens." }),
            8_000,
        ),
        (
            json!({ "error": { "type": "exceed_context_size_error", "message": "too much", "n_prompt_tokens": 90, "n_ctx": 4096 } }),
            4_096,
        ),
        (
            json!({ "error": { "code": "context_length_exceeded", "message": "Your input is too long." } }),
            128_000,
        ),
        (
            json!({ "message": "The input (9000 tokens) is longer than the model's context length (6000 tokens)." }),
            6_000,
        ),
        (json!({ "message": "max_tokens must be at least 1, got -12" }), 128_000),
    ] {
        let server = ScriptedModel::start([Reply::text("Fits.")]);
        let refusal = Reply::error(400, body.clone());
        server.answer_with(move |request| {
            (request["max_tokens"].as_u64() > Some(8_000)).then(|| refusal.clone())
        });
        let model = Arc::new(chosen(&server));
        assert_eq!(
            answer(model.clone(), vec![Message::user("Hi")]).await.text(),
            "Fits.",
            "{body}"
        );
        assert_eq!(model.limits().await.unwrap().context, taught, "{body}");
    }
}

#[tokio::test]
async fn ollama_is_asked_for_its_context_since_it_would_drop_messages_silently() {
    let server = ScriptedModel::start([]);
    let mut model = chosen(&server);
    model.dialect = Dialect::Ollama;
    server.limit_context(32_768);
    assert_eq!(model.limits().await.unwrap().context, 32_768, "the model was merely unloaded");
}
