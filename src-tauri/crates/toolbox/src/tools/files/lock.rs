//! Keeps two changes to a file apart, whichever programs and homes they come from.

use std::fs::{File, TryLockError};
use std::io::{self, ErrorKind};
use std::path::Path;
use std::time::{Duration, Instant};

use errand_problem::{Code, Problem, Result};

use crate::folders::place::Place;

/// Under the timeout of the call that waits.
const LONGEST_WAIT: Duration = Duration::from_secs(30);
const POLL: Duration = Duration::from_millis(5);

/// Held from reading a file to replacing it.
pub(super) struct ChangeLock {
    _file: File,
}

impl ChangeLock {
    pub(super) fn take(place: &Place) -> Result<Self> {
        let file = open(&place.full).map_err(|error| place.failure("lock", &error))?;
        let deadline = Instant::now() + LONGEST_WAIT;
        loop {
            match file.try_lock() {
                Err(TryLockError::WouldBlock) if Instant::now() < deadline => {
                    std::thread::sleep(POLL)
                }
                Err(TryLockError::WouldBlock) => {
                    let message =
                        format!("Another program is changing {}, or a file beside it.", place.name);
                    return Err(Problem::new(
                        Code::Busy,
                        message,
                        "Call again when it has finished.",
                    ));
                }
                // On a disk with no locks, the check before the rename is the only guard.
                Err(TryLockError::Error(error)) if error.kind() != ErrorKind::Unsupported => {
                    return Err(place.failure("lock", &error));
                }
                _ => return Ok(Self { _file: file }),
            }
        }
    }
}

/// The file itself won't do, since a change replaces it. Its folder leaves nothing behind, but Windows can't lock one.
fn open(file: &Path) -> io::Result<File> {
    if cfg!(windows) {
        return File::create(std::env::temp_dir().join("errand-files.lock"));
    }
    File::open(file.ancestors().skip(1).find(|folder| folder.is_dir()).unwrap_or(file))
}
