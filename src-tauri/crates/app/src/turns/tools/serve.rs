//! Serving the tools to other MCP clients.

use std::sync::Arc;

use async_trait::async_trait;
use errand_agent::ToolSource;
use errand_agent::{Arguments, ToolResult, ToolSpec};
use errand_problem::Result;
use errand_toolbox::MoreTools;

use super::Tools;
use super::built_in::Toolbox;
use super::scripts::SavedTools;

impl Tools {
    /// Serves the built-in tools on stdio to any MCP client, until its input ends.
    pub async fn serve_tools(&self) -> Result<()> {
        errand_toolbox::serve(Some(Arc::new(Toolbox(self.clone()))), None).await
    }

    /// The same, with the saved tools and flows.
    pub async fn serve_tools_and_scripts(&self) -> Result<()> {
        errand_toolbox::serve(
            Some(Arc::new(Toolbox(self.clone()))),
            Some(Arc::new(ServedScripts(self.clone()))),
        )
        .await
    }

    /// The built-in tools, as the child of another Errand, which says what each call may reach.
    pub async fn serve_tools_to_parent() -> Result<()> {
        errand_toolbox::serve(None, None).await
    }
}

/// The saved tools and flows.
struct ServedScripts(Tools);

#[async_trait]
impl MoreTools for ServedScripts {
    async fn list(&self) -> Result<Vec<ToolSpec>> {
        self.0.library.saved_scripts().await?;
        Ok(self.0.saved_specs().await)
    }

    async fn call(&self, name: &str, arguments: Arguments) -> Option<ToolResult> {
        let tool = SavedTools(self.0.clone())
            .tools()
            .await
            .into_iter()
            .find(|tool| tool.spec().name == name)?;
        Some(self.0.run_unattended(tool, &arguments).await)
    }
}
