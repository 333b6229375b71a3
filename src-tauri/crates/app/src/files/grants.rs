//! The folders that tools may reach.

use std::path::{Path, PathBuf};

use errand_platform::{Paths, blocking};
use errand_problem::{Code, Problem, Result};
use errand_toolbox::{Folders, SearchIndexes};

use super::Files;

/// The files that SQLite and our locks keep beside a database.
const DATABASE_SUFFIXES: [&str; 5] = ["", "-wal", "-shm", "-journal", ".locks"];

impl Files {
    /// Lets the user pick a folder in a native dialog, and grants it.
    pub async fn grant_folder(&self) -> Result<()> {
        match self.config.host().pick_folder().await {
            Some(folder) => self.grant(&self.reachable().await?.grantable(&folder)?).await,
            None => Ok(()),
        }
    }

    pub async fn revoke_folder(&self, folder: String) -> Result<()> {
        self.set_granted(
            self.config
                .settings()?
                .granted_folders
                .into_iter()
                .filter(|granted| *granted != folder)
                .collect(),
        )
        .await
    }

    /// What a call may reach now. It lists the backups, which may be on a slow disk.
    pub(crate) async fn reachable(&self) -> Result<Folders> {
        let files = self.clone();
        blocking(move || files.folders()).await
    }

    fn folders(&self) -> Result<Folders> {
        let Paths { config, data, cache, workspace, .. } = self.config.paths().clone();
        let database = self.config.paths().database(self.config.env()?)?;
        // One of these may be a link to a file elsewhere.
        let linkable = ["settings.toml", "mcp.json", ".env"].map(|name| config.join(name));
        let beside_database = DATABASE_SUFFIXES
            .map(|suffix| PathBuf::from(format!("{}{suffix}", database.display())));
        let protected = [config, data, cache]
            .into_iter()
            .chain(linkable)
            .chain(beside_database)
            .chain([self.history.database()?])
            .chain(self.history.backup_files().into_iter().map(|backup| backup.path))
            .chain(self.config.options().env_file.clone())
            .collect();
        let granted = self
            .config
            .settings()?
            .granted_folders
            .iter()
            .map(|folder| granted_path(folder))
            .collect::<Result<_>>()?;
        let mut folders = Folders::default();
        (folders.workspace, folders.granted) = (self.config.workspace().to_owned(), granted);
        (folders.protected, folders.exempt) = (protected, workspace);
        Ok(folders)
    }

    pub(crate) async fn grant(&self, folder: &Path) -> Result<()> {
        let folder = folder.to_str().ok_or_else(|| {
            Problem::invalid("The folder's name is not valid Unicode.", "Rename it.")
        })?;
        self.set_granted(
            self.config
                .settings()?
                .granted_folders
                .into_iter()
                .filter(|granted| granted != folder)
                .chain([folder.to_owned()])
                .collect(),
        )
        .await
    }

    async fn set_granted(&self, folders: toml_edit::Array) -> Result<()> {
        self.config.set_setting(&["granted_folders"], Some(folders)).await?;
        self.servers.hub().announce_roots();
        self.forget_revoked().await
    }

    pub(crate) fn search_indexes(&self) -> SearchIndexes {
        SearchIndexes::new(self.config.paths().cache.join("search"))
    }

    /// Deletes the text that searches have kept of folders that are no longer granted.
    pub(crate) async fn forget_revoked(&self) -> Result<()> {
        let (indexes, folders) = (self.search_indexes(), self.config.settings()?.granted_folders);
        let granted = Vec::from_iter(folders.iter().flat_map(|folder| granted_path(folder)));
        blocking(move || indexes.keep_only(&granted)).await
    }
}

/// A relative one would grant whichever folder Errand happened to start in.
fn granted_path(folder: &str) -> Result<PathBuf> {
    if Path::new(folder).is_relative() && !Path::new(folder).starts_with("~") {
        return Err(Problem::new(
            Code::Config,
            format!("The granted folder `{folder}` is not a full path."),
            "Correct it in settings.toml.",
        ));
    }
    Paths::absolute(Path::new(folder))
}
