//! Turns SQLite's errors into ones that a person can act on.

use std::path::Path;

use errand_problem::{Code, Problem};
use rusqlite::ErrorCode;

use crate::Store;

pub(crate) enum Fault {
    Sqlite(rusqlite::Error),
    Io(std::io::Error),
    Explained(Problem),
}

impl From<rusqlite::Error> for Fault {
    fn from(error: rusqlite::Error) -> Self {
        Self::Sqlite(error)
    }
}

impl From<std::io::Error> for Fault {
    fn from(error: std::io::Error) -> Self {
        Self::Io(error)
    }
}

impl From<Problem> for Fault {
    fn from(problem: Problem) -> Self {
        Self::Explained(problem)
    }
}

impl Fault {
    pub(crate) fn explain(self, path: &Path) -> Problem {
        let error = match self {
            Self::Explained(problem) => return problem,
            Self::Io(error) => {
                return Problem::io(format_args!("use the history in {}", path.display()), &error);
            }
            Self::Sqlite(error) => error,
        };
        let (code, fix) = match error.sqlite_error_code() {
            _ if is_out_of_room(&error) => (Code::Storage, "Free some disk space and try again."),
            Some(ErrorCode::DatabaseBusy | ErrorCode::DatabaseLocked) => {
                (Code::Busy, "Close other programs that have the file open, and try again.")
            }
            Some(ErrorCode::NotADatabase | ErrorCode::DatabaseCorrupt) => {
                return Store::damaged(path, error);
            }
            _ => (Code::Storage, "Check the disk, and the permissions of the file and its folder."),
        };
        Problem::new(
            code,
            format!("Could not use the history in {}: {error}.", path.display()),
            fix,
        )
    }
}

pub(crate) fn is_out_of_room(error: &rusqlite::Error) -> bool {
    error.sqlite_error().is_some_and(|error| {
        error.code == ErrorCode::DiskFull
            || error.extended_code == rusqlite::ffi::SQLITE_IOERR_SHMSIZE
    })
}

impl Store {
    pub fn damaged(path: &Path, how: impl std::fmt::Display) -> Problem {
        Problem::new(
            Code::Damaged,
            format!("Could not use the history in {}: {how}.", path.display()),
            "Restore a backup or start afresh, in the window or with `errand history restore`. Nothing is deleted.",
        )
    }
}

pub(crate) fn no_such_chat(id: &str) -> Problem {
    Problem::new(
        Code::NotFound,
        format!("There is no chat with the id `{id}`."),
        "Choose one from the list of chats (`errand history list`).",
    )
}
