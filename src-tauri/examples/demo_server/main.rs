//! An MCP server with sample data, for when you want something to connect to.
//!
//!     cargo run --no-default-features --example demo_server -- http --port 8000

mod sse;
mod tools;

use std::error::Error;
use std::sync::Arc;

use axum::Router;
use clap::{Parser, ValueEnum};
use rmcp::ServiceExt;
use rmcp::transport::streamable_http_server::session::local::LocalSessionManager;
use rmcp::transport::{StreamableHttpServerConfig, StreamableHttpService};
use tokio::net::TcpListener;

use tools::Demo;

#[derive(Parser)]
struct Flags {
    #[arg(default_value = "stdio")]
    transport: Transport,
    /// On 127.0.0.1; 0 takes a free one
    #[arg(long, default_value_t = 8000)]
    port: u16,
}

#[derive(Clone, Copy, ValueEnum)]
enum Transport {
    Stdio,
    /// Streamable HTTP
    Http,
    /// The older HTTP+SSE
    Sse,
}

#[tokio::main]
async fn main() -> Result<(), Box<dyn Error>> {
    let flags = Flags::parse();
    let (router, path) = match flags.transport {
        Transport::Stdio => {
            return Ok(Demo.serve(rmcp::transport::stdio()).await?.waiting().await.map(drop)?);
        }
        Transport::Http => {
            let service = StreamableHttpService::new(
                || Ok(Demo),
                Arc::new(LocalSessionManager::default()),
                StreamableHttpServerConfig::default(),
            );
            (Router::new().nest_service("/mcp", service), "/mcp")
        }
        Transport::Sse => (sse::router(), "/sse"),
    };
    let listener = TcpListener::bind(("127.0.0.1", flags.port)).await?;
    println!("http://{}{path}", listener.local_addr()?);
    Ok(axum::serve(listener, router).await?)
}
