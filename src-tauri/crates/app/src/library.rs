//! Owns the memory, the skills, and the saved tools, handlers and flows. Each script is a file, which runs only as it was accepted.

mod handlers;
mod memory;
mod review;
mod runs;
mod saved;
mod skills;

use std::path::PathBuf;
use std::sync::Arc;

use errand_platform::{blocking, files, redact};
use errand_problem::{Problem, Result};
use errand_sandbox::{Sandbox, Script, ScriptKind, Template};
use errand_store::LogKind;
use serde::Serialize;
use tokio::sync::RwLock;
use tokio_util::task::TaskTracker;
use ts_rs::TS;

use crate::attachments;
use crate::config::Config;
use crate::events::Event;
use crate::history::History;
pub(crate) use handlers::ChatHandlers;
pub(crate) use memory::Memory;
pub use review::ScriptVersion;
pub(crate) use runs::SUMMARY_CHARS;
pub use runs::{FlowResult, ScriptRun};
pub(crate) use saved::SavedScript;
pub use skills::Skill;
pub(crate) use skills::SkillList;

const MOST_LOG_ENTRIES: u32 = 100;

#[derive(Debug, Clone, PartialEq, Serialize, TS)]
#[non_exhaustive]
pub struct ScriptView {
    pub name: String,
    pub path: PathBuf,
    /// As its file has it now. None if that can't be read.
    pub script: Option<Script>,
    /// Why it can't run: its file has an error, or it needs a review.
    pub problem: Option<Problem>,
    pub is_enabled: bool,
    /// It may use its tools without asking.
    pub is_unasked: bool,
    pub is_paused: bool,
    /// In milliseconds since 1970, for a flow whose schedule is in force.
    pub next_run: Option<i64>,
    pub last_run: Option<ScriptRun>,
}

#[derive(Clone)]
pub struct Library {
    config: Config,
    history: History,
    /// The writes that record stopped runs.
    recordings: TaskTracker,
    /// A script goes in two steps, and between them its file would be reported as lost.
    removal: Arc<RwLock<()>>,
    skills: skills::Cache,
}

impl Library {
    pub(crate) fn new(config: &Config, history: &History) -> Self {
        Self {
            config: config.clone(),
            history: history.clone(),
            recordings: TaskTracker::new(),
            removal: Arc::default(),
            skills: Default::default(),
        }
    }

    /// Tools and flows by name, and then handlers in their order.
    pub async fn list_scripts(&self) -> Result<Vec<ScriptView>> {
        let mut views = Vec::new();
        for saved in self.saved_scripts().await? {
            views.push(ScriptView {
                last_run: self.log(Some(saved.name.clone()), LogKind::Run, 1).await?.pop(),
                next_run: saved
                    .next_run()
                    .and_then(|time| time.to_zoned_datetime(jiff::tz::TimeZone::system()).ok())
                    .map(|time| time.timestamp().as_millisecond()),
                problem: saved.runnable().err(),
                is_enabled: !saved.standing.is_off,
                is_unasked: !saved.standing.unasked.is_empty(),
                is_paused: saved.standing.is_paused,
                script: saved.script.ok(),
                name: saved.name,
                path: saved.path,
            });
        }
        Ok(views)
    }

    pub async fn list_templates(&self) -> Result<Vec<Template>> {
        errand_sandbox::templates()
    }

    /// Deletes its file, its versions, its values and its history.
    pub async fn remove_script(&self, name: String) -> Result<()> {
        let SavedScript { name, path, .. } = self.saved_script(&name).await?;
        let _removing = self.removal.write().await;
        if path.symlink_metadata().is_ok() {
            std::fs::remove_file(&path)
                .map_err(|error| Problem::io(format_args!("delete {}", path.display()), &error))?;
        }
        self.history.with_store(move |store| store.forget_script(&name)).await?;
        self.config.events().emit(Event::ScriptsChanged);
        Ok(())
    }

    /// Runs that were missed while it was off are not made up for.
    pub async fn set_script_enabled(&self, name: String, enabled: bool) -> Result<()> {
        self.edit_standing(&name, move |standing| {
            (standing.is_off, standing.scheduled_until) =
                (!enabled, Some(jiff::ZonedDateTime::now().datetime()))
        })
        .await
    }

    /// Pauses a flow's schedule. It can still be run by hand.
    pub async fn set_script_paused(&self, name: String, paused: bool) -> Result<()> {
        if self.saved_script(&name).await?.accepted().is_none_or(|script| script.schedule.is_none())
        {
            return Err(Problem::invalid(
                format!("The script {name} has no schedule."),
                "Switch it off instead.",
            ));
        }
        self.edit_standing(&name, move |standing| {
            (standing.is_paused, standing.scheduled_until) =
                (paused, Some(jiff::ZonedDateTime::now().datetime()))
        })
        .await
    }

    /// Puts these handlers first, in this order.
    pub async fn order_handlers(&self, names: Vec<String>) -> Result<()> {
        let rest = self.saved_scripts().await?.into_iter().filter(|saved| {
            saved.kind() == Some(ScriptKind::Handler) && !names.contains(&saved.name)
        });
        let rest: Vec<String> = rest.map(|saved| saved.name).collect();
        for (position, name) in (0..).zip(names.iter().chain(&rest)) {
            self.edit_standing(name, move |standing| standing.position = position).await?;
        }
        Ok(())
    }

    /// The latest first. To restore one, review and keep it.
    pub async fn script_versions(&self, name: String) -> Result<Vec<ScriptVersion>> {
        self.log(Some(self.saved_script(&name).await?.name), LogKind::Version, u32::MAX).await
    }

    pub async fn script_runs(&self, name: String) -> Result<Vec<ScriptRun>> {
        self.log(Some(self.saved_script(&name).await?.name), LogKind::Run, MOST_LOG_ENTRIES).await
    }

    pub async fn latest_results(&self) -> Result<Vec<FlowResult>> {
        self.log(None, LogKind::Result, MOST_LOG_ENTRIES).await
    }

    /// Reads a script's file, for review. `data` is its bytes, as base64.
    pub(crate) async fn read_script(&self, name: String, data: String) -> Result<Script> {
        Script::parse(
            &attachments::only(attachments::from_base64(&self.config, name, data).await?)?.text,
        )
    }

    /// Saves a copy where the user says, and returns that path, or none if they cancel.
    pub(crate) async fn export_script(&self, name: String) -> Result<Option<PathBuf>> {
        let script = self.saved_script(&name).await?.script?;
        let Some(path) = self.config.host().pick_destination(&script.file_name()).await else {
            return Ok(None);
        };
        let text = redact(&script.to_text());
        blocking(move || files::write_atomically(&path, text.as_bytes()).map(|()| Some(path))).await
    }

    pub(crate) fn sandbox(&self) -> Result<Sandbox> {
        let limits = self.config.settings()?.scripts.limits;
        limits.check().map(|()| Sandbox::new(self.config.program().to_owned(), limits))
    }

    async fn log<T: serde::de::DeserializeOwned + Send + 'static>(
        &self,
        script: Option<String>,
        kind: LogKind,
        most: u32,
    ) -> Result<Vec<T>> {
        self.history.with_store(move |store| store.script_log(script.as_deref(), kind, most)).await
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::testing::scratch;

    #[tokio::test]
    async fn a_file_that_nobody_accepted_is_listed_and_needs_a_review() {
        let (_home, config) = scratch();
        let library = Library::new(&config, &History::new(&config));
        let script = library.list_templates().await.unwrap().remove(0).script;
        library.write_script(&script).await.unwrap();
        let listed = library.list_scripts().await.unwrap().remove(0);
        assert_eq!(listed.script, Some(script));
        assert_eq!(listed.problem.unwrap().code, errand_problem::Code::NeedsReview);
    }
}
