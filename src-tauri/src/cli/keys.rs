//! `errand keys`

use std::path::PathBuf;

use clap::Subcommand;
use errand_app::{App, Keep};
use errand_platform::blocking;
use errand_problem::{Problem, Result};

use crate::output::{self, Output, note, word};
use crate::{Exit, terminal};

#[derive(Subcommand)]
pub(crate) enum Keys {
    /// Show which keys are set, and where
    List,
    /// Put a key in the keychain. It is asked for, or read from standard input
    Set {
        /// Such as NVIDIA_API_KEY
        name: String,
    },
    /// Take the keys in a .env file into the keychain
    Import { file: PathBuf },
    /// Take a key out of the keychain
    Remove { name: String },
}

impl Keys {
    pub(crate) async fn run(self, app: &App, output: Output) -> Result<Exit> {
        match self {
            Self::Import { file } => output.list(
                &app.keys().import_keys_from(&file).await?,
                "The file has no variables.",
                |key| {
                    [
                        key.name.clone(),
                        key.why_not
                            .as_ref()
                            .map_or_else(|| "imported".to_owned(), |why| format!("skipped. {why}")),
                    ]
                },
            )?,
            Self::List => {
                let list = app.keys().list_keys().await?;
                list.keychain_problem.iter().for_each(output::report);
                output.list(&list.keys, "", |key| {
                    [
                        key.name.to_owned(),
                        key.source.map_or_else(|| "not set".to_owned(), word),
                        key.service.to_owned(),
                    ]
                })?;
            }
            Self::Set { name } => {
                app.keys().set_key(name, read_key().await?, Keep::Keychain).await?;
                note("The key is in the keychain.");
            }
            Self::Remove { name } => {
                app.keys().remove_key(name).await?;
                note("The key is no longer in the keychain.");
            }
        }
        Ok(Exit::Success)
    }
}

/// Never an argument, which the shell's history and other users' `ps` would show.
async fn read_key() -> Result<String> {
    if terminal::is_interactive() {
        blocking(|| {
            rpassword::prompt_password("Key: ").map_err(|error| Problem::io("read the key", &error))
        })
        .await
    } else {
        terminal::read_all().await
    }
}
