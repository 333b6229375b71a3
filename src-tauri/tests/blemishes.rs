//! One blemish costs neither a result nor a server, and all of a result reaches the model.

use errand_testkit::{Home, Reply, ScriptedModel};
use serde_json::json;

use crate::driver::Driver;

/// The server `a` answers with these very bytes, as its `tools` or as each `result`.
fn serve(home: &Home, what: &str, bytes: impl AsRef<[u8]>) {
    home.write("answer", bytes);
    let flag = format!("--{what}-from={}", home.path("answer").display());
    home.set_servers(json!({ "a": home.awkward_server(&[&flag]) }));
}

#[test]
fn an_odd_tool_costs_no_other() {
    let home = Home::default();
    let tools = json!([
        { "name": "missing" },
        { "name": "null", "inputSchema": null, "description": null },
        { "name": "odd", "inputSchema": {}, "description": 7, "annotations": { "readOnlyHint": "yes" }, "icons": "none" },
        { "description": "It has no name." },
    ]);
    serve(&home, "tools", json!({ "tools": tools, "nextCursor": "" }).to_string());
    for tool in ["a__missing", "a__null", "a__odd"] {
        assert_eq!(home.call(tool, json!({ "text": "Hi" })).success(), "Hi\n");
    }
    assert!(home.run(&["servers", "logs", "a"]).success().contains("Left out 1 tool with no name"));
}

#[test]
fn an_odd_result_arrives() {
    for (result, expected) in [
        (&br#"{"content":[{"type":"text","text":"cut \ud83d"}]}"#[..], "cut \u{fffd}"),
        (b"{\"content\":[{\"type\":\"text\",\"text\":\"caf\xe9\"}]}", "caf\u{fffd}"),
        (
            br#"{"content":[{"type":"text","text":"Hi","annotations":{"audience":["model"]}}]}"#,
            "Hi",
        ),
        (br#"{"content":"Hi","isError":"false"}"#, "Hi"),
        (
            br#"{"content":[{"type":"json","json":1},{"type":"text","text":7}]}"#,
            "{\"type\":\"json\",\"json\":1}\n7",
        ),
        (br#"{"content":[{"type":"resource","resource":{"text":"Hi"}}]}"#, "[]\nHi"),
        (br#"{"structuredContent":{"mean":NaN}}"#, r#"{"mean":null}"#),
    ] {
        let home = Home::default();
        serve(&home, "result", result);
        assert_eq!(home.call("a__echo", json!({})).success().trim_end(), expected);
    }
    let home = Home::default();
    serve(&home, "result", r#"{"content":[{"type":"text","text":"a "quote""}]}"#);
    home.call("a__echo", json!({})).fails_with("not valid JSON");
}

#[test]
fn a_structured_result_and_a_picture_reach_the_model_beside_a_summary() {
    let model = ScriptedModel::start([
        Reply::call("a__echo", json!({})),
        Reply::text("Two."),
        Reply::text("Red."),
    ]);
    let (home, picture) = (Home::with_model(&model), "AAAA".repeat(2_000));
    let content = json!([{ "type": "text", "text": "Found 2." }, { "type": "image", "mimeType": "image/png", "data": picture }]);
    serve(
        &home,
        "result",
        json!({ "content": content, "structuredContent": { "trains": ["08:14"] } }).to_string(),
    );
    home.run(&["ask", "Trains?", "--yes"]).success();
    assert_eq!(
        model.heard("tool"),
        ["Found 2.\n{\"trains\":[\"08:14\"]}\n[image/png, shown to the user]"]
    );

    home.run(&["ask", "What colour was it?", "--chat", home.last_chat()["id"].as_str().unwrap()])
        .success();
    for request in &model.requests()[1..] {
        assert_eq!(
            request["messages"][5]["content"][1]["image_url"]["url"],
            format!("data:image/png;base64,{picture}")
        );
    }
}

#[test]
fn only_the_latest_of_many_pictures_are_sent() {
    let model = ScriptedModel::start(vec![Reply::call("a__picture", json!({})); 6]);
    model.script([Reply::text("Seen.")]);
    let home = Home::with_model(&model);
    home.set_servers(json!({ "a": home.awkward_server(&[]) }));
    home.run(&["ask", "Look", "--yes"]).success();
    assert_eq!(model.requests()[6].to_string().matches("base64,").count(), 4);
}

#[test]
fn a_tilde_in_a_servers_arguments_and_variables_is_the_users_home() {
    let home = Home::default();
    home.write(home.user_path("answer"), r#"{"content":"Found."}"#);
    let mut server = home.awkward_server(&["--result-from=~/answer"]);
    server["env"]["JOURNAL"] = "~/journal".into();
    home.set_servers(json!({ "a": server }));
    assert_eq!(home.call("a__echo", json!({})).success(), "Found.\n");
    assert!(home.user_path("journal").exists());
}

#[tokio::test]
async fn built_in_tools_that_cannot_start_say_why() {
    let model =
        ScriptedModel::start([Reply::call("list_files", json!({})), Reply::text("I can't.")]);
    let home = Home::with_model(&model);
    let mut driver = Driver::with(&home, |options| options.program = Some(home.path("gone")));
    let problem = driver.app.call_tool("list_files".into(), "{}".into()).await.unwrap_err();
    assert!(
        problem.message.contains("could not be started") && problem.message.contains("gone"),
        "{problem}"
    );

    driver.send("What files have I got?").await;
    let reply = json!(driver.reply().await);
    assert!(
        reply["parts"][0]["text"].as_str().unwrap().contains("could not be started"),
        "{reply}"
    );
    assert!(model.heard("tool")[0].contains("could not be started"));
}
