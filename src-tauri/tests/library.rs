//! Scripts that are kept: their review, their files, and what they may do.

use errand_agent::{Decision, Effect, Subject};
use errand_app::{Answer, QuestionKind};
use errand_mcp::{McpClient, ServerConfig, Transport};
use errand_problem::Code;
use errand_testkit::{FakeWeb, Home, Reply, ScriptedModel, program};
use serde_json::{Value, json};

use crate::driver::{Driver, new_file, offered};

fn counter() -> Value {
    let schema = json!({ "type": "object", "properties": { "by": { "type": "integer" } }, "required": ["by"] });
    json!({ "name": "count", "description": "Counts.", "input_schema": schema, "uses": [], "code": "store.set('n', (store.get('n') ?? 0) + args.by);\nreturn store.n;" })
}

fn writer() -> Value {
    json!({ "name": "write", "uses": ["create_file"], "code": "return (await tools.create_file(args)).action" })
}

#[test]
fn a_new_tool_works_in_the_same_turn_and_after_a_restart_with_no_model() {
    let model = ScriptedModel::start([
        Reply::call("create_tool", counter()),
        Reply::call("count", json!({ "by": 2 })),
        Reply::text("Two."),
    ]);
    let mut home = Home::with_model(&model);
    let lines = home.run(&["ask", "Make a counter", "--accept-scripts", "--json"]).success();
    let events = Vec::from_iter(lines.lines().filter_map(|line| {
        serde_json::from_str::<Value>(line).unwrap()["part"]["event"].as_str().map(str::to_owned)
    }));
    assert_eq!(events, ["generation", "tool_creation", "execution"]);
    assert!(offered(&model.requests()[1]).contains(&"count") && model.heard("tool")[1] == "2");
    assert!(
        home.read("scripts/count.js")
            .ends_with("*/\nstore.set('n', (store.get('n') ?? 0) + args.by);\nreturn store.n;\n")
    );

    home.env.retain(|name, _| !name.starts_with("NVIDIA"));
    assert_eq!(home.run(&["ask", "/count 3"]).success(), "5\n");
    assert_eq!(home.run(&["scripts", "run", "count", r#"{"by":1}"#]).success(), "6\n");
    assert_eq!(
        home.run(&[
            "scripts",
            "try",
            home.path("scripts/count.js").to_str().unwrap(),
            r#"{"by":1}"#
        ])
        .success(),
        "1\n"
    );
    assert_eq!(home.json(&["scripts", "runs", "count"])[0]["summary"], "6");
    home.run(&["scripts", "disable", "count"]).success();
    home.call("count", json!({ "by": 1 })).fails_with("no tool named `count`");
}

#[test]
fn an_editor_that_fails_is_reported_and_the_script_stays() {
    let home = Home::default().with("EDITOR", "false");
    home.run_with_input(&["scripts", "add", "-", "--accept-scripts"], counter().to_string())
        .success();
    home.run(&["scripts", "edit", "count"]).fails_with("`false` failed");
    assert_eq!(home.call("count", json!({ "by": 1 })).success(), "1\n");
}

#[test]
fn runs_side_by_side_lose_no_update_to_the_store() {
    let home = Home::default();
    home.run_with_input(&["scripts", "add", "-", "--accept-scripts"], counter().to_string())
        .success();
    let runs = [(); 4]
        .map(|()| home.command(&["scripts", "run", "count", r#"{"by":1}"#]).spawn().unwrap());
    let mut counts =
        runs.map(|run| errand_testkit::Run::from(run.wait_with_output().unwrap()).success());
    counts.sort();
    assert_eq!(counts, ["1\n", "2\n", "3\n", "4\n"]);
}

#[tokio::test]
async fn neither_yes_nor_always_allow_keeps_a_script() {
    let model = ScriptedModel::start([
        Reply::call("create_tool", counter()),
        Reply::text("No."),
        Reply::call("create_tool", counter()),
        Reply::text("No."),
    ]);
    let home = Home::with_model(&model);
    home.write("settings.toml", "scripts.trust = 'unasked'");
    let mut driver = Driver::new(&home);
    driver.app.set_rule(Subject::Tool("create_tool".into()), Effect::Allow).await.unwrap();
    assert!(home.run(&["ask", "Make it", "--yes"]).stderr.contains("--accept-scripts"));
    home.run(&["tools", "call", "create_tool", &counter().to_string(), "--yes"])
        .fails_with("not kept");
    home.run_with_input(&["scripts", "add", "-"], counter().to_string()).fails_with("not accepted");

    driver.send("Make it").await;
    let (chat, question) = driver.question().await;
    assert!(
        matches!(&question.kind, QuestionKind::Review { review } if review.permissions[0].starts_with("Only compute"))
    );
    driver
        .app
        .answer(chat, question.id, Answer::Review { accept: false, unasked: false })
        .await
        .unwrap();
    driver.reply().await;
    assert!(driver.app.list_scripts().await.unwrap().is_empty());
}

#[tokio::test]
async fn validation_names_each_fault_and_estimates_the_cost() {
    let home = Home::default();
    let app = Driver::new(&home).app;
    let flow = |steps: Value| json!({ "steps": steps });
    for (mut script, words) in [
        (json!({ "code": "\nreturn (" }), "On line 2: SyntaxError"),
        (json!({ "code": "return eval('1')" }), "uses `eval`"),
        (json!({ "code": "await import('os')" }), "uses `import`"),
        (
            json!({ "code": "return tools.web_search({})" }),
            "calls `web_search`, which is not declared",
        ),
        (json!({ "code": "1", "uses": ["nothing"] }), "no such tool"),
        (json!({ "code": "1", "uses": ["run_code"] }), "can't use `run_code`"),
        (json!({ "code": "1", "input_schema": { "type": "objekt" } }), "input schema is not valid"),
        (json!({ "code": "1", "name": "Calculator" }), "is taken"),
        (json!({ "code": "1", "name": "../up" }), "must start with a letter"),
        (
            json!({ "code": "const { calculator } = tools;" }),
            "calls `calculator`, which is not declared",
        ),
        (
            json!({ "code": "const fetch = () => 1, n = 2;\nconst tools = ['saw'];\nreturn tools.join(fetch())" }),
            "[] It makes no calls",
        ),
        (
            json!({ "code": "async function run(args) { return 1 }" }),
            "defines a function that nothing calls",
        ),
        (
            json!({ "code": "1", "input_schema": { "city": { "type": "string" } } }),
            "under `properties`",
        ),
        (json!({ "code": "1", "on": ["toolcall"] }), "No handler raises `toolcall`"),
        (
            flow(
                json!([{ "id": "a", "type": "tool", "tool": "get_weather", "args": { "town": "Oslo" } }]),
            ),
            "lacks the argument `city`",
        ),
        (
            flow(json!([{ "id": "a", "type": "branch", "if": "{{ $.date }} > 3" }])),
            "one reference, or `left`",
        ),
        (json!({ "code": "while (true) {}" }), "unbounded loop"),
        (
            json!({ "code": "for (const x of args.all) await tools.calculator(x)", "uses": ["calculator"] }),
            "calls in a loop, up to the limit of 100",
        ),
        (
            json!({ "code": "tools.calculator({})", "on": ["reply"] }),
            "handlers and transforms can't",
        ),
        (
            flow(json!([{ "id": "a", "type": "notify", "text": "{{ $.steps.b }}" }])),
            "no step `b` comes before it",
        ),
        (
            flow(json!([{ "id": "a", "type": "transform", "value": "$.input.x" }])),
            "the input schema has no `x`",
        ),
        (
            flow(
                json!([{ "id": "a", "type": "loop", "over": "$.previous", "steps": [{ "id": "b", "type": "ask", "prompt": "$.item" }] }]),
            ),
            "is unbounded",
        ),
        (
            flow(
                json!([{ "id": "a", "type": "loop", "over": [1, 2, 3], "steps": [{ "id": "b", "type": "tool", "tool": "current_time", "retry": 1 }] }]),
            ),
            "up to about 6 calls",
        ),
        (
            json!({ "steps": [{ "id": "a", "type": "ask", "prompt": "Hi" }], "schedule": { "every": "hour", "at": "8" } }),
            "The schedule needs",
        ),
    ] {
        script["description"] = "A test.".into();
        script.as_object_mut().unwrap().entry("name").or_insert("test".into());
        let review = app.review_script(script.clone()).await.unwrap();
        let said = format!("{:?} {}", review.findings, review.cost);
        assert!(said.contains(words), "{script}: {said}");
        assert_eq!(
            app.keep_script(script, "0".repeat(64), false).await.unwrap_err().code == Code::Invalid,
            review.errors().is_some()
        );
    }
    assert!(!home.path("scripts").exists());
}

#[tokio::test]
async fn permissions_hold_at_run_time() {
    let home = Home::default();
    let mut driver = Driver::new(&home);
    driver.keep(json!({ "name": "any", "uses": ["calculator"], "code": "return (await tools[args.tool]({ expression: '2' })).result" }), true).await;
    driver
        .keep(json!({ "name": "outer", "uses": ["any"], "code": "return tools.any(args)" }), true)
        .await;
    assert_eq!(home.call("outer", json!({ "tool": "calculator" })).success(), "2\n");
    home.call("any", json!({ "tool": "current_time" }))
        .fails_with("did not declare `current_time`");
    driver.keep(json!({ "name": "any", "uses": ["current_time"], "code": "return tools.current_time({})" }), true).await;
    home.call("any", json!({})).success();
    home.call("outer", json!({}))
        .fails_with("calls a script that now uses current_time, and needs a review");

    driver.keep(writer(), false).await;
    driver.try_tool("write", new_file("a", "x")).await;
    assert_eq!(driver.decide(&[Decision::Once]).await, ["create_file"]);
    assert_eq!(driver.result().await, "created");
    driver.keep(writer(), true).await;
    assert_eq!(home.call("write", new_file("b", "x")).success(), "created\n");
    driver.app.set_rule(Subject::Tool("create_file".into()), Effect::Deny).await.unwrap();
    home.call("write", new_file("c", "x")).fails_with("never allow");
}

#[test]
fn a_file_that_changes_needs_a_new_review_and_an_earlier_version_can_come_back() {
    let home = Home::default();
    home.run_with_input(&["scripts", "add", "-", "--accept-scripts"], counter().to_string())
        .success();
    let first = home.run(&["scripts", "export", "count"]).success();
    let as_windows_saves_it: Vec<u8> = format!("\u{feff}{}", first.replace('\n', "\r\n"))
        .encode_utf16()
        .flat_map(u16::to_le_bytes)
        .collect();
    home.write("scripts/count.js", as_windows_saves_it);
    assert_eq!(home.call("count", json!({ "by": 1 })).success(), "1\n");

    for changed in [
        first.replace("\"kind\"", "\"uses\": [\"fetch_url\"], \"kind\""),
        first.replace("return store.n", "return -store.n"),
    ] {
        home.write("scripts/count.js", changed);
        home.call("count", json!({ "by": 1 })).fails_with("has changed since it was accepted");
    }
    assert!(
        home.json(&["scripts", "show", "count"])["diff"]
            .as_str()
            .unwrap()
            .contains("-return store.n;\n+return -store.n;")
    );
    home.run(&["scripts", "review", "count", "--accept-scripts"]).success();
    assert_eq!(home.call("count", json!({ "by": 1 })).success(), "-2\n");
    home.run(&["scripts", "restore", "count", "1", "--accept-scripts"]).success();
    assert_eq!(
        (
            home.read("scripts/count.js"),
            home.json(&["scripts", "versions", "count"]).as_array().unwrap().len()
        ),
        (first.clone(), 3)
    );

    home.run(&["scripts", "remove", "count"]).success();
    home.write("scripts/count.js", first);
    home.write("scripts/torn.json", "{ \"name\": ");
    home.run(&["scripts", "run", "count"]).fails_with("has not been accepted");
    assert!(
        home.json(&["scripts", "list"])[1]["problem"]["message"]
            .as_str()
            .unwrap()
            .contains("torn.json")
    );
}

#[tokio::test]
async fn other_mcp_clients_get_the_saved_tools_and_no_approvals() {
    let home = Home::default();
    let driver = Driver::new(&home);
    driver.keep(counter(), false).await;
    driver.keep(writer(), false).await;
    let serve = async |args: &[&str]| {
        let args = args.iter().map(|arg| (*arg).to_owned()).collect();
        let transport = Transport::Stdio {
            command: program("errand").display().to_string(),
            args,
            env: home.env.clone(),
            cwd: None,
        };
        McpClient::connect("errand", ServerConfig::new(transport)).await.unwrap()
    };
    let names = async |client: &McpClient| {
        Vec::from_iter(client.list_tools().await.unwrap().into_iter().map(|tool| tool.name))
    };
    let (plain, client) = (serve(&["mcp"]).await, serve(&["mcp", "--scripts"]).await);
    assert_eq!(
        names(&client).await,
        [names(&plain).await, vec!["count".into(), "write".into()]].concat()
    );
    let call = async |name, arguments: Value| {
        client.call_tool(name, arguments.as_object().unwrap().clone()).await.to_text()
    };
    assert_eq!(call("count", json!({ "by": 4 })).await, "4");
    assert!(call("write", new_file("a", "x")).await.contains("nobody is there"));
    driver.keep(writer(), true).await;
    assert_eq!(call("write", new_file("a", "x")).await, "created");
}

#[test]
fn every_template_is_accepted_as_the_model_gets_it_and_runs() {
    let (web, model) =
        (FakeWeb::default(), ScriptedModel::start([Reply::text("In short: tides.")]));
    let home = web.serving(Home::with_model(&model));
    let cases = [
        (
            "text_analysis",
            json!({ "text": "A great, happy day" }),
            r#"{"words":4,"score":2,"sentiment":"positive"}"#,
        ),
        (
            "entity_extraction",
            json!({ "type": "user_message", "text": "Pay €12.50 by 2027-01-31." }),
            r#""data":{"dates":["2027-01-31"],"amounts":["€12.50"]}"#,
        ),
        ("fan_out", json!({ "cities": ["São Paulo", "Berlin"] }), "temperature_c"),
        (
            "guard",
            json!({ "type": "tool_call", "name": "edit_file", "arguments": { "content": "Password: 1" } }),
            "block",
        ),
        ("research_flow", json!({ "topic": "tide tables" }), "In short: tides."),
    ];
    let listed: Value =
        serde_json::from_str(&home.call("list_scripts", json!({})).success()).unwrap();
    assert_eq!(
        Vec::from_iter(
            listed["templates"]
                .as_array()
                .unwrap()
                .iter()
                .map(|template| template["name"].as_str().unwrap())
        ),
        cases.each_ref().map(|case| case.0)
    );
    for (id, input, words) in cases {
        let text = home.call("get_template", json!({ "name": id })).success();
        let script: Value = serde_json::from_str(text.lines().last().unwrap()).unwrap();
        home.run(&[
            "tools",
            "call",
            &format!("create_{}", script["kind"].as_str().unwrap()),
            &script.to_string(),
            "--accept-scripts",
        ])
        .success();
        let output = home
            .run(&["scripts", "run", script["name"].as_str().unwrap(), &input.to_string()])
            .success();
        assert!(output.contains(words) && !output.contains("error"), "{id}: {output}");
    }
}
