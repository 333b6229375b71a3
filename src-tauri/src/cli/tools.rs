//! `errand tools`

use clap::{Args, Subcommand};
use errand_agent::{Part, Update, new_id};
use errand_app::{App, Event, ReplyUpdate};
use errand_platform::text::clip;
use errand_problem::{Problem, Result};
use serde_json::Value;

use crate::output::{self, Output, note};
use crate::questions::{self, Consent, ScriptConsent};
use crate::signals;
use crate::turn::event_line;
use crate::{Exit, terminal};

#[derive(Subcommand)]
pub(crate) enum Tools {
    /// List the built-in tools and those of every server
    List,
    /// Call a tool
    Call(Call),
}

#[derive(Args)]
pub(crate) struct Call {
    pub(crate) name: String,
    /// Its arguments as a JSON object, or - to read them from standard input
    #[arg(value_name = "JSON", default_value = "{}")]
    arguments: String,
    /// Allow the calls that this one makes in turn
    #[arg(long, short)]
    yes: bool,
    #[command(flatten)]
    scripts: ScriptConsent,
}

impl Tools {
    pub(crate) async fn run(self, app: &App, output: Output) -> Result<Exit> {
        match self {
            Self::List => {
                match app.servers().connect_servers(None).await {
                    Ok(servers) => servers
                        .iter()
                        .filter_map(|server| server.state.problem())
                        .for_each(output::report),
                    Err(problem) => output::report(&problem),
                }
                let summary = |description: &str| {
                    clip(description.trim().lines().next().unwrap_or_default(), 100)
                };
                output.list(&app.tools().list_tools().await?, "There are no tools.", |tool| {
                    [tool.name.clone(), summary(&tool.description)]
                })?;
                Ok(Exit::Success)
            }
            Self::Call(call) => call.run(app, None, output).await,
        }
    }
}

impl Call {
    /// Makes the call, or a trial run of `script`, answers its questions, and prints its result. Ctrl+C stops it.
    pub(crate) async fn run(
        self,
        app: &App,
        script: Option<Value>,
        output: Output,
    ) -> Result<Exit> {
        let consent = Consent { calls: self.yes, scripts: self.scripts };
        let arguments =
            if self.arguments == "-" { terminal::read_all().await? } else { self.arguments };
        let (run, mut events) = (new_id(), app.events().subscribe());
        match script {
            Some(script) => app.turns().try_script(run.clone(), script, arguments).await?,
            None => app.turns().try_tool(run.clone(), self.name, arguments).await?,
        }
        let follow = async {
            loop {
                match events
                    .recv()
                    .await
                    .ok_or_else(|| Problem::internal("a call never finished"))?
                {
                    Event::Question { chat, question } => {
                        questions::answer(app, chat, question, consent).await?
                    }
                    Event::Update(ReplyUpdate {
                        update: Update::Progress { progress, .. },
                        ..
                    }) => output::progress(&progress),
                    Event::Update(ReplyUpdate {
                        update: Update::Part { part: Part::Script(event), .. },
                        ..
                    }) => event_line(&event).iter().for_each(|line| note(line)),
                    Event::Finished { message, .. } => return Ok::<_, Problem>(message),
                    _ => {}
                }
            }
        };
        let reply = tokio::select! {
            reply = follow => reply?,
            () = signals::interrupted() => {
                note("Stopped.");
                return app.turns().stop(run).await.map(|()| Exit::Failure);
            }
        };
        if let Some(Part::Error(problem)) = reply.parts.last() {
            return Err(problem.clone());
        }
        let result = reply.calls().next().and_then(|call| call.result.clone()).unwrap_or_default();
        result
            .run
            .iter()
            .filter(|_| !output.json)
            .flat_map(|run| &run.logs)
            .for_each(|line| note(line));
        if output.json || !result.is_error {
            output.show(&result, |result| result.to_text())?;
        }
        if result.is_error {
            note(&format!("errand: {}", result.to_text()));
        }
        Ok(if result.is_error { Exit::Failure } else { Exit::Success })
    }
}
