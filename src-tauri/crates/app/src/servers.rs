//! Adding, changing and watching MCP servers.

use errand_agent::ToolSpec;
use errand_mcp::config::{HIDDEN, ServerFile};
use errand_mcp::{LogLine, ResolvedCommand, ServerState, ServerStatus, Transport};
use errand_problem::{Problem, Result};
use serde::Serialize;
use ts_rs::TS;

use crate::server_secrets::{Pending, hide_secrets, references};
use crate::{App, Event, Keep, SecretChoices};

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
    pub is_signed_in: bool,
}

#[derive(Debug, Clone, PartialEq, Serialize, TS)]
#[non_exhaustive]
pub struct ServerDetails {
    /// None for a remote server.
    pub command: Option<ResolvedCommand>,
    /// What the server tells the model about its tools.
    pub instructions: Option<String>,
}

impl App {
    /// The servers as they are now. Fails if `mcp.json` can't be read.
    pub async fn list_servers(&self) -> Result<Vec<ServerView>> {
        self.sync_servers().await?;
        let view = |ServerStatus { name, editable, state, tools, is_signed_in, .. }| ServerView {
            name,
            state,
            transport: editable.as_ref().map(hide_secrets),
            tools,
            is_signed_in,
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

    /// Adds a server, or changes the one named `previous`. A new or changed command or URL is confirmed natively.
    /// Secret values go where `keep` says and leave a reference in `mcp.json`; with no keychain this fails with the code `keychain`.
    pub async fn save_server(
        &self,
        previous: Option<String>,
        name: String,
        transport: Transport,
        keep: Keep,
    ) -> Result<()> {
        self.save_server_with(previous, name, transport, SecretChoices::new(), keep).await
    }

    /// The same, with the user's own word on which values are secret.
    pub async fn save_server_with(
        &self,
        previous: Option<String>,
        name: String,
        transport: Transport,
        secrets: SecretChoices,
        keep: Keep,
    ) -> Result<()> {
        let name = name.trim();
        check(name, &transport)?;
        self.sync_servers().await?;
        self.server_file().check_free(previous.as_deref(), name)?;
        let old = previous.as_deref().map(|previous| self.0.hub.status(previous)).transpose()?;
        // Saving would replace fields that the form could not show.
        if let Some(ServerStatus {
            editable: None, state: ServerState::Failed { problem }, ..
        }) = &old
        {
            return Err(problem.clone());
        }
        let old_config = old.as_ref().and_then(|old| old.editable.as_ref());
        let pending = Pending::new(transport, secrets, old_config)?;
        if pending.has_secret_to_keep() {
            self.check_can_keep(keep).await?;
        }
        // An entry with a fault has never run.
        let confirmed = old.as_ref().and_then(|old| old.config.as_ref()).map(|old| &old.transport);
        self.confirm_server(name, &pending.transport, confirmed).await?;
        let transport = self.put_secrets_away(name, &pending, keep).await?;
        let renamed = old.as_ref().filter(|old| old.name != name);
        if let Some(old) = renamed
            && let Err(problem) = self.0.hub.copy_sign_in(&old.name, name, &transport).await
            && old.is_signed_in
        {
            return Err(problem);
        }
        self.server_file().put(previous.as_deref(), name, &transport)?;
        self.server_file().set_not_secret(name, &pending.not_secret())?;
        if let Some(old) = renamed.cloned() {
            self.sync_servers().await?;
            let new = self.0.hub.status(name)?;
            self.with_store(move |store| {
                store.rename_server((&old.name, &new.name), (&old.prefix, &new.prefix))
            })
            .await?;
            self.0.events.emit(Event::SettingsChanged);
        }
        if let Some(old) = &old {
            self.clean_up_after(old, renamed.is_some()).await?;
        }
        self.follow_server_file().await
    }

    /// Removes a server with its rules and secrets.
    pub async fn remove_server(&self, name: String) -> Result<()> {
        self.sync_servers().await?;
        let old = self.0.hub.status(&name)?;
        self.server_file().remove(&name)?;
        self.sync_servers().await?;
        self.clean_up_after(&old, false).await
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

    /// Fails as starting would if its command or a variable can't be found.
    pub async fn server_details(&self, name: String) -> Result<ServerDetails> {
        self.sync_servers().await?;
        let client = self.0.hub.client(&name)?;
        Ok(ServerDetails {
            command: client.resolved_command().await?,
            instructions: client.instructions(),
        })
    }

    /// Why `mcp.json` can't be used, if it can't. Chats then go on without it.
    pub fn server_file_problem(&self) -> Option<Problem> {
        self.server_file().read().err()
    }

    /// A file that can't be read leaves the servers as they were.
    pub(crate) async fn sync_servers(&self) -> Result<()> {
        self.env()?;
        // Reading the settings sets offline mode. If they are damaged it stays as it was, and commands still run.
        if let Err(problem) = self.settings() {
            tracing::debug!(%problem, "servers start without the settings");
        }
        self.0.hub.sync(self.server_file().read()?).await;
        Ok(())
    }

    /// For work that can do without them. Whoever lists the servers hears of the problem.
    pub(crate) async fn sync_servers_or_go_on(&self) {
        if let Err(problem) = self.sync_servers().await {
            tracing::warn!(%problem, "going on without the server list");
        }
    }

    /// Starts the servers in the background, those that failed a while ago included.
    pub(crate) async fn start_servers(&self) -> Result<()> {
        self.sync_servers().await.map(|()| self.0.hub.start_all())
    }

    /// Starts only the servers that are new or changed.
    pub(crate) async fn follow_server_file(&self) -> Result<()> {
        self.sync_servers().await.map(|()| self.0.hub.start_idle())
    }

    /// So that the user isn't asked to confirm what then can't be saved.
    pub(crate) async fn check_can_keep(&self, keep: Keep) -> Result<()> {
        if keep == Keep::Keychain
            && let Some(mut problem) = self.list_keys().await?.keychain_problem
        {
            problem.fix += " In a server's settings, write a variable as ${NAME}.";
            return Err(problem);
        }
        Ok(())
    }

    async fn confirm_server(
        &self,
        name: &str,
        new: &Transport,
        old: Option<&Transport>,
    ) -> Result<()> {
        // A URL's references could name any secret, so every change to a remote server is shown too.
        if old == Some(new) {
            return Ok(());
        }
        let whole = describe(new.clone());
        if new.is_remote() {
            self.confirm(
                "connect to this server?",
                format!("Tool calls for \"{name}\", and its headers, will be sent to:\n\n{whole}"),
                "Connect",
            )
            .await
        } else {
            self.confirm("run this command?", format!("The server \"{name}\" will run with all of your rights on this computer:\n\n{whole}"), "Run it").await
        }
    }

    pub(crate) fn server_file(&self) -> ServerFile {
        ServerFile::new(self.0.paths.config.join("mcp.json"))
    }

    /// Drops the rules of a name that is gone, and the tokens and secrets that nothing refers to any more.
    async fn clean_up_after(&self, old: &ServerStatus, is_renamed: bool) -> Result<()> {
        let entries = self.server_file().read()?;
        if !is_renamed && entries.iter().all(|entry| entry.name != old.name) {
            self.remove_server_rules(&old.name, &old.prefix).await?;
        }
        let url = |transport: &Transport| match transport {
            Transport::Remote { url, .. } => Some(url.clone()),
            Transport::Stdio { .. } => None,
        };
        if let Some(config) = old.config.as_ref().filter(|config| config.transport.is_remote())
            && !entries.iter().any(|entry| {
                entry.name == old.name
                    && entry
                        .config
                        .as_ref()
                        .is_ok_and(|new| url(&new.transport) == url(&config.transport))
            })
            && let Err(problem) = self.0.hub.sign_out(&old.name, config).await
        {
            tracing::warn!(%problem, "a server's tokens may stay in the keychain");
        }
        let in_use: Vec<_> = entries
            .into_iter()
            .filter_map(|entry| entry.config.ok().or(entry.salvaged))
            .flat_map(|config| references(&config.transport))
            .collect();
        let own = old.editable.as_ref().map(|config| references(&config.transport));
        for reference in own.into_iter().flatten().filter(|old| !in_use.contains(old)) {
            if let Err(problem) = self.0.keychain.remove(&reference.entry()).await {
                tracing::warn!(%problem, "a server's secret stays in the keychain");
            }
        }
        Ok(())
    }
}

pub(crate) fn check(name: &str, transport: &Transport) -> Result<()> {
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
        Transport::Remote { url, .. }
            if !url.starts_with("http://")
                && !url.starts_with("https://")
                && !url.starts_with("${")
                && !url.starts_with(HIDDEN) =>
        {
            Err(Problem::invalid(
                "The server's URL does not start with http:// or https://.",
                "Copy it from the server's instructions.",
            ))
        }
        _ => Ok(()),
    }
}

/// All of it, secrets too, since a command could pass for one. It is quoted so that no part can pass for another line.
pub(crate) fn describe(transport: Transport) -> String {
    let quote = |word: &str| {
        if !word.is_empty()
            && word.chars().all(|c| c.is_ascii_graphic() && c != '"' || HIDDEN.contains(c))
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
        Transport::Remote { url, headers, oauth, .. } => {
            let headers =
                headers.iter().map(|(key, value)| format!("\n{}: {}", quote(key), quote(value)));
            let client = oauth
                .iter()
                .map(|oauth| format!("\n\nsigning in with {}", serde_json::json!(oauth)));
            [quote(&url)].into_iter().chain(headers).chain(client).collect()
        }
    }
}
