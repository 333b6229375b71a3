//! `errand tools`

use clap::Subcommand;
use errand_app::App;
use errand_platform::text::clip;
use errand_problem::Result;

use crate::output::{self, Output, note};
use crate::{Exit, terminal};

#[derive(Subcommand)]
pub(crate) enum Tools {
    /// List the built-in tools and those of every server
    List,
    /// Call a tool
    Call {
        name: String,
        /// Its arguments as a JSON object, or - to read them from standard input
        #[arg(value_name = "JSON", default_value = "{}")]
        arguments: String,
        /// Allow the calls that this one makes in turn
        #[arg(long, short)]
        yes: bool,
    },
}

impl Tools {
    pub(crate) async fn run(self, app: &App, output: Output) -> Result<Exit> {
        match self {
            Self::List => {
                match app.connect_servers(None).await {
                    Ok(servers) => servers
                        .iter()
                        .filter_map(|server| server.state.problem())
                        .for_each(output::report),
                    Err(problem) => output::report(&problem),
                }
                let summary = |description: &str| {
                    clip(description.trim().lines().next().unwrap_or_default(), 100)
                };
                output.list(&app.list_tools().await?, "There are no tools.", |tool| {
                    [tool.name.clone(), summary(&tool.description)]
                })?;
                Ok(Exit::Success)
            }
            Self::Call { name, arguments, yes: _ } => {
                let arguments =
                    if arguments == "-" { terminal::read_all().await? } else { arguments };
                let result = app.call_tool(name, arguments).await?;
                if output.json || !result.is_error {
                    output.show(&result, |result| result.to_text())?;
                }
                if result.is_error {
                    note(&format!("errand: {}", result.to_text()));
                }
                Ok(if result.is_error { Exit::Failure } else { Exit::Success })
            }
        }
    }
}
