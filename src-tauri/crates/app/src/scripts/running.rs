//! Scripts as tools, and all that a running one can reach.

use std::fs::{File, TryLockError};
use std::sync::Arc;
use std::time::Duration;

use async_trait::async_trait;
use errand_agent::{
    Arguments, CallContext, Permit, Progress, ProposedCall, RunRecord, ScriptEvent, Tool, ToolCall,
    ToolResult, ToolSource, ToolSpec, ask_aside,
};
use errand_platform::{files, text::clip};
use errand_problem::{Code, Problem, Result};
use errand_sandbox::{Destination, Finished, Host, Input, Script, ScriptKind};
use errand_store::{LogKind, Store};
use errand_toolbox::MoreTools;
use jiff::civil::DateTime;
use serde_json::{Value, json};

use super::{FlowResult, Saved, ScriptRun};
use crate::{App, Event};

const SUMMARY_CHARS: usize = 500;
const MOST_LOG_LINES_KEPT: usize = 200;
const MAX_NOTICE_CHARS: usize = 20_000;
const ASK_INSTRUCTIONS: &str =
    "You write one piece of text for an automated flow. Answer with that text alone.";
const ASK_TOKENS: u64 = 4_000;
const TURN_POLL: Duration = Duration::from_millis(10);

/// The accepted tools and flows that are switched on.
pub(crate) struct SavedTools(pub(crate) App);

#[async_trait]
impl ToolSource for SavedTools {
    async fn tools(&self) -> Vec<Arc<dyn Tool>> {
        let saved =
            self.0.saved_scripts().await.inspect_err(
                |problem| tracing::warn!(%problem, "going on without the saved scripts"),
            );
        saved
            .iter()
            .flatten()
            .filter(|saved| !saved.standing.is_off)
            .filter_map(|saved| SavedTool::new(&self.0, saved))
            .map(|tool| Arc::new(tool) as _)
            .collect()
    }
}

pub(super) struct SavedTool {
    app: App,
    spec: ToolSpec,
    /// When a scheduled run counts as being made.
    pub(super) time: Option<DateTime>,
}

impl SavedTool {
    /// One that has changed stays listed as it was accepted, so that calling it says what is wrong.
    pub(super) fn new(app: &App, saved: &Saved) -> Option<Self> {
        let script = saved.accepted().filter(|script| script.kind != ScriptKind::Handler)?;
        let mut spec = spec_of(&script);
        spec.read_only = saved.standing.is_read_only;
        Some(Self { app: app.clone(), spec, time: None })
    }

    async fn run(&self, args: Arguments, context: &CallContext) -> Result<ToolResult> {
        let saved = self.app.saved_script(&self.spec.name).await?;
        let script = saved.runnable()?;
        let mut permit = permit_of(script);
        permit.unasked.clone_from(&saved.standing.unasked);
        let mut input = Input::default();
        (input.args, input.time, input.depth) = (args, self.time, context.depth);
        let bridge = Bridge { app: &self.app, context, script, permit };
        let is_attended = self.app.live(&context.chat).is_some();
        self.app
            .run_saved(script, input, is_attended, async |input| bridge.run(input).await)
            .await
            .map(ToolResult::from)
    }
}

#[async_trait]
impl Tool for SavedTool {
    fn spec(&self) -> &ToolSpec {
        &self.spec
    }

    /// It was reviewed, and whatever it does passes the gate in its turn.
    async fn is_safe(&self, _arguments: &Arguments, _context: &CallContext) -> bool {
        true
    }

    async fn call(&self, arguments: Arguments, context: &CallContext) -> ToolResult {
        self.run(arguments, context).await.unwrap_or_else(ToolResult::from)
    }
}

pub(super) fn trial(app: &App, script: Script) -> Arc<dyn Tool> {
    Arc::new(Trial { app: app.clone(), spec: spec_of(&script), script })
}

struct Trial {
    app: App,
    spec: ToolSpec,
    script: Script,
}

#[async_trait]
impl Tool for Trial {
    fn spec(&self) -> &ToolSpec {
        &self.spec
    }

    async fn call(&self, arguments: Arguments, context: &CallContext) -> ToolResult {
        let mut input = Input::default();
        match self.script.kind {
            ScriptKind::Handler => input.signal = arguments.into(),
            _ => input.args = arguments,
        }
        let bridge = Bridge {
            app: &self.app,
            context,
            script: &self.script,
            permit: permit_of(&self.script),
        };
        bridge.run(input).await.map_or_else(ToolResult::from, ToolResult::from)
    }
}

fn spec_of(script: &Script) -> ToolSpec {
    ToolSpec::new(&script.name, &script.description, script.schema())
}

fn permit_of(script: &Script) -> Permit {
    let mut permit = Permit::default();
    permit.tools = Some(script.uses.clone());
    permit
}

/// Joins a script to the call that runs it.
pub(super) struct Bridge<'a> {
    pub(super) app: &'a App,
    pub(super) context: &'a CallContext,
    pub(super) script: &'a Script,
    pub(super) permit: Permit,
}

impl Bridge<'_> {
    pub(super) async fn run(&self, mut input: Input) -> Result<Finished> {
        input.depth = self.context.depth;
        let finished = self.app.sandbox()?.run(self.script, input, Some(self)).await;
        self.context.record(ScriptEvent::Execution {
            call: self.context.call.clone(),
            name: Some(self.script.name.clone()).filter(|name| !name.is_empty()),
            succeeded: finished.outcome.is_ok(),
            duration_ms: finished.record.duration_ms,
            peak_memory_bytes: finished.record.peak_memory_bytes,
            calls: finished.record.calls,
        });
        Ok(finished)
    }
}

#[async_trait]
impl Host for Bridge<'_> {
    async fn call_tools(&self, calls: Vec<ProposedCall>) -> Vec<ToolCall> {
        self.context.call_tools(calls, self.permit.clone()).await
    }

    /// What is meant for a chat or a desktop that isn't there goes to the Library.
    async fn notify(&self, to: Destination, title: String, text: String) -> Result<()> {
        let title = clip(if title.is_empty() { &self.script.name } else { &title }, SUMMARY_CHARS);
        let text = clip(&text, MAX_NOTICE_CHARS);
        self.context.record(ScriptEvent::Notification {
            call: self.context.call.clone(),
            title: title.clone(),
            text: text.clone(),
        });
        let is_delivered = match to {
            Destination::Chat => {
                self.app.live(&self.context.chat).is_some_and(|live| live.is_stored)
            }
            Destination::Desktop => self.app.0.host.notify(&title, &text).is_ok(),
            _ => false,
        };
        if is_delivered {
            Ok(())
        } else {
            self.app.add_result(&self.script.name, title, text, false).await
        }
    }

    async fn ask_model(&self, prompt: String) -> Result<String> {
        let provider = self.app.active_provider(&self.app.settings()?)?;
        if !provider.is_set_up {
            return Err(Problem::new(
                Code::NoKey,
                "No model is set up.",
                "Add one in Settings, or make the step optional.",
            ));
        }
        ask_aside(&self.app.model(&provider).await?, ASK_INSTRUCTIONS, prompt, ASK_TOKENS, &drop)
            .await
    }

    fn report(&self, progress: Progress) {
        self.context.report(progress);
    }

    fn time_waited(&self) -> Duration {
        self.context.time_waited()
    }
}

/// Records a run that Stop drops.
struct Unfinished<'a> {
    store: Arc<Store>,
    script: &'a str,
    entry: Option<ScriptRun>,
}

impl Drop for Unfinished<'_> {
    fn drop(&mut self) {
        let Some(mut entry) = self.entry.take() else { return };
        entry.record.duration_ms = jiff::Timestamp::now().as_millisecond().abs_diff(entry.at);
        if let Err(problem) = self.store.log_script(self.script, LogKind::Run, &entry) {
            tracing::warn!(%problem, "a stopped run is missing from its script's history");
        }
    }
}

impl App {
    /// Gives a saved script its values, runs it, keeps them if it succeeded, and records the run.
    pub(super) async fn run_saved<F: Future<Output = Result<Finished>>>(
        &self,
        script: &Script,
        mut input: Input,
        is_attended: bool,
        run: impl FnOnce(Input) -> F,
    ) -> Result<Finished> {
        // A script that is inside another may be inside itself, and would wait for ever.
        let _turn = if input.depth == 0 && script.code.contains("store") {
            Some(self.take_turn(&script.name).await?)
        } else {
            None
        };
        let name = script.name.clone();
        (input.store, input.previous) =
            self.with_store(move |store| store.script_values(&name)).await?;
        let (at, before) = (jiff::Timestamp::now().as_millisecond(), input.store.clone());
        let entry = ScriptRun {
            at,
            was_unattended: !is_attended,
            succeeded: false,
            summary: "It was stopped.".to_owned(),
            record: RunRecord::default(),
        };
        let mut unfinished =
            Unfinished { store: self.store().await?, script: &script.name, entry: Some(entry) };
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
        self.with_store(move |store| {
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
        self.0.events.emit(Event::ScriptsChanged);
        Ok(finished)
    }

    /// A run that a guard, a rule or a pending review blocked has left no record of its own since `at`.
    pub(super) async fn log_unless_run(&self, script: &str, at: i64, reason: &str) -> Result<()> {
        let (name, summary) = (script.to_owned(), clip(reason, SUMMARY_CHARS));
        self.with_store(move |store| {
            let last: Option<ScriptRun> = store.script_log(Some(&name), LogKind::Run, 1)?.pop();
            if last.is_some_and(|last| last.at >= at) {
                return Ok(());
            }
            let record = RunRecord::default();
            let entry = ScriptRun { at, was_unattended: true, succeeded: false, summary, record };
            store.log_script(&name, LogKind::Run, &entry)
        })
        .await
    }

    /// Waits until no other run of the script, in any program, is using its store.
    async fn take_turn(&self, script: &str) -> Result<File> {
        let folder = self.0.paths.cache.join("script-locks");
        files::create_private_folder(&folder)?;
        let failure = |error| Problem::io("wait for the script's other runs", &error);
        let lock = File::create(folder.join(script)).map_err(failure)?;
        loop {
            match lock.try_lock() {
                Ok(()) => return Ok(lock),
                Err(TryLockError::WouldBlock) => tokio::time::sleep(TURN_POLL).await,
                Err(TryLockError::Error(error)) => return Err(failure(error)),
            }
        }
    }

    pub(super) async fn add_result(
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
        self.with_store(move |store| store.log_script(&result.script, LogKind::Result, &result))
            .await?;
        self.0.events.emit(Event::ScriptsChanged);
        Ok(())
    }

    /// A call that would ask is denied. Dropping the future stops the run.
    pub(super) async fn run_unattended(
        &self,
        tool: Arc<dyn Tool>,
        arguments: &Arguments,
    ) -> ToolResult {
        self.sync_servers_or_go_on().await;
        let (turn, arguments) = (self.users_own_turn(), json!(arguments).to_string());
        let _stop = turn.cancel.clone().drop_guard();
        let call = tokio::spawn(async move { turn.call_requested(tool, arguments).await }).await;
        call.map_err(Problem::internal)
            .flatten()
            .map_or_else(ToolResult::from, |call| call.result.unwrap_or_default())
    }

    /// The saved tools and flows, as the model is offered them.
    pub(crate) async fn saved_specs(&self) -> Vec<ToolSpec> {
        SavedTools(self.clone()).tools().await.iter().map(|tool| tool.spec().clone()).collect()
    }
}

/// The same tools, for other MCP clients.
pub(crate) struct ServedScripts(pub(crate) App);

#[async_trait]
impl MoreTools for ServedScripts {
    async fn list(&self) -> Result<Vec<ToolSpec>> {
        self.0.saved_scripts().await?;
        Ok(self.0.saved_specs().await)
    }

    async fn call(&self, name: &str, arguments: Arguments) -> Option<ToolResult> {
        let tool = SavedTools(self.0.clone())
            .tools()
            .await
            .into_iter()
            .find(|tool| tool.spec().name == name)?;
        Some(self.0.run_unattended(tool, &arguments).await)
    }
}
