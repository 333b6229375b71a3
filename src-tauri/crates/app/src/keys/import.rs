//! Taking keys from a `.env` file.

use std::path::Path;

use errand_platform::{Env, pattern};
use errand_problem::{Problem, Result};
use serde::Serialize;
use ts_rs::TS;

use super::{Keep, Keys};

#[derive(Debug, Clone, PartialEq, Eq, Serialize, TS)]
#[non_exhaustive]
pub struct ImportedKey {
    pub name: String,
    /// None if it is now in the keychain.
    pub why_not: Option<String>,
}

impl Keys {
    /// Takes the keys in a `.env` file into the keychain, and reports on each variable. A key that is stored already stays.
    pub async fn import_keys_from(&self, path: &Path) -> Result<Vec<ImportedKey>> {
        let missing = || Problem::no_file(path);
        let variables = Env::read(path)?.ok_or_else(missing)?;
        self.list_keys().await?.keychain_problem.map_or(Ok(()), Err)?;
        let mut report = Vec::new();
        for (name, value) in variables {
            let is_placeholder =
                pattern!(r"(?i)^$|^<|^your[_ -]|[_-]here$|xxxxx|\.\.\.$").is_match(value.trim());
            let why_not = match self
                .known(false)
                .into_iter()
                .find(|key| key.name.eq_ignore_ascii_case(&name))
            {
                None => Some("It is not one of Errand's keys.".to_owned()),
                Some(_) if is_placeholder => Some("It is empty, or only a placeholder.".to_owned()),
                Some(key) if self.config.state().stored_keys.contains(&*key.name) => {
                    Some("The keychain has one already.".to_owned())
                }
                Some(_) => self
                    .set_key(name.clone(), value, Keep::Keychain)
                    .await
                    .err()
                    .map(|problem| problem.message),
            };
            report.push(ImportedKey { name, why_not });
        }
        Ok(report)
    }

    /// The same, for a file that the user picks. None if they cancel.
    pub(crate) async fn import_keys(&self) -> Result<Option<Vec<ImportedKey>>> {
        match self.config.host().pick_file().await {
            Some(path) => self.import_keys_from(&path).await.map(Some),
            None => Ok(None),
        }
    }
}
