//! The one registry, and calls made with no model.

use std::sync::Arc;

use errand_agent::{Decision, Tool, ToolRegistry, ToolResult, ToolSpec, Turn, Unattended};
use errand_problem::{Code, Problem, Result};

use crate::App;
use crate::toolbox::Toolbox;

impl App {
    /// Every tool that a model would be offered now.
    pub async fn list_tools(&self) -> Result<Vec<ToolSpec>> {
        if let Err(problem) = self.sync_servers().await {
            tracing::warn!(%problem, "listing tools without the server list");
        }
        Ok(self.registry().tools().await.iter().map(|tool| tool.spec().clone()).collect())
    }

    /// Calls a tool with JSON arguments. Asking for it is the user's approval, but a rule that denies it still holds.
    pub async fn call_tool(&self, name: String, arguments: String) -> Result<ToolResult> {
        let mut turn = Turn::new(Vec::new(), Arc::new(Unattended(Decision::Once)));
        turn.gate = self.gate();
        turn.call(self.find_tool(&name).await?, arguments).await
    }

    pub(crate) fn registry(&self) -> ToolRegistry {
        let mut registry = self.built_in_tools();
        registry.add_source(self.0.hub.clone());
        registry
    }

    pub(crate) async fn find_tool(&self, name: &str) -> Result<Arc<dyn Tool>> {
        let found = if name.contains("__") {
            self.sync_servers().await?;
            self.0.hub.find(name).await?
        } else {
            self.built_in_tools().find(name).await
        };
        found.ok_or_else(|| {
            Problem::new(
                Code::NotFound,
                format!("There is no tool named `{name}`."),
                "Choose one from the list of tools (`errand tools list`).",
            )
        })
    }

    fn built_in_tools(&self) -> ToolRegistry {
        let mut registry = ToolRegistry::default();
        errand_toolbox::native::register(&mut registry);
        registry.add_source(Arc::new(Toolbox(self.clone())));
        registry
    }
}
