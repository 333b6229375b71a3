//! Past each limit comes a clear refusal, and the history stays usable.

use errand_testkit::{Home, Reply, ScriptedModel};
use serde_json::{Map, Value, json};

use crate::driver::{exported_chat, import};

fn nested(depth: usize) -> String {
    format!("{}1{}", r#"{"a":"#.repeat(depth), "}".repeat(depth))
}

#[test]
fn a_message_and_a_line_of_input() {
    let home = Home::default();
    home.run_with_input(&["ask", "-"], "a".repeat((2 << 20) + 1)).fails_with("limit of 2 MiB");
    home.run_with_input(&["ask", "-"], "a".repeat((16 << 20) + 1)).fails_with("limit of 2 MiB");
    home.run_with_input(&["chat"], "a".repeat(16 << 20)).fails_with("limit of 16 MiB");
    assert_eq!(home.json(&["history", "list"]), json!([]));
}

#[test]
fn a_stream_event_and_the_calls_of_an_answer() {
    let calls =
        (0..=1_000).fold(Reply::default(), |reply, _| reply.and_call("current_time", json!({})));
    let model = ScriptedModel::start([Reply::text(&"a".repeat(17 << 20)), calls]);
    let home = Home::with_model(&model);
    home.run(&["ask", "Go"]).fails_with("larger than 16 MiB");
    home.run(&["ask", "Go"]).fails_with("limit of 1000 tool calls");
    assert_eq!(model.requests().len(), 2);
}

#[test]
fn an_answer_that_never_ends() {
    let piece = json!({ "choices": [{ "delta": { "tool_calls": [{ "index": 0, "function": { "arguments": "a".repeat(1 << 20) } }] } }] });
    let model = ScriptedModel::start([Reply::events(vec![piece; 17])]);
    Home::with_model(&model).run(&["ask", "Go"]).fails_with("passed the limit of 16 MiB");
}

#[test]
fn json_that_is_too_deep_never_makes_a_chat_unreadable() {
    let code = "let value = 1; for (let n = 0; n < 125; n++) value = [value]; return value;";
    let deep = Reply::call("current_time", nested(127).into())
        .and_call("current_time", nested(200_000).into())
        .and_call("a__echo", json!({}))
        .and_call("run_code", json!({ "code": code }));
    let model = ScriptedModel::start([
        deep,
        Reply::call("a__echo", nested(100).into()),
        Reply::text("Done."),
    ]);
    let home = Home::with_model(&model);
    home.set_servers(json!({ "a": home.awkward_server(&["--result-depth=300"]) }));
    home.run(&["ask", "Go", "--yes"]).success();
    let heard = model.heard("tool");
    assert!(
        heard.len() == 5 && heard.iter().all(|result| result.contains("100 levels")),
        "{heard:#?}"
    );
    assert_eq!(import(&Home::default(), home.run(&["history", "export"]).success())["messages"], 2);
}

#[test]
fn a_chat_that_is_too_deep_is_skipped_by_an_import() {
    let report = import(
        &Home::default(),
        format!("[{}, {}]", nested(5_000), exported_chat("One", 100, &["Hi"])),
    );
    assert_eq!([&report["chats"], &report["skipped_count"]], [1, 1]);
}

#[test]
fn an_import() {
    let home = Home::default();
    std::fs::File::create(home.user_path("huge")).unwrap().set_len((4 << 30) + 1).unwrap();
    home.run(&["history", "import", "huge"]).fails_with("limit of 4 GiB");
}

#[test]
fn a_tool_result_and_a_servers_tools() {
    let home = Home::default();
    home.set_servers(json!({ "a": home.awkward_server(&["--result-bytes=17000000"]), "b": home.awkward_server(&["--tools=5000"]) }));
    let run = home.call("a__record", json!({}));
    assert!(run.code == Some(1) && format!("{run:?}").contains("16 MiB"), "{run:?}");
    assert!(home.run(&["servers", "list"]).stdout.contains("more than 5000 tools"));
}

#[test]
fn servers_and_a_pasted_command() {
    let home = Home::default();
    let off = |number| (format!("s{number}"), json!({ "command": "run", "disabled": true }));
    home.set_servers(Value::Object(Map::from_iter((0..500).map(off))));
    home.run(&["servers", "add", "more", "--", "run"]).fails_with("500");
    home.run(&["servers", "remove", "s0"]).success();
    home.run_with_input(&["servers", "import", "-"], "run ".repeat(9_000))
        .fails_with("limit of 32 KiB");
}
