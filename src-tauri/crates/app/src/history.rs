//! The history as a whole: where it is, its backups, and its ways out and in.

mod backups;
mod export;
mod import;
mod restore;

use std::path::{Path, PathBuf};
use std::sync::Arc;

use errand_platform::blocking;
use errand_problem::Result;
use errand_store::Store;

use crate::App;
pub use backups::{Backup, Backups};
pub use export::ExportFormat;
pub use import::{ImportReport, Skipped};
pub use restore::RestoreReport;

impl App {
    /// The Streamlit app's database, if `DATABASE_URL` names one. It is left untouched, and Errand uses its own.
    pub fn history_to_import(&self) -> Option<PathBuf> {
        let find = || {
            self.0.env.get("DATABASE_URL")?;
            let named = self.0.paths.database(self.env().ok()?).ok()?;
            // That app takes a relative path from its own folder, where its .env lies.
            let relative = named.strip_prefix(&self.0.paths.data).unwrap_or(&named);
            let beside_env =
                self.0.options.env_file.as_ref().map(|file| file.with_file_name(relative));
            let here = std::path::absolute(relative).ok();
            [Some(named), beside_env, here]
                .into_iter()
                .flatten()
                .find(|path| import::is_streamlit(path))
        };
        self.0.history_to_import.get_or_init(find).clone()
    }

    pub(crate) async fn with_store<T: Send + 'static>(
        &self,
        work: impl FnOnce(&Store) -> Result<T> + Send + 'static,
    ) -> Result<T> {
        let store = self.store().await?;
        blocking(move || work(&store)).await
    }

    pub(crate) async fn store(&self) -> Result<Arc<Store>> {
        let mut open = self.0.store.lock().await;
        if let Some(store) = &*open {
            return Ok(store.clone());
        }
        let (path, backups) = (self.database()?, self.backup_folder());
        // SQLite would take it for a new database, and hide that there is something to restore.
        if path.metadata().is_ok_and(|file| file.len() == 0) && !self.backup_files().is_empty() {
            return Err(Store::damaged(&path, "the file is empty"));
        }
        let is_missing = |path: &Path| path.try_exists().is_ok_and(|exists| !exists);
        // The store tells of a restore that was cut short.
        if is_missing(&path)
            && is_missing(&path.with_added_extension("incoming"))
            && self.has_backups_of(&path)
        {
            return Err(Store::damaged(&path, "the file is missing"));
        }
        let store = blocking(move || {
            path.parent().map_or(Ok(()), errand_platform::files::create_private_folder)?;
            Store::open(&path, &backups)
        });
        Ok(open.insert(Arc::new(store.await?)).clone())
    }

    pub(crate) fn database(&self) -> Result<PathBuf> {
        let (named, usual) =
            (self.0.paths.database(self.env()?)?, self.0.paths.data.join("history.db"));
        Ok(match self.history_to_import() {
            Some(theirs) if theirs == usual => usual.with_file_name("errand-history.db"),
            Some(theirs) if theirs == named => usual,
            _ => named,
        })
    }
}
