//! `errand models`

use std::path::PathBuf;

use clap::Subcommand;
use errand_agent::Progress;
use errand_app::{App, LocalModelView};
use errand_platform::Paths;
use errand_platform::text::decimal_size;
use errand_problem::Result;

use crate::output::{self, Output, note};
use crate::{Exit, signals};

#[derive(Subcommand)]
pub(crate) enum Models {
    /// Show the models that can be downloaded, and what is on disk
    List,
    /// Download a model, and llama.cpp's server if need be. Run it again to resume
    Pull {
        /// [default: the best that fits this computer's memory]
        id: Option<String>,
    },
    /// Use a GGUF file of your own, where it is
    Add { file: PathBuf },
    /// Delete a downloaded model, or the server as llama.cpp
    Remove { id: String },
    /// Use a llama-server of your own, or with no path Errand's again
    Server { path: Option<PathBuf> },
}

impl Models {
    pub(crate) async fn run(self, app: &App, output: Output) -> Result<Exit> {
        let local = app.local_model();
        let ready =
            |id: &String| format!("{id} is ready. Try: errand ask --provider this-computer Hello");
        match self {
            Self::List => {
                let status = local.local_status().await?;
                let server = status.server.filter(|_| status.own_server.is_none());
                output.list(
                    &Vec::from_iter(status.models.into_iter().chain(server)),
                    "There are no models.",
                    |model| {
                        let is_best = status.recommended.as_ref() == Some(&model.id);
                        let [state, licence] = [
                            state(model),
                            model
                                .licence
                                .clone()
                                .unwrap_or_else(|| model.path.display().to_string()),
                        ];
                        [
                            model.id.clone(),
                            decimal_size(model.bytes),
                            state,
                            licence,
                            if is_best { "recommended" } else { "" }.to_owned(),
                        ]
                    },
                )?;
            }
            Self::Pull { id } => {
                let Some(id) = pull(app, id).await? else {
                    note("Paused. Run it again to resume.");
                    return Ok(Exit::Failure);
                };
                output.show(&id, ready)?;
            }
            Self::Add { file } => {
                output.show(&local.add_model_file(Paths::absolute(&file)?).await?, ready)?
            }
            Self::Remove { id } => local.remove_local(id).await.map(|()| note("Removed."))?,
            Self::Server { path } => {
                local.set_own_server(path.as_deref().map(Paths::absolute).transpose()?).await?
            }
        }
        Ok(Exit::Success)
    }
}

fn state(model: &LocalModelView) -> String {
    match (model.is_ready, model.partial_bytes) {
        (true, _) => "on disk".to_owned(),
        (false, 0) => "not on disk".to_owned(),
        (false, bytes) => format!("paused at {}", decimal_size(bytes)),
    }
}

/// None if Ctrl+C paused it.
async fn pull(app: &App, id: Option<String>) -> Result<Option<String>> {
    let (local, mut events, mut has_begun) = (app.local_model(), app.events().subscribe(), false);
    let (mut pull, mut interrupted) =
        (std::pin::pin!(local.pull(id)), std::pin::pin!(signals::interrupted()));
    loop {
        tokio::select! {
            pulled = &mut pull => return pulled.map(Some),
            () = &mut interrupted => return Ok(None),
            _ = events.recv() => {}
        }
        let status = local.local_status().await?;
        let Some(download) = status.download else { continue };
        if let Some(model) = status
            .models
            .iter()
            .find(|model| model.id == download.model)
            .filter(|_| !std::mem::replace(&mut has_begun, true))
        {
            let licence = model
                .licence
                .as_ref()
                .map(|licence| format!(" Its licence is {licence}."))
                .unwrap_or_default();
            note(&format!(
                "Downloading {} for {}.{licence}",
                decimal_size(download.total),
                model.name
            ));
        }
        output::progress(&Progress::new(
            (download.done / 1_000_000) as f64,
            Some((download.total / 1_000_000) as f64),
            Some("MB".to_owned()),
        ));
    }
}
