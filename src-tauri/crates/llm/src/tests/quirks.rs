//! What each endpoint wants of a request, and of the calls and reasoning that are sent back to it.

use errand_agent::{Attachment, Role};

use super::*;
use crate::{Dialect, KnownQuirks, Lessons, ModelSettings};

fn call(id: Value, arguments: &str) -> Value {
    json!({ "tool_calls": [{ "id": id, "function": { "name": "echo", "arguments": arguments } }] })
}

fn last_messages(server: &ScriptedModel) -> Vec<Value> {
    server.requests().pop().unwrap()["messages"].as_array().unwrap().clone()
}

/// The server refuses, with these words, each request that is `wrong`. The turn must end well, and the next ask nothing twice.
async fn after_refusals(
    status: u16,
    words: &'static str,
    wrong: fn(&Value) -> bool,
) -> (Message, Value) {
    let turn = || {
        [
            Reply::call("echo", json!({})).and_call("echo", json!({ "days": 1 })).reasoning("Hm."),
            Reply::call("echo", json!({ "days": 2 })),
            Reply::text("Done."),
        ]
    };
    let server = ScriptedModel::start(turn());
    server.answer_with(move |request| wrong(request).then(|| refusal(status, words)));
    let model = Arc::new(chosen(&server));
    let reply = answer(model.clone(), vec![Message::user("Hi")]).await;
    assert_eq!(reply.text(), "Done.", "{words}: {reply:#?}");
    let before = server.requests().len();
    assert!(before > 3, "{words} was never said");
    server.script(turn());
    answer(model, vec![Message::user("Hi")]).await;
    assert_eq!(server.requests().len(), before + 3, "{words} was not remembered");
    (reply, server.requests().pop().unwrap())
}

fn any_message(request: &Value, holds: impl Fn(&Value) -> bool) -> bool {
    request["messages"].as_array().unwrap().iter().any(holds)
}

#[tokio::test]
async fn odd_ids_and_arguments_are_answered_and_replayed_as_valid() {
    let calls = [call(Value::Null, "{}"), call(7.into(), ""), call("x".into(), r#"{"city":"Os"#)];
    let calls = calls.into_iter().enumerate().map(|(index, mut delta)| {
        delta["tool_calls"][0]["index"] = index.into();
        delta
    });
    let server = ScriptedModel::start([
        deltas(calls).finish("stop"),
        deltas([call("x".into(), "{}")]),
        Reply::text("Done."),
    ]);
    assert_eq!(reply_from(&server).await.text(), "Done.");
    let results = server.heard("tool");
    assert!(
        results[..2] == ["{}", "{}"]
            && results[2].contains("not a JSON object")
            && results[3] == "{}",
        "{results:?}"
    );
    let ids = Vec::from_iter(
        last_messages(&server)
            .iter()
            .filter_map(|message| message["tool_call_id"].as_str().map(str::to_owned)),
    );
    assert_eq!((ids[0].len(), &*ids[1], &*ids[2], ids[3].len()), (9, "7", "x", 9));
}

#[tokio::test]
async fn a_history_is_reshaped_as_its_refusal_says() {
    let long_id = |request: &Value| {
        any_message(request, |message| {
            message["tool_call_id"].as_str().is_some_and(|id| id.len() != 9 || id.contains('_'))
        })
    };
    after_refusals(
        400,
        "Tool call id was call_1_0 but must be a-z, A-Z, 0-9, with a length of 9.",
        long_id,
    )
    .await;
    after_refusals(500, "This model only supports single tool-calls at once!", |request| {
        any_message(request, |message| !message["tool_calls"][1].is_null())
    })
    .await;
    after_refusals(400, "property 'reasoning_content' is unsupported", |request| {
        any_message(request, |message| message.get("reasoning_content").is_some())
    })
    .await;
}

#[tokio::test]
async fn a_refused_field_is_dropped_renamed_or_lowered_and_that_is_remembered() {
    after_refusals(400, "Validation: Unsupported parameter(s): stream_options", |request| {
        request.get("stream_options").is_some()
    })
    .await;
    after_refusals(422, "Extra inputs are not permitted", |request| {
        request.get("stream_options").is_some()
    })
    .await;
    let (_, sent) = after_refusals(
        400,
        "'max_tokens' is not supported. Use 'max_completion_tokens' instead.",
        |request| request.get("max_tokens").is_some(),
    )
    .await;
    assert_eq!(sent["max_completion_tokens"], 16_384);
    let (_, sent) =
        after_refusals(400, "max_tokens: Input should be less than or equal to 4096", |request| {
            request["max_tokens"].as_u64() > Some(4_096)
        })
        .await;
    assert_eq!(sent["max_tokens"], 4_096);
    after_refusals(400, "Function tools with reasoning_effort are not supported", |request| {
        request["reasoning_effort"] != "none"
    })
    .await;
}

#[tokio::test]
async fn a_model_without_tools_still_chats_and_says_so_once() {
    for (status, words) in [
        (
            400,
            "\"auto\" tool choice requires --enable-auto-tool-choice and --tool-call-parser to be set",
        ),
        (400, "library/tiny does not support tools"),
        (500, "tools param requires --jinja flag"),
        (404, "No endpoints found that support tool use"),
    ] {
        let server = ScriptedModel::start([
            Reply::call("echo", json!({})),
            Reply::text("One."),
            Reply::text("Two."),
            Reply::text("Three."),
        ]);
        let mut history =
            vec![Message::user("Hi"), reply_from(&server).await, Message::user("Again")];
        server.answer_with(move |request| {
            request.get("tools").is_some().then(|| refusal(status, words))
        });
        let reply = answer(chosen(&server), history.clone()).await;
        assert!(
            matches!(&reply.parts[..], [Part::Notice { text }, Part::Text { .. }] if text.contains("can't use tools")),
            "{words}: {reply:#?}"
        );
        assert!(
            server.heard("tool").is_empty()
                && server.heard("assistant")[0].contains("[echo {} gave: {}]")
        );
        history.extend([reply, Message::user("More")]);
        assert_eq!(answer(chosen(&server), history).await.parts.len(), 1);
    }
}

#[tokio::test]
async fn reasoning_goes_back_under_its_own_name_and_only_to_its_own_model() {
    for field in ["reasoning_content", "reasoning"] {
        let details = |text: &str| json!({ "reasoning_details": [{ "type": "reasoning.text", "index": 0, "text": text }] });
        let thought =
            deltas([json!({ field: "Hm." }), details("H"), details("m."), call("a".into(), "{}")]);
        let server = ScriptedModel::start([
            thought,
            Reply::call("echo", json!({})),
            Reply::text("Done."),
            Reply::text("Yes."),
        ]);
        let mut reply = reply_from(&server).await;
        let sent = last_messages(&server);
        assert_eq!((&sent[1][field], &sent[3][field]), (&json!("Hm."), &json!("")));
        assert_eq!(sent[1]["reasoning_details"], details("Hm.")["reasoning_details"]);

        reply.model = Some("another".into());
        answer(chosen(&server), vec![Message::user("Hi"), reply, Message::user("Sure?")]).await;
        assert!(!json!(last_messages(&server)).to_string().contains("reasoning"));
    }
}

#[tokio::test]
async fn an_endpoint_that_demands_reasoning_gets_it_even_where_there_was_none() {
    let server = ScriptedModel::start([Reply::call("echo", json!({})), Reply::text("Done.")]);
    let lacks_it = |request: &Value| {
        any_message(request, |message| {
            message.get("tool_calls").is_some() && message.get("reasoning_content").is_none()
        })
    };
    server.answer_with(move |request| {
        lacks_it(request).then(|| {
            refusal(
                400,
                "The `reasoning_content` in the thinking mode must be passed back to the API.",
            )
        })
    });
    assert_eq!(reply_from(&server).await.text(), "Done.");
}

#[tokio::test]
async fn images_go_to_models_that_take_them() {
    let asked = Message::new(
        Role::User,
        vec![
            Part::Attachment(Attachment::image("a.png", "image/png", "AAAA".into())),
            Part::Text { text: "What?".into() },
        ],
    );
    let server = ScriptedModel::start([
        Reply::text("A dot."),
        refusal(400, "acme/swift-1 is not a multimodal model"),
        Reply::text("I can't see."),
    ]);
    answer(chosen(&server), vec![asked.clone()]).await;
    assert_eq!(
        last_messages(&server)[0]["content"][1]["image_url"]["url"],
        "data:image/png;base64,AAAA"
    );
    let reply = answer(chosen(&server), vec![asked]).await;
    assert!(matches!(&reply.parts[0], Part::Notice { text } if text.contains("can't see images")));
    assert_eq!(server.heard("user"), ["Attached image a.png, which you can't see.\n\nWhat?"]);
}

#[tokio::test]
async fn an_image_that_is_refused_neither_jams_its_chat_nor_blinds_the_model() {
    let picture = |data: &str| {
        Message::new(
            Role::User,
            vec![Part::Attachment(Attachment::image("a.png", "image/png", data.into()))],
        )
    };
    for (status, words) in [(400, "Invalid image: could not decode"), (413, "Too large")] {
        let server = ScriptedModel::start([Reply::text("I can't see."), Reply::text("A dot.")]);
        server.answer_with(move |request| {
            request.to_string().contains("BAD").then(|| refusal(status, words))
        });
        let model = Arc::new(chosen(&server));
        let reply = answer(model.clone(), vec![picture("BAD")]).await;
        assert!(
            matches!(&reply.parts[0], Part::Notice { text } if text.contains("refused this chat's images"))
        );
        answer(model, vec![picture("BAD"), reply, picture("GOOD")]).await;
        assert!(json!(last_messages(&server)).to_string().contains("base64,GOOD"));
    }
}

struct Thinking(Option<bool>);

impl KnownQuirks for Thinking {
    fn settings(&self, _model: &str) -> ModelSettings {
        ModelSettings { thinking: self.0, ..ModelSettings::default() }
    }

    fn lessons(&self, _model: &str) -> Lessons {
        Lessons::default()
    }

    fn learn(&self, _model: &str, _lessons: Lessons) {}
}

#[tokio::test]
async fn thinking_is_switched_in_each_familys_own_way() {
    let template = |arguments| json!({ "chat_template_kwargs": arguments, "max_tokens": 16_384 });
    for (name, dialect, thinks, fields) in [
        (
            "deepseek-ai/deepseek-v4-pro",
            Dialect::ChatTemplate,
            None,
            template(json!({ "thinking": true, "reasoning_effort": "high" })),
        ),
        ("nvidia/nemotron-3-ultra", Dialect::ChatTemplate, None, json!({ "max_tokens": 16_384 })),
        (
            "nvidia/nemotron-3-ultra",
            Dialect::ChatTemplate,
            Some(false),
            template(json!({ "enable_thinking": false })),
        ),
        (
            "z-ai/glm",
            Dialect::ChatTemplate,
            Some(true),
            template(json!({ "enable_thinking": true, "clear_thinking": false })),
        ),
        (
            "qwen",
            Dialect::Ollama,
            Some(false),
            json!({ "reasoning_effort": "none", "max_tokens": 16_384 }),
        ),
        (
            "gpt",
            Dialect::OpenAi,
            Some(true),
            json!({ "reasoning_effort": "high", "max_completion_tokens": 16_384 }),
        ),
        (
            "acme/m",
            Dialect::OpenRouter,
            Some(true),
            json!({ "reasoning": { "enabled": true }, "max_tokens": 16_384 }),
        ),
    ] {
        let server = ScriptedModel::start([Reply::text("Yes.")]);
        server.offer(&[name]);
        server.limit_context(100_000);
        let mut model = client(&server, Choice::Only(name.into()));
        (model.dialect, model.quirks) = (dialect, Arc::new(Thinking(thinks)));
        answer(model, vec![Message::user("Hi")]).await;
        let mut sent = server.requests().remove(0);
        sent.as_object_mut().unwrap().retain(|field, _| {
            !["model", "messages", "tools", "stream", "stream_options"].contains(&field.as_str())
        });
        assert_eq!(sent, fields, "{name}");
    }
}
