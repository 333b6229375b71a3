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
}

pub(crate) async fn serve(app: &App) -> Result<Exit> {
    app.serve_tools().await.map(|()| Exit::Success)
}

pub(crate) async fn serve_parent() -> Result<Exit> {
    App::serve_tools_to_parent().await.map(|()| Exit::Success)
}
