//! Snapshots of the history.

use std::path::{Path, PathBuf};

use errand_platform::{Paths, blocking, pattern};
use errand_problem::{Problem, Result};
use errand_store::{Place, Store};
use jiff::Timestamp;
use serde::Serialize;
use ts_rs::TS;

use super::History;

const DAILY: &str = "daily";
const SET_ASIDE: &str = "set_aside";
const DAILY_KEPT: usize = 7;
const DAY_MS: u64 = 24 * 60 * 60 * 1_000;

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
    /// `daily`, `migration`, `manual`, or `set_aside` for the history that a restore replaced.
    pub reason: String,
    pub bytes: u64,
}

impl History {
    /// It works while the history is damaged.
    pub async fn list_backups(&self) -> Result<Backups> {
        let history = self.clone();
        blocking(move || {
            Ok(Backups { folder: history.backup_folder(), backups: history.backup_files() })
        })
        .await
    }

    /// The newest backup that passes a check.
    pub async fn newest_good_backup(&self) -> Result<Option<Backup>> {
        let backups = self.list_backups().await?.backups;
        blocking(move || {
            let mut made = backups.into_iter().filter(|backup| backup.reason != SET_ASIDE);
            Ok(made.find(|backup| Store::check_backup(&backup.path).is_ok()))
        })
        .await
    }

    pub async fn back_up(&self) -> Result<PathBuf> {
        self.back_up_into(self.use_backup_folder().await?).await
    }

    pub async fn back_up_into(&self, folder: PathBuf) -> Result<PathBuf> {
        self.with_store(move |store| store.back_up(&folder, "manual")).await
    }

    /// Makes today's snapshot unless there is one, and then drops those past the latest seven. A window calls this by itself.
    pub async fn back_up_daily(&self) -> Result<()> {
        let folder = self.use_backup_folder().await?;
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
        match self.config.host().pick_folder().await {
            Some(folder) => {
                self.use_backup_folder().await?;
                self.config
                    .set_setting(&["backup_folder"], Some(folder.display().to_string()))
                    .await
            }
            None => Ok(()),
        }
    }

    /// The backups in every folder that has been used for them, and the histories that were set aside. The newest first.
    pub(crate) fn backup_files(&self) -> Vec<Backup> {
        let mut folders = self.config.state().backup_folders;
        folders.extend([self.backup_folder(), self.config.paths().data.join("backups")]);
        let mut backups: Vec<Backup> =
            folders.iter().flat_map(|folder| backups_in(folder)).collect();
        backups.extend(self.database().iter().flat_map(|database| set_aside_from(database)));
        sort(&mut backups);
        backups
    }

    /// Whether the backups are of the history at this path, so that a new one there would hide a loss.
    pub(super) fn has_backups_of(&self, database: &Path) -> bool {
        let known = self.config.state().backed_up;
        let is_usual = known.is_empty() && *database == self.config.paths().data.join("history.db");
        (is_usual || known.contains(database))
            && self.backup_files().iter().any(|backup| backup.reason != SET_ASIDE)
    }

    /// The folder for a new backup. It stays listed after another is chosen.
    async fn use_backup_folder(&self) -> Result<PathBuf> {
        let (folder, database) = (self.backup_folder(), self.database()?);
        let own = folder.clone();
        let noted = self
            .config
            .edit_state(move |state| {
                state.backup_folders.insert(own.clone());
                state.backed_up.insert(database.clone());
            })
            .await;
        // A home that is read-only or full is all the more in need of a backup.
        if let Err(problem) = noted {
            tracing::warn!(%problem, "could not note where the backups are");
        }
        Ok(folder)
    }

    /// With damaged settings it is the usual one.
    pub(super) fn backup_folder(&self) -> PathBuf {
        let chosen = self
            .config
            .settings()
            .ok()
            .and_then(|settings| Paths::absolute(Path::new(&settings.backup_folder?)).ok());
        chosen.unwrap_or_else(|| self.config.paths().data.join("backups"))
    }
}

/// The newest first. A folder that is missing, such as an unplugged disk's, has none.
fn backups_in(folder: &Path) -> Vec<Backup> {
    files_in(folder, |name| {
        let (_, [time, reason]) =
            pattern!(r"^history-([\dT.]+Z)-(\w+)\.db$").captures(name)?.extract();
        Some((time, reason))
    })
}

fn set_aside_from(database: &Path) -> Vec<Backup> {
    let start = format!("{}.set-aside-", database.file_name().unwrap_or_default().display());
    files_in(database.parent().unwrap_or(Path::new(".")), |name| {
        Some((name.strip_prefix(&start).filter(|time| time.ends_with('Z'))?, SET_ASIDE))
    })
}

/// `read` finds the time and the reason in a file's name.
fn files_in(folder: &Path, read: impl Fn(&str) -> Option<(&str, &str)>) -> Vec<Backup> {
    let backup = |entry: std::fs::DirEntry| {
        let name = entry.file_name().into_string().ok()?;
        let (time, reason) = read(&name)?;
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
