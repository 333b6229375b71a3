//! A saved script's runs: its stored values, and the record of each.

use std::fs::{File, TryLockError};
use std::time::Duration;

use errand_agent::RunRecord;
use errand_platform::files;
use errand_platform::text::clip;
use errand_problem::{Problem, Result};
use errand_sandbox::{Finished, Input, Script, ScriptKind};
use errand_store::{LogKind, Store};
use serde::{Deserialize, Serialize};
use serde_json::Value;
use ts_rs::TS;

use super::Library;
use crate::events::Event;

pub(crate) const SUMMARY_CHARS: usize = 500;
const MOST_LOG_LINES_KEPT: usize = 200;
const LOCK_POLL: Duration = Duration::from_millis(10);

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

/// Records a run that Stop drops.
struct Unfinished<'a> {
    library: &'a Library,
    script: &'a str,
    entry: Option<ScriptRun>,
}

impl Drop for Unfinished<'_> {
    fn drop(&mut self) {
        let Some(mut entry) = self.entry.take() else { return };
        entry.record.duration_ms = jiff::Timestamp::now().as_millisecond().abs_diff(entry.at);
        let (library, script) = (self.library.clone(), self.script.to_owned());
        self.library.recordings.spawn(async move {
            let log = move |store: &Store| store.log_script(&script, LogKind::Run, &entry);
            match library.history.with_store(log).await {
                Ok(()) => library.config.events().emit(Event::ScriptsChanged),
                Err(problem) => {
                    tracing::warn!(%problem, "a stopped run is missing from its script's history")
                }
            }
        });
    }
}

impl Library {
    /// Gives a saved script its values, runs it, keeps them if it succeeded, and records the run.
    pub(crate) async fn run_saved<F: Future<Output = Result<Finished>>>(
        &self,
        script: &Script,
        mut input: Input,
        is_attended: bool,
        run: impl FnOnce(Input) -> F,
    ) -> Result<Finished> {
        // A script that is inside another may be inside itself, and would wait for ever.
        let _lock = if input.depth == 0 && script.code.contains("store") {
            Some(self.lock_store(&script.name).await?)
        } else {
            None
        };
        let name = script.name.clone();
        (input.store, input.previous) =
            self.history.with_store(move |store| store.script_values(&name)).await?;
        let (at, before) = (jiff::Timestamp::now().as_millisecond(), input.store.clone());
        let entry = ScriptRun {
            at,
            was_unattended: !is_attended,
            succeeded: false,
            summary: "It was stopped.".to_owned(),
            record: RunRecord::default(),
        };
        let mut unfinished = Unfinished { library: self, script: &script.name, entry: Some(entry) };
        let finished = run(input).await;
        unfinished.entry = None;
        let finished = finished?;

        let Finished { outcome, store: after, mut record, .. } = finished.clone();
        record.logs = record
            .logs
            .iter()
            .take(MOST_LOG_LINES_KEPT)
            .map(|line| clip(line, SUMMARY_CHARS))
            .collect();
        let text = outcome.as_ref().map_or_else(Clone::clone, |value| {
            match value {
                // What a handler answers quotes the chat, and has to go when that is deleted.
                Value::Object(answer) if script.kind == ScriptKind::Handler => {
                    Vec::from_iter(answer.keys().cloned()).join(", ")
                }
                Value::String(text) => text.clone(),
                other => other.to_string(),
            }
        });
        let entry = ScriptRun {
            at,
            was_unattended: !is_attended,
            succeeded: outcome.is_ok(),
            summary: clip(&text, SUMMARY_CHARS),
            record,
        };
        let (name, is_flow) = (script.name.clone(), script.kind == ScriptKind::Flow);
        self.history
            .with_store(move |store| {
                if let Some(value) = outcome.ok().filter(|_| is_flow || before != after) {
                    store.save_script_values(
                        &name,
                        &before,
                        after,
                        if is_flow { &value } else { &Value::Null },
                    )?;
                }
                store.log_script(&name, LogKind::Run, &entry)
            })
            .await?;
        self.config.events().emit(Event::ScriptsChanged);
        Ok(finished)
    }

    /// A run that a guard, a rule or a pending review blocked has left no record of its own since `at`.
    pub(crate) async fn log_unless_run(&self, script: &str, at: i64, reason: &str) -> Result<()> {
        let (name, summary) = (script.to_owned(), clip(reason, SUMMARY_CHARS));
        self.history
            .with_store(move |store| {
                let last: Option<ScriptRun> = store.script_log(Some(&name), LogKind::Run, 1)?.pop();
                if last.is_some_and(|last| last.at >= at) {
                    return Ok(());
                }
                let record = RunRecord::default();
                let entry =
                    ScriptRun { at, was_unattended: true, succeeded: false, summary, record };
                store.log_script(&name, LogKind::Run, &entry)
            })
            .await
    }

    /// Waits until no other run of the script, in any program, is using its store.
    async fn lock_store(&self, script: &str) -> Result<File> {
        let folder = self.config.paths().cache.join("script-locks");
        files::create_private_folder(&folder)?;
        let failure = |error| Problem::io("wait for the script's other runs", &error);
        let lock = File::create(folder.join(script)).map_err(failure)?;
        loop {
            match lock.try_lock() {
                Ok(()) => return Ok(lock),
                Err(TryLockError::WouldBlock) => tokio::time::sleep(LOCK_POLL).await,
                Err(TryLockError::Error(error)) => return Err(failure(error)),
            }
        }
    }

    pub(crate) async fn add_result(
        &self,
        script: &str,
        title: String,
        text: String,
        is_failure: bool,
    ) -> Result<()> {
        let result = FlowResult {
            at: jiff::Timestamp::now().as_millisecond(),
            script: script.to_owned(),
            title,
            text,
            is_failure,
        };
        self.history
            .with_store(move |store| store.log_script(&result.script, LogKind::Result, &result))
            .await?;
        self.config.events().emit(Event::ScriptsChanged);
        Ok(())
    }

    /// Waits until the runs that were stopped are in their scripts' histories.
    pub(crate) async fn finish_recording(&self) {
        self.recordings.close();
        self.recordings.wait().await;
    }
}
