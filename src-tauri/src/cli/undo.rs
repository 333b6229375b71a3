//! `errand undo`

use clap::Args;
use errand_app::App;
use errand_problem::Result;

use crate::Exit;
use crate::output::{Output, report};

#[derive(Args)]
pub(crate) struct Undo {
    #[arg(long, value_name = "ID")]
    chat: String,
}

impl Undo {
    pub(crate) async fn run(self, app: &App, output: Output) -> Result<Exit> {
        let outcomes = app.files().undo_turn(self.chat).await?;
        let restored: Vec<_> = outcomes
            .iter()
            .flatten()
            .map(|path| serde_json::json!({ "path": path.to_string_lossy() }))
            .collect();
        output.list(&restored, "Nothing was undone.", |file| {
            [format!("Undid the change to {}", file["path"].as_str().unwrap_or_default())]
        })?;
        outcomes.iter().filter_map(|outcome| outcome.as_ref().err()).for_each(report);
        Ok(if restored.len() == outcomes.len() { Exit::Success } else { Exit::Failure })
    }
}
