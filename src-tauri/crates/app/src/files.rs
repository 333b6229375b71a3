//! Granted folders, undo, and what a file's card offers.

use std::path::{Path, PathBuf};

use errand_platform::{Paths, blocking};
use errand_problem::{Code, Problem, Result};
use errand_toolbox::{Folders, UndoState, UndoStore};
use serde::Serialize;
use ts_rs::TS;

use crate::turns::take;
use crate::{App, Confirmation};

/// The files that SQLite and our locks keep beside a database.
const DATABASE_SUFFIXES: [&str; 5] = ["", "-wal", "-shm", "-journal", ".locks"];

/// What Open may open. HTML and SVG are missing because they can hold scripts.
const DOCUMENTS: &[&str] = &[
    "txt", "md", "markdown", "rst", "log", "csv", "tsv", "json", "yaml", "yml", "toml", "ics",
    "vcf", "pdf", "png", "jpg", "jpeg", "gif", "webp", "docx", "xlsx", "pptx",
];

#[derive(Debug, Clone, PartialEq, Eq, Serialize, TS)]
#[non_exhaustive]
pub struct FileState {
    pub undo: UndoState,
    /// It is there, and in a granted folder.
    pub exists: bool,
    /// It is also a document, and not a program.
    pub can_open: bool,
}

impl App {
    /// What the card of this call and file can offer now.
    pub async fn file_state(&self, call: String, path: String) -> Result<FileState> {
        let file = self.existing_file(&path).ok();
        Ok(FileState {
            undo: self.undo_store().state(&call)?,
            exists: file.is_some(),
            can_open: file.is_some_and(|file| is_document(&file)),
        })
    }

    pub async fn open_file(&self, path: String) -> Result<()> {
        let file = self.existing_file(&path)?;
        if !is_document(&file) {
            return Err(Problem::invalid(
                "Errand opens only documents, never what could be a program.",
                "Use Show in folder.",
            ));
        }
        self.0.host.open_document(&file)
    }

    pub(crate) async fn reveal_file(&self, path: String) -> Result<()> {
        self.0.host.reveal(&self.existing_file(&path)?).await
    }

    /// Copies the file to where the user says, and returns that path, or none if they cancel.
    pub async fn save_file_as(&self, path: String) -> Result<Option<String>> {
        let file = self.existing_file(&path)?;
        let Some(copy) = self
            .0
            .host
            .pick_destination(&file.file_name().unwrap_or_default().to_string_lossy())
            .await
        else {
            return Ok(None);
        };
        blocking(move || {
            // A plain copy would empty a file that is saved onto itself.
            let bytes = std::fs::read(&file)
                .map_err(|error| Problem::io(format_args!("read {}", file.display()), &error))?;
            errand_platform::files::write_atomically(&copy, &bytes)
                .map(|()| Some(copy.display().to_string()))
        })
        .await
    }

    /// Reverts one call's change, unless the file has changed since.
    pub async fn undo_call(&self, call: String) -> Result<()> {
        let undo = self.undo_store();
        blocking(move || undo.undo(&call).map(drop)).await
    }

    /// Reverts the latest turn that still has changes to revert, the last change first. Each gives its file or its refusal.
    pub async fn undo_turn(&self, chat: String) -> Result<Vec<Result<PathBuf>>> {
        let undo = self.undo_store();
        self.with_store(move |store| {
            let (_lock, messages) = (take(store, &chat)?, store.light_messages(&chat, 0)?);
            for message in messages.iter().rev() {
                let changes = message.calls().rev().filter(|call| {
                    undo.state(&call.id).is_ok_and(|state| state == UndoState::Available)
                });
                let outcomes: Vec<_> = changes.map(|call| undo.undo(&call.id)).collect();
                if !outcomes.is_empty() {
                    return Ok(outcomes);
                }
            }
            Err(Problem::new(
                Code::NotFound,
                "This chat has no file changes to undo.",
                "Check the chat's id.",
            ))
        })
        .await
    }

    /// Lets the user pick a folder in a native dialog, and grants it.
    pub async fn grant_folder(&self) -> Result<()> {
        match self.0.host.pick_folder().await {
            Some(folder) => self.grant(&self.folders()?.grantable(&folder)?),
            None => Ok(()),
        }
    }

    pub async fn revoke_folder(&self, folder: String) -> Result<()> {
        self.set_granted(
            self.settings()?.granted_folders.into_iter().filter(|granted| *granted != folder),
        )
    }

    /// The folders that servers are told they may work in.
    pub(crate) fn roots(&self) -> Vec<PathBuf> {
        let granted = self.settings().map(|settings| settings.granted_folders).unwrap_or_default();
        let granted =
            granted.into_iter().filter_map(|folder| Paths::absolute(Path::new(&folder)).ok());
        [self.workspace().to_owned()]
            .into_iter()
            .chain(granted)
            .filter(|folder| folder.is_dir())
            .collect()
    }

    /// Offers to grant the folder that a call needs, and tells whether the user did.
    pub(crate) async fn offer_folder(
        &self,
        chat: &str,
        path: &str,
        filename: &str,
    ) -> Result<bool> {
        // With no turn on show, nobody is there to ask.
        let Some(live) = self.live(chat) else { return Ok(false) };
        let was_refused = |folder: &PathBuf| live.refused_folders.lock().contains(folder);
        let Some(folder) = self
            .folders()?
            .folder_to_grant(path, filename)
            .ok()
            .filter(|folder| !was_refused(folder))
        else {
            return Ok(false);
        };
        let text = format!(
            "A tool wants to use this folder:\n\n{folder:?}\n\nIf you grant it, tools can read all that is in it, and change files with your approval. You can revoke it in Settings."
        );
        let confirmation = Confirmation {
            title: "Errand: grant this folder?".to_owned(),
            text,
            action: "Grant folder",
            is_requested: false,
        };
        if self.0.host.confirm(confirmation).await {
            return self.grant(&folder).map(|()| true);
        }
        live.refused_folders.lock().push(folder);
        Ok(false)
    }

    pub(crate) fn workspace(&self) -> &Path {
        self.0.options.workspace.as_ref().unwrap_or(&self.0.paths.workspace)
    }

    pub(crate) fn undo_store(&self) -> UndoStore {
        UndoStore::new(self.undo_folder())
    }

    pub(crate) fn undo_folder(&self) -> PathBuf {
        self.0.paths.data.join("undo")
    }

    pub(crate) fn folders(&self) -> Result<Folders> {
        let Paths { config, data, cache, workspace, .. } = self.0.paths.clone();
        let database = self.0.paths.database(self.env()?)?;
        // One of these may be a link to a file elsewhere.
        let linkable = ["settings.toml", "mcp.json", ".env"].map(|name| config.join(name));
        let beside_database = DATABASE_SUFFIXES
            .map(|suffix| PathBuf::from(format!("{}{suffix}", database.display())));
        let protected = [config, data, cache]
            .into_iter()
            .chain(linkable)
            .chain(beside_database)
            .chain([self.database()?])
            .chain(self.backup_files().into_iter().map(|backup| backup.path))
            .chain(self.0.options.env_file.clone())
            .collect();
        let granted = self
            .settings()?
            .granted_folders
            .iter()
            .map(|folder| granted_path(folder))
            .collect::<Result<_>>()?;
        let mut folders = Folders::default();
        (folders.workspace, folders.granted) = (self.workspace().to_owned(), granted);
        (folders.protected, folders.exempt) = (protected, workspace);
        Ok(folders)
    }

    fn grant(&self, folder: &Path) -> Result<()> {
        let folder = folder.to_str().ok_or_else(|| {
            Problem::invalid("The folder's name is not valid Unicode.", "Rename it.")
        })?;
        self.set_granted(
            self.settings()?
                .granted_folders
                .into_iter()
                .filter(|granted| granted != folder)
                .chain([folder.to_owned()]),
        )
    }

    fn set_granted(&self, folders: impl Iterator<Item = String>) -> Result<()> {
        self.set_setting(&["granted_folders"], Some(folders.collect::<toml_edit::Array>()))?;
        self.0.hub.announce_roots();
        Ok(())
    }

    fn existing_file(&self, path: &str) -> Result<PathBuf> {
        let file = self.folders()?.reachable(path)?;
        if file.is_file() {
            Ok(file)
        } else {
            Err(Problem::new(
                Code::NotFound,
                format!("{path} is no longer there."),
                "It may have been moved or deleted.",
            ))
        }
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

fn is_document(file: &Path) -> bool {
    #[cfg(unix)]
    if file
        .metadata()
        .is_ok_and(|metadata| std::os::unix::fs::MetadataExt::mode(&metadata) & 0o111 != 0)
    {
        return false;
    }
    file.extension().is_some_and(|extension| {
        DOCUMENTS.iter().any(|document| extension.eq_ignore_ascii_case(document))
    })
}
