//! One connection that writes, and as many as are needed that read. A read never waits for a write.

use std::path::{Path, PathBuf};
use std::time::Duration;

use parking_lot::{Mutex, MutexGuard};
use rusqlite::{Connection, OpenFlags};

use crate::error::Fault;

/// How long to wait for another program's write to end.
pub(crate) const BUSY_TIMEOUT: Duration = Duration::from_secs(10);
/// Each keeps a cache of up to 2 MiB.
const MOST_IDLE_READERS: usize = 3;

pub(crate) struct Connections {
    /// Declared first, so that they close first: only the writer can fold the log into the file.
    idle_readers: Mutex<Vec<Connection>>,
    writer: Mutex<Connection>,
    /// None on a read-only or full disk, where there can be no second connection.
    shared_path: Option<PathBuf>,
}

impl Connections {
    pub(crate) fn new(writer: Connection, path: &Path) -> Result<Self, Fault> {
        let mode: String = writer.pragma_query_value(None, "locking_mode", |row| row.get(0))?;
        let is_shared = mode != "exclusive" && !writer.is_readonly(rusqlite::MAIN_DB)?;
        Ok(Self {
            idle_readers: Mutex::default(),
            writer: Mutex::new(writer),
            shared_path: is_shared.then(|| path.to_owned()),
        })
    }

    pub(crate) fn writer(&self) -> MutexGuard<'_, Connection> {
        self.writer.lock()
    }

    /// Whether our own write, if one is under way, ends within this time.
    pub(crate) fn is_writer_free(&self, wait: Duration) -> bool {
        self.writer.try_lock_for(wait).is_some()
    }

    pub(crate) fn with_reader<T>(
        &self,
        read: impl FnOnce(&Connection) -> Result<T, Fault>,
    ) -> Result<T, Fault> {
        let Some(path) = &self.shared_path else { return read(&self.writer()) };
        let idle = self.idle_readers.lock().pop();
        let reader = idle.map_or_else(|| read_only(path), Ok)?;
        let outcome = read(&reader);
        let mut idle = self.idle_readers.lock();
        if idle.len() < MOST_IDLE_READERS {
            idle.push(reader);
        }
        outcome
    }
}

pub(crate) fn read_only(path: &Path) -> Result<Connection, Fault> {
    let connection = Connection::open_with_flags(path, OpenFlags::SQLITE_OPEN_READ_ONLY)?;
    connection.busy_timeout(BUSY_TIMEOUT)?;
    Ok(connection)
}

#[cfg(test)]
mod tests {
    use crate::{Folder, Store, Survives};

    #[test]
    fn reads_go_on_during_a_write_and_during_each_other() {
        let home = tempfile::tempdir().unwrap();
        let store = Store::open(&home.path().join("history.db"), home.path()).unwrap();
        store.put_folder(&Folder { id: "old".into(), ..Folder::default() }).unwrap();

        let seen_meanwhile = store.write(Survives::Kill, |db| {
            db.execute("INSERT INTO folders VALUES ('new', '', '')", [])?;
            Ok(store.read(|_| Ok(store.folders()?))?)
        });

        assert_eq!(seen_meanwhile.unwrap().len(), 1);
        assert_eq!(store.folders().unwrap().len(), 2);
        drop(store);
        assert!(!home.path().join("history.db-wal").exists());
    }
}
