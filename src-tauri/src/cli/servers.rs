//! `errand servers`

mod import;

use std::path::PathBuf;

use clap::{Args, Subcommand};
use errand_app::{
    App, Keep, LogSource, OAuthClient, RemoteKind, SecretChoices, ServerState, ServerValue,
    ServerView, Transport,
};
use errand_problem::{Problem, Result};

use crate::Exit;
use crate::output::{Output, local_time, note, report};

#[derive(Subcommand)]
pub(crate) enum Servers {
    /// Connect to every server and report its state
    List,
    /// Add a server: errand servers add NAME URL, or NAME -- COMMAND ARGS…
    Add(Add),
    /// Add the servers in another app's settings file, or in those of all the apps that are found
    Import {
        /// The file, or - to read a URL, JSON or a command line from standard input
        file: Option<PathBuf>,
        /// Only show what would be added
        #[arg(long)]
        preview: bool,
    },
    /// Remove a server, with its rules and secrets
    Remove { name: String },
    /// Sign in to a remote server in the browser
    Login { name: String },
    /// Forget a server's sign-in
    Logout { name: String },
    /// List the servers' resources, which `ask --attach` takes
    Resources,
    /// List the servers' prompts, which a message can start with
    Prompts,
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
    /// The OAuth client id, for a URL whose server doesn't let Errand register itself
    #[arg(long, value_name = "ID")]
    client_id: Option<String>,
    /// That client's secret. It goes to the keychain
    #[arg(long, value_name = "SECRET", requires = "client_id")]
    client_secret: Option<String>,
    /// Put this value in the keychain too: a variable, header or option by its name, "argument 2", or url
    #[arg(long, value_name = "NAME")]
    secret: Vec<String>,
    /// Leave this value in mcp.json, although its name suggests a secret
    #[arg(long, value_name = "NAME")]
    not_secret: Vec<String>,
    #[arg(required = true, value_name = "URL | COMMAND")]
    command: Vec<String>,
}

impl Servers {
    pub(crate) async fn run(self, app: &App, output: Output) -> Result<Exit> {
        match self {
            Self::List => output.list(
                &app.servers().connect_servers(None).await?,
                "There are no servers. Add one with `errand servers add`.",
                row,
            )?,
            Self::Add(add) => add.run(app).await?,
            Self::Import { file, preview } => return import::run(app, file, preview, output).await,
            Self::Login { name } => {
                // Without a keychain the sign-in would end with this command.
                let unusable = app.keys().list_keys().await?.keychain_problem;
                if let Some(problem) = if unusable.is_some() {
                    unusable
                } else {
                    app.servers().sign_in(name.clone()).await?
                } {
                    let fix = "Start or unlock a keychain, or give the server a token in an Authorization header.";
                    return Err(Problem::new(
                        problem.code,
                        format!("A sign-in can't be kept. {}", problem.message),
                        fix,
                    ));
                }
                note(&format!("Signed in to {name}."));
            }
            Self::Logout { name } => {
                app.servers().sign_out(name.clone()).await?;
                note(&format!("Signed out of {name}."));
            }
            Self::Resources => {
                app.servers().connect_servers(None).await?;
                let offered = app.servers().list_resources().await?;
                offered.problems.iter().for_each(report);
                output.list(&offered.items, "No server offers a resource.", |resource| {
                    [format!("@{}:{}", resource.server, resource.uri), resource.title.clone()]
                })?;
            }
            Self::Prompts => {
                app.servers().connect_servers(None).await?;
                let offered = app.servers().list_prompts().await?;
                offered.problems.iter().for_each(report);
                output.list(&offered.items, "No server offers a prompt.", |prompt| {
                    let usage: String = prompt
                        .arguments
                        .iter()
                        .map(|argument| format!(" {}=…", argument.name))
                        .collect();
                    [
                        format!("/{}:{}{usage}", prompt.server, prompt.name),
                        prompt.description.clone(),
                    ]
                })?;
            }
            Self::Remove { name } => {
                app.servers().remove_server(name.clone()).await?;
                note(&format!("Removed {name}."));
            }
            Self::Logs { name } => {
                app.servers().connect_servers(Some(&name)).await?;
                output.list(
                    &app.servers().server_log(name).await?,
                    "The log is empty.",
                    |line| {
                        let text = if line.source == LogSource::Errand {
                            format!("[{}]", line.text)
                        } else {
                            line.text.clone()
                        };
                        [local_time(line.at), text]
                    },
                )?;
            }
        }
        Ok(Exit::Success)
    }
}

impl Add {
    async fn run(self, app: &App) -> Result<()> {
        let marks = [(&self.secret, true), (&self.not_secret, false)].into_iter();
        let secrets: SecretChoices = marks
            .flat_map(|(labels, is_secret)| {
                labels.iter().map(move |label| (label.clone(), is_secret))
            })
            .collect();
        let (name, transport) = (self.name.clone(), self.transport()?);
        let values = app.servers().server_values(None, transport.clone(), secrets.clone()).await?;
        let labels = Vec::from_iter(values.iter().map(|value| value.label.as_str()));
        if let Some(unknown) = secrets.keys().find(|label| !labels.contains(&label.as_str())) {
            return Err(Problem::invalid(
                format!("The server has no value called `{unknown}`."),
                format!("Use one of: {}.", labels.join(", ")),
            ));
        }
        app.servers()
            .save_server_with(None, name.clone(), transport, secrets, Keep::Keychain)
            .await?;
        note(&format!("Added {name}. Check it with `errand servers list`."));
        for ServerValue { label, warning, .. } in values {
            warning.iter().for_each(|warning| {
                note(&format!(
                    "{warning} To hide it, remove the server and add it with --secret={label:?}."
                ))
            });
        }
        Ok(())
    }

    fn transport(self) -> Result<Transport> {
        let Self { env, cwd, header, kind, command, client_id, client_secret, .. } = self;
        let mut client = OAuthClient::default();
        (client.client_id, client.client_secret) = (client_id, client_secret);
        let oauth = client.client_id.is_some().then(|| Box::new(client));
        let mut words = command.into_iter();
        let first = words.next().unwrap_or_default();
        match first.contains("://") {
            true if env.is_empty() && cwd.is_none() && words.len() == 0 => Ok(Transport::Remote {
                url: first,
                kind,
                headers: header.into_iter().collect(),
                oauth,
            }),
            false if header.is_empty() && kind.is_none() && oauth.is_none() => {
                Ok(Transport::Stdio {
                    command: first,
                    args: words.collect(),
                    env: env.into_iter().collect(),
                    cwd,
                })
            }
            _ => Err(Problem::invalid(
                "Those options don't go together.",
                "A URL takes --header, --type and --client-id; a command takes arguments, --env and --cwd.",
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
