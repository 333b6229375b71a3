//! A server's tools as the agent sees them: named `SERVER__TOOL`, and routed by reference, never by parsing that name.

use std::sync::Arc;

use async_trait::async_trait;
use errand_agent::{Arguments, CallContext, Tool, ToolResult, ToolSource, ToolSpec};

use crate::{McpClient, names};

struct ServerTool {
    client: McpClient,
    own_name: String,
    spec: ToolSpec,
}

#[async_trait]
impl Tool for ServerTool {
    fn spec(&self) -> &ToolSpec {
        &self.spec
    }

    async fn refreshed(&self) -> Option<Arc<dyn Tool>> {
        self.client.try_to_start().await;
        let mut spec =
            self.client.known_tools().into_iter().find(|tool| tool.name == self.own_name)?;
        (spec.name, spec.server) = (self.spec.name.clone(), self.spec.server.clone());
        (spec != self.spec).then(|| {
            Arc::new(Self { client: self.client.clone(), own_name: self.own_name.clone(), spec })
                as _
        })
    }

    async fn call(&self, arguments: Arguments, context: &CallContext) -> ToolResult {
        self.client.for_call(context).call_tool(&self.own_name, arguments).await
    }
}

#[async_trait]
impl ToolSource for McpClient {
    async fn tools(&self) -> Vec<Arc<dyn Tool>> {
        qualify(self, &names::prefix(self.name(), []), &self.offered_tools().await)
    }

    fn instructions(&self) -> Vec<(String, String)> {
        McpClient::instructions(self)
            .map(|text| (self.name().to_owned(), text))
            .into_iter()
            .collect()
    }
}

pub(crate) fn qualify(client: &McpClient, prefix: &str, specs: &[ToolSpec]) -> Vec<Arc<dyn Tool>> {
    let names =
        names::qualified(prefix, &Vec::from_iter(specs.iter().map(|spec| spec.name.as_str())));
    let tool = |(own, name): (&ToolSpec, String)| -> Arc<dyn Tool> {
        let mut spec = own.clone();
        spec.name = name;
        spec.server = Some(client.name().to_owned());
        Arc::new(ServerTool { client: client.clone(), own_name: own.name.clone(), spec })
    };
    specs.iter().zip(names).map(tool).collect()
}
