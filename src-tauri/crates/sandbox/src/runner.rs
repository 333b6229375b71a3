//! Runs one script in a worker, and does for it what it may not do itself.

mod requests;

use std::path::PathBuf;
use std::time::{Duration, Instant};

use async_trait::async_trait;
use errand_agent::{
    Arguments, MAX_JSON_DEPTH, Progress, ProposedCall, RunRecord, StepRecord, ToolCall, ToolResult,
    is_too_deep,
};
use errand_platform::process::{Child, Pipes};
use errand_platform::{redact, redact_json, text::clip};
use errand_problem::Result;
use futures::StreamExt;
use futures::stream::FuturesUnordered;
use serde_json::{Value, json};
use tokio::io::{AsyncBufReadExt, AsyncReadExt, AsyncWriteExt, BufReader};
use tokio::process::{ChildStdin, ChildStdout};
use tokio::sync::mpsc::{UnboundedReceiver, UnboundedSender, unbounded_channel};

use crate::limits::Limit;
use crate::protocol::{Answer, Job, Report, Request};
use crate::{Destination, Script, ScriptKind, ScriptLimits, WORKER_COMMAND, flow};
use requests::serve;

/// For one report, which may carry a call's arguments.
const MAX_LINE_BYTES: u64 = 64 << 20;
/// What each line of the log counts for beyond its text, so that empty ones add up too.
const LOG_LINE_BYTES: usize = 32;
const MAX_ERROR_CHARS: usize = 2_000;
const CLOCK_TICK: Duration = Duration::from_millis(50);

/// All that a script can reach.
#[async_trait]
pub trait Host: Send + Sync {
    /// Returns the calls with their results, in order.
    async fn call_tools(&self, calls: Vec<ProposedCall>) -> Vec<ToolCall>;
    async fn notify(&self, to: Destination, title: String, text: String) -> Result<()>;
    async fn ask_model(&self, prompt: String) -> Result<String>;
    fn report(&self, progress: Progress);
    /// A running total of the time spent waiting for the user.
    fn time_waited(&self) -> Duration;
}

#[derive(Debug, Clone)]
#[non_exhaustive]
pub struct Sandbox {
    /// The `errand` program.
    pub program: PathBuf,
    pub limits: ScriptLimits,
}

#[derive(Debug, Clone, Default)]
#[non_exhaustive]
pub struct Input {
    pub args: Arguments,
    pub signal: Value,
    /// The script's own values, and those that a chat's handlers share.
    pub store: Arguments,
    pub state: Arguments,
    /// What a flow's last good run returned.
    pub previous: Value,
    /// When it counts as being run. By default that is now.
    pub time: Option<jiff::civil::DateTime>,
    /// How many scripts it is inside.
    pub depth: u32,
}

#[derive(Debug, Clone)]
#[non_exhaustive]
pub struct Finished {
    /// The returned value, or what went wrong.
    pub outcome: Result<Value, String>,
    /// As the script left them, if it returned.
    pub store: Arguments,
    pub state: Arguments,
    pub record: RunRecord,
}

impl From<Finished> for ToolResult {
    fn from(Finished { outcome, record, .. }: Finished) -> Self {
        let mut result = match outcome {
            Ok(Value::Null) if !record.logs.is_empty() => {
                Self::text("It returned nothing. Logs go only to the user: return what you need.")
            }
            Ok(Value::Null) => Self::text(
                "It returned nothing. A result needs a `return` at the top level of the code.",
            ),
            Ok(Value::String(text)) => Self::text(&text).with_structured(text.into()),
            Ok(value) => Self::text(value.to_string()).with_structured(value),
            Err(message) => Self::error(message),
        };
        result.run = Some(Box::new(record));
        result
    }
}

/// How a run ended badly.
pub(crate) enum Ending {
    Threw { message: String, source: Option<String>, line: Option<usize> },
    Other(String),
}

impl Sandbox {
    pub fn new(program: PathBuf, limits: ScriptLimits) -> Self {
        Self { program, limits }
    }

    /// Dropping the future ends the worker at once. With no host, the script can only compute.
    pub async fn run(&self, script: &Script, input: Input, host: Option<&dyn Host>) -> Finished {
        let Input { mut args, signal, store, state, previous, time, depth } = input;
        for (name, field) in script.input_schema["properties"]
            .as_object()
            .into_iter()
            .flatten()
            .filter(|(_, field)| !field["default"].is_null())
        {
            args.entry(name).or_insert_with(|| field["default"].clone());
        }
        let is_flow = script.kind == ScriptKind::Flow;
        let flow = is_flow.then(|| json!({ "steps": script.steps, "output": script.output }));
        // Finding the time zone takes a millisecond, and only flows are told the time.
        let time = is_flow.then(|| time.unwrap_or_else(|| jiff::ZonedDateTime::now().datetime()));
        let input = json!({
            "args": args, "signal": signal, "store": store, "state": state, "flow": flow, "previous": previous,
            "date": time.map(|time| time.date().to_string()),
            "time": time.map(|time| time.strftime("%H:%M").to_string()),
        });
        let started = Instant::now();
        let mut run = Run::new(self, script, host);
        let outcome = if depth >= self.limits.depth {
            Err(run.passed(Limit::Depth))
        } else {
            run.in_worker(input).await
        };
        run.record.duration_ms = started.elapsed().as_millis() as u64;
        let (outcome, store, state) = match outcome {
            Ok((value, store, state)) => (Ok(value), store, state),
            Err(Ending::Other(message)) if let Some(step) = run.current_step => (
                Err(format!("The step `{step}` failed: {message}")),
                Arguments::new(),
                Arguments::new(),
            ),
            Err(ending) => (Err(ending.describe(script)), Arguments::new(), Arguments::new()),
        };
        Finished { outcome, store, state, record: run.record }
    }

    /// Compiles the script's code, and runs none of it.
    pub(crate) async fn compile(&self, script: &Script) -> Result<(), Ending> {
        Run::new(self, script, None).in_worker(Value::Null).await.map(drop)
    }
}

impl Ending {
    pub(crate) fn describe(self, script: &Script) -> String {
        let (message, source, line) = match self {
            Self::Other(message) => return message,
            Self::Threw { message, source, line } => {
                (clip(&redact(&message), MAX_ERROR_CHARS), source.unwrap_or_default(), line)
            }
        };
        let code = script
            .sources()
            .into_iter()
            .find(|(name, _)| *name == source)
            .map(|(_, code)| code)
            .unwrap_or_default();
        // A bracket that is never closed shows only after the last line.
        let line = line
            .map(|line| line.clamp(1, code.lines().count().max(1)))
            .filter(|_| !code.is_empty());
        let quoted = line
            .and_then(|line| code.lines().nth(line - 1))
            .map(|text| format!("\n  {}", clip(text.trim(), 200)))
            .unwrap_or_default();
        match (source.as_str(), line) {
            ("", None) => message,
            ("", Some(line)) => format!("On line {line}: {message}{quoted}"),
            (step, None) => format!("The step `{step}` failed: {message}"),
            (step, Some(line)) => {
                format!("The step `{step}` failed on line {line}: {message}{quoted}")
            }
        }
    }
}

type Returned = (Value, Arguments, Arguments);

struct Run<'a> {
    sandbox: &'a Sandbox,
    script: &'a Script,
    host: Option<&'a dyn Host>,
    record: RunRecord,
    output_bytes: usize,
    /// The step of a flow that began last.
    current_step: Option<String>,
}

impl<'a> Run<'a> {
    fn new(sandbox: &'a Sandbox, script: &'a Script, host: Option<&'a dyn Host>) -> Self {
        Self {
            sandbox,
            script,
            host,
            record: RunRecord::default(),
            output_bytes: 0,
            current_step: None,
        }
    }

    async fn in_worker(&mut self, input: Value) -> Result<Returned, Ending> {
        let (limits, host) = (self.sandbox.limits, self.host);
        let (mut child, Pipes { stdin, stdout, .. }) =
            Child::spawn_sealed(self.sandbox.program.clone(), &[WORKER_COMMAND])
                .map_err(|problem| Ending::Other(problem.to_string()))?;
        let (lines, unsent) = unbounded_channel();
        lines
            .send(json!(Job { limits, sources: self.script.sources(), input }))
            .unwrap_or_default();
        let waited = || host.map(Host::time_waited).unwrap_or_default();
        let clock = async {
            let (mut spent, waited_before) = (Duration::ZERO, waited());
            while spent.saturating_sub(waited() - waited_before).as_secs_f64()
                <= limits.total_seconds
            {
                let start = Instant::now();
                tokio::time::sleep(CLOCK_TICK).await;
                // A tick that is far too late has slept through a suspend.
                spent += start.elapsed().min(CLOCK_TICK + Duration::from_secs(1));
            }
        };
        let ended = tokio::select! {
            ended = self.follow(stdout, lines) => ended,
            () = clock => Some(Err(Ending::Other(limits.explain(Limit::Time)))),
            () = write(stdin, unsent) => None,
        };
        if let Some(ended) = ended {
            return ended;
        }
        let status = tokio::time::timeout(CLOCK_TICK, child.exited())
            .await
            .ok()
            .flatten()
            .map(|status| format!(" ({status})"));
        Err(Ending::Other(format!(
            "The script's worker was killed, or crashed, before it had finished{}.",
            status.unwrap_or_default()
        )))
    }

    /// None if the worker's output ends first.
    async fn follow(
        &mut self,
        output: ChildStdout,
        lines: UnboundedSender<Value>,
    ) -> Option<Result<Returned, Ending>> {
        let (mut output, mut line) = (BufReader::new(output).take(MAX_LINE_BYTES), Vec::new());
        let mut serving = FuturesUnordered::new();
        loop {
            tokio::select! {
                Some(answers) = serving.next() => {
                    Vec::into_iter(answers).for_each(|answer: Answer| lines.send(json!(answer)).unwrap_or_default());
                    continue;
                }
                read = output.read_until(b'\n', &mut line) => read.ok()?,
            };
            if !line.ends_with(b"\n") {
                return (output.limit() == 0).then(|| Err(self.passed(Limit::Output)));
            }
            let report = serde_json::from_slice(&std::mem::take(&mut line));
            output.set_limit(MAX_LINE_BYTES);
            let noted = match report {
                Ok(Report::Returned { value, store, state }) => {
                    return Some(self.returned(value, store, state));
                }
                Ok(Report::Requests { requests }) => self
                    .count(&requests)
                    .map(|()| serving.push(serve(self.script, self.host, requests))),
                Ok(report) => self.note(report),
                Err(error) => Err(Ending::Other(format!(
                    "The script gave a value that can't be used: {error}."
                ))),
            };
            if let Err(ending) = noted {
                return Some(Err(ending));
            }
            // A flood of reports must leave time for everything else.
            tokio::task::coop::consume_budget().await;
        }
    }

    fn count(&mut self, requests: &[(u64, Request)]) -> Result<(), Ending> {
        let calls =
            u32::try_from(requests.len()).unwrap_or(u32::MAX).saturating_add(self.record.calls);
        if calls > self.sandbox.limits.calls {
            return Err(self.passed(Limit::Calls));
        }
        self.record.calls = calls;
        Ok(())
    }

    fn note(&mut self, report: Report) -> Result<(), Ending> {
        match report {
            Report::Log { text } => {
                self.spend(text.len() + LOG_LINE_BYTES)?;
                self.record.logs.push(redact(&text));
            }
            Report::Step { id, has_ended, error } => self.note_step(id, has_ended, error),
            Report::Used { cpu_ms, peak_memory_bytes } => {
                (self.record.cpu_ms, self.record.peak_memory_bytes) = (cpu_ms, peak_memory_bytes)
            }
            Report::Passed { limit } => return Err(self.passed(limit)),
            Report::Threw { message, source, line } => {
                return Err(Ending::Threw { message, source, line });
            }
            Report::Requests { .. } | Report::Returned { .. } => {}
        }
        Ok(())
    }

    fn note_step(&mut self, id: String, has_ended: bool, error: Option<String>) {
        let all = flow::all(&self.script.steps);
        let Some(position) = all.iter().position(|step| step.id == id) else { return };
        let steps = &mut self.record.steps;
        let known = steps.iter().position(|step| step.id == id).unwrap_or_else(|| {
            steps.push(StepRecord::default());
            steps.len() - 1
        });
        let step = &mut steps[known];
        step.id = id;
        if has_ended {
            step.done += u32::from(error.is_none());
            step.error = error.map(|error| clip(&redact(&error), MAX_ERROR_CHARS));
            return;
        }
        step.begun += 1;
        self.current_step = Some(step.id.clone());
        // A long loop is not worth an update for each of its rounds.
        if let Some(host) = self.host.filter(|_| step.begun <= 100) {
            let message = if step.begun > 1 {
                format!("{} ({})", step.id, step.begun)
            } else {
                step.id.clone()
            };
            host.report(Progress::new(position as f64, Some(all.len() as f64), Some(message)));
        }
    }

    fn returned(
        &mut self,
        mut value: Value,
        mut store: Arguments,
        mut state: Arguments,
    ) -> Result<Returned, Ending> {
        self.spend(value.to_string().len())?;
        if [&value].into_iter().chain(store.values()).chain(state.values()).any(is_too_deep) {
            return Err(Ending::Other(format!(
                "The script gave a value that passes the limit of {MAX_JSON_DEPTH} levels."
            )));
        }
        if [&store, &state]
            .iter()
            .any(|values| json!(values).to_string().len() > self.sandbox.limits.output_bytes())
        {
            return Err(self.passed(Limit::Stored));
        }
        store.values_mut().chain(state.values_mut()).chain([&mut value]).for_each(redact_json);
        Ok((value, store, state))
    }

    fn spend(&mut self, bytes: usize) -> Result<(), Ending> {
        self.output_bytes += bytes;
        if self.output_bytes > self.sandbox.limits.output_bytes() {
            Err(self.passed(Limit::Output))
        } else {
            Ok(())
        }
    }

    fn passed(&self, limit: Limit) -> Ending {
        Ending::Other(self.sandbox.limits.explain(limit))
    }
}

/// It never ends: a worker that has gone has its last words in the other pipe.
async fn write(mut input: ChildStdin, mut lines: UnboundedReceiver<Value>) {
    while let Some(line) = lines.recv().await {
        if input.write_all(format!("{line}\n").as_bytes()).await.is_err() {
            break;
        }
    }
    std::future::pending().await
}
