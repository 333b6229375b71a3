//! The outside interface: commands, exit codes, output and variables.

use errand_testkit::{Home, Reply, ScriptedModel};
use serde_json::{Value, json};

#[test]
fn ask_prints_only_the_reply_on_standard_output() {
    let call = Reply::text("Let me see.")
        .reasoning("Hmm.")
        .and_call("current_time", json!({ "timezone": "PST" }));
    let model = ScriptedModel::start([call, Reply::text("It is late.")]);
    let run = Home::with_model(&model).run_with_input(&["ask", "-"], "What time\nis it?\n");
    assert!(run.stderr.contains("[done] current_time"), "{run:?}");
    assert_eq!(run.success(), "Let me see.\n\nIt is late.\n");
    assert_eq!(model.heard("user"), ["What time\nis it?"]);
    assert!(model.heard("tool")[0].contains("America/Los_Angeles"));
}

#[test]
fn ask_with_json_prints_one_event_to_a_line() {
    let model = ScriptedModel::start([Reply::text("Two words")]);
    let output = Home::with_model(&model).run(&["ask", "Hi", "--json"]).success();
    let events: Vec<Value> =
        output.lines().map(|line| serde_json::from_str(line).unwrap()).collect();
    let kinds: Vec<_> = events.iter().map(|event| event["type"].as_str().unwrap()).collect();
    assert_eq!(kinds, ["started", "model", "text", "text", "finished"]);
    assert_eq!(
        (&events[3]["text"], &events[4]["message"]["status"]),
        (&json!("words"), &json!("done"))
    );
}

#[test]
fn chat_remembers_until_a_new_one_starts() {
    let model = ScriptedModel::start(["One.", "Two.", "Three."].map(Reply::text));
    let home = Home::with_model(&model);
    assert_eq!(
        home.run_with_input(&["chat"], "a\nb\n/new\nc\n/exit\nd\n").success(),
        "One.\nTwo.\nThree.\n"
    );
    let counts: Vec<_> = model
        .requests()
        .iter()
        .map(|request| request["messages"].as_array().unwrap().len())
        .collect();
    assert_eq!(counts, [2, 4, 2]);
    let older = home.json(&["history", "list"])[1]["id"].as_str().unwrap().to_owned();
    assert!(home.run(&["history", "show", &older]).success().contains("\n\nTwo."));
}

#[test]
fn exit_codes_tell_failure_from_wrong_usage() {
    let home = Home::default();
    assert_eq!(
        home.call("calculator", json!({ "operation": "add", "a": 2, "b": 3 })).success(),
        "5\n"
    );
    home.call("calculator", json!({ "expression": "1/0" })).fails_with("division by zero");
    home.run(&["tools", "call", "calculator", "{oops"]).fails_with("not a JSON object");
    home.run(&["tools", "call", "nothing"]).fails_with("no tool named");
    home.run(&["history", "show", "../nothing"]).fails_with("no chat");
    home.run(&["ask", " "]).fails_with("empty");
    for wrong in [&["ask"][..], &["tools"], &["frobnicate"], &["ask", "Hi", "--max-rounds", "0"]] {
        assert_eq!(home.run(wrong).code, Some(2), "{wrong:?}");
    }
}

#[test]
fn one_list_holds_native_built_in_and_server_tools() {
    let home = Home::default();
    home.set_servers(json!({ "My Server (beta)": home.awkward_server(&[]) }));
    let tools = home.json(&["tools", "list"]);
    for name in ["calculator", "current_time", "create_file", "list_files", "My_Server_beta__echo"]
    {
        assert!(tools.as_array().unwrap().iter().any(|tool| tool["name"] == name), "{name}");
    }
}

#[test]
fn a_flag_beats_the_environment_which_beats_files() {
    let model = ScriptedModel::start((0..5).map(|_| Reply::text("Hello.")));
    model.offer(&["settings", "home", "given", "environment", "flag"]);
    let mut home = Home::with_model(&model);
    home.write(home.user_path(".env"), "LLM_MODEL=given");
    home.write("settings.toml", "[Providers.NVIDIA]\r\nModel = 'settings'\r\n");
    home.run(&["ask", "Hi"]).success();
    home.write(".env", "LLM_MODEL=home");
    home.run(&["ask", "Hi"]).success();
    home.run(&["ask", "Hi", "--env-file", ".env"]).success();
    home = home.with("LLM_MODEL", "environment");
    home.run(&["ask", "Hi", "--env-file", ".env"]).success();
    home.run(&["ask", "Hi", "--model", "flag"]).success();

    let models: Vec<Value> =
        model.requests().iter().map(|request| request["model"].clone()).collect();
    assert_eq!(models, ["settings", "home", "given", "environment", "flag"]);
}

#[test]
fn offline_mode_refuses_a_remote_model_and_keeps_the_message() {
    let home = Home::default().with("NVIDIA_API_BASE", "https://model.invalid");
    home.run(&["ask", "Remember me"]).fails_with("Offline mode is on");
    assert_eq!(home.last_chat()["title"], "Remember me");
}

#[test]
fn damaged_settings_stop_a_chat_but_not_the_history() {
    let model = ScriptedModel::start([]);
    let home = Home::with_model(&model);
    home.write("settings.toml", "offline = 'yes'");
    home.run(&["ask", "Hi"]).fails_with("line 1: invalid type");
    home.write("settings.toml", "max_rounds = 5\noffline = maybe\n");
    home.run(&["ask", "Hi"]).fails_with("line 2");
    assert_eq!((home.last_chat()["status"].as_str(), model.requests().len()), (Some("failed"), 0));
}

#[cfg(target_os = "linux")]
#[test]
fn in_a_terminal_lines_can_be_edited_recalled_and_typed_ahead() {
    use std::io::Write;
    use std::process::{Command, Stdio};

    let home = Home::default();
    let errand = home.command(&[]);
    // `script` gives it a terminal.
    let mut terminal = Command::new("script");
    terminal.args(["-qec", &format!("'{}' chat", errand.get_program().display()), "/dev/null"]);
    terminal
        .envs(errand.get_envs().filter_map(|(name, value)| Some((name, value?))))
        .env("TERM", "xterm");
    let mut child = terminal.stdin(Stdio::piped()).stdout(Stdio::null()).spawn().unwrap();
    let mut keys = child.stdin.take().unwrap();
    keys.write_all(b"what is 2+3\x1b[D1\rwhat is 4+4\r\x1b[A0\r/exit\r").unwrap();
    assert!(child.wait().unwrap().success());
    let chat = home.last_chat();
    let asked = Vec::from_iter(
        chat["messages"].as_array().unwrap().iter().step_by(2).map(|it| &it["parts"][0]["text"]),
    );
    assert_eq!(asked, ["what is 2+13", "what is 4+4", "what is 4+40"]);
}
