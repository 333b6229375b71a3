//! One window for each home folder. A file lock does it, since a session bus may be missing.

use std::fs::{self, File, TryLockError};
use std::path::{Path, PathBuf};
use std::time::Duration;

use errand_platform::files::create_private_folder;
use errand_problem::{Problem, Result};
use tauri::WebviewWindow;

const LOOK_EVERY: Duration = Duration::from_millis(400);

pub(crate) struct Instance {
    _lock: File,
    /// A second launch leaves this file, to ask for the window.
    knock: PathBuf,
}

impl Instance {
    /// None if another has the folder, which has then been asked to show itself.
    pub(crate) fn claim(folder: &Path) -> Result<Option<Self>> {
        create_private_folder(folder)?;
        let failure = |error| Problem::io(format_args!("use {}", folder.display()), &error);
        let (lock, knock) = (
            File::create(folder.join(".window.lock")).map_err(failure)?,
            folder.join(".window.knock"),
        );
        match lock.try_lock() {
            Ok(()) => Ok(Some(Self { _lock: lock, knock })),
            Err(TryLockError::WouldBlock) => fs::write(knock, []).map(|()| None).map_err(failure),
            Err(TryLockError::Error(error)) => Err(failure(error)),
        }
    }

    /// Brings the window to the front whenever Errand is launched again. It never returns.
    pub(crate) async fn answer_knocks(self, window: WebviewWindow) {
        loop {
            tokio::time::sleep(LOOK_EVERY).await;
            if fs::remove_file(&self.knock).is_ok()
                && let Err(error) = window.unminimize().and_then(|()| window.set_focus())
            {
                eprintln!("errand: could not bring the window to the front: {error}");
            }
        }
    }
}
