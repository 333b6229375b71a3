//! Which of a server's values are secret, and editing a server without losing any.

use errand_agent::{Effect, Subject};
use errand_app::{App, ChatOptions, Keep, SecretChoices, Transport};
use errand_problem::Result;
use errand_testkit::{Home, Reply, ScriptedModel};
use serde_json::{Value, json};

use crate::driver::Driver;

const DOTS: &str = "••••••••";

fn command(args: &[&str], env: Value) -> Value {
    json!({ "type": "stdio", "command": "no-such-program", "args": args, "env": env })
}

fn transport(value: Value) -> Transport {
    serde_json::from_value(value).unwrap()
}

async fn save(
    app: &App,
    previous: Option<&str>,
    value: Value,
    secrets: &[(&str, bool)],
) -> Result<()> {
    let secrets =
        secrets.iter().map(|(label, is_secret)| ((*label).to_owned(), *is_secret)).collect();
    app.servers()
        .save_server_with(
            previous.map(str::to_owned),
            "a".into(),
            transport(value),
            secrets,
            Keep::UntilQuit,
        )
        .await
}

async fn shown(app: &App) -> Value {
    json!(app.list_servers().await.unwrap()[0].transport)
}

#[test]
fn a_secret_that_is_an_ordinary_word_stays_in_what_people_write() {
    let text = "How do I upgrade postgres for PLATFORM-12?";
    let model = ScriptedModel::start([
        Reply::call("a__echo", json!({ "text": "postgres, x7Kq-92LmZp4" })),
        Reply::call("create_file", json!({ "path": "a.txt", "content": text })),
        Reply::text("So."),
        Reply::text("So."),
    ]);
    let home = Home::with_model(&model);
    let mut server = home.awkward_server(&[]);
    for (name, value) in [
        ("POSTGRES_PASSWORD", "postgres"),
        ("JIRA_PROJECT_KEY", "PLATFORM"),
        ("TOKEN", "x7Kq-92LmZp4"),
    ] {
        server["env"][name] = value.into();
    }
    home.set_servers(json!({ "a": server }));
    home.run_with_input(&["chat", "--yes"], format!("Go\n{text}\n")).success();
    assert_eq!(
        (model.heard("user")[1].as_str(), model.heard("tool")[0].as_str()),
        (text, "postgres, [key]")
    );
    let diff = &home.last_chat()["messages"][1]["parts"][1]["preview"]["diff"];
    assert!(diff.as_str().unwrap().contains(text), "{diff}");
}

#[tokio::test]
async fn what_looks_like_a_token_is_warned_of_and_can_be_put_away() {
    let token = "9f2c7e1ab04d4c58a6e3";
    let remote = json!({ "type": "remote", "url": format!("http://127.0.0.1:9/s/{token}/mcp"), "headers": {} });
    for (value, label, secret) in [
        (remote, "url", token),
        (
            command(&["-y", "some-server", "-k", "hunter2hunter2"], json!({})),
            "-k",
            "hunter2hunter2",
        ),
        (command(&[], json!({ "DSN": format!("https://{token}@sentry.test/1") })), "DSN", token),
        (command(&["me:sesame@tcp(db)/app"], json!({})), "argument 1", "sesame"),
        (command(&[], json!({ "PG": "host=db password=sesame" })), "PG", "sesame"),
    ] {
        let home = Home::default();
        let app = Driver::new(&home).app;
        let values = app
            .servers()
            .server_values(None, transport(value.clone()), SecretChoices::new())
            .await
            .unwrap();
        let warned =
            values.iter().filter(|value| value.warning.is_some()).map(|value| value.label.as_str());
        assert_eq!(Vec::from_iter(warned), [label]);
        save(&app, None, value, &[(label, true)]).await.unwrap();
        let view = shown(&app).await;
        assert!(!home.read("mcp.json").contains(secret) && !view.to_string().contains(secret));
        let before = home.read("mcp.json");
        save(&app, Some("a"), view, &[]).await.unwrap();
        assert_eq!(home.read("mcp.json"), before);
    }
    let run = Home::default().run(&["servers", "add", "a", "--", "run", "-k", "hunter2hunter2"]);
    assert!(
        run.stderr.contains("would stay in mcp.json") && run.stderr.contains("--secret="),
        "{run:?}"
    );
}

#[tokio::test]
async fn a_value_can_be_called_plain_but_not_once_it_is_hidden() {
    let home = Home::default();
    let app = Driver::new(&home).app;
    let env = json!({ "JIRA_PROJECT_KEY": "PLATFORM", "JIRA_TOKEN": "sesame" });
    save(&app, None, command(&[], env), &[("JIRA_PROJECT_KEY", false)]).await.unwrap();
    save(&app, Some("a"), shown(&app).await, &[("JIRA_TOKEN", false)]).await.unwrap();
    assert_eq!(
        shown(&app).await["env"],
        json!({ "JIRA_PROJECT_KEY": "PLATFORM", "JIRA_TOKEN": DOTS })
    );
    assert!(
        home.read("mcp.json").contains("PLATFORM") && !home.read("mcp.json").contains("sesame")
    );
}

#[tokio::test]
async fn hidden_values_survive_text_beside_them_and_arguments_above_them() {
    let home = Home::default();
    let app = Driver::new(&home).app;
    let args = ["postgres://me:one@db/a", "--token", "two", "postgres://me:three@db/b"];
    save(&app, None, command(&args, json!({ "AUTH": "four" })), &[]).await.unwrap();
    let stored = || {
        serde_json::from_str::<Value>(&home.read("mcp.json")).unwrap()["mcpServers"]["a"].clone()
    };
    let before = stored();

    let edited = command(
        &["--verbose", DOTS, "more", "--token", DOTS, DOTS],
        json!({ "AUTH": format!("Bearer {DOTS}") }),
    );
    save(&app, Some("a"), edited, &[]).await.unwrap();
    let (old, after) = (&before["args"], stored());
    assert_eq!(after["args"], json!(["--verbose", old[0], "more", "--token", old[2], old[3]]));
    assert_eq!(after["env"]["AUTH"], format!("Bearer {}", before["env"]["AUTH"].as_str().unwrap()));
    let fault = app.server_details("a".into()).await.unwrap_err();
    assert!(fault.message.contains("no-such-program"), "every secret is still there: {fault}");

    for wrong in [
        command(&[DOTS], json!({})),
        command(&[], json!({ "AUTH": "•••••" })),
        command(&[], json!({ "B": DOTS })),
    ] {
        assert!(
            save(&app, Some("a"), wrong, &[]).await.unwrap_err().message.contains("is not known")
        );
    }
    assert_eq!(stored(), after);
}

#[tokio::test]
async fn an_entry_with_a_bad_field_is_edited_without_losing_the_others() {
    let home = Home::default();
    let app = Driver::new(&home).app;
    for (field, value) in
        [("timeoutSeconds", json!("soon")), ("args", json!("--one")), ("type", json!("pipe"))]
    {
        home.set_servers(
            json!({ "a": { "command": "no-such-program", "env": { "A": "b" }, field: value } }),
        );
        let view = shown(&app).await;
        assert_eq!(view["env"], json!({ "A": "b" }));
        save(&app, Some("a"), view, &[]).await.unwrap();
        assert!(home.read("mcp.json").contains(r#""A":"b""#));
    }
    home.set_servers(json!({ "a": { "command": "run", "env": ["A=b"] } }));
    let refusal = save(&app, Some("a"), command(&[], json!({})), &[]).await.unwrap_err();
    assert!(refusal.message.contains("`env`") && home.read("mcp.json").contains("A=b"));
}

#[tokio::test]
async fn a_renamed_server_keeps_its_rules_and_its_switches() {
    let home = Home::default();
    home.set_servers(json!({ "old": home.awkward_server(&[]) }));
    let mut driver = Driver::new(&home);
    let chat = driver.send("1 + 1").await;
    driver.reply().await;
    let (app, mut options) = (driver.app, ChatOptions::default());
    (options.servers_off, options.tools_off) = (vec!["old".into()], vec!["old__echo".into()]);
    app.request("set_chat_options", json!({ "chat": chat, "options": options })).await.unwrap();
    app.set_rule(Subject::Tool("old__record".into()), Effect::Deny).await.unwrap();
    app.set_rule(Subject::ServerReadOnly("old".into()), Effect::Allow).await.unwrap();

    save(&app, Some("old"), shown(&app).await, &[]).await.unwrap();
    let subjects =
        Vec::from_iter(app.list_rules().await.unwrap().into_iter().map(|rule| rule.subject));
    assert_eq!(subjects, [Subject::ServerReadOnly("a".into()), Subject::Tool("a__record".into())]);
    let options = app.open_chat(chat).await.unwrap().options;
    assert_eq!(
        (options.servers_off, options.tools_off),
        (vec!["a".into()], vec!["a__echo".into()])
    );
}
