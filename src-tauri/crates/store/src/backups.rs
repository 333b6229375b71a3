//! Copies of the whole database, and going back to one. No history is ever deleted to make room for another.

use std::fs::{self, File};
use std::path::{Path, PathBuf};
use std::time::Duration;

use errand_problem::{Code, Problem, Result};
use rusqlite::{Connection, ErrorCode, OpenFlags};

use crate::error::Fault;
use crate::{Store, locks, open};

const ABANDONED_AFTER: Duration = Duration::from_secs(600);

impl Store {
    /// Writes a consistent copy into `folder`, and returns its path. `reason` becomes part of its name.
    /// It reads through a connection of its own, so that chats go on meanwhile.
    pub fn back_up(&self, folder: &Path, reason: &str) -> Result<PathBuf> {
        self.with_reader(|db| snapshot(db, folder, reason))
            .map_err(|fault| fault.explain(&self.path))
    }

    /// Reads all of the history, to find damage that nothing has met yet.
    pub fn check(&self) -> Result<()> {
        let is_sound = self.with_reader(is_sound).map_err(|fault| fault.explain(&self.path))?;
        is_sound.then_some(()).ok_or_else(|| Self::damaged(&self.path, "the file is damaged"))
    }

    /// On a read-only or full disk there can be no second connection.
    fn with_reader<T>(
        &self,
        read: impl FnOnce(&Connection) -> Result<T, Fault>,
    ) -> Result<T, Fault> {
        let own = self.connection.lock();
        let mode: String = own.pragma_query_value(None, "locking_mode", |row| row.get(0))?;
        if self.in_use.is_none() || mode == "exclusive" {
            return read(&own);
        }
        drop(own);
        read(&read_only(&self.path)?)
    }

    /// Fails if this file is damaged, or is not a history that this version can open.
    pub fn check_backup(backup: &Path) -> Result<()> {
        let check = || {
            let db = read_only(backup)?;

            if !is_sound(&db)? || open::version(&db, backup, open::STEPS.len())? == 0 {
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

    /// Sets the database at `path` aside and puts `backup` in its place, or with none leaves room for a new one.
    /// Nobody may have it open. Returns where it went, if there was one.
    pub fn replace(path: &Path, backup: Option<&Path>) -> Result<Option<PathBuf>> {
        backup.map(Self::check_backup).transpose()?;
        let replace = || {
            let lock = locks::open(path, "database")?;
            if lock.try_lock().is_err() {
                return Err(Problem::new(
                    Code::Busy,
                    "Another Errand has the history open.",
                    "Quit it, and try again.",
                )
                .into());
            }
            let incoming = path.with_added_extension("incoming");
            if let Some(backup) = backup {
                std::io::copy(&mut File::open(backup)?, &mut File::create(&incoming)?)?;
                Connection::open(&incoming)?.pragma_update(None, "journal_mode", "WAL")?;
                File::options().write(true).open(&incoming)?.sync_all()?;
            }
            let (aside, had_one) =
                (path.with_added_extension(format!("set-aside-{}", stamp())), path.exists());
            // A log left by itself would be replayed into the new file.
            for suffix in ["", "-wal", "-shm", "-journal"] {
                let beside = |path: &Path| PathBuf::from(format!("{}{suffix}", path.display()));
                if beside(path).exists() {
                    fs::rename(beside(path), beside(&aside))?;
                }
            }
            match backup {
                Some(_) => fs::rename(&incoming, path)?,
                None if incoming.exists() => fs::remove_file(&incoming)?,
                None => {}
            }
            Ok(lock.unlock().map(|()| had_one.then_some(aside))?)
        };
        replace().map_err(|fault: Fault| fault.explain(path))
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

fn is_sound(db: &Connection) -> Result<bool, Fault> {
    Ok(db.query_row("PRAGMA quick_check(1)", [], |row| row.get::<_, String>(0))? == "ok")
}

fn read_only(path: &Path) -> Result<Connection, Fault> {
    Ok(Connection::open_with_flags(path, OpenFlags::SQLITE_OPEN_READ_ONLY)?)
}

fn stamp() -> String {
    jiff::Timestamp::now().strftime("%Y%m%dT%H%M%S%.3fZ").to_string()
}
