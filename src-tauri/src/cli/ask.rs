//! `errand ask`

use clap::Args;
use errand_app::App;
use errand_problem::Result;

use crate::output::{Output, note};
use crate::turn::{Follower, TurnFlags};
use crate::{Exit, terminal};

#[derive(Args)]
pub(crate) struct Ask {
    /// The message, or - to read it from standard input
    prompt: String,
    #[command(flatten)]
    pub(crate) turn: TurnFlags,
}

impl Ask {
    pub(crate) async fn run(self, app: &App, output: Output) -> Result<Exit> {
        let text = if self.prompt == "-" {
            terminal::read_all().await?.trim_end().to_owned()
        } else {
            self.prompt
        };
        let mut follower = Follower::new(app, &self.turn, output);
        let chat = app.send(self.turn.chat, text).await?;
        let exit = follower.follow(&chat).await?;
        if !output.json {
            note(&format!("Chat {chat}"));
        }
        Ok(exit)
    }
}
