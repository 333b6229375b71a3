//! `errand doctor`

use clap::Args;
use errand_app::{App, Verdict};
use errand_problem::Result;

use crate::Exit;
use crate::output::{Output, word};

#[derive(Args)]
pub(crate) struct Doctor {
    /// Also make one small call to the model and to each web service
    #[arg(long)]
    online: bool,
}

impl Doctor {
    pub(crate) async fn run(self, app: &App, output: Output) -> Result<Exit> {
        let checks = app.health().doctor(self.online).await;
        output.list(&checks, "", |check| {
            [word(check.verdict), check.name.clone(), check.detail.clone()]
        })?;
        Ok(if checks.iter().any(|check| check.verdict == Verdict::Failed) {
            Exit::Failure
        } else {
            Exit::Success
        })
    }
}
