//! Prints a reply's text as it comes. Standard output can't take a word back, so another try must not print one twice.

use std::io::IsTerminal;
use std::time::Duration;

use errand_problem::Result;
use tokio::time::Instant;

use crate::output::{self, note};

/// Text for a pipe waits this long, so that a try that soon fails leaves no trace there.
const HOLD: Duration = Duration::from_secs(1);

#[derive(Default)]
pub(crate) struct Printer {
    /// The position of the part being printed, and its text in this try.
    index: usize,
    text: String,
    /// What has been printed of that part, in any try.
    printed: String,
    /// How far `text` and `printed` are known to agree.
    agreed: usize,
    is_line_open: bool,
    has_printed: bool,
    due: Option<Instant>,
}

impl Printer {
    pub(crate) fn add(&mut self, index: usize, text: &str) -> Result<()> {
        if index != self.index && !self.text.is_empty() {
            self.end_part()?;
        }
        self.index = index;
        self.text += text;
        if std::io::stdout().is_terminal() {
            return self.flush();
        }
        self.due.get_or_insert_with(|| Instant::now() + HOLD);
        Ok(())
    }

    /// The part at `index` has turned out to be reasoning.
    pub(crate) fn withdraw_if_at(&mut self, index: usize) {
        if self.index == index {
            self.withdraw(index);
        }
    }

    /// Another try takes the place of the parts from `index` on.
    pub(crate) fn withdraw(&mut self, index: usize) {
        if self.index >= index {
            (self.text, self.agreed, self.due) = Default::default();
        }
    }

    /// The try has failed, so what it wrote is held until it is known whether another replaces it.
    pub(crate) fn hold(&mut self) {
        self.due = None;
    }

    /// Waits until held text is due.
    pub(crate) async fn due(&self) {
        match self.due {
            Some(due) => tokio::time::sleep_until(due).await,
            None => std::future::pending().await,
        }
    }

    pub(crate) fn flush(&mut self) -> Result<()> {
        self.due = None;
        let from = std::mem::replace(&mut self.agreed, self.text.len());
        if self.printed[from..].starts_with(&self.text[from..]) {
            return Ok(());
        }
        if !self.text[from..].starts_with(&self.printed[from..]) {
            self.end_line()?;
            note("[The reply starts again.]");
            self.printed.clear();
        }
        if self.printed.is_empty() && self.has_printed {
            output::print("\n")?;
        }
        let new = &self.text[self.printed.len()..];
        output::print(new)?;
        (self.is_line_open, self.has_printed) = (!new.ends_with('\n'), true);
        self.printed += new;
        Ok(())
    }

    pub(crate) fn end_part(&mut self) -> Result<()> {
        if !self.text.trim().is_empty() {
            self.flush()?;
        }
        (self.text, self.printed, self.agreed, self.due) = Default::default();
        self.end_line()
    }

    fn end_line(&mut self) -> Result<()> {
        if std::mem::take(&mut self.is_line_open) { output::print("\n") } else { Ok(()) }
    }
}
