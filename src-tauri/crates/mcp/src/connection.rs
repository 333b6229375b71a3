//! One life of a server: its process, and the handshake in whichever era it speaks.

use std::path::Path;
use std::process::ExitStatus;
use std::sync::Arc;
use std::time::Duration;

use errand_agent::ToolSpec;
use errand_platform::process::{Child, Launch};
use errand_platform::{Paths, Secret, redact};
use errand_problem::{Code, Problem, Result};
use rmcp::model::{ClientCapabilities, ClientConfig, ErrorCode, Implementation, ProtocolVersion};
use rmcp::service::{
    ClientCacheConfig, ClientInitializeError, ClientLifecycleMode, ClientServiceExt,
    NotificationContext, RunningService,
};
use rmcp::transport::async_rw::AsyncRwTransport;
use rmcp::{ClientHandler, Peer, RoleClient};
use tokio::sync::Notify;
use tokio::task::JoinHandle;
use tokio::time::timeout;
use tokio_util::sync::CancellationToken;

use crate::client::Shared;
use crate::config::{expand, looks_secret};
use crate::log::LogSource;
use crate::memory::Era;
use crate::tap::Tap;
use crate::{Transport, convert};

/// A first start may include a download, however short the timeout for requests is.
const LEAST_START_TIMEOUT: Duration = Duration::from_secs(60);
const CLOSE_TIMEOUT: Duration = Duration::from_millis(500);
const MAX_TOOLS: usize = 5_000;

/// What a caller needs of a connection.
#[derive(Clone)]
pub(crate) struct Session {
    pub(crate) peer: Peer<RoleClient>,
    pub(crate) closed: CancellationToken,
}

/// Holds whatever has been started, so that it can be ended in good order at any stage.
#[derive(Default)]
pub(crate) struct Connection {
    child: Option<(Child, JoinHandle<()>)>,
    service: Option<RunningService<RoleClient, Handler>>,
    tools_changed: Arc<Notify>,
}

pub(crate) enum Happening {
    ToolsChanged,
    Ended,
}

impl Connection {
    /// Tries the era that the server spoke last, or probes. A failure earns one try in the other era,
    /// on a new process, since old servers die of the probe and new ones refuse to go back after it.
    pub(crate) async fn open(
        &mut self,
        shared: &Shared,
        known: Option<Era>,
    ) -> Result<(Session, Era)> {
        let error = match self.handshake(shared, known).await? {
            Ok(session) => return Ok(session),
            Err(error) => error,
        };
        self.end().await;
        let other = if known == Some(Era::Legacy) || wants_modern(&error) {
            Era::Modern
        } else {
            Era::Legacy
        };
        let second = match self.handshake(shared, Some(other)).await? {
            Ok(session) => return Ok(session),
            Err(second) => second,
        };
        let what = match if known == Some(Era::Legacy) { error } else { second } {
            ClientInitializeError::ConnectionClosed(_)
            | ClientInitializeError::TransportError { .. } => {
                "ended before it was ready".to_owned()
            }
            error => format!("could not agree with Errand on the protocol ({error})"),
        };
        Err(self.fail(shared, &what).await)
    }

    async fn handshake(
        &mut self,
        shared: &Shared,
        era: Option<Era>,
    ) -> Result<Result<(Session, Era), ClientInitializeError>> {
        let (child, pipes) = Child::spawn(&launch(shared).await?).await?;
        shared.log.push(LogSource::Errand, &format!("Started {}", child.program().display()));
        let (child, _) =
            self.child.insert((child, tokio::spawn(shared.log.clone().drain(pipes.stderr))));

        let closed = CancellationToken::new();
        let transport = Tap::new(
            AsyncRwTransport::new_client(pipes.stdout, pipes.stdin),
            shared.log.clone(),
            era.is_none(),
            closed.clone().drop_guard(),
        );
        let preferred_versions = vec![ProtocolVersion::LATEST];
        let lifecycle = match era {
            Some(Era::Legacy) => ClientLifecycleMode::Initialize,
            Some(Era::Modern) => ClientLifecycleMode::Discover { preferred_versions },
            None => ClientLifecycleMode::Auto {
                preferred_versions,
                legacy_version: Some(ProtocolVersion::LATEST_WITH_INITIALIZE),
            },
        };
        let handler = Handler { tools_changed: self.tools_changed.clone() };
        let patience = shared.config.timeout.max(LEAST_START_TIMEOUT);
        let started = tokio::select! {
            biased;
            started = timeout(patience, handler.serve_with_lifecycle(transport, lifecycle)) => started,
            // Its children may hold the pipe open.
            _ = child.exited() => Ok(Err(ClientInitializeError::ConnectionClosed(String::new()))),
        };
        let service = match started {
            Ok(Ok(service)) => self.service.insert(service),
            Ok(Err(error)) => return Ok(Err(error)),
            Err(_) => {
                return Err(self
                    .fail(shared, &format!("did not answer within {} seconds", patience.as_secs()))
                    .await);
            }
        };
        // The cache would go on answering for a dead server.
        service.peer().set_response_cache_config(ClientCacheConfig::disabled()).await;
        let is_legacy =
            service.peer_info().is_none_or(|info| info.protocol_version.has_initialize());
        Ok(Ok((
            Session { peer: service.peer().clone(), closed },
            if is_legacy { Era::Legacy } else { Era::Modern },
        )))
    }

    pub(crate) async fn next(&mut self, session: &Session) -> Happening {
        let exited = async {
            match &mut self.child {
                Some((child, _)) => drop(child.exited().await),
                None => std::future::pending().await,
            }
            // Its last reply may still be in the pipe.
            tokio::time::sleep(CLOSE_TIMEOUT).await;
        };
        tokio::select! {
            () = self.tools_changed.notified() => Happening::ToolsChanged,
            () = session.closed.cancelled() => Happening::Ended,
            () = exited => Happening::Ended,
        }
    }

    /// Ends the connection, and says what became of the server. `what` completes "The server …".
    pub(crate) async fn fail(&mut self, shared: &Shared, what: &str) -> Problem {
        let status = self
            .end()
            .await
            .filter(|status| !status.success())
            .map(|status| format!(" ({status})"))
            .unwrap_or_default();
        let last_words = shared.log.last_words();
        let last_words = if last_words.is_empty() {
            last_words
        } else {
            format!(" Its last output:\n{last_words}\n")
        };
        let message = format!("The server `{}` {what}{status}.{last_words}", shared.name);
        Problem::new(
            Code::Server,
            redact(message.trim_end()),
            "Check its command, arguments and log, then restart it.",
        )
    }

    /// Returns the exit status of a server that ended unprompted.
    pub(crate) async fn end(&mut self) -> Option<ExitStatus> {
        if let Some(mut service) = self.service.take()
            && let Err(error) = service.close_with_timeout(CLOSE_TIMEOUT).await
        {
            tracing::warn!(%error, "an MCP connection ended badly");
        }
        let (child, mut stderr) = self.child.take()?;
        let status = child.end().await;
        if timeout(CLOSE_TIMEOUT, &mut stderr).await.is_err() {
            stderr.abort();
        }
        status
    }
}

impl Session {
    /// A fault completes "The server …".
    pub(crate) async fn list_tools(&self, patience: Duration) -> Result<Vec<ToolSpec>, String> {
        match timeout(patience, self.peer.list_all_tools()).await {
            Ok(Ok(tools)) if tools.len() > MAX_TOOLS => {
                Err(format!("has more than {MAX_TOOLS} tools"))
            }
            Ok(Ok(tools)) => Ok(tools.into_iter().map(convert::spec).collect()),
            // Some servers offer only resources or prompts.
            Ok(Err(rmcp::ServiceError::McpError(error)))
                if error.code == ErrorCode::METHOD_NOT_FOUND =>
            {
                Ok(Vec::new())
            }
            Ok(Err(error)) => Err(format!("could not list its tools ({error})")),
            Err(_) => Err(format!("did not list its tools within {} seconds", patience.as_secs())),
        }
    }
}

fn wants_modern(error: &ClientInitializeError) -> bool {
    match error {
        ClientInitializeError::LegacyFallbackFailed { fallback, .. } => wants_modern(fallback),
        ClientInitializeError::JsonRpcError(error) => {
            [ErrorCode::UNSUPPORTED_PROTOCOL_VERSION, ErrorCode::METHOD_NOT_FOUND]
                .contains(&error.code)
        }
        _ => false,
    }
}

async fn launch(shared: &Shared) -> Result<Launch> {
    let Transport::Stdio { command, args, env, cwd } = &shared.config.transport;
    let fill = |text| expand(text, &shared.services);
    let mut launch = Launch { command: fill(command).await?, ..Launch::default() };
    if launch.command.starts_with("~/") {
        launch.command = Paths::absolute(Path::new(&launch.command))?.display().to_string();
    }
    for arg in args {
        launch.args.push(fill(arg).await?);
    }
    for (name, value) in env {
        let value = fill(value).await?;
        if looks_secret(name, &value) {
            Secret::new(&value);
        }
        launch.env.insert(name.clone(), value);
    }
    if let Some(cwd) = cwd {
        launch.cwd = Some(Paths::absolute(Path::new(&fill(cwd).await?))?);
    }
    Ok(launch)
}

struct Handler {
    tools_changed: Arc<Notify>,
}

impl ClientHandler for Handler {
    fn get_info(&self) -> ClientConfig {
        let mut info = ClientConfig::new(
            ClientCapabilities::default(),
            Implementation::new("errand", env!("CARGO_PKG_VERSION")),
        );
        // Only `initialize` sends this, and newer revisions have no `initialize`.
        info.protocol_version = ProtocolVersion::LATEST_WITH_INITIALIZE;
        info
    }

    async fn on_tool_list_changed(&self, _context: NotificationContext<RoleClient>) {
        self.tools_changed.notify_one();
    }
}
