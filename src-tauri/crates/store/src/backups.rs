//! Copies of the whole database.

use std::fs::{self, File};
use std::path::{Path, PathBuf};
use std::time::Duration;

use errand_problem::{Code, Problem, Result};
use rusqlite::{Connection, ErrorCode};

use crate::connections::read_only;
use crate::error::Fault;
use crate::{Store, schema};

const ABANDONED_AFTER: Duration = Duration::from_secs(600);

impl Store {
    /// Writes a consistent copy into `folder`, and returns its path. `reason` becomes part of its name.
    pub fn back_up(&self, folder: &Path, reason: &str) -> Result<PathBuf> {
        self.connections
            .with_reader(|db| snapshot(db, folder, reason))
            .map_err(|fault| fault.explain(&self.path))
    }

    /// Reads all of the history, to find damage that nothing has met yet.
    pub fn check(&self) -> Result<()> {
        let is_sound =
            self.connections.with_reader(is_sound).map_err(|fault| fault.explain(&self.path))?;
        is_sound.then_some(()).ok_or_else(|| Self::damaged(&self.path, "the file is damaged"))
    }

    /// Fails if this file is damaged, or is not a history that this version can open.
    pub fn check_backup(backup: &Path) -> Result<()> {
        let check = || {
            let db = read_only(backup)?;

            if !is_sound(&db)? || schema::version(&db, backup, schema::STEPS.len())? == 0 {
                return Err(Problem::new(
                    Code::Storage,
                    format!("The backup {} is damaged.", backup.display()),
                    "Choose another.",
                )
                .into());
            }
            Ok(())
        };
        check().map_err(|fault: Fault| Problem {
            code: Code::Storage,
            fix: "Choose another backup.".to_owned(),
            ..fault.explain(backup)
        })
    }
}

/// The copy gets its name only once it is whole.
pub(crate) fn snapshot(db: &Connection, folder: &Path, reason: &str) -> Result<PathBuf, Fault> {
    let path = folder.join(format!("history-{}-{reason}.db", stamp()));
    let partial = path.with_added_extension("partial");
    let failure =
        |error| Problem::io(format_args!("write a backup in {}", folder.display()), &error);
    remove_abandoned(folder);
    let mut options = File::options();
    #[cfg(unix)]
    std::os::unix::fs::OpenOptionsExt::mode(&mut options, 0o600);
    let file = fs::create_dir_all(folder)
        .and_then(|()| options.write(true).create_new(true).open(&partial))
        .map_err(failure)?;
    if let Err(error) = db.execute("VACUUM INTO ?", [partial.to_string_lossy()]) {
        fs::remove_file(&partial).map_err(failure)?;
        return Err(match error.sqlite_error_code() {
            Some(ErrorCode::DatabaseCorrupt | ErrorCode::NotADatabase) => error.into(),
            Some(ErrorCode::DiskFull) => failure(std::io::ErrorKind::StorageFull.into()).into(),
            _ => failure(std::io::Error::other(error)).into(),
        });
    }
    Ok(file
        .sync_all()
        .and_then(|()| fs::rename(&partial, &path))
        .map(|()| path)
        .map_err(failure)?)
}

/// The copies that a kill cut short. One that is being written has changed lately.
fn remove_abandoned(folder: &Path) {
    for entry in folder.read_dir().into_iter().flatten().flatten() {
        let name = entry.file_name().to_string_lossy().into_owned();
        let age =
            entry.metadata().and_then(|file| file.modified()).ok().and_then(|at| at.elapsed().ok());
        if name.starts_with("history-")
            && name.ends_with(".db.partial")
            && age > Some(ABANDONED_AFTER)
            && let Err(error) = fs::remove_file(entry.path())
        {
            tracing::warn!(%error, "could not remove an unfinished backup");
        }
    }
}

pub(crate) fn is_sound(db: &Connection) -> Result<bool, Fault> {
    Ok(db.query_row("PRAGMA quick_check(1)", [], |row| row.get::<_, String>(0))? == "ok")
}

pub(crate) fn stamp() -> String {
    jiff::Timestamp::now().strftime("%Y%m%dT%H%M%S%.3fZ").to_string()
}
