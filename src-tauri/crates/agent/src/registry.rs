//! One place for every tool, native or not.

use std::collections::HashSet;
use std::sync::Arc;

use async_trait::async_trait;

use crate::tool::Tool;

/// Tools that come and go, such as an MCP server's.
#[async_trait]
pub trait ToolSource: Send + Sync {
    /// The tools on offer now. A source that is broken or slow offers none and doesn't keep the chat waiting.
    async fn tools(&self) -> Vec<Arc<dyn Tool>>;
}

#[derive(Clone, Default)]
pub struct ToolRegistry {
    native: Vec<Arc<dyn Tool>>,
    sources: Vec<Arc<dyn ToolSource>>,
}

impl ToolRegistry {
    pub fn register(&mut self, tool: impl Tool + 'static) {
        self.native.push(Arc::new(tool));
    }

    pub fn add_source(&mut self, source: Arc<dyn ToolSource>) {
        self.sources.push(source);
    }

    /// Every tool, in a stable order. Where two share a name, the one registered first keeps it.
    pub async fn tools(&self) -> Vec<Arc<dyn Tool>> {
        let offered =
            futures::future::join_all(self.sources.iter().map(|source| source.tools())).await;
        let mut names = HashSet::new();
        let all = self.native.iter().cloned().chain(offered.into_iter().flatten());
        all.filter(|tool| names.insert(tool.spec().name.clone())).collect()
    }

    /// One tool, asking no more sources than it takes.
    pub async fn find(&self, name: &str) -> Option<Arc<dyn Tool>> {
        let mut found = named(&self.native, name);
        for source in &self.sources {
            if found.is_some() {
                break;
            }
            found = named(&source.tools().await, name);
        }
        found
    }
}

pub(crate) fn named(tools: &[Arc<dyn Tool>], name: &str) -> Option<Arc<dyn Tool>> {
    tools.iter().find(|tool| tool.spec().name == name).cloned()
}
