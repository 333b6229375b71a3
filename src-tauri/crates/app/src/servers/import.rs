//! Bringing in MCP servers from a README or another app. Nothing is overwritten, and the source is not changed.

use std::collections::BTreeMap;
use std::path::PathBuf;

use errand_mcp::Transport;
use errand_mcp::config::{
    AppList, Foreign, Placeholder, SecretReference, app_lists, is_literal, read_foreign,
    read_pasted, variable_name,
};
use errand_platform::{Secret, redact};
use errand_problem::{Code, Problem, Result};
use serde::{Deserialize, Serialize};
use ts_rs::TS;

use super::Servers;
use super::entry::{check, describe};
use super::secrets::{Pending, SecretChoices, ServerValue, describe_values, hide_secrets};
use crate::keys::Keep;

#[derive(Debug, Clone, PartialEq, Eq, Deserialize, TS)]
#[serde(tag = "type", rename_all = "snake_case")]
#[non_exhaustive]
pub enum ServerSource {
    /// A URL, JSON or TOML, or a command line.
    Text {
        text: String,
    },
    File {
        path: PathBuf,
    },
}

#[derive(Debug, Clone, PartialEq, Eq, Serialize, TS)]
#[non_exhaustive]
pub struct ImportedServer {
    pub name: String,
    pub outcome: ImportOutcome,
    /// What it runs or connects to, with no secrets; or why it was not added.
    pub detail: String,
    pub notes: Vec<String>,
    /// In a preview: what the user should be asked for.
    pub placeholders: Vec<Placeholder>,
    /// Which of its values go to the keychain.
    pub values: Vec<ServerValue>,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, TS)]
#[serde(rename_all = "snake_case")]
#[non_exhaustive]
pub enum ImportOutcome {
    /// In a preview: it would be added.
    New,
    Added,
    /// A server of that name is there already.
    Skipped,
    Failed,
}

/// An entry of a preview that the user wants.
#[derive(Debug, Clone, Default, PartialEq, Eq, Deserialize, TS)]
#[non_exhaustive]
pub struct ServerChoice {
    /// Its position in the preview.
    pub index: usize,
    pub name: String,
    /// By placeholder's variable. One that is missing or empty is left as it stands.
    pub values: BTreeMap<String, String>,
    #[serde(default)]
    pub secrets: SecretChoices,
}

impl Servers {
    /// The other apps whose server lists are on this computer.
    pub async fn list_server_sources(&self) -> Result<Vec<AppList>> {
        Ok(app_lists(self.config.env()?))
    }

    /// Lets the user pick a server list in a native dialog.
    pub(crate) async fn pick_server_file(&self) -> Result<Option<PathBuf>> {
        Ok(self.config.host().pick_file().await)
    }

    /// What adding each server of `source` would do.
    pub async fn preview_servers(&self, source: ServerSource) -> Result<Vec<ImportedServer>> {
        let mut taken = self.server_names()?;
        Ok(read(&source)?.iter().map(|server| self.judge(server, &mut taken)).collect())
    }

    /// Adds the chosen servers after one native confirmation that shows them whole, and reports on each.
    /// With no keychain, a secret that was typed fails with the code `keychain`; one from the source becomes a variable.
    pub async fn add_servers(
        &self,
        source: ServerSource,
        choices: Vec<ServerChoice>,
        keep: Keep,
    ) -> Result<Vec<ImportedServer>> {
        let (servers, mut taken) = (read(&source)?, self.server_names()?);
        let (mut report, mut new, mut shown) = (Vec::new(), Vec::new(), Vec::new());
        let mut has_typed_secret = false;
        for ServerChoice { index, name, mut values, secrets } in choices {
            let changed =
                || Problem::invalid("The list has changed since its preview.", "Preview it again.");
            let mut server = servers.get(index).ok_or_else(changed)?.clone();
            let first_name = std::mem::replace(&mut server.name, name.trim().to_owned());
            values.retain(|_, value| !value.trim().is_empty());
            report.push(self.judge(&server, &mut taken));
            if let (Some(ImportOutcome::New), Ok(config)) =
                (report.last().map(|last| last.outcome), server.config)
            {
                let mut whole = config.transport.clone();
                whole.fill(&first_name, self.config.variables(), |gap| {
                    let typed = values.get(&gap.variable);
                    has_typed_secret |= gap.is_secret && typed.is_some();
                    typed.map_or_else(|| gap.text.clone(), |value| value.trim().to_owned())
                });
                shown.push(format!("{:?}:\n{}", server.name, describe(whole)));
                new.push((report.len() - 1, first_name, config, values, secrets));
            }
        }
        if has_typed_secret {
            self.check_can_keep(keep).await?;
        }
        if !new.is_empty() {
            let text = format!(
                "Commands run with all of your rights on this computer, and addresses get your tool calls.\n\n{}",
                shown.join("\n\n")
            );
            self.config
                .confirm(
                    if new.len() == 1 { "add this server?" } else { "add these servers?" },
                    text,
                    "Add",
                )
                .await?;
        }
        for (position, first_name, mut config, values, secrets) in new {
            let entry = &mut report[position];
            let added = async {
                self.fill_gaps(&first_name, &mut config.transport, &values, keep, &mut entry.notes)
                    .await?;
                let pending = Pending::new(config.transport.clone(), secrets.clone(), None)?;
                config.not_secret = pending.not_secret();
                config.transport =
                    self.secure(&entry.name, &pending, keep, &mut entry.notes).await?;
                entry.values = describe_values(&config.transport, &secrets);
                let (name, config) = (entry.name.clone(), config.clone());
                self.edit_server_file(move |file| file.add(&name, &config)).await
            };
            (entry.outcome, entry.detail) = match added.await {
                Ok(()) => (ImportOutcome::Added, describe(hide_secrets(&config))),
                Err(problem) => (ImportOutcome::Failed, problem.to_string()),
            };
            entry.placeholders.clear();
        }
        Ok(report)
    }

    fn server_names(&self) -> Result<Vec<String>> {
        Ok(self.server_file().read()?.into_iter().map(|entry| entry.name).collect())
    }

    fn judge(
        &self,
        Foreign { name, config, notes, .. }: &Foreign,
        taken: &mut Vec<String>,
    ) -> ImportedServer {
        let transport = config.clone().map(|config| config.transport);
        let placeholders = transport
            .iter()
            .flat_map(|transport| transport.placeholders(name, self.config.variables()))
            .collect();
        let values =
            transport.iter().flat_map(|own| describe_values(own, &SecretChoices::new())).collect();
        let (outcome, detail) =
            match config.clone().and_then(|config| check(name, &config.transport).map(|()| config))
            {
                Err(problem) => (ImportOutcome::Failed, problem.to_string()),
                Ok(_) if taken.contains(name) => {
                    (ImportOutcome::Skipped, "There is a server of that name already.".to_owned())
                }
                Ok(config) => {
                    taken.push(name.clone());
                    (ImportOutcome::New, redact(&describe(hide_secrets(&config))))
                }
            };
        ImportedServer {
            name: name.clone(),
            outcome,
            detail,
            notes: notes.clone(),
            placeholders,
            values,
        }
    }

    /// A secret goes to the keychain from here, since where it stands may not show that it is one.
    async fn fill_gaps(
        &self,
        server: &str,
        transport: &mut Transport,
        values: &BTreeMap<String, String>,
        keep: Keep,
        notes: &mut Vec<String>,
    ) -> Result<()> {
        let mut fillings = BTreeMap::new();
        for Placeholder { variable, text, place, is_secret, .. } in
            transport.placeholders(server, self.config.variables())
        {
            let filling = match values.get(&variable).map(|value| value.trim()) {
                Some(value) if is_secret && is_literal(value) => {
                    let reference = SecretReference::new(server, &variable);
                    self.keys.keep_secret(&reference.entry(), Secret::new(value), keep).await?;
                    reference.to_string()
                }
                Some(value) => value.to_owned(),
                None if is_literal(&text) => {
                    // It may be a real secret after all, so it is not quoted.
                    notes.push(format!(
                        "What {place} holds looks like a placeholder. Put the real value in its place."
                    ));
                    text
                }
                None => {
                    notes.push(format!("Set {variable} in Errand's .env file: {place} needs it."));
                    text
                }
            };
            fillings.insert(variable, filling);
        }
        transport.fill(server, self.config.variables(), |gap| {
            fillings.get(&gap.variable).cloned().unwrap_or_default()
        });
        Ok(())
    }

    /// With no keychain, each secret becomes a variable.
    async fn secure(
        &self,
        name: &str,
        pending: &Pending,
        keep: Keep,
        notes: &mut Vec<String>,
    ) -> Result<Transport> {
        let problem = match self.put_secrets_away(name, pending, keep).await {
            Err(problem) if problem.code == Code::Keychain => problem,
            stored => return stored,
        };
        let mut counts = BTreeMap::<String, usize>::new();
        Ok(pending.clone_with(|key, _| {
            let count = counts.entry(key.to_owned()).and_modify(|count| *count += 1).or_insert(1);
            let number = if *count > 1 { count.to_string() } else { String::new() };
            let variable = variable_name(&format!("{name} {key} {number}"));
            notes.push(format!(
                "{} Set {variable} to the secret that {key} has in the original.",
                problem.message
            ));
            format!("${{{variable}}}")
        }))
    }
}

fn read(source: &ServerSource) -> Result<Vec<Foreign>> {
    match source {
        ServerSource::Text { text } => read_pasted(text),
        ServerSource::File { path } => read_foreign(path),
    }
}
