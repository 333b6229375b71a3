//! One supervised server.

use std::sync::{Arc, OnceLock};
use std::time::{Duration, Instant};

use errand_agent::{Arguments, ToolResult, ToolSpec};
use errand_problem::{Problem, Result};
use parking_lot::Mutex;
use rmcp::model::{CallToolRequestParams, MetaObject, RequestMetaObject};
use serde::Serialize;
use tokio::sync::watch;
use tokio::time::timeout_at;
use tokio_util::sync::{CancellationToken, DropGuard};
use ts_rs::TS;

use crate::budget::Budget;
use crate::fault::{Fault, Remedy};
use crate::log::{Log, LogLine};
use crate::memory::Memory;
use crate::session::Session;
use crate::supervisor::supervise;
use crate::{ServerConfig, Services};

/// The longest that a chat waits for a server whose tools were never seen, and it waits only once.
const FIRST_WAIT: Duration = Duration::from_secs(8);
/// How long a failed server is left alone before a chat gives it another try, in the background.
const RETRY_FAILED_AFTER: Duration = Duration::from_secs(60);

/// Under the 16 MiB at which servers discard a message, and never answer it.
const MAX_REQUEST_BYTES: usize = 15 << 20;

/// A server that starts when first needed, stays alive between calls, and is restarted after a crash.
/// It ends on [`close`](Self::close), or when the last clone is dropped.
#[derive(Clone)]
pub struct McpClient {
    pub(crate) shared: Arc<Shared>,
    _close_on_drop: Arc<DropGuard>,
}

#[derive(Debug, Clone, PartialEq, Eq, Serialize, TS)]
#[serde(tag = "state", rename_all = "snake_case")]
#[non_exhaustive]
pub enum ServerState {
    /// Not needed yet.
    Idle,
    Starting,
    /// It crashed, and is being started again.
    Restarting {
        problem: Problem,
    },
    /// `protocol` is the revision that it speaks.
    Ready {
        protocol: String,
    },
    Failed {
        problem: Problem,
    },
    Disabled,
}

impl ServerState {
    pub fn problem(&self) -> Option<&Problem> {
        match self {
            Self::Restarting { problem } | Self::Failed { problem } => Some(problem),
            _ => None,
        }
    }
}

pub(crate) struct Shared {
    pub(crate) name: String,
    pub(crate) config: ServerConfig,
    pub(crate) services: Services,
    pub(crate) log: Log,
    pub(crate) memory: Mutex<Memory>,
    pub(crate) closing: CancellationToken,
    link: watch::Sender<Link>,
    first_wait_ends: OnceLock<Instant>,
}

#[derive(Clone)]
pub(crate) enum Link {
    Idle,
    /// With the crash that it follows, if any.
    Starting(Option<Problem>),
    Ready(Session),
    Failed(Fault, Instant),
    Closed,
}

impl Shared {
    pub(crate) fn set_link(&self, link: Link) {
        self.link.send_replace(link);
        self.services.changed();
    }

    pub(crate) async fn remember(&self) {
        let mut memory = self.memory.lock().clone();
        memory.log = self.log.lines();
        memory.save(&self.name, &self.services).await;
    }
}

impl McpClient {
    /// Starts a server and waits until it is ready.
    pub async fn connect(name: &str, config: ServerConfig) -> Result<Self> {
        let client = Self::new(name, config, Services::default());
        client.ready().await?;
        Ok(client)
    }

    /// A client that has started nothing yet.
    pub fn new(name: &str, config: ServerConfig, services: Services) -> Self {
        let mut memory = Memory::load(name, &config.transport, &services);
        let closing = CancellationToken::new();
        let shared = Shared {
            name: name.to_owned(),
            config,
            services,
            log: Log::from_lines(std::mem::take(&mut memory.log)),
            memory: Mutex::new(memory),
            closing: closing.clone(),
            link: watch::Sender::new(Link::Idle),
            first_wait_ends: OnceLock::new(),
        };
        Self { shared: Arc::new(shared), _close_on_drop: Arc::new(closing.drop_guard()) }
    }

    pub fn name(&self) -> &str {
        &self.shared.name
    }

    pub fn state(&self) -> ServerState {
        match &*self.shared.link.borrow() {
            Link::Idle | Link::Closed => ServerState::Idle,
            Link::Starting(None) => ServerState::Starting,
            Link::Starting(Some(problem)) => ServerState::Restarting { problem: problem.clone() },
            Link::Ready(session) => {
                let protocol =
                    session.peer.peer_info().map(|info| info.protocol_version.to_string());
                ServerState::Ready { protocol: protocol.unwrap_or_default() }
            }
            Link::Failed(fault, _) => ServerState::Failed { problem: fault.problem.clone() },
        }
    }

    pub fn log(&self) -> Vec<LogLine> {
        self.shared.log.lines()
    }

    /// Starts the server in the background, unless it is running or has only just failed.
    pub fn start(&self) {
        self.start_unless_failed_within(RETRY_FAILED_AFTER);
    }

    /// Starts the server if need be, and waits until it is ready or has failed.
    pub async fn ready(&self) -> Result<()> {
        self.operate(|| true, |_| async { Ok(()) }).await.map_err(|fault| fault.problem)
    }

    /// The server's tools under their own names, as it lists them now.
    pub async fn list_tools(&self) -> Result<Vec<ToolSpec>> {
        self.ready().await?;
        Ok(self.known_tools())
    }

    /// The tools to offer a model: those seen last, so that only a server never seen before is waited for.
    pub async fn offered_tools(&self) -> Vec<ToolSpec> {
        if self.shared.memory.lock().tools.is_none() {
            let deadline = *self.shared.first_wait_ends.get_or_init(|| Instant::now() + FIRST_WAIT);
            if timeout_at(deadline.into(), self.try_to_start()).await.is_err() {
                self.shared.memory.lock().tools.get_or_insert_default();
            }
        }
        self.known_tools()
    }

    pub(crate) fn known_tools(&self) -> Vec<ToolSpec> {
        // After a temporary failure they stay on offer, since a call tries again.
        if matches!(
            *self.shared.link.borrow(),
            Link::Failed(Fault { remedy: Remedy::None, .. }, _) | Link::Closed
        ) {
            return Vec::new();
        }
        let memory = self.shared.memory.lock();
        memory
            .tools
            .iter()
            .flatten()
            .filter(|tool| self.shared.config.offers(&tool.name))
            .cloned()
            .collect()
    }

    /// Calls a tool by its own name. Dropping the future cancels the call.
    pub async fn call_tool(&self, name: &str, arguments: Arguments) -> ToolResult {
        self.call_tool_with_meta(name, arguments, Arguments::new()).await
    }

    /// The same, with entries for the request's `_meta`.
    pub async fn call_tool_with_meta(
        &self,
        name: &str,
        arguments: Arguments,
        meta: Arguments,
    ) -> ToolResult {
        let mut request = CallToolRequestParams::new(name.to_owned()).with_arguments(arguments);
        request.meta = (!meta.is_empty()).then(|| RequestMetaObject(MetaObject(meta)));
        if serde_json::to_vec(&request).is_ok_and(|json| json.len() > MAX_REQUEST_BYTES) {
            return Problem::invalid(
                format!(
                    "The arguments are larger than the limit of {} MiB.",
                    MAX_REQUEST_BYTES >> 20
                ),
                "Send less at a time.",
            )
            .into();
        }
        let is_harmless =
            |tool: &ToolSpec| tool.name == name && (tool.read_only || tool.idempotent);
        let may_repeat = || {
            self.shared.config.repeat_calls
                || self.shared.memory.lock().tools.iter().flatten().any(is_harmless)
        };
        let (shared, request) = (&self.shared, &request);
        let mut fault = match self
            .operate(may_repeat, |session| async move {
                session.call_tool(shared, request.clone()).await
            })
            .await
        {
            Ok(result) => return result,
            Err(fault) => fault,
        };
        let is_read_only = self
            .shared
            .memory
            .lock()
            .tools
            .iter()
            .flatten()
            .any(|tool| tool.name == name && tool.read_only);
        let outcome_unknown = fault.may_have_run && !is_read_only;
        if outcome_unknown {
            fault.problem.message += " The call's outcome is unknown.";
            "Check whether it had its effect before repeating it."
                .clone_into(&mut fault.problem.fix);
        }
        let mut result = ToolResult::from(fault.problem);
        result.outcome_unknown = outcome_unknown;
        result
    }

    /// The one loop of retries and reconnections. `may_repeat` tells whether a request that may have run can be sent again.
    async fn operate<T, F>(
        &self,
        may_repeat: impl Fn() -> bool,
        request: impl Fn(Session) -> F,
    ) -> Result<T, Fault>
    where
        F: Future<Output = Result<T, Fault>>,
    {
        let mut budget = Budget::new(&self.shared.config);
        let mut may_have_run = false;
        loop {
            let fault = match self.session().await {
                Ok(session) => {
                    budget.connected();
                    let closed = session.closed.clone();
                    match request(session).await {
                        Ok(value) => return Ok(value),
                        Err(fault) if fault.remedy == Remedy::Reconnect => {
                            closed.cancel();
                            fault
                        }
                        Err(fault) => fault,
                    }
                }
                Err(fault) => fault,
            };
            may_have_run |= fault.may_have_run;
            match budget.spend(fault.remedy).filter(|_| !may_have_run || may_repeat()) {
                Some(pause) => self
                    .shared
                    .closing
                    .run_until_cancelled(tokio::time::sleep(pause))
                    .await
                    .unwrap_or_default(),
                None => return Err(Fault { may_have_run, ..fault }),
            }
        }
    }

    /// Like [`ready`](Self::ready), but leaves alone a server that has only just failed. How it went is in its state.
    pub(crate) async fn try_to_start(&self) {
        let has_just_failed = matches!(&*self.shared.link.borrow(), Link::Failed(_, when) if when.elapsed() < RETRY_FAILED_AFTER);
        if !has_just_failed {
            self.ready().await.unwrap_or_default();
        }
    }

    /// Ends the server and all that it started, and waits until they are gone.
    pub async fn close(&self) {
        self.shared.closing.cancel();
        self.wait_for(|link| !matches!(link, Link::Starting(_) | Link::Ready(_))).await;
    }

    async fn session(&self) -> Result<Session, Fault> {
        self.start_unless_failed_within(Duration::ZERO);
        match self.settled().await {
            Link::Ready(session) => Ok(session),
            Link::Failed(fault, _) => Err(fault),
            _ => Err(Fault::new(self.name(), "was switched off or restarted", Remedy::None, false)),
        }
    }

    async fn settled(&self) -> Link {
        self.wait_for(|link| match link {
            Link::Starting(_) => false,
            Link::Ready(session) => {
                !session.closed.is_cancelled() && !session.peer.is_transport_closed()
            }
            _ => true,
        })
        .await
    }

    async fn wait_for(&self, condition: impl FnMut(&Link) -> bool) -> Link {
        self.shared
            .link
            .subscribe()
            .wait_for(condition)
            .await
            .map_or(Link::Closed, |link| link.clone())
    }

    fn start_unless_failed_within(&self, recently: Duration) {
        let claimed = self.shared.link.send_if_modified(|link| {
            let is_down = match link {
                Link::Idle => true,
                Link::Failed(_, when) => when.elapsed() >= recently,
                _ => false,
            };
            let claimed = is_down && !self.shared.closing.is_cancelled();
            if claimed {
                *link = Link::Starting(None);
            }
            claimed
        });
        if claimed {
            self.shared.services.changed();
            tokio::spawn(supervise(self.shared.clone()));
        }
    }
}
