//! The scripted model is worth something only if it refuses what a real one would.

use errand_platform::Http;
use errand_testkit::{Reply, ScriptedModel};
use serde_json::{Value, json};

async fn status(model: &ScriptedModel, key: Option<&str>, changes: Value) -> u16 {
    let mut body = json!({ "model": "acme/swift-1", "stream": true, "messages": [{ "role": "user", "content": "Hi" }] });
    body.as_object_mut().unwrap().extend(changes.as_object().unwrap().clone());
    let url = format!("{}/chat/completions", model.url()).parse().unwrap();
    let request = Http::new(true).request(reqwest::Method::POST, &url).unwrap().json(&body);
    key.into_iter()
        .fold(request, |request, key| request.bearer_auth(key))
        .send()
        .await
        .unwrap()
        .status()
        .as_u16()
}

#[tokio::test]
async fn refuses_a_missing_or_wrong_key() {
    let model = ScriptedModel::start([Reply::text("Hello")]);
    assert_eq!(status(&model, None, json!({})).await, 401);
    assert_eq!(status(&model, Some("wrong"), json!({})).await, 403);
    assert_eq!(status(&model, Some(ScriptedModel::KEY), json!({})).await, 200);
}

#[tokio::test]
async fn refuses_an_illegal_tool_name_and_a_call_without_its_result() {
    let model = ScriptedModel::with_key(None);
    let tool = json!({ "type": "function", "function": { "name": "my.tool", "parameters": { "type": "object", "properties": {} } } });
    let call = json!({ "role": "assistant", "tool_calls": [{ "id": "a", "function": { "name": "tool", "arguments": "{}" } }] });
    let user = json!({ "role": "user", "content": "Hi" });
    assert_eq!(status(&model, None, json!({ "tools": [tool] })).await, 400);
    assert_eq!(status(&model, None, json!({ "messages": [user, call, user] })).await, 400);
    assert_eq!(
        model.take_violations(),
        ["illegal tool name \"my.tool\"", "a tool call has no result"]
    );
}
