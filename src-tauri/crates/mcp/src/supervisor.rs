//! The one task that starts, watches, restarts and ends a server, so that there are never two copies of it.

use std::sync::Arc;
use std::time::{Duration, Instant};

use errand_platform::retry::Backoff;
use errand_platform::{redact, text::clip};
use errand_problem::Problem;
use tokio::sync::watch::Sender;

use crate::connection::{Connection, Happening};
use crate::fault::{Fault, Remedy};
use crate::log::LogSource;
use crate::server::Server;
use crate::session::Session;

const BACKOFF: Backoff =
    Backoff { first: Duration::from_millis(100), factor: 3.0, longest: Duration::from_secs(3) };
/// After this many crashes in a row the server stays down until it is needed again.
const MAX_CRASHES: u32 = 5;
/// A server that ran this long was not crashing in a row.
const HEALTHY_AFTER: Duration = Duration::from_secs(30);

/// Against a server that announces changes without end.
const RELIST_PAUSE: Duration = Duration::from_millis(100);

const MAX_INSTRUCTION_CHARS: usize = 4_000;

#[derive(Clone)]
pub(crate) enum Link {
    Idle,
    /// With the crash that it follows, if any.
    Starting(Option<Problem>),
    Ready(Session),
    Failed(Fault, Instant),
    Closed,
}

/// Runs until the server fails for good or the client closes.
pub(crate) async fn supervise(server: Arc<Server>, link: Sender<Link>) {
    let mut connection = Connection::default();
    let failure =
        server.closing.run_until_cancelled(keep_running(&server, &link, &mut connection)).await;
    connection.end().await;
    if let Some(fault) = &failure {
        server.log.push(
            LogSource::Errand,
            fault.problem.message.split(" Its last output:").next().unwrap_or_default(),
        );
    }
    server.remember().await;
    announce(
        &server,
        &link,
        failure.map_or(Link::Closed, |fault| Link::Failed(fault, Instant::now())),
    );
}

async fn keep_running(server: &Server, link: &Sender<Link>, connection: &mut Connection) -> Fault {
    let is_remote = server.config.transport.is_remote();
    let mut crashes = 0;
    loop {
        let mut was_healthy = false;
        let tried = tokio::time::Instant::now();
        let fault = match start(server, link, connection).await {
            Ok(session) => {
                let began = Instant::now();
                watch(server, connection, &session).await;
                was_healthy = began.elapsed() > HEALTHY_AFTER;
                let what = match (is_remote, crashes + 1 >= MAX_CRASHES) {
                    (true, _) => "closed the connection",
                    (false, true) => "keeps crashing",
                    (false, false) => "stopped",
                };
                connection
                    .fail(server, Fault::new(&server.name, what, Remedy::Reconnect, false))
                    .await
            }
            // A command that never started needs the user, and whoever needs a remote server counts their own tries.
            Err(fault) if crashes == 0 || is_remote => return fault,
            // Calls wait for a restart, and more tries would keep them for minutes.
            Err(fault) if tried.elapsed() >= server.config.start_timeout() => return fault,
            Err(fault) => fault,
        };
        crashes = if was_healthy { 1 } else { crashes + 1 };
        if crashes >= MAX_CRASHES {
            return fault;
        }
        server.log.push(LogSource::Errand, "The connection ended");
        announce(server, link, Link::Starting(Some(fault.problem)));
        tokio::time::sleep(BACKOFF.pause(crashes - 1, None).unwrap_or_default()).await;
    }
}

async fn start(
    server: &Server,
    link: &Sender<Link>,
    connection: &mut Connection,
) -> Result<Session, Fault> {
    let known = server.memory.lock().era;
    let (session, era) = connection.open(server, known).await?;
    let is_new_era = server.memory.lock().era.replace(era) != Some(era);
    let tools = match session.list_tools(server).await {
        Ok(tools) => tools,
        Err(fault) => return Err(connection.fail(server, fault).await),
    };
    let instructions = session.peer.peer_info().and_then(|info| info.instructions.clone());
    let instructions = instructions
        .map(|text| clip(redact(&text).trim(), MAX_INSTRUCTION_CHARS))
        .filter(|text| !text.is_empty());
    let is_signed_in = match &server.authorizer {
        Some(authorizer) => authorizer.has_grant().await,
        None => false,
    };
    let is_news = {
        let mut memory = server.memory.lock();
        let now = (Some(tools), instructions, is_signed_in);
        let before = (memory.tools.take(), memory.instructions.take(), memory.is_signed_in);
        let is_news = before != now;
        (memory.tools, memory.instructions, memory.is_signed_in) = now;
        is_news
    };
    announce(server, link, Link::Ready(session.clone()));
    if is_new_era || is_news {
        server.remember().await;
    }
    Ok(session)
}

async fn watch(server: &Server, connection: &mut Connection, session: &Session) {
    while let Happening::ToolsChanged = connection.next(session).await {
        match session.list_tools(server).await {
            Ok(tools) => server.memory.lock().tools = Some(tools),
            Err(fault) => server.log.push(LogSource::Protocol, &fault.problem.message),
        }
        server.services.changed();
        tokio::time::sleep(RELIST_PAUSE).await;
    }
}

fn announce(server: &Server, link: &Sender<Link>, state: Link) {
    match &state {
        Link::Failed(fault, _) => {
            tracing::info!(server = server.name, code = ?fault.problem.code, "a server failed")
        }
        Link::Ready(_) => tracing::debug!(server = server.name, "a server is ready"),
        Link::Starting(_) => {
            tracing::info!(server = server.name, "a server crashed, and is started again")
        }
        Link::Idle | Link::Closed => tracing::debug!(server = server.name, "a server was stopped"),
    }
    link.send_replace(state);
    server.services.changed();
}
