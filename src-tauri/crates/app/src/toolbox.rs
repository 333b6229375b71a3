//! The built-in server: a child like any other, except that each call tells it what it may reach.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use async_trait::async_trait;
use errand_agent::{Arguments, CallContext, Preview, Tool, ToolResult, ToolSource, ToolSpec};
use errand_mcp::{McpClient, ServerConfig, Services};
use errand_platform::Paths;
use errand_problem::{Problem, Result};
use errand_toolbox::{Folders, Mode, Scope, ScopeSource, UndoStore};
use serde::Deserialize;

use crate::{App, Options};

/// The files that SQLite and our locks keep beside a database.
const DATABASE_SUFFIXES: [&str; 5] = ["", "-wal", "-shm", "-journal", ".locks"];

pub(crate) fn client(options: &Options, paths: &Paths) -> Result<McpClient> {
    let program = match &options.program {
        Some(program) => program.clone(),
        None => {
            let own = std::env::current_exe()
                .map_err(|error| Problem::io("find Errand's own program", &error))?;
            let is_desktop = own.file_stem().is_some_and(|name| name == "errand-desktop");
            if is_desktop {
                own.with_file_name(format!("errand{}", std::env::consts::EXE_SUFFIX))
            } else {
                own
            }
        }
    };
    let mut config = ServerConfig::stdio(program.to_string_lossy(), ["mcp", "--managed"]);
    // A new build has new tools, so its time is part of what the cached list is good for.
    let built = program.metadata().and_then(|metadata| metadata.modified()).ok();
    config.transport.values_mut().insert("ERRAND_BUILD".to_owned(), format!("{built:?}"));
    // It starts no programs, so the login shell needn't be asked for a PATH.
    config.transport.values_mut().insert("PATH".to_owned(), String::new());
    let mut services = Services::default();
    services.cache = Some(paths.cache.join("toolbox"));
    Ok(McpClient::new("errand", config, services))
}

impl App {
    /// Serves the built-in tools on stdio to any MCP client, until its input ends.
    pub async fn serve_tools(&self) -> Result<()> {
        errand_toolbox::serve(Some(Arc::new(Toolbox(self.clone())))).await
    }

    /// The same, as the child of another Errand, which says what each call may reach.
    pub async fn serve_tools_to_parent() -> Result<()> {
        errand_toolbox::serve(None).await
    }

    pub(crate) fn workspace(&self) -> &Path {
        self.0.options.workspace.as_ref().unwrap_or(&self.0.paths.workspace)
    }

    pub(crate) fn undo_store(&self) -> UndoStore {
        UndoStore::new(self.undo_folder())
    }

    fn undo_folder(&self) -> PathBuf {
        self.0.paths.data.join("undo")
    }

    fn folders(&self) -> Result<Folders> {
        let Paths { config, data, cache, workspace, .. } = self.0.paths.clone();
        let database = self.0.paths.database(self.env()?)?;
        let beside_database = DATABASE_SUFFIXES
            .map(|suffix| PathBuf::from(format!("{}{suffix}", database.display())));
        let protected = [config, data, cache]
            .into_iter()
            .chain(beside_database)
            .chain(self.0.options.env_file.clone())
            .collect();
        Ok(Folders {
            workspace: self.workspace().to_owned(),
            granted: Vec::new(),
            protected,
            exempt: workspace,
        })
    }
}

pub(crate) struct Toolbox(pub(crate) App);

#[async_trait]
impl ScopeSource for Toolbox {
    async fn scope(&self, _tool: &str) -> Result<Scope> {
        Ok(Scope::new(self.0.folders()?))
    }
}

#[async_trait]
impl ToolSource for Toolbox {
    async fn tools(&self) -> Vec<Arc<dyn Tool>> {
        let specs = self.0.0.toolbox.offered_tools().await;
        specs
            .into_iter()
            .map(|spec| Arc::new(BuiltIn { app: self.0.clone(), spec }) as Arc<dyn Tool>)
            .collect()
    }
}

struct BuiltIn {
    app: App,
    spec: ToolSpec,
}

impl BuiltIn {
    async fn send(&self, arguments: Arguments, mode: Mode, context: &CallContext) -> ToolResult {
        let mut scope = match Toolbox(self.app.clone()).scope(&self.spec.name).await {
            Ok(scope) => scope,
            Err(problem) => return problem.into(),
        };
        scope.mode = mode;
        // Undo is found through the chat, so a call outside one saves nothing.
        scope.undo =
            self.app.live(&context.chat).map(|_| (self.app.undo_folder(), context.call.clone()));
        let scope = match serde_json::to_value(scope) {
            Ok(scope) => scope,
            Err(_) => {
                return Problem::invalid(
                    "The name of a folder is not valid Unicode.",
                    "Rename it, or use another.",
                )
                .into();
            }
        };
        self.app
            .0
            .toolbox
            .call_tool_with_meta(
                &self.spec.name,
                arguments,
                Arguments::from_iter([(Scope::META_KEY.to_owned(), scope)]),
            )
            .await
    }
}

#[async_trait]
impl Tool for BuiltIn {
    fn spec(&self) -> &ToolSpec {
        &self.spec
    }

    async fn preview(
        &self,
        arguments: &Arguments,
        context: &CallContext,
    ) -> Result<Option<Preview>, ToolResult> {
        if self.spec.read_only {
            return Ok(None);
        }
        let result = self.send(arguments.clone(), Mode::Preview, context).await;
        let preview = result.structured.as_ref().and_then(|value| Preview::deserialize(value).ok());
        preview.map(Some).ok_or(result)
    }

    async fn call(&self, arguments: Arguments, context: &CallContext) -> ToolResult {
        let mode = context
            .preview
            .as_ref()
            .map_or(Mode::Run, |preview| Mode::RunIfUnchanged(preview.hash.clone()));
        self.send(arguments, mode, context).await
    }
}
