//! The stdio MCP server behind `errand mcp`.

use std::sync::Arc;

use async_trait::async_trait;
use errand_agent::{
    Arguments, Progress, ToolDescriptor, ToolEffect, ToolResult, ToolSpec, UnknownArguments,
};
use errand_platform::{redact, redact_json};
use errand_problem::{Code, Problem, Result};
use rmcp::model::{
    CallToolRequestParams, CallToolResponse, CallToolResult, ContentBlock, Implementation,
    ListToolsResult, PaginatedRequestParams, ProgressNotificationParam, ServerCapabilities,
    ServerConfig, Tool, ToolAnnotations,
};
use rmcp::service::{RequestContext, ServerInitializeError};
use rmcp::{ErrorData, RoleServer, ServerHandler, ServiceExt};
use serde::Deserialize;
use serde_json::json;

use crate::client::Client;
use crate::tools::{self, Outcome, Served};
use crate::{Scope, spec_for_model};

/// Decides what a call may reach when the client is not Errand.
#[async_trait]
pub trait ScopeSource: Send + Sync {
    async fn scope(&self, tool: &str) -> Result<Scope>;
}

/// Tools to serve beside the built-in ones.
#[async_trait]
pub trait MoreTools: Send + Sync {
    async fn list(&self) -> Result<Vec<ToolSpec>>;
    /// None if there is no such tool. Dropping the future stops the call.
    async fn call(&self, name: &str, arguments: Arguments) -> Option<ToolResult>;
}

/// Serves until standard input ends. With `scopes`, whatever a client claims in `_meta` is ignored.
/// With none the client is Errand itself, and each call brings its own scope.
pub async fn serve(
    scopes: Option<Arc<dyn ScopeSource>>,
    more: Option<Arc<dyn MoreTools>>,
) -> Result<()> {
    match (Server { tools: tools::served(), scopes, more }).serve(rmcp::transport::stdio()).await {
        Ok(service) => service.waiting().await.map(drop).map_err(Problem::internal),
        Err(ServerInitializeError::ConnectionClosed(_)) => Ok(()),
        Err(error) => Err(Problem::new(
            Code::Invalid,
            format!("The MCP handshake failed: {error}."),
            "Start `errand mcp` from an MCP client.",
        )),
    }
}

struct Server {
    tools: Vec<Served>,
    scopes: Option<Arc<dyn ScopeSource>>,
    more: Option<Arc<dyn MoreTools>>,
}

impl Server {
    async fn run(
        &self,
        tool: &Served,
        request: CallToolRequestParams,
        context: &RequestContext<RoleServer>,
    ) -> Result<Outcome> {
        let mut scope = match &self.scopes {
            Some(scopes) => scopes.scope(&request.name).await?,
            None => Scope::deserialize(context.meta.get(Scope::META_KEY).unwrap_or_default())
                .map_err(|_| Problem::internal("a call came with no scope"))?,
        };
        scope.client = client(context);
        let (spec, arguments) = (&tool.descriptor.spec, request.arguments.unwrap_or_default());
        let names = self.tools.iter().map(|other| &*other.descriptor.spec.name);
        if !spec.read_only
            && let Some(unknown) =
                UnknownArguments::find(spec, &spec_for_model(spec), &arguments, names)
        {
            return Err(unknown.refusal());
        }
        let call = (tool.run)(arguments, scope);
        context.ct.run_until_cancelled(call).await.unwrap_or_else(|| {
            Err(Problem::new(
                Code::Declined,
                "The call was cancelled.",
                "Call again if it is still needed.",
            ))
        })
    }
}

impl ServerHandler for Server {
    fn get_info(&self) -> ServerConfig {
        let mut info = ServerConfig::new(ServerCapabilities::builder().enable_tools().build());
        info.server_info = Implementation::new("errand", env!("CARGO_PKG_VERSION"));
        info
    }

    async fn list_tools(
        &self,
        _page: Option<PaginatedRequestParams>,
        _context: RequestContext<RoleServer>,
    ) -> Result<ListToolsResult, ErrorData> {
        let mut tools: Vec<Tool> = self.tools.iter().map(definition).collect();
        if let Some(more) = &self.more {
            let specs = more
                .list()
                .await
                .map_err(|problem| ErrorData::internal_error(problem.to_string(), None))?;
            tools.extend(specs.into_iter().map(|spec| {
                let mut schema = spec.input_schema.as_object().cloned().unwrap_or_default();
                schema.insert("type".to_owned(), "object".into());
                Tool::new(spec.name, spec.description, schema)
            }));
        }
        Ok(ListToolsResult::with_all_items(tools))
    }

    async fn call_tool(
        &self,
        request: CallToolRequestParams,
        context: RequestContext<RoleServer>,
    ) -> Result<CallToolResponse, ErrorData> {
        let Some(tool) = self.tools.iter().find(|tool| tool.descriptor.spec.name == request.name)
        else {
            let call = async {
                self.more
                    .as_ref()?
                    .call(&request.name, request.arguments.clone().unwrap_or_default())
                    .await
            };
            let unknown = || {
                ErrorData::invalid_params(
                    format!("There is no tool named `{}`.", request.name),
                    None,
                )
            };
            return context
                .ct
                .run_until_cancelled(call)
                .await
                .flatten()
                .map(reply)
                .ok_or_else(unknown);
        };
        let result = match self.run(tool, request, &context).await {
            Ok(Outcome::Done(card)) => ToolResult::from(*card),
            Ok(Outcome::Preview(preview)) => {
                ToolResult::text("Nothing was changed.").with_structured(json!(preview))
            }
            // Other clients would hold a structured error to the tool's output schema.
            Err(problem) if self.scopes.is_some() => ToolResult::error(problem.to_string()),
            Err(problem) => problem.into(),
        };
        Ok(reply(result))
    }
}

fn client(context: &RequestContext<RoleServer>) -> Client {
    let (peer, runtime) = (context.peer.clone(), tokio::runtime::Handle::current());
    let on_progress = context.meta.get_progress_token().map(|token| {
        Arc::new(move |progress: Progress| {
            let mut notice = ProgressNotificationParam::new(token.clone(), progress.done);
            (notice.total, notice.message) = (progress.total, progress.message);
            let peer = peer.clone();
            // It fails only if the client is gone, which also ends the call.
            runtime.spawn(async move { peer.notify_progress(notice).await });
        }) as Arc<_>
    });
    Client { stop: context.ct.clone(), on_progress }
}

fn definition(tool: &Served) -> Tool {
    let ToolDescriptor { spec, effect, .. } = tool.descriptor.clone();
    let mut annotations =
        ToolAnnotations::new().read_only(spec.read_only).open_world(effect == ToolEffect::Online);
    annotations.destructive_hint = (!spec.read_only).then_some(effect == ToolEffect::Destroys);
    let schema = spec.input_schema.as_object().cloned().unwrap_or_default();
    Tool::new(spec.name, spec.description, schema)
        .with_title(spec.title)
        .with_raw_output_schema(tool.output_schema.clone())
        .with_annotations(annotations)
}

fn reply(mut result: ToolResult) -> CallToolResponse {
    let pictures = result.images().map(|(mime_type, data)| ContentBlock::image(data, mime_type));
    let pictures = Vec::from_iter(pictures);
    result.content.retain(|content| content.image().is_none());
    let content = [vec![ContentBlock::text(redact(&result.to_text()))], pictures].concat();
    let mut reply = if result.is_error {
        CallToolResult::error(content)
    } else {
        CallToolResult::success(content)
    };
    result.structured.iter_mut().for_each(redact_json);
    // Older revisions take only an object.
    reply.structured_content = result.structured.filter(|value| value.is_object());
    reply.into()
}
