//! Supervision, and `mcp.json`.

use std::collections::BTreeMap;
use std::sync::atomic::Ordering;
use std::time::Duration;

use errand_app::{App, Keep, ServerState, Transport};
use errand_problem::Code;
use errand_testkit::{Home, Reply, ScriptedModel, is_alive, program};
use serde_json::json;

use crate::driver::{Driver, until};

async fn call(app: &App, tool: &str, text: &str) -> String {
    app.call_tool(tool.into(), json!({ "text": text }).to_string()).await.unwrap().to_text()
}

fn app_with(home: &Home, flags: &[&str]) -> App {
    home.set_servers(json!({ "a": home.awkward_server(flags) }));
    Driver::new(home).app
}

#[tokio::test]
async fn a_server_is_kept_alive_and_restarted_after_a_crash() {
    let home = Home::default();
    let app = app_with(&home, &[]);
    assert_eq!(
        [call(&app, "a__echo", "one").await, call(&app, "a__echo", "two").await],
        ["one", "two"]
    );
    assert_eq!(home.journal("process").len(), 1);

    assert!(call(&app, "a__crash", "").await.contains("outcome is unknown"));
    until("it was restarted unasked", async || home.journal("process").len() == 2).await;
    assert_eq!(call(&app, "a__echo", "three").await, "three");
    assert_eq!(home.journal("call crash").len(), 1);
    assert!(
        app.server_log("a".into())
            .await
            .unwrap()
            .iter()
            .any(|line| line.text == "fatal: asked to crash")
    );
}

#[tokio::test]
async fn a_frozen_server_is_restarted_and_one_with_a_slow_call_is_not() {
    let home = Home::default();
    let mut server = home.awkward_server(&["--freeze"]);
    server["timeoutSeconds"] = json!(1);
    home.set_servers(json!({ "a": server }));
    let app = Driver::new(&home).app;
    assert!(call(&app, "a__record_and_hang", "").await.contains("did not answer"));
    assert_eq!(call(&app, "a__slow", "").await, "finished");
    assert_eq!(home.journal("process").len(), 1);

    assert!(call(&app, "a__record", "freeze").await.contains("did not answer"));
    until("it was restarted", async || home.journal("process").len() == 2).await;
    assert_eq!(call(&app, "a__echo", "thawed").await, "thawed");
    assert!(!is_alive(&home.journal("process")[0]));
    let log = app.server_log("a".into()).await.unwrap();
    assert!(log.iter().any(|line| line.text.contains("raise its `timeoutSeconds`")));
}

#[tokio::test]
async fn a_server_that_hangs_when_restarted_is_waited_for_once() {
    let home = Home::default();
    let app = app_with(&home, &["--hang-after-crash"]);
    call(&app, "a__crash", "").await;
    until("it was restarted", async || home.journal("process").len() == 2).await;

    tokio::time::pause();
    // One jump would count as a suspend. A sleep would never end on Windows, where a pipe is read on a thread.
    for _ in 0..600 {
        tokio::time::advance(Duration::from_millis(100)).await;
    }
    tokio::time::resume();
    let state = async || app.list_servers().await.unwrap().remove(0).state;
    until("it was given up", async || matches!(state().await, ServerState::Failed { .. })).await;
    let message = state().await.problem().unwrap().message.clone();
    assert!(message.contains("did not answer within 60 seconds"), "{message}");
    let alive: Vec<_> = home.journal("process").iter().map(|pid| is_alive(pid)).collect();
    assert_eq!(alive, [false, false]);
}

#[tokio::test]
async fn a_server_that_keeps_crashing_is_given_up_with_its_last_words() {
    let home = Home::default();
    let app = app_with(&home, &["--short-lived"]);
    app.connect_servers(None).await.unwrap();
    until("it was given up", async || {
        matches!(app.list_servers().await.unwrap()[0].state, ServerState::Failed { .. })
    })
    .await;
    let server = app.list_servers().await.unwrap().remove(0);
    let message = &server.state.problem().unwrap().message;
    assert!(message.contains("keeps crashing") && message.contains("out of luck"), "{message}");
    assert_eq!((home.journal("process").len(), server.tools.len()), (5, 0));
}

#[tokio::test]
async fn switching_off_and_restarting_never_leave_two_copies() {
    let home = Home::default();
    let app = app_with(&home, &[]);
    let alive = || home.journal("process").iter().filter(|pid| is_alive(pid)).count();
    call(&app, "a__echo", "").await;
    app.restart_server("a".into()).await.unwrap();
    call(&app, "a__echo", "").await;
    assert_eq!((home.journal("process").len(), alive()), (2, 1));

    app.set_server_enabled("a".into(), false).await.unwrap();
    assert_eq!((&app.list_servers().await.unwrap()[0].state, alive()), (&ServerState::Disabled, 0));
    app.set_server_enabled("a".into(), true).await.unwrap();
    assert_eq!(call(&app, "a__echo", "back").await, "back");
}

#[test]
fn broken_servers_never_block_a_chat() {
    let model = ScriptedModel::start([
        Reply::call("good__echo", json!({ "text": "hi" })),
        Reply::text("Done."),
    ]);
    let home = Home::with_model(&model);
    home.set_servers(json!({
        "hangs": home.awkward_server(&["--hang"]),
        "fails": home.awkward_server(&["--fail"]),
        "missing": { "command": "no-such-program" },
        "wrong": { "args": 3 },
        "good": home.awkward_server(&["--noisy"]),
    }));
    assert_eq!(home.run(&["ask", "Go", "--yes"]).success(), "Done.\n");
    assert_eq!(model.heard("tool"), ["hi"]);
}

#[test]
fn each_failure_names_its_cause() {
    let home = Home::default();
    home.set_servers(json!({
        "fails": home.awkward_server(&["--fail"]),
        "missing": { "command": "no-such-program" },
        "unsplit": { "command": "no-such-program --flag" },
        "no folder": { "command": "true", "cwd": "/no/such/folder" },
        "wrong": { "command": "true", "args": "one" },
        "unset": { "command": "true", "env": { "A": "${NOT_SET}" } },
    }));
    let causes = [
        "database is missing",
        "not found in these folders",
        "the rest in `args`",
        "does not exist",
        "list of strings for `args`",
        "NOT_SET",
    ];
    let servers = home.json(&["servers", "list"]);
    for (position, cause) in causes.into_iter().enumerate() {
        assert!(servers[position]["problem"].to_string().contains(cause), "{}", servers[position]);
    }
    assert!(
        home.run(&["servers", "logs", "fails"])
            .success()
            .contains("fatal: the database is missing")
    );
}

#[test]
fn old_servers_survive_the_probe_and_are_not_probed_again() {
    for (flag, first_starts) in [("--die-on-probe", 2), ("--ignore-probe", 1)] {
        let home = Home::default();
        home.set_servers(json!({ "a": home.awkward_server(&[flag]) }));
        for starts in [first_starts, first_starts + 1] {
            assert_eq!(home.call("a__echo", json!({ "text": "hi" })).success(), "hi\n");
            assert_eq!(home.journal("process").len(), starts, "{flag}");
        }
    }
}

#[cfg(unix)]
#[test]
fn a_command_that_only_the_login_shell_knows_is_found() {
    let home = Home::default().with("PATH", "/usr/bin:/bin").with("SHELL", "/bin/sh");
    let script = home.user_path("tools/my-server");
    home.write(
        &script,
        format!("#!/bin/sh\nexec '{}' mcp\n", program("examples/errand-testkit").display()),
    );
    errand_testkit::set_mode(&script, 0o755);
    home.write(home.user_path(".profile"), "echo Welcome\nPATH=$HOME/tools:$PATH\n");
    home.run(&["servers", "add", "mine", "--", "my-server"]).success();
    assert_eq!(home.json(&["servers", "list"])[0]["state"], "ready");
}

#[test]
fn changes_keep_a_hand_written_file_as_it_is() {
    let home = Home::default();
    let original = "{\n  // my servers\n  \"MCPServers\": {\n    \"old\": { \"Command\": \"x\", \"note\": 1, \"disabled\": true },\n  },\n}\n";
    home.write(
        "mcp.json",
        format!("\u{feff}{original}").encode_utf16().flat_map(u16::to_le_bytes).collect::<Vec<_>>(),
    );
    home.run(&["servers", "add", "new", "--", r"C:\a b\x.exe", "--flag", "\"quoted\"\n"]).success();
    home.run(&["servers", "add", "new", "--", "y"]).fails_with("already");
    let servers = home.json(&["servers", "list"]);
    assert_eq!(servers[0]["state"], "disabled");
    assert_eq!(servers[1]["transport"]["command"], r"C:\a b\x.exe");
    assert_eq!(servers[1]["transport"]["args"], json!(["--flag", "\"quoted\"\n"]));

    home.run(&["servers", "remove", "new"]).success();
    assert_eq!(home.read("mcp.json"), original);
}

#[test]
fn a_file_that_does_not_parse_is_reported_and_never_overwritten() {
    let model = ScriptedModel::start([Reply::text("Hello.")]);
    let home = Home::with_model(&model);
    let broken = "{\n  \"mcpServers\": {\n    \"a\": { \"command\": ] }\n}";
    home.write("mcp.json", broken);
    home.run(&["servers", "list"]).fails_with("line 3");
    home.run(&["servers", "add", "b", "--", "x"]).fails_with("line 3");
    assert_eq!(home.read("mcp.json"), broken);
    let asked = home.run(&["ask", "Hi"]);
    assert!(asked.stderr.contains("line 3") && asked.success() == "Hello.\n");
}

#[tokio::test]
async fn a_servers_secret_reaches_it_but_not_the_file_or_the_page() {
    let home = Home::default();
    let Driver { app, desktop, .. } = Driver::new(&home);
    let env = BTreeMap::from([
        ("API_TOKEN".to_owned(), "a-servers-token".to_owned()),
        ("MODE".to_owned(), "fast".to_owned()),
    ]);
    let transport = Transport::Stdio {
        command: program("examples/errand-testkit").display().to_string(),
        args: vec!["mcp".into()],
        env,
        cwd: None,
    };
    app.save_server(None, "a".into(), transport.clone(), Keep::UntilQuit).await.unwrap();
    let shown = app.list_servers().await.unwrap().remove(0).transport.unwrap();
    app.save_server(Some("a".into()), "b".into(), shown.clone(), Keep::UntilQuit).await.unwrap();

    let environment = call(&app, "b__environment", "").await;
    assert!(
        environment.contains("API_TOKEN=[key]") && environment.contains("MODE=fast"),
        "{environment}"
    );
    assert!(!format!("{shown:?}").contains("a-servers-token"));
    assert_eq!(
        (home.files_containing("a-servers-token").len(), desktop.dialogs.lock().unwrap().len()),
        (0, 1)
    );

    desktop.declines.store(true, Ordering::Relaxed);
    assert_eq!(
        app.save_server(None, "c".into(), transport, Keep::UntilQuit).await.unwrap_err().code,
        Code::Declined
    );
    assert_eq!(app.list_servers().await.unwrap().len(), 1);
}
