//! What the official MCP conformance suite drives. It is the product's `McpClient` with a stand-in for the user
//! and their browser, and it knows of each scenario only which tools to call.

use std::error::Error;
use std::sync::Arc;

use async_trait::async_trait;
use errand_agent::{ApprovalRequest, Arguments, Decision, InputAnswer, InputRequest, User};
use errand_mcp::{McpClient, OAuthClient, ServerConfig, Services, Transport};
use errand_platform::Http;
use reqwest::Method;
use serde_json::{Value, json};

/// The suite expects this client id. Nothing fetches it.
const CLIENT_DOCUMENT: &str = "https://conformance-test.local/client-metadata.json";

/// Agrees to everything, and leaves each form at its defaults.
struct Agreeable;

#[async_trait]
impl User for Agreeable {
    async fn approve(&self, calls: Vec<ApprovalRequest>) -> Vec<Decision> {
        vec![Decision::Once; calls.len()]
    }

    async fn input(&self, _request: InputRequest) -> InputAnswer {
        InputAnswer::Accept { values: Arguments::new() }
    }
}

/// The suite's sign-in page leads straight back to the callback.
async fn browse(http: Http, address: String) -> Result<(), Box<dyn Error + Send + Sync>> {
    let page = http.request(Method::GET, &address.parse()?)?.send().await?;
    let callback = page
        .headers()
        .get("location")
        .ok_or("the sign-in page leads nowhere")?
        .to_str()?
        .parse()?;
    http.request(Method::GET, &callback)?.send().await?;
    Ok(())
}

#[tokio::main(flavor = "current_thread")]
async fn main() -> Result<(), Box<dyn Error>> {
    let url = std::env::args().next_back().ok_or("give the server's URL")?;
    let context: Value = std::env::var("MCP_CONFORMANCE_CONTEXT")
        .map_or(Ok(Value::Null), |json| serde_json::from_str(&json))?;

    let mut oauth = OAuthClient::default();
    oauth.client_id = context["client_id"].as_str().map(str::to_owned);
    oauth.client_secret = context["client_secret"].as_str().map(str::to_owned);
    oauth.client_metadata_url = Some(CLIENT_DOCUMENT.to_owned());
    let transport = Transport::Remote {
        url,
        kind: None,
        headers: Default::default(),
        oauth: Some(Box::new(oauth)),
    };
    let mut services = Services::default();
    services.http = Http::new(true);
    services.open_url = Some(Arc::new(|address| {
        tokio::spawn(browse(Http::new(true), address.to_owned()));
        Ok(())
    }));
    let client = McpClient::new("suite", ServerConfig::new(transport), services)
        .with_user(Arc::new(Agreeable));

    // A refusal is the right end of several scenarios, so the suite's checks decide, and not the exit status.
    match client.list_tools().await {
        Ok(tools) => {
            let usual = |name: &str| json!({ "name": name, "arguments": if name == "add_numbers" { json!({ "a": 2, "b": 3 }) } else { json!({}) } });
            let calls = context["toolCalls"]
                .as_array()
                .cloned()
                .unwrap_or_else(|| tools.iter().map(|tool| usual(&tool.name)).collect());
            for call in calls {
                let arguments = call["arguments"].as_object().cloned().unwrap_or_default();
                println!(
                    "{}",
                    client
                        .call_tool(call["name"].as_str().unwrap_or_default(), arguments)
                        .await
                        .to_text()
                );
            }
            for resource in client.list_resources().await? {
                println!("{:?}", client.read_resource(&resource.uri).await);
            }
            for prompt in client.list_prompts().await? {
                println!("{:?}", client.get_prompt(&prompt.name, &Default::default()).await);
            }
        }
        Err(problem) => println!("{problem}"),
    }
    client.close().await;
    Ok(())
}
