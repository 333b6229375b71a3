//! Downloads a model, and before it the server if there is none.

use std::fs::{self, File};
use std::path::Path;
use std::time::Duration;

use errand_platform::archive::{Archive, Limits};
use errand_platform::download::Download;
use errand_platform::text::decimal_size;
use errand_platform::{blocking, files};
use errand_problem::{Code, Problem, Result};
use parking_lot::Mutex;
use serde::Serialize;
use tokio::task::JoinHandle;
use ts_rs::TS;

use super::catalog::{Catalog, Item};
use super::{LocalModel, LocalModelView, delete, not_on_disk};
use crate::events::Event;

const LONGEST_SILENCE: Duration = Duration::from_secs(30);
const REPORT_EVERY: Duration = Duration::from_millis(250);
const SERVER_LIMITS: Limits = Limits { bytes: 4 << 30, files: 10_000 };
/// The server unpacked, and some room to go on working.
const SPARE_BYTES: u64 = 500 << 20;

#[derive(Debug, Clone, PartialEq, Eq, Serialize, TS)]
#[non_exhaustive]
pub struct DownloadView {
    /// The model's id.
    pub model: String,
    /// In bytes, of the server and the model together. When they are equal, the hash is being checked.
    pub done: u64,
    pub total: u64,
    /// Why it has stopped, if it has.
    pub problem: Option<Problem>,
}

#[derive(Default)]
pub(super) struct Downloads {
    view: Mutex<Option<DownloadView>>,
    task: tokio::sync::Mutex<Option<JoinHandle<()>>>,
}

impl Downloads {
    pub(super) fn view(&self) -> Option<DownloadView> {
        self.view.lock().clone()
    }

    pub(super) fn is_of(&self, model: &str) -> bool {
        self.view.lock().as_ref().is_some_and(|view| view.model == model)
    }
}

/// What is missing for one model, the server first.
struct Missing {
    model: String,
    files: Vec<(Item, LocalModelView)>,
}

impl LocalModel {
    /// Gets what this model lacks, or with none the recommended one, and returns its id. Dropping the future pauses it.
    pub async fn pull(&self, model: Option<String>) -> Result<String> {
        let missing = self.missing(model)?;
        self.fetch(&missing).await.map(|()| missing.model)
    }

    /// The same in the background. It goes on when the window next opens, unless it is paused.
    pub(crate) async fn start_download(&self, model: String) -> Result<()> {
        let missing = self.missing(Some(model))?;
        self.pause_download().await?;
        let (local, model) = (self.clone(), missing.model.clone());
        self.config.edit_state(move |state| state.downloading = Some(model.clone())).await?;
        self.begin_report(&missing);
        let download = async move {
            let ended = local.fetch(&missing).await;
            // After a lost connection, the next start tries again.
            if !ended.as_ref().is_err_and(|problem| problem.code == Code::Network)
                && let Err(problem) =
                    local.config.edit_state(|state| state.downloading = None).await
            {
                tracing::warn!(%problem, "could not note the end of a download");
            }
            local
                .downloads
                .view
                .lock()
                .iter_mut()
                .for_each(|view| view.problem = ended.clone().err());
            local.config.events().emit(Event::LocalModelChanged);
        };
        *self.downloads.task.lock().await = Some(tokio::spawn(download));
        Ok(())
    }

    pub(crate) async fn pause_download(&self) -> Result<()> {
        if let Some(task) = self.downloads.task.lock().await.take() {
            task.abort();
            // Its file is free only once it has ended.
            task.await.ok();
        }
        self.downloads.view.lock().take();
        self.config.edit_state(|state| state.downloading = None).await?;
        self.config.events().emit(Event::LocalModelChanged);
        Ok(())
    }

    pub(crate) async fn resume_download(&self) -> Result<()> {
        match self.config.state().downloading {
            Some(model) => self.start_download(model).await,
            None => Ok(()),
        }
    }

    /// It checks the memory and the disk too.
    fn missing(&self, id: Option<String>) -> Result<Missing> {
        let catalog = Catalog::read(&self.config)?;
        let usual = catalog.recommended().or(catalog.models.last()).map(|model| model.id.clone());
        let id = id.or(usual).unwrap_or_default();
        let model = self
            .models(&catalog)?
            .into_iter()
            .find(|model| model.id.eq_ignore_ascii_case(&id))
            .ok_or_else(|| not_on_disk(&id))?;
        catalog.check_memory(&model.name, model.bytes, model.memory)?;
        let server = match self.settings()?.server {
            Some(_) => None,
            None => Some(catalog.server().ok_or_else(super::server::no_build)?),
        };
        let server = server.map(|item| (item.clone(), self.server_view(item)));
        let item = catalog
            .models
            .iter()
            .find(|item| item.id == model.id)
            .map(|item| (item.clone(), model.clone()));
        let files =
            Vec::from_iter(server.into_iter().chain(item).filter(|(_, view)| !view.is_ready));
        let needed: u64 =
            files.iter().map(|(_, view)| view.bytes.saturating_sub(view.partial_bytes)).sum();
        let free = files::free_space(&self.folder())?;
        if needed > 0 && needed + SPARE_BYTES > free {
            let message = format!(
                "{} needs {} on the disk of {}, and {} is free.",
                model.name,
                decimal_size(needed + SPARE_BYTES),
                self.folder().display(),
                decimal_size(free)
            );
            return Err(Problem::new(
                Code::Storage,
                message,
                "Free some space, or choose a smaller model.",
            ));
        }
        Ok(Missing { model: model.id, files })
    }

    fn begin_report(&self, missing: &Missing) {
        let sum = |bytes: fn(&LocalModelView) -> u64| {
            missing.files.iter().map(|(_, view)| bytes(view)).sum()
        };
        let view = DownloadView {
            model: missing.model.clone(),
            done: sum(|own| own.partial_bytes),
            total: sum(|own| own.bytes),
            problem: None,
        };
        *self.downloads.view.lock() = Some(view);
        self.config.events().emit(Event::LocalModelChanged);
    }

    async fn fetch(&self, missing: &Missing) -> Result<()> {
        self.begin_report(missing);
        tokio::select! {
            fetched = self.fetch_files(missing) => fetched?,
            () = self.report_progress() => {}
        }
        self.downloads.view.lock().take();
        self.note_models(Some(&missing.model)).await
    }

    /// It never returns. It goes by the clock, so that the last bytes before a stall are told of too.
    async fn report_progress(&self) {
        let mut told = self.downloads.view();
        loop {
            tokio::time::sleep(REPORT_EVERY).await;
            let now = self.downloads.view();
            if now != told {
                told = now;
                self.config.events().emit(Event::LocalModelChanged);
            }
        }
    }

    async fn fetch_files(&self, missing: &Missing) -> Result<()> {
        let (policy, mut earlier) = (self.config.settings()?.retry.policy()?, 0);
        for (item, view) in &missing.files {
            let report = |bytes| {
                self.downloads.view.lock().iter_mut().for_each(|view| view.done = earlier + bytes);
            };
            let is_server = view.id != item.id;
            let download = Download {
                url: item.source(&self.config)?,
                bytes: item.bytes,
                sha256: item.sha256.clone(),
                path: if is_server {
                    view.path.with_added_extension("archive")
                } else {
                    view.path.clone()
                },
                silence: policy.silence.min(LONGEST_SILENCE),
                backoff: policy.backoff,
            };
            download.run(self.config.http(), &report).await?;
            if is_server {
                let (folder, is_zip) = (view.path.clone(), item.url.ends_with(".zip"));
                blocking(move || unpack(&download.path, is_zip, &folder)).await?;
            }
            earlier += item.bytes;
        }
        Ok(())
    }
}

/// The folder gets its name only once it is whole.
fn unpack(archive: &Path, is_zip: bool, folder: &Path) -> Result<()> {
    let draft = folder.with_added_extension("unpacking");
    let failure = |error| Problem::io(format_args!("unpack {}", archive.display()), &error);
    delete(&draft)?;
    if is_zip {
        Archive::open(archive, SERVER_LIMITS)?.unpack(&draft)?;
    } else {
        File::open(archive)
            .and_then(|file| tar::Archive::new(flate2::read::GzDecoder::new(file)).unpack(&draft))
            .map_err(failure)?;
    }
    fs::rename(draft, folder).map_err(failure)?;
    delete(archive)
}
