//! HTTP+SSE, the transport of revision 2024-11-05, which rmcp lacks: one long GET brings the server's
//! messages, and its first event says where to POST ours.

use futures::StreamExt;
use reqwest::Method;
use rmcp::RoleClient;
use rmcp::model::{ClientJsonRpcMessage, ServerJsonRpcMessage};
use rmcp::transport::Transport;
use url::Url;

use super::{EVENT_STREAM, Events, Remote, is_event_stream};
use crate::fault::{Fault, Remedy};

pub(crate) struct SseTransport {
    remote: Remote,
    endpoint: Url,
    events: Events,
}

impl SseTransport {
    pub(crate) async fn connect(remote: Remote) -> Result<Self, Fault> {
        let fault = |what, remedy| Fault::new(&remote.name, what, remedy, false);
        let response = remote
            .send(remote.request(Method::GET, &remote.url, EVENT_STREAM)?)
            .await?
            .map_err(|refusal| refusal.fault)?;
        if !is_event_stream(&response) {
            return Err(fault(
                "answered with something other than MCP; its URL may be wrong",
                Remedy::None,
            ));
        }
        let mut events = remote.events(response);
        let path = loop {
            match events.next().await {
                Some(Ok(event)) if event.event.as_deref() == Some("endpoint") => {
                    break event.data.unwrap_or_default();
                }
                Some(Ok(_)) => {}
                _ => {
                    return Err(fault(
                        "closed its event stream before it was ready",
                        Remedy::Retry(None),
                    ));
                }
            }
        };
        // Our headers may hold a token, and go wherever the endpoint is.
        let endpoint = remote
            .url
            .join(path.trim())
            .ok()
            .filter(|endpoint| endpoint.origin() == remote.url.origin());
        let endpoint = endpoint
            .ok_or_else(|| fault("wants its messages sent to another origin", Remedy::None))?;
        Ok(Self { remote, endpoint, events })
    }
}

impl Transport<RoleClient> for SseTransport {
    type Error = Fault;

    fn send(
        &mut self,
        message: ClientJsonRpcMessage,
    ) -> impl Future<Output = Result<(), Fault>> + Send + 'static {
        let (remote, endpoint) = (self.remote.clone(), self.endpoint.clone());
        async move {
            match remote
                .send(remote.request(Method::POST, &endpoint, "*/*")?.json(&message))
                .await?
            {
                Ok(_) => Ok(()),
                Err(refusal) if refusal.fault.status == Some(404) => Err(Fault::new(
                    &remote.name,
                    "no longer knows this session",
                    Remedy::Reconnect,
                    false,
                )),
                Err(refusal) => Err(refusal.fault),
            }
        }
    }

    async fn receive(&mut self) -> Option<ServerJsonRpcMessage> {
        loop {
            let event = self.events.next().await?.ok()?;
            let data =
                event.data.filter(|_| event.event.as_deref().is_none_or(|kind| kind == "message"));
            if let Some(message) = data.and_then(|data| serde_json::from_str(&data).ok()) {
                return Some(message);
            }
        }
    }

    async fn close(&mut self) -> Result<(), Fault> {
        self.events = futures::stream::empty().boxed();
        Ok(())
    }
}
