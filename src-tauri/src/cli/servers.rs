//! `errand servers`

use clap::{Args, Subcommand};
use errand_app::{App, Keep, LogSource, ServerState, ServerView, Transport};
use errand_problem::Result;

use crate::Exit;
use crate::output::{Output, local_time, note};

#[derive(Subcommand)]
pub(crate) enum Servers {
    /// Connect to every server and report its state
    List,
    /// Add a server: errand servers add NAME -- COMMAND ARGS…
    Add(Add),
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
    #[arg(required = true, trailing_var_arg = true)]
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
            Self::Add(Add { name, env, cwd, command }) => {
                let mut words = command.into_iter();
                let transport = Transport::Stdio {
                    command: words.next().unwrap_or_default(),
                    args: words.collect(),
                    env: env.into_iter().collect(),
                    cwd,
                };
                app.save_server(None, name.clone(), transport, Keep::Keychain).await?;
                note(&format!("Added {name}. Check it with `errand servers list`."));
            }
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

fn pair(text: &str) -> Result<(String, String), &'static str> {
    text.split_once('=')
        .map(|(name, value)| (name.to_owned(), value.to_owned()))
        .ok_or("write it as NAME=VALUE")
}
