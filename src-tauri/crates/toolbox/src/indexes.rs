//! Where searches keep the text of files: one database for each granted folder, and one for the workspace.

use std::io::ErrorKind;
use std::path::{Path, PathBuf};

use errand_problem::{Problem, Result};
use serde::{Deserialize, Serialize};
use sha2::{Digest, Sha256};

use crate::folders::resolve;

const GRANTED: &str = "granted-";

#[derive(Debug, Clone, Serialize, Deserialize)]
pub struct SearchIndexes {
    folder: PathBuf,
}

impl SearchIndexes {
    pub fn new(folder: PathBuf) -> Self {
        Self { folder }
    }

    /// Deletes the text of every folder that is no longer granted.
    pub fn keep_only(&self, granted: &[PathBuf]) -> Result<()> {
        let kept =
            Vec::from_iter(granted.iter().flat_map(|it| resolve(it)).map(|it| name(&it, true)));
        let remove_others = || {
            for entry in self.folder.read_dir()? {
                let (path, name) = entry.map(|entry| (entry.path(), entry.file_name()))?;
                let name = name.to_string_lossy();
                // SQLite's own files beside a database start with its name.
                if name.starts_with(GRANTED) && !kept.iter().any(|kept| name.starts_with(kept)) {
                    std::fs::remove_file(path)?;
                }
            }
            std::io::Result::Ok(())
        };
        match remove_others() {
            Err(error) if error.kind() != ErrorKind::NotFound => {
                Err(Problem::io("delete the search index of a revoked folder", &error))
            }
            _ => Ok(()),
        }
    }

    pub(crate) fn file(&self, root: &Path, is_granted: bool) -> Result<PathBuf> {
        errand_platform::files::create_private_folder(&self.folder)?;
        Ok(self.folder.join(name(root, is_granted)))
    }
}

/// The number at its end changes whenever the tables, or the text that a format gives, do.
fn name(root: &Path, is_granted: bool) -> String {
    let hash = Sha256::digest(root.as_os_str().as_encoded_bytes());
    format!("{}{hash:.16x}-1.db", if is_granted { GRANTED } else { "workspace-" })
}
