//! The process in which one script runs. It has QuickJS, its two pipes, and nothing else.

mod meter;

use std::io::{BufRead, Write};
use std::process::exit;
use std::sync::mpsc::{Receiver, channel};
use std::time::Duration;

use rquickjs::context::EvalOptions;
use rquickjs::{Context, Ctx, Function, Object, Runtime, Value};
use serde_json_path::JsonPath;

use crate::limits::Limit;
use crate::protocol::{Job, Report};

/// The one argument with which `errand` becomes a worker.
pub const WORKER_COMMAND: &str = "sandbox-worker";

/// It ends with the body's first line, so that errors have the body's own line numbers.
const OPENING: &str = "(async function ({ tools, args, store, state, signal, skip, emit, $ }) { {";
/// Within the main thread's stack, which Windows makes small.
const STACK_BYTES: usize = if cfg!(windows) { 700 << 10 } else { 4 << 20 };

/// Runs the job on standard input, and exits.
pub fn work() -> ! {
    let mut line = String::new();
    let job =
        std::io::stdin().read_line(&mut line).ok().and_then(|_| serde_json::from_str(&line).ok());
    let message = match job.map(run) {
        Some(Ok(())) => exit(0),
        Some(Err(error)) => format!("The sandbox failed: {error}"),
        None => "The sandbox got no job that it can read.".to_owned(),
    };
    end_with(&Report::Threw { message, source: None, line: None })
}

fn run(job: Job) -> Result<(), Box<dyn std::error::Error>> {
    let runtime =
        Runtime::new_with_alloc(meter::Memory::new((job.limits.memory_mib as usize) << 20))?;
    runtime.set_max_stack_size(STACK_BYTES);
    runtime.set_host_promise_rejection_tracker(Some(Box::new(
        |js, promise, reason, is_handled| {
            // It fails only on a full stack, which the script hears of anyway.
            let noted = js
                .globals()
                .get::<_, Function>("__rejected")
                .and_then(|note| note.call::<_, ()>((promise, reason, is_handled)));
            noted.unwrap_or_else(|_| drop(js.catch()));
        },
    )));
    Context::full(&runtime)?.with(|js| {
        let engine = engine(&js, !job.input["flow"].is_null())?;
        errand_platform::process::drop_rights()?;
        meter::watch_cpu(Duration::from_secs_f64(job.limits.cpu_seconds))?;
        let answers = listen()?;
        let call = |name: &str| engine.get::<_, Function>(name);
        let outcome = drive(&js, &engine, &job, &answers);
        if outcome.as_ref().is_err_and(rquickjs::Error::is_exception) {
            call("fail")?.call::<_, ()>((js.catch(),))?;
        }
        Ok(outcome?)
    })
}

/// The functions of `runtime.js`, which alone holds the way to Errand.
fn engine<'js>(js: &Ctx<'js>, is_flow: bool) -> rquickjs::Result<Object<'js>> {
    let host = Object::new(js.clone())?;
    host.set("send", Function::new(js.clone(), |line: String| send(&line))?)?;
    host.set("end", Function::new(js.clone(), |line: String| -> () { end(&line) })?)?;
    host.set("query", Function::new(js.clone(), query)?)?;
    let flow: Value = js.eval(if is_flow { include_str!("worker/flow.js") } else { "null" })?;
    js.eval::<Function, _>(include_str!("worker/runtime.js"))?.call((host, flow))
}

/// The script ends the process itself, through `end`.
fn drive<'js>(
    js: &Ctx<'js>,
    engine: &Object<'js>,
    job: &Job,
    answers: &Receiver<String>,
) -> rquickjs::Result<()> {
    let bodies = Object::new(js.clone())?;
    for (name, code) in &job.sources {
        let mut options = EvalOptions::default();
        (options.strict, options.filename) = (false, Some(format!("<script {name}>")));
        bodies.set(
            name,
            js.eval_with_options::<Value, _>(
                format!("{OPENING}{}\n}} }})", code.replace('\0', "\\0")),
                options,
            )?,
        )?;
    }
    engine.get::<_, Function>("start")?.call::<_, ()>((bodies, job.input.to_string()))?;
    let (pause, resume): (Function, Function) = (engine.get("pause")?, engine.get("resume")?);
    loop {
        if let Err(error) = js.drain_jobs() {
            return Err(js.throw(error.into_value(js)?));
        }
        send(&serde_json::json!(meter::used()).to_string());
        let answer = match pause.call::<_, Option<f64>>(())? {
            Some(millis) => answers
                .recv_timeout(Duration::try_from_secs_f64(millis / 1_000.0).unwrap_or_default())
                .ok(),
            None => answers.recv().ok(),
        };
        resume.call::<_, ()>((answer,))?;
    }
}

/// Reads on a thread of its own, so that even a busy worker ends as soon as Errand does.
fn listen() -> std::io::Result<Receiver<String>> {
    let (sender, answers) = channel();
    std::thread::Builder::new().spawn(move || {
        std::io::stdin()
            .lock()
            .lines()
            .map_while(Result::ok)
            .try_for_each(|line| sender.send(line))
            .unwrap_or_default();
        exit(0)
    })?;
    Ok(answers)
}

/// The matches of a JSONPath in a JSON text, as a JSON array. There is none for a path with an error.
fn query(json: String, path: String) -> Option<String> {
    let document = serde_json::from_str(&json).ok()?;
    serde_json::to_string(&JsonPath::parse(&path).ok()?.query(&document).all()).ok()
}

fn send(line: &str) {
    let mut output = std::io::stdout().lock();
    if writeln!(output, "{line}").and_then(|()| output.flush()).is_err() {
        exit(0);
    }
}

fn end(line: &str) -> ! {
    // Held to the end, so that no other thread's report comes between.
    let _output = std::io::stdout().lock();
    send(&serde_json::json!(meter::used()).to_string());
    send(line);
    exit(0)
}

fn end_with(report: &Report) -> ! {
    end(&serde_json::json!(report).to_string())
}

/// No script can catch this.
fn pass(limit: Limit) -> ! {
    end_with(&Report::Passed { limit })
}
