//! Reading from the person at the terminal.

use std::fs::File;
use std::io::{self, BufRead, BufReader, IsTerminal, Read};
use std::sync::OnceLock;

use async_trait::async_trait;
use errand_app::{Confirmation, Host};
use errand_documents::text;
use errand_platform::blocking;
use errand_problem::{Problem, Result};
use tokio::sync::Mutex;
use tokio::task::JoinHandle;

use crate::output;

const MAX_INPUT_BYTES: u64 = 16 << 20;

static KEYBOARD: OnceLock<File> = OnceLock::new();
/// The read that is waiting for a line. It can't be cancelled.
static READING: Mutex<Option<JoinHandle<Option<io::Result<String>>>>> = Mutex::const_new(None);

pub(crate) struct TerminalHost;

#[async_trait]
impl Host for TerminalHost {
    /// Typing a command confirms it, and nothing beyond it.
    async fn confirm(&self, confirmation: Confirmation) -> bool {
        confirmation.is_requested
    }

    fn open_url(&self, url: &str) -> Result<()> {
        let opened = match std::env::var("BROWSER") {
            Ok(browser) => open::with_detached(url, browser),
            Err(_) => open::that_detached(url),
        };
        let lead = if opened.is_ok() {
            "If no browser opens, go to"
        } else {
            "Open this address in your browser"
        };
        output::note(&format!("{lead}:\n{url}"));
        Ok(())
    }
}

pub(crate) fn is_interactive() -> bool {
    KEYBOARD.get().is_some() || io::stdin().is_terminal()
}

/// After piped input, takes answers from the terminal, if a person is watching one.
pub(crate) fn turn_to_keyboard() {
    if io::stderr().is_terminal()
        && let Ok(keyboard) = File::open(if cfg!(windows) { "CONIN$" } else { "/dev/tty" })
    {
        KEYBOARD.get_or_init(|| keyboard);
    }
}

fn next_line() -> Option<io::Result<String>> {
    let first_line = |input: &mut dyn BufRead| input.take(MAX_INPUT_BYTES).lines().next();
    let line = match KEYBOARD.get() {
        // A terminal gives one line to each read, so the buffer takes nothing from the next answer.
        Some(keyboard) => first_line(&mut BufReader::new(keyboard)),
        None => first_line(&mut io::stdin().lock()),
    };
    Some(line?.and_then(|line| match line.len() as u64 {
        MAX_INPUT_BYTES => Err(io::Error::other(format!(
            "a line passes the limit of {} MiB",
            MAX_INPUT_BYTES >> 20
        ))),
        _ => Ok(line),
    }))
}

/// The next line, or none at the end of input. If this future is dropped, the line goes to the next caller.
pub(crate) async fn read_line(prompt: &str) -> Result<Option<String>> {
    if is_interactive() {
        output::prompt(prompt);
    }
    let mut reading = READING.lock().await;
    let line = reading.get_or_insert_with(|| tokio::task::spawn_blocking(next_line)).await;
    *reading = None;
    line.map_err(Problem::internal)?
        .transpose()
        .map_err(|error| Problem::io("read the input", &error))
}

/// Whether a question that was withdrawn is still waiting for the next line.
pub(crate) async fn is_reading() -> bool {
    READING.lock().await.is_some()
}

/// No answer is a no.
pub(crate) async fn agrees(question: &str) -> Result<bool> {
    let answer = read_line(&format!("{question} [y/N]: ")).await?.unwrap_or_default();
    Ok(answer.trim().to_lowercase().starts_with('y'))
}

/// All of standard input, in whatever encoding it comes.
pub(crate) async fn read_all() -> Result<String> {
    let message = format!("The input is larger than the limit of {} MiB.", MAX_INPUT_BYTES >> 20);
    read_all_or(Problem::invalid(message, "Send less.")).await
}

pub(crate) async fn read_all_or(too_large: Problem) -> Result<String> {
    blocking(|| {
        let mut bytes = Vec::new();
        io::stdin()
            .take(MAX_INPUT_BYTES + 1)
            .read_to_end(&mut bytes)
            .map_err(|error| Problem::io("read the input", &error))?;
        if bytes.len() as u64 > MAX_INPUT_BYTES {
            return Err(too_large);
        }
        text::decode(&bytes)
            .map(|(text, _)| text)
            .ok_or_else(|| Problem::invalid("The input is not text.", "Send it as UTF-8."))
    })
    .await
}
