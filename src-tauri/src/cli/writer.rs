//! Writes standard output and error. During a chat a thread does that, so that a reader who doesn't read
//! holds up neither the saving of the reply nor Ctrl+C.

use std::io::{self, ErrorKind, Write};
use std::sync::OnceLock;
use std::sync::mpsc::{Sender, channel};
use std::time::Duration;

use errand_problem::{Problem, Result};
use tokio::sync::oneshot;

use crate::signals;

/// After an interruption, how long the rest of the output gets to be read.
const LAST_WAIT: Duration = Duration::from_secs(1);

static THREAD: OnceLock<Sender<Job>> = OnceLock::new();
static FAILURE: OnceLock<Problem> = OnceLock::new();

#[derive(Clone, Copy)]
pub(crate) enum Channel {
    Output,
    Error,
}

enum Job {
    Write(Channel, String),
    Confirm(oneshot::Sender<()>),
}

/// From now on, no write waits.
pub(crate) fn start_thread() {
    THREAD.get_or_init(|| {
        let (sender, jobs) = channel();
        std::thread::spawn(move || {
            for job in jobs {
                match job {
                    Job::Write(channel, text) => write_now(channel, &text),
                    Job::Confirm(done) => done.send(()).unwrap_or_default(),
                }
            }
        });
        sender
    });
}

/// Fails if this or an earlier write of standard output has.
pub(crate) fn write(channel: Channel, text: String) -> Result<()> {
    match THREAD.get() {
        Some(thread) => thread.send(Job::Write(channel, text)).map_err(Problem::internal)?,
        None => write_now(channel, &text),
    }
    FAILURE.get().cloned().map_or(Ok(()), Err)
}

/// Waits until all is written, or only briefly once the user has interrupted.
pub(crate) async fn finish() -> Result<()> {
    let Some(thread) = THREAD.get() else { return Ok(()) };
    let (done, written) = oneshot::channel();
    thread.send(Job::Confirm(done)).map_err(Problem::internal)?;
    let give_up = async {
        if !signals::was_interrupted() {
            signals::interrupted().await;
        }
        tokio::time::sleep(LAST_WAIT).await;
    };
    tokio::select! {
        _ = written => FAILURE.get().cloned().map_or(Ok(()), Err),
        () = give_up => Err(Problem::invalid("The output was not read to its end.", "The reply is in the history.")),
    }
}

fn write_now(channel: Channel, text: &str) {
    let put = |mut stream: Box<dyn Write>| {
        stream.write_all(text.as_bytes()).and_then(|()| stream.flush())
    };
    match channel {
        // With standard error gone there is nowhere left to say so.
        Channel::Error => put(Box::new(io::stderr())).unwrap_or_default(),
        Channel::Output => match put(Box::new(io::stdout())) {
            // A reader that has seen enough, as `head` does, is no failure.
            Err(error) if error.kind() != ErrorKind::BrokenPipe => {
                FAILURE.get_or_init(|| Problem::io("write the output", &error));
            }
            _ => {}
        },
    }
}
