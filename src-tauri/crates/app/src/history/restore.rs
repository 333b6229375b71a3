//! Going back to a backup.

use std::collections::BTreeMap;
use std::path::PathBuf;
use std::sync::Arc;
use std::time::Duration;

use errand_platform::blocking;
use errand_problem::{Code, Problem, Result};
use errand_store::{Restored, ScriptFate, ScriptFile, Store};
use serde::Serialize;
use ts_rs::TS;

use super::History;
use crate::events::Event;

/// For whatever is reading the history to finish.
const CLOSE_TIMEOUT: Duration = Duration::from_secs(10);

#[derive(Debug, Clone, PartialEq, Eq, Serialize, TS)]
#[non_exhaustive]
pub struct RestoreReport {
    /// Where the history as it was has gone. Restoring that file goes back.
    pub aside: Option<PathBuf>,
    /// A sentence for each script of which the backup knew something else.
    pub scripts: Vec<String>,
}

impl History {
    /// Puts a backup in the history's place, or with none starts afresh. No turn may be running.
    pub(crate) async fn replace(
        &self,
        backup: Option<PathBuf>,
        files: BTreeMap<String, ScriptFile>,
    ) -> Result<RestoreReport> {
        let path = self.database()?;
        let mut open = self.store.lock().await;
        let alone = async {
            while open.as_ref().is_some_and(|store| Arc::strong_count(store) > 1) {
                tokio::time::sleep(Duration::from_millis(10)).await;
            }
        };
        let busy = |_| {
            let fix = "Wait for the import or the script to end, and try again.";
            Problem::new(Code::Busy, "The history is in use.", fix)
        };
        tokio::time::timeout(CLOSE_TIMEOUT, alone).await.map_err(busy)?;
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
            self.config.events().emit(event);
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
