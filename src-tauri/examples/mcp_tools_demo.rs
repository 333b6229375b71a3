//! Errand as a library: connect to an MCP server, call a tool, and let an agent use them all.
//!
//!     cargo build --no-default-features --examples
//!     NVIDIA_API_KEY=… LLM_MODEL=… target/debug/examples/mcp_tools_demo

use std::error::Error;
use std::sync::Arc;

use errand_agent::{Agent, Arguments, Decision, Message, Part, ToolRegistry, Turn, Unattended};
use errand_llm::{Choice, Endpoint, ProviderModel};
use errand_mcp::{McpClient, ServerConfig};
use errand_platform::{Env, Http};

#[tokio::main]
async fn main() -> Result<(), Box<dyn Error>> {
    let server = std::env::current_exe()?.with_file_name("demo_server");
    let client =
        McpClient::connect("demo", ServerConfig::stdio(server.to_string_lossy(), ["stdio"]))
            .await?;
    for tool in client.list_tools().await? {
        println!("{}: {}", tool.name, tool.description);
    }
    let arguments = Arguments::from_iter([("message".into(), "hello".into())]);
    println!("{}", client.call_tool("echo", arguments).await.to_text());

    let mut tools = ToolRegistry::default();
    errand_toolbox::native::register(&mut tools);
    tools.add_source(Arc::new(client.clone()));

    let env = Env::from_process();
    let base = env.get("NVIDIA_API_BASE").unwrap_or("https://integrate.api.nvidia.com/v1");
    let endpoint = Endpoint::new(
        "The model server",
        Endpoint::parse_base(base)?,
        env.secret("NVIDIA_API_KEY"),
        Http::new(env.flag("ERRAND_OFFLINE") == Some(true)),
    );
    let model = ProviderModel::new(
        endpoint,
        Choice::FirstOf(env.get("LLM_MODEL").map(str::to_owned).into_iter().collect()),
    );
    let turn = Turn::new(
        vec![Message::user("Add 2 and 40, then halve it.")],
        Arc::new(Unattended(Decision::Once)),
    );
    let reply = Agent::new(Arc::new(model), tools).run(&turn).await;
    client.close().await;

    if let Some(Part::Error(problem)) = reply.parts.last() {
        return Err(problem.to_string().into());
    }
    println!("{}", reply.text());
    Ok(())
}
