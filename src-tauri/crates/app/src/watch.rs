//! What a window does by itself while it is open.

use std::time::Duration;

use errand_store::Store;

use crate::{App, Event};

/// How often a window looks for changes that other programs made.
const WATCH_EVERY: Duration = Duration::from_secs(1);

/// How many of those looks pass between two at the flows' schedules.
const SCHEDULE_EVERY_TICKS: u64 = 10;
/// The same for the daily backup, whose first look waits until the window has settled.
const BACKUP_EVERY_TICKS: u64 = 600;
const FIRST_BACKUP_TICK: u64 = 4;
/// With no turn for this many, the built-in tools' process gives its memory back.
const RESTING_TICKS: u64 = 15;

impl App {
    /// For a window: starts the servers, then runs scheduled flows and follows what other programs change. It never returns.
    pub async fn watch(&self) {
        self.have_settings_changed();
        // People point servers at it before any tool has needed it.
        if let Err(error) = std::fs::create_dir_all(self.workspace()) {
            tracing::warn!(%error, "could not create the workspace");
        }
        // A history that can't be opened is reported by whichever command needs it.
        let history_version = async || self.with_store(Store::outside_version).await.ok();
        let (mut seen, mut last_busy) = (history_version().await, 0);
        let mut servers_problem = self.start_servers().await.err();
        let mut scripts = self.scripts_mark();
        for tick in 0_u64.. {
            tokio::time::sleep(WATCH_EVERY).await;
            if tick.is_multiple_of(SCHEDULE_EVERY_TICKS) {
                let app = self.clone();
                tokio::spawn(async move {
                    if let Err(problem) =
                        app.run_due_flows(jiff::ZonedDateTime::now().datetime()).await
                    {
                        tracing::warn!(%problem, "could not run the scheduled flows");
                    }
                });
            }
            if tick % BACKUP_EVERY_TICKS == FIRST_BACKUP_TICK {
                let app = self.clone();
                tokio::spawn(async move {
                    if let Err(problem) = app.back_up_daily().await {
                        tracing::warn!(%problem, "could not make the daily backup");
                    }
                });
            }
            if !self.0.turns.lock().is_empty() {
                last_busy = tick;
            } else if (tick - last_busy + 1).is_multiple_of(RESTING_TICKS) {
                self.release_toolbox();
            }
            if std::mem::replace(&mut scripts, self.scripts_mark()) != scripts {
                self.0.events.emit(Event::ScriptsChanged);
            }
            if self.have_settings_changed() {
                self.0.host.set_theme(self.theme());
                self.0.events.emit(Event::SettingsChanged);
            }
            let problem = self.follow_server_file().await.err();
            if std::mem::replace(&mut servers_problem, problem) != servers_problem {
                self.0.events.emit(Event::ServersChanged);
            }
            if std::mem::replace(&mut seen, history_version().await) != seen {
                self.0.events.emit(Event::ChatsChanged);
                self.0.events.emit(Event::ScriptsChanged);
            }
        }
    }
}
