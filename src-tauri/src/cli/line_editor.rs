//! The prompt of `errand chat`, with arrow keys and this run's earlier lines.

use std::io::{self, IsTerminal};

use errand_platform::blocking;
use errand_problem::{Problem, Result};
use rustyline::error::ReadlineError;
use rustyline::history::{History, MemHistory};
use rustyline::{Behavior, Config, Editor};

use crate::{output, terminal, writer};

const PROMPT: &str = "> ";

/// Its lines stay in memory, since one may hold a key.
#[derive(Default)]
pub(crate) struct LineEditor {
    earlier: Vec<String>,
}

impl LineEditor {
    /// None at the end of input, or after Ctrl+C.
    pub(crate) async fn read(&mut self) -> Result<Option<String>> {
        if !io::stdin().is_terminal() || !io::stderr().is_terminal() || terminal::is_reading().await
        {
            return terminal::read_line(&format!("\n{PROMPT}")).await;
        }
        output::note("");
        // The editor draws by itself, so the reply has to be out first.
        writer::finish().await?;
        let (earlier, _mode) = (self.earlier.clone(), TerminalMode::save());
        let line = blocking(move || match edit(earlier) {
            Ok(line) => Ok(Some(line)),
            Err(ReadlineError::Eof | ReadlineError::Interrupted) => Ok(None),
            Err(error) => Err(Problem::io("read the input", &io::Error::other(error))),
        });
        line.await.inspect(|line| self.earlier.extend(line.clone()))
    }
}

/// An editor takes over Ctrl+C for as long as it exists, so each line gets a new one.
fn edit(earlier: Vec<String>) -> rustyline::Result<String> {
    let mut history = MemHistory::new();
    earlier.into_iter().try_for_each(|line| history.add_owned(line).map(drop))?;
    // Standard output may be a file that takes the replies.
    let config = Config::builder().behavior(Behavior::PreferTerm).build();
    Editor::<(), _>::with_history(config, history)?.readline(PROMPT)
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
        }
    }
}
