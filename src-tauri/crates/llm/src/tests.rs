//! Streams and errors as endpoints really send them.

use std::sync::Arc;

use errand_agent::{
    Agent, Chunk, Decision, Message, Part, ProposedCall, ToolRegistry, Turn, Unattended,
};
use errand_platform::{Http, Secret};
use errand_problem::{Code, Problem};
use errand_testkit::{Reply, ScriptedModel};
use serde_json::{Value, json};

use crate::assembler::Assembler;
use crate::think::ThinkFilter;
use crate::{Choice, Endpoint, OpenAiModel};

async fn reply_from(server: &ScriptedModel) -> Message {
    let base = server.url().parse().unwrap();
    let endpoint = Endpoint {
        name: "Acme".into(),
        base,
        key: Some(Secret::new(ScriptedModel::KEY)),
        http: Http::new(true),
    };
    let model = OpenAiModel::new(endpoint, Choice::Only("acme/swift-1".into()));
    let turn = Turn::new(vec![Message::user("Hi")], Arc::new(Unattended(Decision::Deny)));
    Agent::new(Arc::new(model), ToolRegistry::default()).run(&turn).await
}

async fn problem_with(reply: Reply) -> Problem {
    match reply_from(&ScriptedModel::start([reply])).await.parts.pop() {
        Some(Part::Error(problem)) => problem,
        other => panic!("no error, but {other:?}"),
    }
}

/// Each call as `ID NAME ARGUMENTS`.
fn calls_in(fragments: Value) -> Vec<String> {
    let mut assembler = Assembler::default();
    for fragment in fragments.as_array().unwrap() {
        let call = json!({ "index": fragment[0], "id": fragment[1], "function": { "name": fragment[2], "arguments": fragment[3] } });
        assembler.push(&json!({ "choices": [{ "delta": { "tool_calls": [call] } }] }), &mut drop);
        assembler.push(&json!({ "choices": [{ "index": 0 }] }), &mut drop);
    }
    let describe = |ProposedCall { id, name, arguments }| {
        format!("{} {name} {arguments}", id.unwrap_or("-".into()))
    };
    assembler.finish(&mut drop).completion.calls.into_iter().map(describe).collect()
}

#[test]
fn irregular_call_fragments_are_merged() {
    for (fragments, expected) in [
        (
            json!([
                [0, "a", "f", "{"],
                [1, "b", "g", "{"],
                [0, null, null, "}"],
                [1, null, "", "}"]
            ]),
            &["a f {}", "b g {}"][..],
        ),
        (
            json!([[null, "a", "f", "{"], [null, null, null, "}"], [null, "b", "f", "{}"]]),
            &["a f {}", "b f {}"],
        ),
        (json!([[0, 7, "f", "{}"], [0, 8, "f", ""]]), &["7 f {}", "8 f "]),
        (json!([[0, null, "f", "{}"], [0, null, "f", "{}"]]), &["- f {}", "- f {}"]),
        (json!([[0, "a", "f", "{}"], [1, "a", "f", "{}"]]), &["a f {}", "a f {}"]),
        (json!([[0, "a", null, "{"], [0, "a", "f", "}"], [0, "a", "f", ""]]), &["a f {}"]),
        (json!([[0, "a", "f", { "x": 1 }]]), &["a f {\"x\":1}"]),
    ] {
        assert_eq!(calls_in(fragments.clone()), expected, "{fragments}");
    }
}

#[test]
fn think_tags_are_found_wherever_the_chunks_break() {
    let mut random = fastrand::Rng::with_seed(1);
    for (content, expected) in [
        ("\n<think>Hm, é.</think>\n\nYes <b>", ("Hm, é.", "Yes <b>")),
        ("Only the end.</think>Yes", ("Only the end.", "Yes")),
        ("<think>Cut off</thi", ("Cut off</thi", "")),
        ("Use <think> and </think> tags", ("", "Use <think> and </think> tags")),
        ("Close with `</think>`.", ("", "Close with `</think>`.")),
        ("<th", ("", "<th")),
    ] {
        for _ in 0..200 {
            let (mut reasoning, mut text) = (String::new(), String::new());
            let mut emit = |chunk| match chunk {
                Chunk::Reasoning { text: more, .. } => reasoning += &more,
                Chunk::Text(more) => text += &more,
                _ => reasoning = std::mem::take(&mut text),
            };
            let mut filter = ThinkFilter::default();
            content
                .split_inclusive(|_| random.u8(..3) == 0)
                .for_each(|piece| filter.push(piece, &mut emit));
            filter.finish(&mut emit);
            assert_eq!((reasoning.as_str(), text.as_str()), expected);
        }
    }
}

#[tokio::test]
async fn reasoning_in_both_fields_is_taken_once() {
    let deltas = [
        json!({ "reasoning_content": "", "reasoning": "A" }),
        json!({ "reasoning_content": "B", "reasoning": "B" }),
        json!({ "content": "C" }),
    ];
    let server = ScriptedModel::start([Reply::events(
        deltas.map(|delta| json!({ "choices": [{ "delta": delta }] })),
    )]);
    let reply = reply_from(&server).await;
    assert!(
        matches!(&reply.parts[..], [Part::Reasoning(thought), Part::Text { text }] if thought.text == "AB" && text == "C")
    );
}

#[tokio::test]
async fn each_form_of_error_gives_the_providers_words() {
    for (status, body, code) in [
        (403, json!({ "status": 403, "title": "Forbidden", "detail": "its words" }), Code::BadKey),
        (400, json!({ "error": { "message": "its words", "code": 400 } }), Code::Service),
        (402, json!({ "message": "its words" }), Code::Quota),
        (410, json!({ "error": "its words" }), Code::ModelUnavailable),
        (404, json!("its words"), Code::ModelUnavailable),
        (422, json!({ "detail": [{ "msg": "its words" }] }), Code::Service),
        (429, json!({ "title": "its words" }), Code::Quota),
    ] {
        let problem = problem_with(Reply::error(status, body)).await;
        assert!(
            problem.code == code && problem.message.contains("its words"),
            "{status}: {problem}"
        );
    }
}

#[tokio::test]
async fn a_stream_that_goes_wrong_is_an_error_and_never_an_answer() {
    for (reply, words) in [
        (
            Reply::events([json!({ "error": { "message": "overloaded", "code": 503 } })]),
            "(HTTP 503): overloaded",
        ),
        (Reply::text("Half").broken(), "broke off"),
        (Reply::call("f", json!({})).broken(), "broke off"),
        (Reply::text("").reasoning("Hm."), "empty reply"),
        (Reply::error(200, "<html>").header("content-type", "text/html"), "not a chat reply"),
    ] {
        let problem = problem_with(reply).await;
        assert!(problem.message.contains(words), "{problem}");
    }
}

#[tokio::test]
async fn a_refused_field_is_dropped_or_renamed() {
    let refusals = [
        "Unsupported parameter(s): stream_options",
        "'max_tokens' is not supported. Use 'max_completion_tokens' instead.",
    ];
    let server = ScriptedModel::start(
        refusals.map(|message| Reply::error(400, json!({ "message": message }))),
    );
    server.script([Reply::text("Hello.")]);
    assert_eq!(reply_from(&server).await.text(), "Hello.");
    let fields: Vec<String> = server.requests()[2].as_object().unwrap().keys().cloned().collect();
    assert_eq!(fields, ["model", "messages", "stream", "max_completion_tokens"]);
}
