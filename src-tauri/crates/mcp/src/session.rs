//! Requests on one live connection.

use errand_agent::{ToolResult, ToolSpec};
use rmcp::model::{
    CallToolRequest, CallToolRequestParams, CancelledNotificationParam, ClientRequest, ErrorCode,
    RequestId, ServerResult,
};
use rmcp::service::PeerRequestOptions;
use rmcp::{Peer, RoleClient, ServiceError};
use tokio::time::timeout;
use tokio_util::sync::CancellationToken;

use crate::client::Shared;
use crate::convert;
use crate::fault::{Fault, Remedy};

const MAX_TOOLS: usize = 5_000;
/// How often a server may send a call back for another round.
const MAX_ROUNDS: usize = 10;

#[derive(Clone)]
pub(crate) struct Session {
    pub(crate) peer: Peer<RoleClient>,
    /// Set when the connection has ended, or by a caller who has found it dead.
    pub(crate) closed: CancellationToken,
}

impl Session {
    pub(crate) async fn list_tools(&self, server: &Shared) -> Result<Vec<ToolSpec>, Fault> {
        match timeout(server.config.timeout, self.peer.list_all_tools()).await {
            Ok(Ok(tools)) if tools.len() > MAX_TOOLS => Err(Fault::new(
                &server.name,
                &format!("has more than {MAX_TOOLS} tools"),
                Remedy::None,
                false,
            )),
            Ok(Ok(tools)) => Ok(tools.into_iter().map(convert::spec).collect()),
            // Some servers offer only resources or prompts.
            Ok(Err(ServiceError::McpError(error))) if error.code == ErrorCode::METHOD_NOT_FOUND => {
                Ok(Vec::new())
            }
            Ok(Err(error)) => Err(Fault::from_service(&server.name, error)),
            Err(_) => Err(Fault::timeout(&server.name, server.config.timeout)),
        }
    }

    pub(crate) async fn call_tool(
        &self,
        server: &Shared,
        mut request: CallToolRequestParams,
    ) -> Result<ToolResult, Fault> {
        let unusable = |what| Fault::new(&server.name, what, Remedy::None, true);
        for _ in 0..MAX_ROUNDS {
            match self
                .request(
                    server,
                    ClientRequest::CallToolRequest(CallToolRequest::new(request.clone())),
                )
                .await?
            {
                ServerResult::CallToolResult(reply) => return Ok(convert::result(reply)),
                ServerResult::EmptyResult(_) => return Ok(ToolResult::default()),
                ServerResult::InputRequiredResult(more)
                    if more.input_requests.as_ref().is_none_or(|asked| asked.is_empty()) =>
                {
                    request.request_state = more.request_state
                }
                ServerResult::InputRequiredResult(_) => {
                    return Err(unusable("asks for input, which Errand can't give"));
                }
                _ => return Err(unusable("sent a reply that is not a tool's result")),
            }
        }
        Err(unusable("kept sending the call back"))
    }

    /// Progress resets the timeout, and dropping the future cancels the request.
    async fn request(
        &self,
        server: &Shared,
        request: ClientRequest,
    ) -> Result<ServerResult, Fault> {
        let options =
            PeerRequestOptions::with_timeout(server.config.timeout).reset_timeout_on_progress();
        let answer = async {
            let handle = self.peer.send_cancellable_request(request, options).await?;
            let mut abandoned =
                CancelOnDrop { peer: self.peer.clone(), request: Some(handle.id.clone()) };
            let answer = handle.await_response().await;
            abandoned.request = None;
            answer
        };
        answer.await.map_err(|error| Fault::from_service(&server.name, error))
    }
}

struct CancelOnDrop {
    peer: Peer<RoleClient>,
    request: Option<RequestId>,
}

impl Drop for CancelOnDrop {
    fn drop(&mut self) {
        if let (Some(id), Ok(runtime)) =
            (self.request.take(), tokio::runtime::Handle::try_current())
        {
            let peer = self.peer.clone();
            // It fails only if the connection is gone, and the request with it.
            runtime.spawn(async move {
                peer.notify_cancelled(CancelledNotificationParam::new(
                    Some(id),
                    Some("stopped".to_owned()),
                ))
                .await
                .ok()
            });
        }
    }
}
