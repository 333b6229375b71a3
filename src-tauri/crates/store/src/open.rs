//! Opening and migrating. A file that isn't ours, or is newer than we are, is never written to.

use std::fs::{File, TryLockError};
use std::path::Path;
use std::time::{Duration, Instant};

use errand_problem::{Code, Problem};
use rusqlite::Connection;
use rusqlite_migration::{M, Migrations};

use crate::backups::snapshot;
use crate::error::Fault;
use crate::locks;

/// Append only: a released step never changes.
pub(crate) const STEPS: &[M] = &[M::up(include_str!("../migrations/01-initial.sql"))];

/// "Errd", in the file's header.
const APPLICATION_ID: i32 = 0x4572_7264;

const BUSY_TIMEOUT: Duration = Duration::from_secs(10);

/// A connection to the current schema, and a shared lock that keeps it current.
pub(crate) fn current(
    path: &Path,
    backups: &Path,
    steps: &[M],
) -> Result<(Connection, File), Fault> {
    let lock = locks::open(path, "database")?;
    let mut connection = Connection::open(path)?;
    connection.busy_timeout(BUSY_TIMEOUT)?;
    connection.pragma_update(None, "foreign_keys", true)?;
    connection.pragma_update(None, "secure_delete", true)?;

    let deadline = Instant::now() + BUSY_TIMEOUT;
    loop {
        lock.lock_shared()?;
        if version(&connection, path, steps.len())? == steps.len() {
            return Ok((connection, lock));
        }
        lock.unlock()?;
        // Waiting for the lock could be for ever: whoever migrates first keeps it, shared.
        match lock.try_lock() {
            Ok(()) => {
                let found = version(&connection, path, steps.len())?;
                if (1..steps.len()).contains(&found) {
                    snapshot(&connection, backups, "migration")?;
                }
                if found < steps.len() {
                    migrate(&mut connection, steps)?;
                }
                lock.unlock()?;
            }
            Err(TryLockError::WouldBlock) if Instant::now() < deadline => {
                std::thread::sleep(Duration::from_millis(5))
            }
            Err(TryLockError::WouldBlock) => {
                let message = "The history needs an upgrade, but an older Errand has it open.";
                return Err(Problem::new(
                    Code::Busy,
                    message,
                    "Quit the other Errand and try again.",
                )
                .into());
            }
            Err(TryLockError::Error(error)) => return Err(error.into()),
        }
    }
}

/// 0 for an empty file.
pub(crate) fn version(connection: &Connection, path: &Path, latest: usize) -> Result<usize, Fault> {
    let header = "SELECT application_id, user_version, (SELECT count(*) FROM sqlite_schema) FROM pragma_application_id, pragma_user_version";
    let (owner, version, tables): (i32, u32, u32) =
        connection.query_row(header, [], |row| row.try_into())?;
    let refuse = |what: &str, fix| {
        Err(Problem::new(
            Code::Storage,
            format!("{} {what}, and was left untouched.", path.display()),
            fix,
        )
        .into())
    };
    if owner != APPLICATION_ID && tables > 0 {
        return refuse(
            "is another program's database",
            "Point DATABASE_URL at a new file, or unset it.",
        );
    }
    if version as usize > latest {
        return refuse("was written by a newer version of Errand", "Update Errand to open it.");
    }
    Ok(version as usize)
}

fn migrate(connection: &mut Connection, steps: &[M]) -> Result<(), Fault> {
    connection.pragma_update(None, "application_id", APPLICATION_ID)?;
    connection.pragma_update(None, "journal_mode", "WAL")?;
    Migrations::from_slice(steps).to_latest(connection).map_err(|error| match error {
        rusqlite_migration::Error::RusqliteError { err, .. } => err.into(),
        other => Problem::internal(other).into(),
    })
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::Store;

    #[test]
    fn a_migration_is_backed_up_first_and_happens_whole_or_not_at_all() {
        let folder = tempfile::tempdir().unwrap();
        let (path, backups) = (folder.path().join("history.db"), folder.path().join("backups"));
        let open = |next| {
            current(&path, &backups, &[STEPS, &[M::up(next)]].concat())
                .map_err(|fault| fault.explain(&path))
        };
        drop(Store::open(&path).unwrap());
        assert!(!backups.exists());

        assert!(open("DROP TABLE folders; not sql").is_err());
        assert_eq!(Store::open(&path).unwrap().folders().unwrap(), []);
        drop(open("CREATE TABLE more (a)").unwrap());
        assert!(Store::open(&path).is_err_and(|problem| problem.message.contains("newer version")));
        assert_eq!(
            backups
                .read_dir()
                .unwrap()
                .map(|entry| Store::check_backup(&entry.unwrap().path()).unwrap())
                .count(),
            2
        );
    }
}
