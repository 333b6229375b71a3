//! The one task that starts, watches, restarts and ends a server, so that there are never two copies of it.

use std::sync::Arc;
use std::time::{Duration, Instant};

use errand_problem::{Problem, Result};

use crate::client::{Link, Shared};
use crate::connection::{Connection, Happening, Session};
use crate::log::LogSource;

const FIRST_BACKOFF: Duration = Duration::from_millis(100);
/// After this many crashes in a row the server stays down until it is needed again.
const MAX_CRASHES: u32 = 5;
/// A server that ran this long was not crashing in a row.
const HEALTHY_AFTER: Duration = Duration::from_secs(30);

/// Runs until the server fails for good or the client closes.
pub(crate) async fn supervise(shared: Arc<Shared>) {
    let mut connection = Connection::default();
    let failure = shared.closing.run_until_cancelled(keep_running(&shared, &mut connection)).await;
    connection.end().await;
    if let Some(problem) = &failure {
        shared.log.push(
            LogSource::Errand,
            problem
                .message
                .lines()
                .next()
                .unwrap_or_default()
                .trim_end_matches(" Its last output:"),
        );
    }
    shared.remember().await;
    shared.set_link(failure.map_or(Link::Closed, |problem| Link::Failed(problem, Instant::now())));
}

async fn keep_running(shared: &Shared, connection: &mut Connection) -> Problem {
    let mut crashes = 0;
    loop {
        let began = Instant::now();
        let problem = match start(shared, connection).await {
            Ok(session) => watch(shared, connection, &session, crashes + 1 >= MAX_CRASHES).await,
            // What never started needs the user, and not another try.
            Err(problem) if crashes == 0 => return problem,
            Err(problem) => problem,
        };
        crashes = if began.elapsed() > HEALTHY_AFTER { 1 } else { crashes + 1 };
        if crashes >= MAX_CRASHES {
            return problem;
        }
        shared.log.push(LogSource::Errand, "The server ended; starting it again");
        shared.set_link(Link::Starting(Some(problem)));
        tokio::time::sleep(FIRST_BACKOFF * 3_u32.pow(crashes - 1)).await;
    }
}

async fn start(shared: &Shared, connection: &mut Connection) -> Result<Session> {
    let known = shared.memory.lock().era;
    let (session, era) = connection.open(shared, known).await?;
    let tools = match session.list_tools(shared.config.timeout).await {
        Ok(tools) => tools,
        Err(what) => return Err(connection.fail(shared, &what).await),
    };
    let is_news = {
        let mut memory = shared.memory.lock();
        (memory.era.replace(era) != Some(era))
            | (memory.tools.replace(tools.clone()) != Some(tools))
    };
    shared.set_link(Link::Ready(session.clone()));
    if is_news {
        shared.remember().await;
    }
    Ok(session)
}

async fn watch(
    shared: &Shared,
    connection: &mut Connection,
    session: &Session,
    is_last_chance: bool,
) -> Problem {
    while let Happening::ToolsChanged = connection.next(session).await {
        match session.list_tools(shared.config.timeout).await {
            Ok(tools) => shared.memory.lock().tools = Some(tools),
            Err(what) => shared.log.push(LogSource::Protocol, &format!("The server {what}")),
        }
        shared.services.changed();
    }
    connection.fail(shared, if is_last_chance { "keeps crashing" } else { "stopped" }).await
}
