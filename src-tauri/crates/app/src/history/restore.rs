//! Going back to a backup.

use std::path::PathBuf;
use std::sync::Arc;
use std::time::Duration;

use errand_platform::blocking;
use errand_problem::{Code, Problem, Result};
use errand_store::{Restored, ScriptFate, Store};
use serde::Serialize;
use ts_rs::TS;

use crate::{App, Event};

/// For whatever is reading the history to finish.
const CLOSE_PATIENCE: Duration = Duration::from_secs(10);

#[derive(Debug, Clone, PartialEq, Eq, Serialize, TS)]
#[non_exhaustive]
pub struct RestoreReport {
    /// Where the history as it was has gone. Restoring that file goes back.
    pub aside: Option<PathBuf>,
    /// A sentence for each script of which the backup knew something else.
    pub scripts: Vec<String>,
}

impl App {
    /// Like [`restore_history`](Self::restore_history), but returns only where the history as it was has gone.
    pub async fn restore_backup(&self, backup: Option<PathBuf>) -> Result<Option<PathBuf>> {
        self.restore_history(backup).await.map(|report| report.aside)
    }

    /// Puts a backup in the history's place, or with none starts afresh, after a native confirmation.
    /// The history as it was is set aside. Scripts stay as they are.
    pub async fn restore_history(&self, backup: Option<PathBuf>) -> Result<RestoreReport> {
        let instead = backup
            .as_ref()
            .map_or_else(|| "an empty one".to_owned(), |backup| format!("{backup:?}"));
        let text = format!("Your history will be set aside, and replaced by {instead}.");
        self.confirm("replace the history?", text, "Replace").await?;
        self.stop_all().await;
        let (path, files) = (self.database()?, self.script_files_for_restore()?);
        let mut open = self.0.store.lock().await;
        let alone = async {
            while open.as_ref().is_some_and(|store| Arc::strong_count(store) > 1) {
                tokio::time::sleep(Duration::from_millis(10)).await;
            }
        };
        let busy = |_| {
            let fix = "Wait for the import or the script to end, and try again.";
            Problem::new(Code::Busy, "The history is in use.", fix)
        };
        tokio::time::timeout(CLOSE_PATIENCE, alone).await.map_err(busy)?;
        self.0.queue.hold_all();
        let closing = open.take();
        let restored = blocking(move || {
            drop(closing);
            Store::restore(&path, backup.as_deref(), &files)
        });
        let Restored { aside, scripts, .. } = restored.await?;
        for event in [
            Event::HistoryReplaced,
            Event::ChatsChanged,
            Event::ScriptsChanged,
            Event::SettingsChanged,
        ] {
            self.0.events.emit(event);
        }
        Ok(RestoreReport { aside, scripts: scripts.into_iter().map(describe).collect() })
    }
}

fn describe((name, fate): (String, ScriptFate)) -> String {
    let what = match fate {
        ScriptFate::Deleted => "was deleted after the backup, and stays deleted",
        ScriptFate::FromBackup => "has the permissions and stored values that it had in the backup",
        ScriptFate::NeedsReview => "is not known to the backup, and won't run until you review it",
        ScriptFate::Blocks => {
            "guards tool calls, and blocks all of them until you review it or switch it off"
        }
        _ => "is newer than the backup, and stays as it is",
    };
    format!("The script {name} {what}.")
}
