//! `errand servers`

use std::path::{Path, PathBuf};

use clap::{Args, Subcommand};
use errand_app::{
    App, ImportOutcome, Keep, LogSource, RemoteKind, ServerState, ServerView, Transport,
};
use errand_problem::{Problem, Result};

use crate::output::{Output, local_time, note, word};
use crate::{Exit, terminal};

#[derive(Subcommand)]
pub(crate) enum Servers {
    /// Connect to every server and report its state
    List,
    /// Add a server: errand servers add NAME URL, or NAME -- COMMAND ARGS…
    Add(Add),
    /// Add the servers in another app's settings file
    Import {
        file: PathBuf,
        /// Only show what would be added
        #[arg(long)]
        preview: bool,
    },
    /// Remove a server, with its rules and secrets
    Remove { name: String },
    /// Start a server and print its log, earlier runs included
    Logs { name: String },
}

#[derive(Args)]
pub(crate) struct Add {
    name: String,
    /// Set a variable. A secret goes to the keychain
    #[arg(long, short, value_name = "NAME=VALUE", value_parser = pair)]
    env: Vec<(String, String)>,
    /// Run it in this folder
    #[arg(long, value_name = "DIR")]
    cwd: Option<String>,
    /// Send a header to a URL. A secret goes to the keychain
    #[arg(long, short = 'H', value_name = "NAME: VALUE", value_parser = header)]
    header: Vec<(String, String)>,
    /// `http` or `sse`, for a URL. By default it is detected
    #[arg(long = "type", value_name = "TYPE")]
    kind: Option<RemoteKind>,
    #[arg(required = true, value_name = "URL | COMMAND")]
    command: Vec<String>,
}

impl Servers {
    pub(crate) async fn run(self, app: &App, output: Output) -> Result<Exit> {
        match self {
            Self::List => output.list(
                &app.connect_servers(None).await?,
                "There are no servers. Add one with `errand servers add`.",
                row,
            )?,
            Self::Add(add) => {
                let name = add.name.clone();
                app.save_server(None, name.clone(), add.transport()?, Keep::Keychain).await?;
                note(&format!("Added {name}. Check it with `errand servers list`."));
            }
            Self::Import { file, preview } => return import(app, &file, preview, output).await,
            Self::Remove { name } => {
                app.remove_server(name.clone()).await?;
                note(&format!("Removed {name}."));
            }
            Self::Logs { name } => {
                app.connect_servers(Some(&name)).await?;
                output.list(&app.server_log(name).await?, "The log is empty.", |line| {
                    let text = if line.source == LogSource::Errand {
                        format!("[{}]", line.text)
                    } else {
                        line.text.clone()
                    };
                    [local_time(line.at), text]
                })?;
            }
        }
        Ok(Exit::Success)
    }
}

/// At a terminal it shows the preview and asks first.
async fn import(app: &App, file: &Path, preview: bool, output: Output) -> Result<Exit> {
    let show = async |preview| {
        let report = app.import_servers(file, preview).await?;
        output.list(&report, "", |server| {
            [
                word(server.outcome),
                server.name.clone(),
                [std::slice::from_ref(&server.detail), &server.notes].concat().join("  "),
            ]
        })?;
        Ok::<_, Problem>(report)
    };
    let must_ask = !preview && terminal::is_interactive();
    let mut report = show(preview || must_ask).await?;
    if must_ask && report.iter().any(|server| server.outcome == ImportOutcome::New) {
        let answer = terminal::read_line("Add the new ones? [y/N]: ").await?.unwrap_or_default();
        if answer.trim().to_lowercase().starts_with('y') {
            report = show(false).await?;
        }
    }
    Ok(if report.iter().any(|server| server.outcome == ImportOutcome::Failed) {
        Exit::Failure
    } else {
        Exit::Success
    })
}

impl Add {
    fn transport(self) -> Result<Transport> {
        let Self { env, cwd, header, kind, command, .. } = self;
        let mut words = command.into_iter();
        let first = words.next().unwrap_or_default();
        match first.contains("://") {
            true if env.is_empty() && cwd.is_none() && words.len() == 0 => {
                Ok(Transport::Remote { url: first, kind, headers: header.into_iter().collect() })
            }
            false if header.is_empty() && kind.is_none() => Ok(Transport::Stdio {
                command: first,
                args: words.collect(),
                env: env.into_iter().collect(),
                cwd,
            }),
            _ => Err(Problem::invalid(
                "Those options don't go together.",
                "A URL takes --header and --type; a command takes arguments, --env and --cwd.",
            )),
        }
    }
}

fn row(server: &ServerView) -> [String; 3] {
    let (state, detail) = match &server.state {
        ServerState::Ready { protocol } => {
            ("ready", format!("{} tools, protocol {protocol}", server.tools.len()))
        }
        ServerState::Failed { problem } => ("failed", problem.to_string()),
        ServerState::Restarting { problem } => ("restarting", problem.to_string()),
        ServerState::Disabled => ("disabled", String::new()),
        _ => ("starting", String::new()),
    };
    [server.name.clone(), state.to_owned(), detail]
}

fn header(text: &str) -> Result<(String, String), &'static str> {
    text.split_once(':')
        .map(|(name, value)| (name.trim().to_owned(), value.trim().to_owned()))
        .ok_or("write it as 'NAME: VALUE'")
}

fn pair(text: &str) -> Result<(String, String), &'static str> {
    text.split_once('=')
        .map(|(name, value)| (name.to_owned(), value.to_owned()))
        .ok_or("write it as NAME=VALUE")
}
