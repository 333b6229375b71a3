//! Owns the store: its chats, drafts and rules, its backups, and its ways out and in.

mod backups;
mod chats;
mod draft;
mod export;
mod import;
mod restore;
mod rules;
mod unstored;

use std::path::{Path, PathBuf};
use std::sync::{Arc, OnceLock};

use errand_platform::blocking;
use errand_problem::Result;
use errand_store::Store;
use errand_toolbox::UndoStore;

use crate::config::Config;
pub use backups::{Backup, Backups};
pub(crate) use chats::{checked_options, lock_chat};
pub use draft::Draft;
pub use export::ExportFormat;
pub use import::{ImportReport, Skipped};
pub use restore::RestoreReport;
pub use rules::RuleView;
use unstored::Unstored;

#[derive(Clone)]
pub struct History {
    config: Config,
    /// Opened when it is first needed.
    store: Arc<tokio::sync::Mutex<Option<Arc<Store>>>>,
    to_import: Arc<OnceLock<Option<PathBuf>>>,
    unstored: Arc<Unstored>,
}

impl History {
    pub(crate) fn new(config: &Config) -> Self {
        Self {
            config: config.clone(),
            store: Arc::default(),
            to_import: Arc::default(),
            unstored: Arc::default(),
        }
    }

    /// The Streamlit app's database, if `DATABASE_URL` names one. It is left untouched, and Errand uses its own.
    pub fn history_to_import(&self) -> Option<PathBuf> {
        let find = || {
            self.config.variables().get("DATABASE_URL")?;
            let named = self.config.paths().database(self.config.env().ok()?).ok()?;
            // That app takes a relative path from its own folder, where its .env lies.
            let relative = named.strip_prefix(&self.config.paths().data).unwrap_or(&named);
            let beside_env =
                self.config.options().env_file.as_ref().map(|file| file.with_file_name(relative));
            let here = std::path::absolute(relative).ok();
            [Some(named), beside_env, here]
                .into_iter()
                .flatten()
                .find(|path| import::is_streamlit(path))
        };
        self.to_import.get_or_init(find).clone()
    }

    /// Every use of the store goes through here, which keeps it off the async threads.
    pub(crate) async fn with_store<T: Send + 'static>(
        &self,
        work: impl FnOnce(&Store) -> Result<T> + Send + 'static,
    ) -> Result<T> {
        let store = self.store().await?;
        blocking(move || work(&store)).await
    }

    async fn store(&self) -> Result<Arc<Store>> {
        let mut open = self.store.lock().await;
        if let Some(store) = &*open {
            return Ok(store.clone());
        }
        let history = self.clone();
        Ok(open.insert(Arc::new(blocking(move || history.open()).await?)).clone())
    }

    fn open(&self) -> Result<Store> {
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
        path.parent().map_or(Ok(()), errand_platform::files::create_private_folder)?;
        Store::open(&path, &backups)
    }

    pub(crate) fn undo_store(&self) -> UndoStore {
        UndoStore::new(self.undo_folder())
    }

    pub(crate) fn undo_folder(&self) -> PathBuf {
        self.config.paths().data.join("undo")
    }

    pub(crate) fn unstored(&self) -> &Unstored {
        &self.unstored
    }

    pub(crate) fn database(&self) -> Result<PathBuf> {
        let (named, usual) = (
            self.config.paths().database(self.config.env()?)?,
            self.config.paths().data.join("history.db"),
        );
        Ok(match self.history_to_import() {
            Some(theirs) if theirs == usual => usual.with_file_name("errand-history.db"),
            Some(theirs) if theirs == named => usual,
            _ => named,
        })
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::testing::scratch;

    #[tokio::test]
    async fn nothing_is_opened_until_it_is_needed_and_a_draft_outlives_its_owner() {
        let (_home, config) = scratch();
        let history = History::new(&config);
        assert!(!history.database().unwrap().exists());
        history.save_draft(None, "Not sent".to_owned().into()).await.unwrap();
        drop(history);
        assert_eq!(History::new(&config).load_draft(None).await.unwrap().text, "Not sent");
    }
}
