//! Bringing in another app's MCP servers. Nothing is overwritten, and the source is not changed.

use std::path::Path;

use errand_mcp::config::{Foreign, is_literal, read_foreign, variable_name};
use errand_problem::{Code, Result};
use serde::Serialize;

use crate::servers::{check, describe, hide_secrets};
use crate::{App, Keep};

#[derive(Debug, Clone, PartialEq, Eq, Serialize)]
#[non_exhaustive]
pub struct ImportedServer {
    pub name: String,
    pub outcome: ImportOutcome,
    /// What it runs or connects to, with no secrets; or why it was not added.
    pub detail: String,
    pub notes: Vec<String>,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize)]
#[serde(rename_all = "snake_case")]
pub enum ImportOutcome {
    /// In a preview: it would be added.
    New,
    Added,
    /// A server of that name is there already.
    Skipped,
    Failed,
}

impl App {
    /// Reports on each server in `file`, and unless this is a preview adds the new ones.
    pub async fn import_servers(&self, file: &Path, preview: bool) -> Result<Vec<ImportedServer>> {
        let mut taken: Vec<String> =
            self.server_file().read()?.into_iter().map(|entry| entry.name).collect();
        let mut report = Vec::new();
        for mut server in read_foreign(file)? {
            let (outcome, detail) = if taken.contains(&server.name) {
                (ImportOutcome::Skipped, "There is a server of that name already.".to_owned())
            } else {
                match self.import_server(&mut server, preview).await {
                    Ok(detail) => {
                        taken.push(server.name.clone());
                        (if preview { ImportOutcome::New } else { ImportOutcome::Added }, detail)
                    }
                    Err(problem) => (ImportOutcome::Failed, problem.to_string()),
                }
            };
            report.push(ImportedServer { name: server.name, outcome, detail, notes: server.notes });
        }
        Ok(report)
    }

    async fn import_server(
        &self,
        Foreign { name, config, notes, .. }: &mut Foreign,
        preview: bool,
    ) -> Result<String> {
        let mut config = config.clone()?;
        check(name, &config.transport)?;
        let detail = describe(hide_secrets(config.transport.clone()));
        if preview {
            return Ok(detail);
        }
        let mut stored = config.transport.clone();
        match self.put_secrets_away(name, &mut stored, Keep::Keychain).await {
            Ok(()) => config.transport = stored,
            Err(problem) if problem.code == Code::Keychain => {
                config.transport.map_secrets(|key, value| {
                    if !is_literal(value) {
                        return value.to_owned();
                    }
                    let variable = variable_name(&format!("{name} {key}"));
                    notes.push(format!(
                        "{} Set {variable} to the value of {key} in the original.",
                        problem.message
                    ));
                    format!("${{{variable}}}")
                })
            }
            Err(problem) => return Err(problem),
        }
        self.server_file().add(name, &config).map(|()| detail)
    }
}
