//! The prompt of `errand chat`, with arrow keys and this run's earlier lines.

use std::io::{self, IsTerminal};

use errand_platform::blocking;
use errand_problem::{Problem, Result};
use rustyline::error::ReadlineError;
use rustyline::history::MemHistory;
use rustyline::{Behavior, Config, Editor};

use crate::{output, terminal, writer};

const PROMPT: &str = "> ";
#[cfg(unix)]
const BRACKETED_PASTE_OFF: &[u8] = b"\x1b[?2004l";

/// Its lines stay in memory, since one may hold a key.
#[derive(Default)]
pub(crate) struct LineEditor {
    editor: Option<Editor<(), MemHistory>>,
}

impl LineEditor {
    /// None at the end of input, or after Ctrl+C.
    pub(crate) async fn read(&mut self) -> Result<Option<String>> {
        // On such a terminal the editor would write its prompt among the replies.
        let is_dumb =
            std::env::var("TERM").is_ok_and(|name| matches!(&*name, "dumb" | "cons25" | "emacs"));
        if is_dumb
            || !io::stdin().is_terminal()
            || !io::stderr().is_terminal()
            || terminal::is_reading().await
        {
            return terminal::read_line(&format!("\n{PROMPT}")).await;
        }
        output::note("");
        // The editor draws by itself, so the reply has to be out first.
        writer::finish().await?;
        let (editor, _mode) = (self.editor.take(), TerminalMode::save());
        let read = blocking(move || {
            let failure = |error| Problem::io("read the input", &io::Error::other(error));
            let mut editor = editor.map_or_else(new_editor, Ok).map_err(failure)?;
            match editor.readline(PROMPT) {
                Ok(line) => Ok((Some(editor), Some(line))),
                Err(ReadlineError::Eof | ReadlineError::Interrupted) => Ok((Some(editor), None)),
                Err(error) => Err(failure(error)),
            }
        });
        let line;
        (self.editor, line) = read.await?;
        Ok(line)
    }
}

fn new_editor() -> rustyline::Result<Editor<(), MemHistory>> {
    // Standard output may be a file that takes the replies.
    let config = Config::builder().behavior(Behavior::PreferTerm).auto_add_history(true).build();
    Editor::with_history(config, MemHistory::new())
}

/// Puts the terminal back as it was, if Errand is told to end while a line is being edited.
struct TerminalMode(#[cfg(unix)] Option<rustix::termios::Termios>);

impl TerminalMode {
    fn save() -> Self {
        Self(
            #[cfg(unix)]
            rustix::termios::tcgetattr(io::stdin()).ok(),
        )
    }
}

#[cfg(unix)]
impl Drop for TerminalMode {
    fn drop(&mut self) {
        if let Some(mode) = &self.0 {
            // A terminal that is gone needs no repair.
            rustix::termios::tcsetattr(io::stdin(), rustix::termios::OptionalActions::Now, mode)
                .ok();
            io::Write::write_all(&mut io::stderr(), BRACKETED_PASTE_OFF).ok();
        }
    }
}
