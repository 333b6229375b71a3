//! Changed copies of the files that people bring.

use errand_app::{ImportOutcome, ServerSource};
use errand_problem::Code;
use errand_testkit::{Home, fuzz};
use serde_json::json;
use tokio::runtime::Runtime;

use crate::driver::{Driver, exported_chat};

#[test]
fn any_pasted_text_is_previewed_or_refused_with_a_reason() {
    let samples = [
        r#"{ "mcpServers": { "s": { "command": "npx", "args": ["-y", "pkg", "--token=<YOUR_TOKEN>", "/path/to/dir"], "env": { "A_KEY": "${env:A:-b}" }, "timeout": 30, "retry": { "maxRetries": 1, "maxBackoffMs": 9 } } } }"#,
        r#"{ "inputs": [{ "id": "key", "password": true }], "servers": { "s": { "type": "sse", "url": "https://me:pw@${HOST}/mcp?key=x", "headers": { "Authorization": "Bearer ${input:key}" }, "oauth": { "clientId": "a", "scopes": "b c", "callbackPort": 80 } } } }"#,
        r#"{ "context_servers": { "s": { "command": { "path": "run", "args": [1] }, "env_vars": ["A"], "env_http_headers": { "X": "B" }, "autoApprove": ["x"] } } }"#,
        "```jsonc\n// mine\n\"s\": { \"command\": \"run\", /* c */ },\n```",
        "[mcp_servers.s]\nurl = 'http://localhost:1'\nbearer_token_env_var = 'T'\nenabled = false\n",
        "$ A_KEY='x y' npx -y @scope/server-x@1.0 \\\n  ~/notes \"{{NAME}}\" $HOME",
        "claude mcp add --transport http -s user -H 'X-Key: YOUR_KEY' --client-id a --callback-port 9 s https://a.test/mcp",
        "codex mcp add s --env A=b -- docker run -i -e TOKEN image:1",
        r#"code --add-mcp '{"name":"s","command":"uvx","args":["x"]}'"#,
        r#"claude mcp add-json s '{"url":"a.test/mcp"}'"#,
        "https://a.test/mcp?api_key=x",
    ];
    let (home, runtime) = (Home::default(), Runtime::new().unwrap());
    let app = Driver::new(&home).app;
    fuzz(&samples, |text, _| {
        match runtime.block_on(app.preview_servers(ServerSource::Text { text: text.to_owned() })) {
            Ok(report) => assert!(
                !report.is_empty()
                    && report.iter().all(|server| !server.detail.is_empty()
                        && server.outcome != ImportOutcome::Added)
            ),
            Err(problem) => assert_eq!(problem.code, Code::Invalid, "{problem}"),
        }
    });
}

#[test]
fn any_history_is_refused_with_a_reason_or_comes_in_once_and_opens() {
    let node = |parent: &str, role: &str| json!({ "parent": parent, "message": { "author": { "role": role }, "create_time": 1_700_000_000.5, "metadata": { "model_slug": "m" }, "content": { "parts": ["Hi \u{e200}cite\u{e201}", {}] } } });
    let turn = |id: &str, parent: &str, sender: &str| json!({ "uuid": id, "parent_message_uuid": parent, "sender": sender, "text": "Hi", "created_at": "2025-01-02T03:04:05Z", "content": [{ "type": "text", "text": "Hi" }], "attachments": [{ "file_name": "a.txt", "extracted_content": "A" }] });
    let samples = [
        json!(
            serde_json::from_str::<serde_json::Value>(include_str!("fixtures/format-1.json"))
                .unwrap()
        ),
        json!([exported_chat("a", 100, &["One", "Two", "Three"])]),
        json!([{ "id": "1", "title": "T", "create_time": 5, "current_node": "b", "mapping": { "a": node("", "user"), "b": node("a", "assistant"), "c": node("a", "tool") } }]),
        json!([{ "uuid": "1", "name": "T", "chat_messages": [turn("a", "", "human"), turn("b", "a", "assistant")] }]),
    ];
    let runtime = Runtime::new().unwrap();
    let home = Home::default();
    let (app, file) = (Driver::new(&home).app, home.user_path("source"));
    fuzz(&samples.map(|sample| sample.to_string()), |text, _| {
        home.write(&file, text);
        runtime.block_on(async {
            match app.import_history(file.clone()).await {
                Ok(_) => assert_eq!(app.import_history(file.clone()).await.unwrap().messages, 0),
                Err(problem) => assert_eq!(problem.code, Code::Invalid, "{problem}"),
            }
            for chat in app.list_chats().await.unwrap() {
                assert!(!app.open_chat(chat.summary.id.clone()).await.unwrap().messages.is_empty());
                app.delete_chat(chat.summary.id).await.unwrap();
            }
        });
    });
}
