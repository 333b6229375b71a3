//! Adding a server by pasting what its README gives.

use std::sync::atomic::Ordering;

use errand_app::{ImportOutcome, Keep, ServerChoice, ServerSource};
use errand_problem::Code;
use errand_testkit::{HAS_KEYCHAIN, Home, program};
use serde_json::json;

use crate::driver::Driver;

fn pasted(text: &str) -> ServerSource {
    ServerSource::Text { text: text.to_owned() }
}

#[tokio::test]
async fn each_form_gives_a_name_a_command_and_its_gaps() {
    let home = Home::default().with("KNOWN", "1");
    let app = Driver::new(&home).app;
    for (text, name, detail, gaps) in [
        ("https://mcp.tides.test/mcp", "tides", "https://mcp.tides.test/mcp", &[][..]),
        (
            "$ npx -y @acme/server-notes@latest /path/to/dir",
            "notes",
            "npx -y @acme/server-notes@latest /path/to/dir",
            &["/path/to/dir"],
        ),
        (
            "MODE=fast uvx mcp-server-git --repository ~/code",
            "git",
            "MODE=fast uvx mcp-server-git --repository ${userHome}/code",
            &[],
        ),
        (
            "```sh\n# Start it\ndocker run -i --rm \\\r\n  -e TEAM_TOKEN=<your token> \\\n  registry.test/acme/team-mcp-server:1\n```",
            "team",
            "docker run -i --rm -e TEAM_TOKEN=•••••••• registry.test/acme/team-mcp-server:1",
            &["<your token>"],
        ),
        (
            "claude mcp add -s user db -e A=$KNOWN B=$UNSET -- node db.js --port 1",
            "db",
            "A=${KNOWN} B=${UNSET} node db.js --port 1",
            &["${UNSET}"],
        ),
        (
            "claude mcp add --transport http crm https://crm.test/mcp --header “Authorization: Bearer YOUR_API_KEY”",
            "crm",
            "https://crm.test/mcp\nAuthorization: ••••••••",
            &["YOUR_API_KEY"],
        ),
        ("claude mcp add-json w '{\"command\":\"w\",\n\"args\":[\"<b\"]}'", "w", "w <b", &[]),
        ("mcp.tides.test/mcp", "tides", "https://mcp.tides.test/mcp", &[]),
        (
            "https://a.test/{TEAM_KEY}/mcp?user=your-name&x=1",
            "a",
            "https://a.test/{TEAM_KEY}/mcp?user=your-name&x=1",
            &["{TEAM_KEY}", "your-name"],
        ),
        (
            "docker run -p 80:80 -e TEAM_TOKEN -v $(pwd):/w img",
            "img",
            "TEAM_TOKEN=${TEAM_TOKEN} docker run -p 80:80 -e TEAM_TOKEN -v $(pwd):/w img",
            &["$(pwd)", "${TEAM_TOKEN}"],
        ),
        (
            "claude mcp add x db --user <value> --pin <value> --scope user",
            "x",
            "db --user <value> --pin <value>",
            &["<value>", "<value>"],
        ),
        (
            "A='pa$SWORD' B=p<a>ss db start-here Loading... know-your-customer /home/yourik",
            "db",
            "A=pa$SWORD B=p<a>ss db start-here Loading... know-your-customer /home/yourik",
            &[],
        ),
        (r"node C:\Tools\maps\index.js", "maps", r"node C:\Tools\maps\index.js", &[]),
        (
            r#""wiki": { "command": "wiki", "env": { "WIKI_KEY": "", "LANG": "en" }, },"#,
            "wiki",
            "LANG=en WIKI_KEY=\"\" wiki",
            &[""],
        ),
        (r#"{ "command": "npx", "args": ["-y", "mail-mcp"] }"#, "mail", "npx -y mail-mcp", &[]),
        (
            "[mcp_servers.docs]\nurl = \"https://docs.test/{{team}}/mcp\"",
            "docs",
            "https://docs.test/{{team}}/mcp",
            &["{{team}}"],
        ),
    ] {
        let found = app.preview_servers(pasted(text)).await.unwrap().remove(0);
        let found_gaps: Vec<&str> = found.placeholders.iter().map(|gap| &*gap.text).collect();
        assert_eq!((&*found.name, &*found.detail, &*found_gaps), (name, detail, gaps), "{text}");
    }
    for (text, cause) in [
        (" ", "is empty"),
        ("cd x && npm start", "needs a shell"),
        ("npm i x\nnpx x", "several commands"),
        ("npx 'x", "never closed"),
        ("{ \"a\": ", "line 1"),
    ] {
        assert!(
            app.preview_servers(pasted(text)).await.unwrap_err().message.contains(cause),
            "{text}"
        );
    }
}

#[tokio::test]
async fn gaps_are_filled_confirmed_whole_and_secrets_kept_out_of_the_file() {
    let home = Home::default();
    let Driver { app, desktop, .. } = Driver::new(&home);
    let source = pasted(&format!(
        "A_TOKEN=<YOUR_TOKEN> B_TOKEN=<YOUR_TOKEN> {} mcp /path/to/dir",
        program("examples/errand-testkit").display()
    ));
    let gaps = app.preview_servers(source.clone()).await.unwrap().remove(0).placeholders;
    assert_eq!(
        Vec::from_iter(gaps.iter().map(|gap| (gap.is_secret, gap.is_path))),
        [(false, true), (true, false), (true, false)]
    );
    let mut choice = ServerChoice::default();
    choice.name = "mine".into();
    choice.values = gaps
        .into_iter()
        .map(|gap| gap.variable)
        .zip(["/srv", "first-secret", "second-secret"].map(String::from))
        .collect();
    let add = |keep| app.add_servers(source.clone(), vec![choice.clone()], keep);

    if !HAS_KEYCHAIN {
        assert_eq!(add(Keep::Keychain).await.unwrap_err().code, Code::Keychain);
    }
    desktop.declines.store(true, Ordering::Relaxed);
    assert_eq!(
        (add(Keep::UntilQuit).await.unwrap_err().code, home.read("mcp.json")),
        (Code::Declined, String::new())
    );
    desktop.declines.store(false, Ordering::Relaxed);
    assert_eq!(add(Keep::UntilQuit).await.unwrap()[0].outcome, ImportOutcome::Added);
    assert_eq!(add(Keep::UntilQuit).await.unwrap()[0].outcome, ImportOutcome::Skipped);

    let dialog = desktop.dialogs.lock().unwrap().pop().unwrap();
    assert!(
        dialog.contains("A_TOKEN=first-secret B_TOKEN=second-secret")
            && dialog.ends_with("mcp /srv"),
        "{dialog}"
    );
    assert!(home.files_containing("-secret").is_empty());
    assert!(
        app.call_tool("mine__environment".into(), "{}".into())
            .await
            .unwrap()
            .to_text()
            .contains("B_TOKEN=[key]")
    );
}

#[test]
fn with_no_file_named_the_lists_of_other_apps_are_found() {
    let home = Home::default();
    home.run(&["servers", "import"]).fails_with("No other app's servers");
    home.write(
        home.user_path(".cursor/mcp.json"),
        json!({ "mcpServers": { "a": { "command": "a", "args": ["<your folder>"] } } }).to_string(),
    );
    home.write(home.user_path(".codex/config.toml"), "[mcp_servers.b]\ncommand = \"b\"");
    let report = home.json(&["servers", "import"]);
    assert_eq!(
        (&report[0]["detail"], &report[1]["outcome"]),
        (&json!("a \"<your folder>\""), &json!("added"))
    );
    assert!(report[0]["notes"][0].as_str().unwrap().contains("looks like a placeholder"));
}
