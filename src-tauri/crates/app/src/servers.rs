//! Adding, changing and watching MCP servers.

use errand_agent::ToolSpec;
use errand_mcp::config::{SecretReference, ServerFile, looks_secret};
use errand_mcp::{LogLine, ServerState, ServerStatus, Transport};
use errand_platform::Secret;
use errand_problem::{Problem, Result};
use serde::Serialize;
use ts_rs::TS;

use crate::{App, Keep};

/// Stands for a secret value on its way to the page, and for "unchanged" on its way back.
const HIDDEN: &str = "••••••••";
const MAX_NAME_CHARS: usize = 100;

#[derive(Debug, Clone, PartialEq, Serialize, TS)]
#[non_exhaustive]
pub struct ServerView {
    pub name: String,
    #[serde(flatten)]
    pub state: ServerState,
    /// None if its entry can't be read. Secret values are replaced by dots; sent back, those mean "unchanged".
    pub transport: Option<Transport>,
    pub tools: Vec<ToolSpec>,
}

impl App {
    /// The servers as they are now. Fails if `mcp.json` can't be read.
    pub async fn list_servers(&self) -> Result<Vec<ServerView>> {
        self.sync_servers().await?;
        let view = |ServerStatus { name, config, state, tools, .. }| ServerView {
            name,
            state,
            transport: config.map(|config| hide_secrets(config.transport)),
            tools,
        };
        Ok(self.0.hub.statuses().into_iter().map(view).collect())
    }

    /// Starts one server or all of them, and waits until they are ready or have failed.
    pub async fn connect_servers(&self, only: Option<&str>) -> Result<Vec<ServerView>> {
        self.sync_servers().await?;
        match only {
            // How it went is in its state.
            Some(name) => self.0.hub.client(name)?.ready().await.unwrap_or_default(),
            None => self.0.hub.connect_all().await,
        }
        let mut servers = self.list_servers().await?;
        servers.retain(|server| only.is_none_or(|name| name == server.name));
        Ok(servers)
    }

    /// Adds a server, or changes the one named `previous`. A new or changed command is confirmed natively.
    /// Secret values go where `keep` says and leave a reference in `mcp.json`; with no keychain this fails with the code `keychain`.
    pub async fn save_server(
        &self,
        previous: Option<String>,
        name: String,
        mut transport: Transport,
        keep: Keep,
    ) -> Result<()> {
        let name = name.trim();
        check(name, &transport)?;
        self.sync_servers().await?;
        self.server_file().check_free(previous.as_deref(), name)?;
        let old = previous.as_deref().map(|previous| self.0.hub.status(previous)).transpose()?;
        let mut old_transport =
            old.as_ref().and_then(|old| old.config.clone()).map(|config| config.transport);
        for (key, value) in transport.values_mut().iter_mut().filter(|(_, value)| *value == HIDDEN)
        {
            let kept = old_transport.as_mut().and_then(|old| old.values_mut().get(key).cloned());
            *value = kept.ok_or_else(|| {
                Problem::invalid(format!("{key} has no value."), "Enter it again.")
            })?;
        }
        if old_transport.as_ref() != Some(&transport) {
            let text = format!(
                "The server \"{name}\" will run with all of your rights on this computer:\n\n{}",
                describe(hide_secrets(transport.clone()))
            );
            self.confirm("run this command?", text, "Run it").await?;
        }

        for (key, value) in
            transport.values_mut().iter_mut().filter(|(key, value)| looks_secret(key, value))
        {
            let reference = SecretReference::new(name, key);
            self.keep_secret(&reference.entry(), Secret::new(value), keep).await?;
            *value = reference.to_string();
        }
        self.server_file().put(previous.as_deref(), name, &transport)?;
        if let Some(old) = old {
            self.clean_up_after(&old).await?;
        }
        self.follow_server_file().await
    }

    /// Removes a server with its rules and secrets.
    pub async fn remove_server(&self, name: String) -> Result<()> {
        self.sync_servers().await?;
        let old = self.0.hub.status(&name)?;
        self.server_file().remove(&name)?;
        self.sync_servers().await?;
        self.clean_up_after(&old).await
    }

    pub async fn set_server_enabled(&self, name: String, enabled: bool) -> Result<()> {
        self.server_file().set_disabled(&name, !enabled)?;
        self.follow_server_file().await
    }

    pub async fn restart_server(&self, name: String) -> Result<()> {
        self.sync_servers().await?;
        self.0.keychain.try_again().await;
        self.0.hub.restart(&name).await
    }

    /// The server's latest output and requests, oldest first. Ask again for more: no event announces them.
    pub async fn server_log(&self, name: String) -> Result<Vec<LogLine>> {
        self.sync_servers().await?;
        self.0.hub.log(&name)
    }

    /// Why `mcp.json` can't be used, if it can't. Chats then go on without it.
    pub fn server_file_problem(&self) -> Option<Problem> {
        self.server_file().read().err()
    }

    /// A file that can't be read leaves the servers as they were.
    pub(crate) async fn sync_servers(&self) -> Result<()> {
        self.env()?;
        self.0.hub.sync(self.server_file().read()?).await;
        Ok(())
    }

    /// Starts the servers in the background, those that failed a while ago included.
    pub(crate) async fn start_servers(&self) -> Result<()> {
        self.sync_servers().await.map(|()| self.0.hub.start_all())
    }

    /// Starts only the servers that are new or changed.
    pub(crate) async fn follow_server_file(&self) -> Result<()> {
        self.sync_servers().await.map(|()| self.0.hub.start_idle())
    }

    fn server_file(&self) -> ServerFile {
        ServerFile::new(self.0.paths.config.join("mcp.json"))
    }

    /// Drops the rules of a name that is gone, and the secrets that nothing refers to any more.
    async fn clean_up_after(&self, old: &ServerStatus) -> Result<()> {
        let entries = self.server_file().read()?;
        if entries.iter().all(|entry| entry.name != old.name) {
            self.remove_server_rules(&old.name, &old.prefix).await?;
        }
        let in_use: Vec<_> = entries
            .into_iter()
            .filter_map(|entry| entry.config.ok())
            .flat_map(|config| references(config.transport))
            .collect();
        for reference in old
            .config
            .clone()
            .into_iter()
            .flat_map(|config| references(config.transport))
            .filter(|old| !in_use.contains(old))
        {
            if let Err(problem) = self.0.keychain.remove(&reference.entry()).await {
                tracing::warn!(%problem, "a server's secret stays in the keychain");
            }
        }
        Ok(())
    }
}

fn check(name: &str, transport: &Transport) -> Result<()> {
    if name.is_empty() || name.chars().count() > MAX_NAME_CHARS || name.contains(char::is_control) {
        return Err(Problem::invalid(
            "The server needs a name.",
            format!("Give it one line of up to {MAX_NAME_CHARS} characters."),
        ));
    }
    match transport {
        Transport::Stdio { command, .. } if command.trim().is_empty() => Err(Problem::invalid(
            "The server needs a command.",
            "Give the program to run, such as npx.",
        )),
        Transport::Stdio { env, .. }
            if env.keys().any(|key| {
                key.is_empty() || key.contains(|c: char| c == '=' || c.is_whitespace())
            }) =>
        {
            Err(Problem::invalid(
                "A variable's name is empty, or holds a space or `=`.",
                "Correct it.",
            ))
        }
        _ => Ok(()),
    }
}

fn references(mut transport: Transport) -> Vec<SecretReference> {
    transport.values_mut().values().flat_map(|value| SecretReference::all_in(value)).collect()
}

fn hide_secrets(mut transport: Transport) -> Transport {
    for (key, value) in transport.values_mut() {
        if looks_secret(key, value) || SecretReference::all_in(value).next().is_some() {
            HIDDEN.clone_into(value);
        }
    }
    transport
}

/// The whole command, quoted so that no argument can pass for another line of the dialog.
fn describe(transport: Transport) -> String {
    let quote = |word: &str| {
        if !word.is_empty() && word.chars().all(|c| c.is_ascii_graphic() && c != '"' || c == '•')
        {
            word.to_owned()
        } else {
            format!("{word:?}")
        }
    };
    match transport {
        Transport::Stdio { command, args, env, cwd } => {
            let variables =
                env.iter().map(|(key, value)| format!("{}={}", quote(key), quote(value)));
            let words: Vec<String> = variables
                .chain([&command].into_iter().chain(&args).map(|word| quote(word)))
                .collect();
            words.join(" ")
                + &cwd.map(|cwd| format!("\n\nin the folder {}", quote(&cwd))).unwrap_or_default()
        }
    }
}
