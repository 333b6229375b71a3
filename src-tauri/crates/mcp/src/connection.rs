//! One life of a connection: the process or the HTTP session, and the handshake in whichever era the server speaks.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};
use std::process::ExitStatus;
use std::sync::Arc;
use std::time::Duration;

use errand_platform::awake::timeout;
use errand_platform::process::{Child, Launch};
use errand_platform::{Paths, pattern, redact};
use errand_problem::{Code, Problem};
use regex::Captures;
use rmcp::RoleClient;
use rmcp::model::{ErrorCode, ProtocolVersion, SubscriptionFilter};
use rmcp::service::{
    ClientCacheConfig, ClientInitializeError, ClientLifecycleMode, ClientServiceExt, RunningService,
};
use rmcp::transport::async_rw::AsyncRwTransport;
use tokio::sync::Notify;
use tokio::task::JoinHandle;
use tokio_util::sync::CancellationToken;

use crate::Transport;
use crate::config::{RemoteKind, resolve};
use crate::fault::{Fault, Remedy};
use crate::handler::Handler;
use crate::incoming;
use crate::log::LogSource;
use crate::memory::Era;
use crate::remote::{Remote, SseTransport};
use crate::server::Server;
use crate::session::Session;
use crate::tap::Tap;

const CLOSE_TIMEOUT: Duration = Duration::from_millis(500);

/// Holds whatever has been started, so that it can be ended in good order at any stage.
#[derive(Default)]
pub(crate) struct Connection {
    child: Option<(Child, JoinHandle<()>)>,
    service: Option<RunningService<RoleClient, Handler>>,
    tools_changed: Arc<Notify>,
    own_folders: Vec<PathBuf>,
}

pub(crate) enum Happening {
    ToolsChanged,
    Ended,
}

/// A failed handshake.
struct Rebuff {
    fault: Fault,
    /// The eras that are still worth trying, the likeliest first.
    instead: &'static [Era],
}

impl From<Fault> for Rebuff {
    fn from(fault: Fault) -> Self {
        let is_wrong_door = matches!(fault.status, Some(400 | 404 | 405));
        Self {
            fault,
            instead: if is_wrong_door { &[Era::Sse, Era::Modern, Era::Legacy] } else { &[] },
        }
    }
}

impl Connection {
    /// Tries the era that the server spoke last, or probes. Another era is tried on a new connection, since
    /// old servers die of the probe and new ones refuse to go back after it.
    pub(crate) async fn open(
        &mut self,
        server: &Server,
        known: Option<Era>,
    ) -> Result<(Session, Era), Fault> {
        let transport = resolve(&server.config, &server.services).await?;
        let (mut untried, time_limit) = match &transport {
            Transport::Stdio { .. } => {
                (vec![Era::Modern, Era::Legacy], server.config.start_timeout())
            }
            Transport::Remote { kind: Some(RemoteKind::Sse), .. } => {
                (vec![Era::Sse], server.config.timeout)
            }
            Transport::Remote { kind: Some(RemoteKind::Http), .. } => {
                (vec![Era::Modern, Era::Legacy], server.config.timeout)
            }
            Transport::Remote { kind: None, .. } => {
                (vec![Era::Modern, Era::Legacy, Era::Sse], server.config.timeout)
            }
        };
        let mut era = known.or((untried.len() == 1).then_some(untried[0]));
        loop {
            untried.retain(|other| Some(*other) != era);
            let too_slow = |_| Err(Fault::timeout(&server.name, time_limit).into());
            let rebuff = match timeout(time_limit, self.handshake(server, &transport, era))
                .await
                .unwrap_or_else(too_slow)
            {
                Ok(session) => return Ok(session),
                Err(rebuff) => rebuff,
            };
            let fault = self.fail(server, rebuff.fault).await;
            era = Some(*rebuff.instead.iter().find(|era| untried.contains(era)).ok_or(fault)?);
        }
    }

    async fn handshake(
        &mut self,
        server: &Server,
        transport: &Transport,
        era: Option<Era>,
    ) -> Result<(Session, Era), Rebuff> {
        match transport {
            Transport::Stdio { command, args, env, cwd } => {
                let launch = launch(command, args, env, cwd.as_deref()).map_err(Fault::from)?;
                let folders =
                    launch.args.iter().filter(|arg| !arg.is_empty()).filter_map(
                        |arg| match &launch.cwd {
                            Some(cwd) => Paths::absolute(&cwd.join(arg)).ok(),
                            _ => Paths::absolute(Path::new(arg)).ok(),
                        },
                    );
                self.own_folders = folders.filter(|folder| folder.is_dir()).collect();
                let (child, pipes) = Child::spawn(&launch).await.map_err(Fault::from)?;
                server
                    .log
                    .push(LogSource::Errand, &format!("Started {}", child.program().display()));
                self.child = Some((child, tokio::spawn(server.log.clone().drain(pipes.stderr))));
                self.greet(
                    server,
                    AsyncRwTransport::new_client(
                        Box::pin(incoming::repaired_lines(pipes.stdout, server.log.clone())),
                        pipes.stdin,
                    )
                    .with_max_line_length(errand_platform::MAX_EVENT_BYTES),
                    era,
                )
                .await
            }
            Transport::Remote { url, headers, .. } => {
                let remote = Remote::new(server, url, headers).map_err(Fault::from)?;
                if let Some(authorizer) =
                    server.authorizer.as_ref().filter(|_| server.memory.lock().is_signed_in)
                {
                    authorizer.restore(remote.url()).await;
                }
                server.log.push(
                    LogSource::Errand,
                    if era == Some(Era::Sse) {
                        "Connecting by HTTP+SSE"
                    } else {
                        "Connecting by Streamable HTTP"
                    },
                );
                if era == Some(Era::Sse) {
                    self.greet(server, SseTransport::connect(remote).await?, era).await
                } else {
                    self.greet(server, remote.streamable(), era).await
                }
            }
        }
    }

    async fn greet(
        &mut self,
        server: &Server,
        transport: impl rmcp::transport::Transport<RoleClient> + 'static,
        era: Option<Era>,
    ) -> Result<(Session, Era), Rebuff> {
        let closed = CancellationToken::new();
        let transport =
            Tap::new(transport, server.log.clone(), era.is_none(), closed.clone().drop_guard());
        let preferred_versions = vec![ProtocolVersion::LATEST];
        let lifecycle = match era {
            Some(Era::Legacy | Era::Sse) => ClientLifecycleMode::Initialize,
            Some(Era::Modern) => ClientLifecycleMode::Discover { preferred_versions },
            None => ClientLifecycleMode::Auto {
                preferred_versions,
                legacy_version: Some(ProtocolVersion::LATEST_WITH_INITIALIZE),
            },
        };
        let handler = Handler::new(
            server.services.clone(),
            self.own_folders.clone(),
            self.tools_changed.clone(),
        );
        let started = tokio::select! {
            biased;
            started = handler.clone().serve_with_lifecycle(transport, lifecycle) => started,
            () = exited(&mut self.child) => Err(ClientInitializeError::ConnectionClosed(String::new())),
        };
        let peer = self
            .service
            .insert(started.map_err(|error| rebuff(&server.name, error))?)
            .peer()
            .clone();
        // The cache would go on answering for a dead server.
        peer.set_response_cache_config(ClientCacheConfig::disabled()).await;
        let session = Session::new(peer, handler, closed);
        let spoken =
            match session.peer.peer_info().filter(|info| !info.protocol_version.has_initialize()) {
                Some(info) => {
                    if info
                        .capabilities
                        .tools
                        .as_ref()
                        .is_some_and(|tools| tools.list_changed == Some(true))
                    {
                        tokio::spawn(listen(session.clone()));
                    }
                    Era::Modern
                }
                None => era.filter(|era| *era == Era::Sse).unwrap_or(Era::Legacy),
            };
        Ok((session, spoken))
    }

    pub(crate) async fn next(&mut self, session: &Session) -> Happening {
        tokio::select! {
            () = self.tools_changed.notified() => Happening::ToolsChanged,
            () = session.closed.cancelled() => Happening::Ended,
            () = exited(&mut self.child) => Happening::Ended,
        }
    }

    /// Ends the connection, and adds to `fault` what became of the server's process.
    pub(crate) async fn fail(&mut self, server: &Server, mut fault: Fault) -> Fault {
        let had_process = self.child.is_some();
        let status = self
            .end()
            .await
            .filter(|status| !status.success())
            .map(|status| format!(" ({status})"))
            .unwrap_or_default();
        if had_process {
            let last_words = server.log.last_words();
            let last_words = if last_words.is_empty() {
                last_words
            } else {
                format!(" Its last output:\n{last_words}")
            };
            let message =
                format!("{}{status}.{last_words}", fault.problem.message.trim_end_matches('.'));
            fault = Problem::new(
                Code::Server,
                redact(&message),
                "Check its command, arguments and log, then restart it.",
            )
            .into();
        }
        // No tool was called yet.
        Fault { may_have_run: false, ..fault }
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

pub(crate) fn launch(
    command: &str,
    args: &[String],
    env: &BTreeMap<String, String>,
    cwd: Option<&str>,
) -> Result<Launch, Problem> {
    let at_home = |path: &str| Paths::absolute(Path::new(path));
    let mut launch = Launch::default();
    launch.command = with_home(command);
    // What follows `-c` is a script, whose shell does this itself.
    let follows_c = |position: usize| position > 0 && args[position - 1] == "-c";
    let argument = |(position, arg): (usize, &String)| {
        if follows_c(position) { arg.clone() } else { with_home(arg) }
    };
    launch.args = args.iter().enumerate().map(argument).collect();
    launch.env = env.iter().map(|(name, value)| (name.clone(), with_home(value))).collect();
    launch.cwd = cwd.map(at_home).transpose()?;
    Ok(launch)
}

/// Expands the `~` of `~/Notes` and `--dir=~/Notes`, as a shell would have for whoever wrote the README.
fn with_home(text: &str) -> String {
    let Some(home) = std::env::home_dir() else { return text.to_owned() };
    let tilde = pattern!(r"^(?<option>[\w-]+=)?~(?<next>$|[/\\])");
    let expand = |found: &Captures| {
        format!(
            "{}{}{}",
            found.name("option").map_or("", |option| option.as_str()),
            home.display(),
            &found["next"]
        )
    };
    tilde.replace(text, expand).into_owned()
}

/// For a process whose own children keep its pipes open after it has gone.
async fn exited(child: &mut Option<(Child, JoinHandle<()>)>) {
    match child {
        Some((child, _)) => drop(child.exited().await),
        None => std::future::pending().await,
    }
    // Its last reply may still be in the pipe.
    tokio::time::sleep(CLOSE_TIMEOUT).await;
}

/// In the modern era changes come only to those who subscribe. It ends with the connection.
async fn listen(session: Session) {
    let mut filter = SubscriptionFilter::default();
    filter.tools_list_changed = Some(true);
    let Ok(mut changes) = session.peer.listen(filter).await else { return };
    while let Ok(Some(_)) = changes.next().await {
        session.handler.tools_changed.notify_one();
    }
}

fn rebuff(server: &str, error: ClientInitializeError) -> Rebuff {
    let ended = || Rebuff {
        fault: Fault::new(server, "ended before it was ready", Remedy::Retry(None), false),
        instead: &[Era::Legacy],
    };
    match error {
        ClientInitializeError::LegacyFallbackFailed { fallback, .. } => rebuff(server, *fallback),
        ClientInitializeError::TransportError { error, .. } => {
            Fault::in_transport(&error).map_or_else(ended, Rebuff::from)
        }
        ClientInitializeError::ConnectionClosed(_) => ended(),
        error => {
            let wants_modern = matches!(&error, ClientInitializeError::JsonRpcError(error) if error.code == ErrorCode::UNSUPPORTED_PROTOCOL_VERSION);
            let fault = Fault::new(
                server,
                &format!("could not agree with Errand on the protocol ({error})"),
                Remedy::None,
                false,
            );
            Rebuff {
                fault,
                instead: if wants_modern { &[Era::Modern] } else { &[Era::Legacy, Era::Modern] },
            }
        }
    }
}
