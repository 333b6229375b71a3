//! Sits on any transport. It logs each request's outcome and time, tells when the server has gone,
//! and answers for a server that meets the new protocol's probe with silence.

use std::collections::HashMap;
use std::time::Duration;

use rmcp::RoleClient;
use rmcp::model::{
    ClientJsonRpcMessage, ClientRequest, ErrorCode, ErrorData, JsonRpcMessage, RequestId,
    ServerJsonRpcMessage,
};
use rmcp::transport::Transport;
use tokio::time::{Instant, timeout_at};
use tokio_util::sync::DropGuard;

use crate::log::{Log, LogSource};

/// rmcp's own wait is ten seconds, which a chat would notice.
const PROBE_TIMEOUT: Duration = Duration::from_secs(3);
/// Requests that are never answered are forgotten past this many.
const MAX_PENDING: usize = 1_000;

pub(crate) struct Tap<T> {
    inner: T,
    log: Log,
    pending: HashMap<RequestId, (String, Instant)>,
    probe: Probe,
    /// Fires when rmcp lets go of the transport.
    _closed: DropGuard,
}

enum Probe {
    Patient,
    Impatient,
    Sent(RequestId, Instant),
    GivenUp(RequestId),
}

impl<T> Tap<T> {
    pub(crate) fn new(inner: T, log: Log, gives_up_on_probe: bool, closed: DropGuard) -> Self {
        let probe = if gives_up_on_probe { Probe::Impatient } else { Probe::Patient };
        Self { inner, log, pending: HashMap::new(), probe, _closed: closed }
    }

    /// Logs a reply, and tells whether to pass it on.
    fn note_reply(&mut self, message: &ServerJsonRpcMessage) -> bool {
        let (id, outcome) = match message {
            JsonRpcMessage::Response(response) => (Some(&response.id), "ok".to_owned()),
            JsonRpcMessage::Error(error) => {
                (error.id.as_ref(), format!("error {}", error.error.code.0))
            }
            _ => return true,
        };
        if let Some((request, sent)) = id.and_then(|id| self.pending.remove(id)) {
            self.log.push(
                LogSource::Protocol,
                &format!("← {request}: {outcome} in {} ms", sent.elapsed().as_millis()),
            );
        }
        match &self.probe {
            Probe::GivenUp(probe) => id != Some(probe),
            _ => {
                self.probe = Probe::Patient;
                true
            }
        }
    }
}

impl<T: Transport<RoleClient>> Transport<RoleClient> for Tap<T> {
    type Error = T::Error;

    fn send(
        &mut self,
        message: ClientJsonRpcMessage,
    ) -> impl Future<Output = Result<(), Self::Error>> + Send + 'static {
        if let JsonRpcMessage::Request(request) = &message {
            let label = match &request.request {
                ClientRequest::CallToolRequest(call) => format!("tools/call {}", call.params.name),
                other => other.method().to_owned(),
            };
            self.log.push(LogSource::Protocol, &format!("→ {label}"));
            if self.pending.len() >= MAX_PENDING {
                self.pending.clear();
            }
            self.pending.insert(request.id.clone(), (label, Instant::now()));
            if matches!(
                (&self.probe, &request.request),
                (Probe::Impatient, ClientRequest::DiscoverRequest(_))
            ) {
                self.probe = Probe::Sent(request.id.clone(), Instant::now() + PROBE_TIMEOUT);
            }
        }
        self.inner.send(message)
    }

    async fn receive(&mut self) -> Option<ServerJsonRpcMessage> {
        loop {
            let message = match &self.probe {
                Probe::Sent(id, deadline) => {
                    match timeout_at(*deadline, self.inner.receive()).await {
                        Ok(message) => message?,
                        Err(_) => {
                            let id = id.clone();
                            self.probe = Probe::GivenUp(id.clone());
                            return Some(JsonRpcMessage::error(
                                ErrorData::new(ErrorCode::METHOD_NOT_FOUND, "no answer", None),
                                Some(id),
                            ));
                        }
                    }
                }
                _ => self.inner.receive().await?,
            };
            if self.note_reply(&message) {
                return Some(message);
            }
        }
    }

    fn close(&mut self) -> impl Future<Output = Result<(), Self::Error>> + Send {
        self.inner.close()
    }
}
