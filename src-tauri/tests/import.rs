//! `errand servers import`

use errand_testkit::{Home, Run};
use serde_json::{Value, json};

fn import(home: &Home, text: impl AsRef<[u8]>) -> Run {
    home.write(home.user_path("project/.editor/list"), text);
    home.run(&["servers", "import", "project/.editor/list"])
}

fn servers(home: &Home) -> Value {
    serde_json::from_str::<Value>(&home.read("mcp.json")).unwrap()["mcpServers"].take()
}

#[test]
fn each_apps_form_becomes_ours() {
    let plain = json!({ "command": "run", "args": ["-y"] });
    for (text, expected) in [
        (
            r#"{ "mcpServers": { "s": { "command": "run", "args": ["-y"], "autoApprove": ["x"], "trust": true, }, }, } // mine"#,
            plain.clone(),
        ),
        (r#""mcpServers": { "s": { "command": "run", "args": ["-y"] } }"#, plain.clone()),
        ("```json\n{ \"s\": { \"command\": \"run\", \"args\": [\"-y\"] } }\n```", plain.clone()),
        (r#""s": { "command": "run", "args": ["-y"] },"#, plain.clone()),
        (
            r#"{ "projects": { "/a": { "mcpServers": { "s": { "type": "stdio", "command": "run", "args": ["-y"] } } } } }"#,
            plain.clone(),
        ),
        (
            r#"{ "context_servers": { "s": { "command": { "path": "run", "args": ["-y"] } } } }"#,
            plain.clone(),
        ),
        (
            r#"{ "mcp": { "servers": { "s": { "type": "sse", "url": "http://localhost:1", "headers": { "X-Key": "${input:api-key}" } } } } }"#,
            json!({ "type": "sse", "url": "http://localhost:1", "headers": { "X-Key": "${API_KEY}" } }),
        ),
        (
            r#"{ "mcpServers": { "s": { "serverUrl": "http://localhost:1", "disabled": true } } }"#,
            json!({ "url": "http://localhost:1", "disabled": true }),
        ),
        (
            r#"{ "mcpServers": { "s": { "httpUrl": "http://localhost:1", "timeout": 30000, "headers": { "Authorization": "Bearer $TOKEN" } } } }"#,
            json!({ "url": "http://localhost:1", "headers": { "Authorization": "Bearer ${TOKEN}" }, "timeoutSeconds": 30.0 }),
        ),
        (
            "model = 'x'\n[mcp_servers.s]\ncommand = 'run'\nenv_vars = ['A']\nenabled = false\ndisabled_tools = ['rm']\n",
            json!({ "command": "run", "env": { "A": "${A}" }, "disabled": true, "excludeTools": ["rm"] }),
        ),
    ] {
        let home = Home::default();
        import(
            &home,
            format!("\u{feff}{text}").encode_utf16().flat_map(u16::to_le_bytes).collect::<Vec<_>>(),
        )
        .success();
        assert_eq!(servers(&home), json!({ "s": expected }), "{text}");
    }
}

#[test]
fn a_projects_folder_and_env_file_are_filled_in() {
    let home = Home::default();
    home.write(home.user_path("project/.env"), "MODE=fast");
    import(&home, r#"{ "servers": { "s": { "command": "run", "args": ["${workspaceFolder}"], "envFile": "${workspaceFolder}/.env" } } }"#).success();
    assert_eq!(
        servers(&home)["s"],
        json!({ "command": "run", "args": [home.user_path("project")], "env": { "MODE": "fast" } })
    );
}

#[test]
fn it_reports_each_entry_overwrites_nothing_and_copies_no_secret() {
    let home = Home::default();
    home.set_servers(json!({ "old": { "command": "mine" } }));
    let list = json!({ "mcpServers": { "old": { "command": "theirs" }, "bad": { "args": [] }, "new": { "command": "run", "env": { "API_TOKEN": "a-copied-token" } } } });
    let run = import(&home, list.to_string());
    let outcomes: Vec<&str> =
        run.stdout.lines().filter_map(|line| line.split(' ').next()).collect();
    assert_eq!((run.code, outcomes), (Some(1), vec!["skipped", "failed", "added"]));
    assert!(
        run.stdout.contains("Set NEW_API_TOKEN") && !run.stdout.contains("a-copied-token"),
        "{run:?}"
    );
    assert_eq!(
        servers(&home),
        json!({ "old": { "command": "mine" }, "new": { "command": "run", "env": { "API_TOKEN": "${NEW_API_TOKEN}" } } })
    );
}

#[test]
fn a_preview_or_a_bad_file_changes_nothing() {
    let home = Home::default();
    import(&home, "{\n\"mcpServers\": ]").fails_with("line 2");
    import(&home, r#"{ "theme": "dark" }"#).fails_with("holds no MCP servers");
    home.write(home.user_path("list"), r#"{ "s": { "command": "run" } }"#);
    assert_eq!(home.json(&["servers", "import", "list", "--preview"])[0]["outcome"], "new");
    assert!(!home.path("mcp.json").exists());
}

#[test]
fn a_password_beside_a_variable_is_not_copied() {
    let home = Home::default().with("HOST", "localhost:1");
    let report = import(&home, r#"{ "s": { "url": "http://me:a-copied-word@${HOST}/mcp" } }"#);
    assert!(!format!("{report:?}").contains("a-copied-word"), "{report:?}");
    assert_eq!(servers(&home)["s"]["url"], "http://me:${S_URL}@${HOST}/mcp");
}

#[test]
fn settings_that_errand_lacks_are_reported() {
    let list = r#"{ "s": { "httpUrl": "http://localhost:1", "startup_timeout_sec": 9, "oauth": { "clientId": "a", "redirectUri": "b" } } }"#;
    let report = import(&Home::default(), list).success();
    assert!(report.contains("no such setting: startup_timeout_sec, redirectUri."), "{report}");
}

#[test]
fn a_name_in_two_apps_is_new_once() {
    let home = Home::default();
    home.write(home.user_path(".cursor/mcp.json"), r#"{ "s": { "command": "a" } }"#);
    home.write(home.user_path(".codex/config.toml"), "[mcp_servers.s]\ncommand = 'b'");
    let report = home.json(&["servers", "import", "--preview"]);
    assert_eq!([&report[0]["outcome"], &report[1]["outcome"]], ["new", "skipped"]);
}

#[test]
#[cfg(target_os = "linux")]
fn piped_text_is_previewed_and_waits_for_consent_at_a_terminal() {
    use std::io::Write;
    use std::process::{Command, Stdio};

    for (answer, is_added) in [("n\n", false), ("y\n", true)] {
        let home = Home::default();
        let line =
            format!("echo run --fast | {:?} servers import -", errand_testkit::program("errand"));
        let mut terminal = Command::new("script");
        terminal.args(["-qec", &line, "/dev/null"]).env_clear().envs(&home.env);
        let mut terminal = terminal.stdin(Stdio::piped()).stdout(Stdio::piped()).spawn().unwrap();
        terminal.stdin.as_ref().unwrap().write_all(answer.as_bytes()).unwrap();
        let _open = terminal.stdin.take();
        let shown = Run::from(terminal.wait_with_output().unwrap()).success();
        assert!(shown.split_once("Add the new ones?").unwrap().0.contains("run --fast"), "{shown}");
        assert_eq!(home.path("mcp.json").exists(), is_added);
    }
}
