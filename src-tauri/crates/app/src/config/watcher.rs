//! Hears when the user edits the settings, the list of servers or a script by hand.

use std::collections::BTreeSet;
use std::path::PathBuf;
use std::sync::Arc;
use std::time::Duration;

use errand_platform::files;
use errand_problem::{Problem, Result};
use notify::{RecommendedWatcher, RecursiveMode, Watcher as _};
use tokio::sync::Notify;

use super::Config;

/// An editor saves in several steps, and the file is whole only after the last.
const SETTLE: Duration = Duration::from_millis(100);

pub(crate) struct Watcher {
    config: Config,
    notifier: RecommendedWatcher,
    changed: Arc<Notify>,
}

impl Config {
    pub(crate) fn watcher(&self) -> Result<Watcher> {
        let changed = Arc::new(Notify::new());
        let own = changed.clone();
        let notifier = notify::recommended_watcher(move |event: notify::Result<notify::Event>| {
            // After an error, anything may have changed.
            if event.map_or(true, |event| is_edit(&event)) {
                own.notify_one();
            }
        });
        files::create_private_folder(&self.0.paths.config)?;
        let notifier = notifier.map_err(Problem::internal)?;
        let mut watcher = Watcher { config: self.clone(), notifier, changed };
        watcher.watch_folders();
        Ok(watcher)
    }
}

impl Watcher {
    /// Waits until one of the files may have changed.
    pub(crate) async fn changed(&mut self) {
        self.changed.notified().await;
        tokio::time::sleep(SETTLE).await;
        // The folder of scripts may be new, or a file may have become a link.
        self.watch_folders();
    }

    /// Folders and not files, since editors replace a file when they save it.
    fn watch_folders(&mut self) {
        let (config, scripts) = (&self.config, self.config.scripts_folder());
        let in_scripts = scripts.read_dir().into_iter().flatten().flatten().map(|file| file.path());
        let files =
            [config.settings_path(), config.server_list_path()].into_iter().chain(in_scripts);
        let real_folders =
            files.filter_map(|file| Some(file.canonicalize().ok()?.parent()?.to_owned()));
        let usual =
            [&config.0.paths.config, &scripts].into_iter().flat_map(|own| own.canonicalize());
        for folder in BTreeSet::from_iter(usual.chain(real_folders)) {
            if let Err(error) = self.notifier.watch(&folder, RecursiveMode::NonRecursive) {
                tracing::warn!(%error, "the window may not show edits that are made by hand");
            }
        }
    }
}

/// The history may lie in the same folder, and changes all the time.
fn is_edit(event: &notify::Event) -> bool {
    let is_history = |path: &PathBuf| path.to_string_lossy().ends_with("-wal");
    !event.kind.is_access() && !event.paths.iter().any(is_history)
}

#[cfg(test)]
mod tests {
    use futures::FutureExt;

    use super::*;
    use crate::testing::scratch;

    #[tokio::test]
    async fn an_edit_is_heard_in_a_new_folder_and_behind_a_link() {
        let (home, config) = scratch();
        let mut watcher = config.watcher().unwrap();
        let mut hears = async |edit: &dyn Fn() -> std::io::Result<()>| {
            watcher.changed.notified().now_or_never();
            edit().unwrap();
            tokio::time::timeout(Duration::from_secs(30), watcher.changed()).await.unwrap();
        };
        hears(&|| std::fs::create_dir(config.scripts_folder())).await;
        hears(&|| std::fs::write(config.scripts_folder().join("new.js"), "")).await;
        let real = home.path().join("dotfiles/errand.toml");
        std::fs::create_dir(real.parent().unwrap()).unwrap();
        std::fs::write(&real, "").unwrap();
        #[cfg(unix)]
        {
            hears(&|| std::os::unix::fs::symlink(&real, config.settings_path())).await;
            hears(&|| std::fs::write(&real, "offline = true")).await;
        }
    }
}
