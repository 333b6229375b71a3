//! Real MCP servers, which `scripts/test` installs, and our own examples.

use std::io::{BufRead, BufReader};
use std::net::{TcpListener, TcpStream};
use std::path::PathBuf;
use std::process::{Child, Command, Stdio};

use errand_agent::{CallState, Decision};
use errand_testkit::{Home, Reply, Run, ScriptedModel, eventually, program};
use serde_json::json;

use crate::driver::{Driver, accept, states, until};

/// server-everything would listen on every interface.
const ON_LOOPBACK: &str = "data:text/javascript,import{Server}from'node:net';const{listen}=Server.prototype;\
    Server.prototype.listen=function(port,...rest){return listen.call(this,+port,'127.0.0.1',rest.find(x=>x instanceof Function))}";

/// Ends with the test.
struct Running(Child);

impl Drop for Running {
    fn drop(&mut self) {
        self.0.kill().unwrap();
        self.0.wait().unwrap();
    }
}

fn everything() -> PathBuf {
    PathBuf::from(env!("CARGO_MANIFEST_DIR")).join("ui/node_modules/.bin/mcp-server-everything")
}

fn serve_everything(transport: &str, port: u16) -> Running {
    let mut command = Command::new("node");
    command
        .args(["--import", ON_LOOPBACK])
        // On Windows, what is in `.bin` is a shell script.
        .arg(
            everything().with_file_name("../@modelcontextprotocol/server-everything/dist/index.js"),
        )
        .arg(transport)
        .env("PORT", port.to_string());
    let server = Running(command.stdout(Stdio::null()).stderr(Stdio::null()).spawn().unwrap());
    eventually("server-everything listened", || TcpStream::connect(("127.0.0.1", port)).is_ok());
    server
}

#[test]
fn servers_of_both_eras_work_over_stdio() {
    let home = Home::default();
    home.set_servers(json!({
        "all": { "command": everything(), "args": ["stdio"], "includeTools": ["echo", "get-sum"], "excludeTools": ["get-sum"] },
        "time": { "command": errand_testkit::python_program("mcp-server-time"), "args": ["--local-timezone", "UTC"] },
    }));
    let servers = home.json(&["servers", "list"]);
    assert_eq!(
        (&servers[0]["protocol"], &servers[1]["protocol"]),
        (&json!("2025-11-25"), &json!("2026-07-28"))
    );
    assert_eq!(servers[0]["tools"].as_array().unwrap().len(), 1);
    assert_eq!(home.call("all__echo", json!({ "message": "hi" })).success(), "Echo: hi\n");
    assert!(
        home.call("time__get_current_time", json!({ "timezone": "Asia/Tokyo" }))
            .success()
            .contains("+09:00")
    );
}

#[tokio::test]
async fn the_filesystem_server_keeps_its_own_folder_and_gains_the_granted_ones() {
    let home = Home::default();
    let [own, granted, other] =
        ["own", "granted", "other"].map(|name| home.user_path(name).join("note.txt"));
    [&own, &granted, &other].into_iter().for_each(|file| home.write(file, "milk"));
    let server = everything().with_file_name("mcp-server-filesystem");
    home.set_servers(
        json!({ "fs": { "command": server, "args": ["./own"], "cwd": home.user_path("") } }),
    );
    let Driver { app, desktop, .. } = Driver::new(&home);
    let read = async |file| {
        app.call_tool("fs__read_text_file".into(), json!({ "path": file }).to_string())
            .await
            .unwrap()
            .to_text()
    };
    assert!(read(&granted).await.contains("Access denied"));

    *desktop.picks.lock().unwrap() = granted.parent().map(Into::into);
    app.grant_folder().await.unwrap();
    until("the server took the new root", async || read(&granted).await == "milk").await;
    assert_eq!(read(&own).await, "milk");
    assert!(read(&other).await.contains("Access denied"));
}

#[tokio::test]
async fn the_reference_server_gives_resources_prompts_and_a_form() {
    let home = Home::default();
    home.set_servers(json!({ "all": { "command": everything(), "args": ["stdio"] } }));
    let mut driver = Driver::new(&home);
    let app = driver.app.clone();
    app.connect_servers(None).await.unwrap();
    let resources = app.list_resources().await.unwrap().items;
    assert!(resources.iter().any(|resource| resource.is_template));
    assert!(
        app.attach_resource("all".into(), resources[0].uri.clone()).await.unwrap()[0].text.len()
            > 100
    );
    let prompt = app
        .get_prompt("all".into(), "args-prompt".into(), [("city".into(), "Oslo".into())].into())
        .await
        .unwrap();
    assert!(prompt.text.contains("Oslo"), "{prompt:?}");

    let tool = "all__trigger-elicitation-request";
    until("the server listed its form", async || {
        app.list_tools().await.unwrap().iter().any(|spec| spec.name == tool)
    })
    .await;
    driver.try_tool(tool, json!({})).await;
    driver.give(accept(json!({ "name": "A guest" }))).await;
    assert!(driver.result().await.contains("A guest"));
}

#[tokio::test]
async fn a_remote_server_that_restarts_in_mid_chat_costs_no_message() {
    for (transport, path) in [("streamableHttp", "mcp"), ("sse", "sse")] {
        let port = TcpListener::bind("127.0.0.1:0").unwrap().local_addr().unwrap().port();
        let server = serve_everything(transport, port);
        let echo = |message| Reply::call("all__echo", json!({ "message": message }));
        let model = ScriptedModel::start([echo("before"), echo("after"), Reply::text("Done.")]);
        let home = Home::with_model(&model);
        home.set_servers(json!({ "all": { "url": format!("http://127.0.0.1:{port}/{path}") } }));
        let mut driver = Driver::new(&home);
        driver.app.connect_servers(None).await.unwrap();
        driver.send("Echo twice").await;
        driver.decide(&[Decision::Once]).await;
        let (chat, question) = driver.question().await;
        drop(server);
        let _restarted =
            tokio::task::spawn_blocking(move || serve_everything(transport, port)).await.unwrap();

        driver.answer(chat, question, &[Decision::Once]).await;
        assert_eq!(
            states(&driver.reply().await),
            [CallState::Done; 2],
            "{transport}: {:?}",
            model.heard("tool")
        );
        assert_eq!(model.heard("tool"), ["Echo: before", "Echo: after"]);
    }
}

#[test]
fn the_demo_server_works_over_http_and_sse() {
    for transport in ["http", "sse"] {
        let mut server = Running(
            Command::new(program("examples/demo_server"))
                .args([transport, "--port", "0"])
                .stdout(Stdio::piped())
                .spawn()
                .unwrap(),
        );
        let url = BufReader::new(server.0.stdout.take().unwrap()).lines().next().unwrap().unwrap();
        let home = Home::default();
        home.run(&["servers", "add", "demo", &url]).success();
        assert_eq!(
            home.call("demo__echo", json!({ "message": "hi", "prefix": "> " })).success(),
            "> hi\n"
        );
        assert!(
            home.call("demo__get_news", json!({}))
                .success()
                .starts_with("Sample data: Town library")
        );
    }
}

#[test]
fn the_library_example_runs_an_agent_with_both_kinds_of_tool() {
    let calls = Reply::call("demo__add", json!({ "a": 2, "b": 40 }))
        .and_call("calculator", json!({ "expression": "42 / 2" }));
    let model = ScriptedModel::start([calls, Reply::text("It is 21.")]);
    let home = Home::with_model(&model);
    let output = Run::from(
        Command::new(program("examples/mcp_tools_demo"))
            .env_clear()
            .envs(&home.env)
            .output()
            .unwrap(),
    )
    .success();
    assert!(
        output.contains("recipe: Get a sample") && output.ends_with("Echo: hello\nIt is 21.\n"),
        "{output}"
    );
    assert_eq!(model.heard("tool"), ["42", "21"]);
}
