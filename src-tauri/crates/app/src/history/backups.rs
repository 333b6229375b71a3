//! Snapshots of the history, and going back to one.

use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::time::Duration;

use errand_platform::{Paths, blocking, pattern};
use errand_problem::{Code, Problem, Result};
use errand_store::{Place, Store};
use jiff::Timestamp;
use serde::Serialize;
use ts_rs::TS;

use crate::{App, Event};

const DAILY: &str = "daily";
const DAILY_KEPT: usize = 7;
const DAY_MS: u64 = 24 * 60 * 60 * 1_000;
/// For whatever is reading the history to finish.
const CLOSE_PATIENCE: Duration = Duration::from_secs(10);

#[derive(Debug, Clone, PartialEq, Eq, Serialize, TS)]
#[non_exhaustive]
pub struct Backups {
    pub folder: PathBuf,
    /// The newest first.
    pub backups: Vec<Backup>,
}

#[derive(Debug, Clone, PartialEq, Eq, Serialize, TS)]
#[non_exhaustive]
pub struct Backup {
    pub path: PathBuf,
    /// Milliseconds since 1970.
    pub at: i64,
    /// `daily`, `migration` or `manual`.
    pub reason: String,
    pub bytes: u64,
}

impl App {
    /// It works while the history is damaged.
    pub async fn list_backups(&self) -> Result<Backups> {
        Ok(Backups { folder: self.backup_folder(), backups: self.backup_files() })
    }

    /// The newest backup that passes a check.
    pub async fn newest_good_backup(&self) -> Result<Option<Backup>> {
        let backups = self.list_backups().await?.backups;
        blocking(move || {
            Ok(backups.into_iter().find(|backup| Store::check_backup(&backup.path).is_ok()))
        })
        .await
    }

    pub async fn back_up(&self) -> Result<PathBuf> {
        self.back_up_into(self.backup_folder()).await
    }

    pub async fn back_up_into(&self, folder: PathBuf) -> Result<PathBuf> {
        self.with_store(move |store| store.back_up(&folder, "manual")).await
    }

    /// Makes today's snapshot unless there is one, and then drops those past the latest seven. A window calls this by itself.
    pub async fn back_up_daily(&self) -> Result<()> {
        let folder = self.backup_folder();
        self.with_store(move |store| {
            let daily = || backups_in(&folder).into_iter().filter(|backup| backup.reason == DAILY);
            let is_empty =
                store.chats_in(&Place::Recent, 0, 0)?.1 == 0 && store.chats()?.is_empty();
            // Snapshots of a history that was lost would push out those that still have it.
            if is_empty
                || daily()
                    .any(|backup| backup.at.abs_diff(Timestamp::now().as_millisecond()) < DAY_MS)
            {
                return Ok(());
            }
            let new = store.back_up(&folder, DAILY)?;
            Store::check_backup(&new)?;
            let mut old = daily().filter(|backup| backup.path != new).skip(DAILY_KEPT - 1);
            old.try_for_each(|old| {
                std::fs::remove_file(&old.path).map_err(|error| {
                    Problem::io(format_args!("delete {}", old.path.display()), &error)
                })
            })
        })
        .await
    }

    /// Lets the user pick the folder in a native dialog.
    pub async fn choose_backup_folder(&self) -> Result<()> {
        match self.0.host.pick_folder().await {
            Some(folder) => {
                self.set_setting(&["backup_folder"], Some(folder.display().to_string()))
            }
            None => Ok(()),
        }
    }

    /// Puts a backup in the history's place, or with none starts afresh, after a native confirmation.
    /// The history as it was is set aside: this returns where.
    pub async fn restore_backup(&self, backup: Option<PathBuf>) -> Result<Option<PathBuf>> {
        let instead = backup
            .as_ref()
            .map_or_else(|| "an empty one".to_owned(), |backup| format!("{backup:?}"));
        self.confirm(
            "replace the history?",
            format!("Your history will be set aside, and replaced by {instead}."),
            "Replace",
        )
        .await?;
        self.stop_all().await;
        let (path, mut open) = (self.database()?, self.0.store.lock().await);
        let alone = async {
            while open.as_ref().is_some_and(|store| Arc::strong_count(store) > 1) {
                tokio::time::sleep(Duration::from_millis(10)).await;
            }
        };
        let busy = |_| {
            Problem::new(
                Code::Busy,
                "The history is in use.",
                "Wait for the import or the script to end, and try again.",
            )
        };
        tokio::time::timeout(CLOSE_PATIENCE, alone).await.map_err(busy)?;
        let closing = open.take();
        let aside = blocking(move || {
            drop(closing);
            Store::replace(&path, backup.as_deref())
        });
        let aside = aside.await?;
        [
            Event::HistoryReplaced,
            Event::ChatsChanged,
            Event::ScriptsChanged,
            Event::SettingsChanged,
        ]
        .into_iter()
        .for_each(|event| self.0.events.emit(event));
        Ok(aside)
    }

    /// Those in the chosen folder and in the usual one, the newest first.
    pub(crate) fn backup_files(&self) -> Vec<Backup> {
        let mut folders = vec![self.backup_folder(), self.0.paths.data.join("backups")];
        folders.dedup();
        let mut backups: Vec<Backup> =
            folders.iter().flat_map(|folder| backups_in(folder)).collect();
        sort(&mut backups);
        backups
    }

    /// With damaged settings it is the usual one.
    pub(crate) fn backup_folder(&self) -> PathBuf {
        let chosen = self
            .settings()
            .ok()
            .and_then(|settings| Paths::absolute(Path::new(&settings.backup_folder?)).ok());
        chosen.unwrap_or_else(|| self.0.paths.data.join("backups"))
    }
}

/// The newest first. A folder that is missing, such as an unplugged disk's, has none.
fn backups_in(folder: &Path) -> Vec<Backup> {
    let backup = |entry: std::fs::DirEntry| {
        let name = entry.file_name().into_string().ok()?;
        let (_, [time, reason]) =
            pattern!(r"^history-([\dT.]+Z)-(\w+)\.db$").captures(&name)?.extract();
        Some(Backup {
            at: time.parse::<Timestamp>().ok()?.as_millisecond(),
            reason: reason.to_owned(),
            bytes: entry.metadata().ok()?.len(),
            path: entry.path(),
        })
    };
    let mut backups: Vec<Backup> =
        folder.read_dir().into_iter().flatten().flatten().filter_map(backup).collect();
    sort(&mut backups);
    backups
}

/// The newest first. Those dated after now were made before the clock was set back, so they are the older ones.
fn sort(backups: &mut [Backup]) {
    let now = Timestamp::now().as_millisecond();
    backups.sort_by_key(|backup| (backup.at > now, -backup.at));
}
