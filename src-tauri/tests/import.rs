//! `errand servers import`

use errand_testkit::{HAS_KEYCHAIN, Home, Run};
use serde_json::{Value, json};

fn import(home: &Home, text: impl AsRef<[u8]>) -> Run {
    import_from(home, "editor/list", text)
}

fn import_from(home: &Home, path: &str, text: impl AsRef<[u8]>) -> Run {
    home.write(home.user_path(path), text);
    home.run(&["servers", "import", path])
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
            json!({ "command": "run", "args": ["-y"], "cwd": "/a" }),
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
    import_from(&home, "project/.editor/list", r#"{ "servers": { "s": { "command": "run", "args": ["${workspaceFolder}"], "envFile": "${workspaceFolder}/.env" } } }"#).success();
    assert_eq!(
        servers(&home)["s"],
        json!({ "command": "run", "args": [home.user_path("project")], "env": { "MODE": "fast" }, "cwd": home.user_path("project") })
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
    assert!(!run.stdout.contains("a-copied-token"), "{run:?}");
    assert_eq!(run.stdout.contains("Set NEW_API_TOKEN"), !HAS_KEYCHAIN, "{run:?}");
    let saved = servers(&home);
    let token = saved["new"]["env"]["API_TOKEN"].as_str().unwrap();
    assert!(
        if HAS_KEYCHAIN {
            token.starts_with("${keychain:new/")
        } else {
            token == "${NEW_API_TOKEN}"
        },
        "{token}"
    );
    assert_eq!(
        saved,
        json!({ "old": { "command": "mine" }, "new": { "command": "run", "env": { "API_TOKEN": token } } })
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
    let url = &servers(&home)["s"]["url"];
    if HAS_KEYCHAIN {
        assert!(url.as_str().unwrap().starts_with("http://me:${keychain:s/url/"), "{url}");
    } else {
        assert_eq!(url, "http://me:${S_URL}@${HOST}/mcp");
    }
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

#[test]
fn claude_codes_servers_keep_their_project_and_stay_off() {
    let home = Home::default();
    let (project, run) = (home.user_path("site"), json!({ "command": "run" }));
    let own = json!({ "mcpServers": { "on": run, "off": run }, "disabledMcpServers": ["off", "unused"], "disabledMcpjsonServers": ["refused"] });
    let list = json!({ "mcpServers": { "mine": run, "unused": run }, "projects": { project.to_str().unwrap(): own } });
    home.write(home.user_path(".claude.json"), list.to_string());
    home.write(
        project.join(".mcp.json"),
        json!({ "mcpServers": { "shared": run, "refused": run } }).to_string(),
    );
    for file in [".claude.json", "site/.mcp.json"] {
        assert!(home.run(&["servers", "import", file]).success().contains("added switched off"));
    }
    for (name, is_off, cwd) in [
        ("mine", false, None),
        ("unused", true, None),
        ("on", false, project.to_str()),
        ("off", true, project.to_str()),
        ("shared", false, project.to_str()),
        ("refused", true, project.to_str()),
    ] {
        let server = &servers(&home)[name];
        assert_eq!((server["disabled"] == true, server["cwd"].as_str()), (is_off, cwd), "{name}");
    }
}

#[test]
fn gemini_clis_servers_stay_off_and_their_variables_are_variables() {
    let home = Home::default();
    let run = json!({ "command": "run", "args": ["$HOME/Notes", "--user=$USER"] });
    let list = json!({ "mcp": { "excluded": ["excluded"] }, "mcpServers": { "on": run, "excluded": run, "Disabled": run } });
    home.write(home.user_path(".gemini/settings.json"), list.to_string());
    home.write(
        home.user_path(".gemini/mcp-server-enablement.json"),
        r#"{ "disabled": { "enabled": false } }"#,
    );
    home.run(&["servers", "import", ".gemini/settings.json"]).success();
    let servers = servers(&home);
    assert_eq!(
        ["on", "excluded", "Disabled"].map(|name| servers[name]["disabled"] == true),
        [false, true, true]
    );
    assert_eq!(
        (&servers["on"]["args"], &servers["on"]["cwd"]),
        (&json!(["${userHome}/Notes", "--user=${USER}"]), &Value::Null)
    );
}

#[test]
fn claude_desktop_is_found_where_windows_packages_keep_their_files() {
    let home = Home::default();
    let list = "Local/Packages/Claude_a1b2/LocalCache/Roaming/Claude/claude_desktop_config.json";
    home.write(home.user_path(list), r#"{ "mcpServers": { "s": { "command": "run" } } }"#);
    let local = home.user_path("Local").display().to_string();
    assert_eq!(
        home.with("LOCALAPPDATA", local).json(&["servers", "import", "--preview"])[0]["name"],
        "s"
    );
}
