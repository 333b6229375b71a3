//! `errand mcp`

use clap::Args;
use errand_app::App;
use errand_problem::Result;

use crate::Exit;

#[derive(Args)]
pub(crate) struct Mcp {
    /// Errand itself is the client, and says in each call what it may reach
    #[arg(long, hide = true)]
    pub(crate) managed: bool,
    /// Serve the saved tools and flows too
    #[arg(long)]
    scripts: bool,
}

impl Mcp {
    pub(crate) async fn run(self, app: &App) -> Result<Exit> {
        if self.scripts {
            app.tools().serve_tools_and_scripts().await
        } else {
            app.tools().serve_tools().await
        }
        .map(|()| Exit::Success)
    }
}

pub(crate) async fn serve_parent() -> Result<Exit> {
    errand_app::Tools::serve_tools_to_parent().await.map(|()| Exit::Success)
}
