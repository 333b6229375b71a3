//! The Library: the user's saved tools, handlers and flows. Each is a file, which runs only as it was accepted.

mod authoring;
mod handlers;
mod library;
mod running;
mod schedule;
mod settings;

use std::path::PathBuf;

use errand_agent::{Effect, Rule, RunRecord};
use errand_platform::{files, redact};
use errand_problem::{Code, Problem, Result};
use errand_sandbox::{Known, Review, Script, ScriptKind, Template};
use errand_store::LogKind;
use serde::{Deserialize, Serialize};
use serde_json::Value;
use ts_rs::TS;

use crate::{App, Event};
pub(crate) use authoring::Authoring;
pub(crate) use handlers::ChatHandlers;
use library::Saved;
pub(crate) use running::{SavedTools, ServedScripts};
pub use settings::{ScriptSettings, Trust};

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

#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize, TS)]
#[non_exhaustive]
pub struct ScriptRun {
    /// Milliseconds since 1970.
    pub at: i64,
    /// Nobody was there: it ran on its schedule, or for another MCP client.
    pub was_unattended: bool,
    pub succeeded: bool,
    /// The start of its result or its error.
    pub summary: String,
    pub record: RunRecord,
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, TS)]
#[non_exhaustive]
pub struct ScriptVersion {
    pub accepted_at: i64,
    pub script: Script,
}

/// What a flow told the Library's page of latest results.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize, TS)]
#[non_exhaustive]
pub struct FlowResult {
    pub at: i64,
    pub script: String,
    pub title: String,
    pub text: String,
    pub is_failure: bool,
}

impl App {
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

    /// Checks a `Script`, given as JSON. One whose form is wrong is an error; all else is in the findings.
    pub async fn review_script(&self, mut script: Value) -> Result<Review> {
        errand_platform::redact_json(&mut script);
        let script = Script::from_json(script)?;
        let mut known = Known::default();
        known.reserved = authoring::RESERVED.map(str::to_owned).into();
        let saved = self.saved_scripts().await?;
        known.scripts = saved.iter().filter_map(Saved::accepted).collect();
        let is_unasked = saved.iter().any(|saved| {
            !saved.standing.unasked.is_empty()
                && saved.runnable().is_ok_and(|own| own.hash() == script.hash())
        });
        known.tools = self.list_tools().await?;
        known.tools.retain(|tool| {
            !known.reserved.contains(&tool.name)
                && known.scripts.iter().all(|saved| saved.name != tool.name)
        });
        let mut review = self.sandbox()?.review(script, &known).await;
        review.is_unasked = is_unasked;
        Ok(review)
    }

    /// Keeps a script that the user has accepted, in the place of any of its name. `hash` is that of the review they saw.
    /// With `unasked` it may use its tools without asking. One that is switched off stays off.
    pub async fn keep_script(&self, script: Value, hash: String, unasked: bool) -> Result<()> {
        let review = self.review_script(script).await?;
        if let Some(errors) = review.errors() {
            return Err(Problem::invalid(errors, "Correct it, and review it again."));
        }
        if review.hash != hash {
            return Err(Problem::new(
                Code::NeedsReview,
                "The script has changed since its review.",
                "Review it again.",
            ));
        }
        let script = review.script;
        let tools =
            self.list_tools().await?.into_iter().filter(|tool| script.uses.contains(&tool.name));
        let tools: Vec<_> = tools.collect();
        let rules = Vec::from_iter(
            tools.iter().filter(|_| unasked).map(|tool| Rule::for_tool(tool, Effect::Allow, None)),
        );
        let is_read_only = script.kind == ScriptKind::Tool
            && !script.code.contains("store")
            && tools.iter().all(|tool| tool.read_only);
        self.write_script(&script).await?;
        let now = jiff::ZonedDateTime::now();
        self.with_store(move |store| {
            let is_new_version = store.edit_standing(&script.name, |standing| {
                let earlier = Script::parse(&standing.accepted).ok();
                if earlier.is_none() {
                    standing.position = now.timestamp().as_microsecond();
                }
                if earlier.as_ref().is_none_or(|earlier| earlier.schedule != script.schedule) {
                    standing.scheduled_until = Some(now.datetime());
                }
                (standing.accepted, standing.unasked) = (script.to_text(), rules);
                (standing.needs_review, standing.is_read_only) = (false, is_read_only);
                earlier.as_ref() != Some(&script)
            })?;
            let version = ScriptVersion { accepted_at: now.timestamp().as_millisecond(), script };
            if is_new_version {
                store.log_script(&version.script.name, LogKind::Version, &version)
            } else {
                Ok(())
            }
        })
        .await?;
        self.0.events.emit(Event::ScriptsChanged);
        Ok(())
    }

    /// Deletes its file, its versions, its values and its history.
    pub async fn remove_script(&self, name: String) -> Result<()> {
        let Saved { name, path, .. } = self.saved_script(&name).await?;
        if path.symlink_metadata().is_ok() {
            std::fs::remove_file(&path)
                .map_err(|error| Problem::io(format_args!("delete {}", path.display()), &error))?;
        }
        self.with_store(move |store| store.forget_script(&name)).await?;
        self.0.events.emit(Event::ScriptsChanged);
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
        Script::parse(&self.read_attachment(name, data).await?.text)
    }

    /// Saves a copy where the user says, and returns that path, or none if they cancel.
    pub(crate) async fn export_script(&self, name: String) -> Result<Option<PathBuf>> {
        let script = self.saved_script(&name).await?.script?;
        let Some(path) = self.0.host.pick_destination(&script.file_name()).await else {
            return Ok(None);
        };
        files::write_atomically(&path, redact(&script.to_text()).as_bytes()).map(|()| Some(path))
    }

    /// Starts a trial run of a script that need not be kept, as `try_tool` does. Its calls ask as usual, and
    /// nothing that it stores is saved. A handler's `arguments` are a signal, such as `{"type": "reply", "text": "Hi"}`.
    pub async fn try_script(&self, run: String, script: Value, arguments: String) -> Result<()> {
        let review = self.review_script(script).await?;
        if let Some(errors) = review.errors() {
            return Err(Problem::invalid(errors, "Correct it first."));
        }
        self.launch_call(run, running::trial(self, review.script), arguments)
    }

    async fn log<T: serde::de::DeserializeOwned + Send + 'static>(
        &self,
        script: Option<String>,
        kind: LogKind,
        most: u32,
    ) -> Result<Vec<T>> {
        self.with_store(move |store| store.script_log(script.as_deref(), kind, most)).await
    }
}
