//! Irregular streams, and markup that leaks into them.

use std::convert::Infallible;

use errand_agent::{Chunk, ProposedCall};

use super::*;
use crate::think::ThinkFilter;
use crate::wire::chat_completions::assembler::Assembler;
use crate::wire::stream;

const DSML: &str = "<｜DSML｜tool_calls>\n<｜DSML｜invoke name=\"echo\">\n<｜DSML｜parameter name=\"city\" string=\"true\">7</｜DSML｜parameter>\n\
    <｜DSML｜parameter name=\"days\" string=\"false\">2</｜DSML｜parameter>\n</｜DSML｜invoke>\n</｜DSML｜tool_calls>";
const HERMES: &str = "<tool_call>\n{\"name\": \"echo\", \"arguments\": {\"city\": \"7\", \"days\": 2}}\n</tool_call>";
const CALL: &str = r#"echo {"city":"7","days":2}"#;

/// Each call as `ID NAME ARGUMENTS`.
fn calls_in(fragments: Value) -> Vec<String> {
    let mut assembler = Assembler::default();
    for fragment in fragments.as_array().unwrap() {
        let call = json!({ "index": fragment[0], "id": fragment[1], "function": { "name": fragment[2], "arguments": fragment[3] } });
        assembler.push(&json!({ "choices": [{ "delta": { "tool_calls": [call] } }] }), &mut drop);
        assembler.push(&json!({ "choices": [{ "index": 0 }] }), &mut drop);
    }
    let describe = |ProposedCall { id, name, arguments, .. }| {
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
        ("It ends with the </think> tag.", ("", "It ends with the </think> tag.")),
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

/// Each text, with the prose and the calls in it.
pub(super) fn leaks() -> Vec<(String, String, Vec<&'static str>)> {
    let whole = [
        DSML.to_owned(),
        DSML.replace('｜', "|"),
        HERMES.to_owned(),
        "<tool_call><function=echo>\n<parameter=city>\n7\n</parameter>\n<parameter=days>\n2\n</parameter>\n</function></tool_call>".to_owned(),
        "<tool_call>echo<arg_key>city</arg_key><arg_value>7</arg_value><arg_key>days</arg_key><arg_value>2</arg_value></tool_call>".to_owned(),
        "<|tool_calls_section_begin|><|tool_call_begin|>functions.echo:0<|tool_call_argument_begin|>{\"city\":\"7\",\"days\":2}<|tool_call_end|><|tool_calls_section_end|>".to_owned(),
    ];
    let kept = [
        format!("```xml\n{HERMES}\n```\n"),
        format!("1. ~~~\n{DSML}\n~~~"),
        format!("Write `{}` or ``a ` <tool_call>``.", HERMES.replace('\n', "")),
        "The <tool_call> tag opens one, 1 < 2 <<b>.".to_owned(),
        "<tool_call>not a call</tool_call>".to_owned(),
        HERMES.replace("\n</tool_call>", ""),
    ];
    let others = [
        (format!("```\nx\n```\n{HERMES}{HERMES}"), "```\nx\n```\n".to_owned(), vec![CALL, CALL]),
        (
            format!("Höre: {}", DSML.replace("\n</｜DSML｜tool_calls>", "")),
            "Höre: \n".to_owned(),
            vec![],
        ),
        ("A stray</｜DSML｜invoke> mark<｜DSML｜".to_owned(), "A stray mark".to_owned(), vec![]),
        (format!("The <tool_call> tag: {HERMES}"), "The <tool_call> tag: ".to_owned(), vec![CALL]),
        (format!("Hm {HERMES}</think>No."), "No.".to_owned(), vec![]),
    ];
    let whole = whole.map(|markup| {
        (format!("Søker 東京.{markup} Wait."), "Søker 東京. Wait.".to_owned(), vec![CALL])
    });
    whole.into_iter().chain(kept.map(|text| (text.clone(), text, vec![]))).chain(others).collect()
}

#[tokio::test]
async fn any_chunking_of_a_stream_gives_the_same_message() {
    let (mut random, tool) = (fastrand::Rng::with_seed(5), echo());
    for (content, prose, leaked) in leaks() {
        for round in 0..40 {
            let mut pieces = |text: &str| {
                Vec::from_iter(
                    text.split_inclusive(|_| random.u8(..=round % 8) == 0).map(str::to_owned),
                )
            };
            let call = pieces(r#"{"city":"Tromsø 🌧"}"#).into_iter().map(|piece| json!({ "tool_calls": [{ "index": 0, "id": "a", "function": { "name": "other", "arguments": piece } }] }));
            let deltas =
                pieces(&content).into_iter().map(|piece| json!({ "content": piece })).chain(call);
            let ending = if round % 2 == 0 {
                "\n\n"
            } else {
                "\r\n\r\n: ping\r\n\r\nevent: ping\ndata: ping\n\n"
            };
            let wire = deltas
                .map(|delta| {
                    format!("data: {}{ending}", json!({ "choices": [{ "delta": delta }] }))
                })
                .collect::<String>()
                + "data: [DONE]";
            let bytes = Vec::from_iter(
                wire.as_bytes()
                    .split_inclusive(|_| random.u8(..20) == 0)
                    .map(|piece| Ok::<_, Infallible>(piece.to_vec())),
            );
            let response =
                http::Response::new(reqwest::Body::wrap_stream(futures::stream::iter(bytes)));

            let mut text = String::new();
            let mut emit = |chunk| match chunk {
                Chunk::Text(more) => text += &more,
                _ => text.clear(),
            };
            let reading = crate::wire::Reading {
                service: "Acme",
                silence: Duration::MAX,
                ..Default::default()
            };
            let answer =
                stream::read(&reading, response.into(), Assembler::new(vec![&tool]), &mut emit)
                    .await
                    .unwrap();
            let calls = Vec::from_iter(
                answer
                    .completion
                    .calls
                    .iter()
                    .map(|call| format!("{} {}", call.name, call.arguments)),
            );
            assert_eq!(
                (&text, calls),
                (
                    &prose,
                    [&[r#"other {"city":"Tromsø 🌧"}"#], &leaked[..]]
                        .concat()
                        .into_iter()
                        .map(String::from)
                        .collect()
                ),
                "{content}"
            );
        }
    }
}

#[tokio::test]
async fn a_leaked_call_fills_in_its_empty_twin_and_runs_once() {
    let server =
        ScriptedModel::start([Reply::text(DSML).and_call("echo", json!({})), Reply::text("Done.")]);
    assert_eq!(reply_from(&server).await.text(), "Done.");
    assert_eq!(server.heard("tool"), [r#"{"city":"7","days":2}"#]);
}
