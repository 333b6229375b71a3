//! Printing. Text from a model, tool or server can't send commands to the terminal.

use std::io::{self, IsTerminal, Write};

use errand_agent::Progress;
use errand_problem::{Problem, Result};
use serde::Serialize;

use crate::writer::{self, Channel};

#[derive(Clone, Copy)]
pub(crate) struct Output {
    pub(crate) json: bool,
}

impl Output {
    /// The value as one line of JSON, or its text.
    pub(crate) fn show<T: Serialize>(
        self,
        value: &T,
        text: impl FnOnce(&T) -> String,
    ) -> Result<()> {
        if self.json { print_json(value) } else { print_line(&text(value)) }
    }

    /// One JSON array, or aligned rows. `when_empty` goes to standard error.
    pub(crate) fn list<T: Serialize, const N: usize>(
        self,
        items: &[T],
        when_empty: &str,
        row: impl Fn(&T) -> [String; N],
    ) -> Result<()> {
        if self.json {
            return print_json(&items);
        }
        if items.is_empty() {
            note(when_empty);
        }
        let rows: Vec<[String; N]> = items
            .iter()
            .map(|item| row(item).map(|cell| cell.replace(['\n', '\t'], " ")))
            .collect();
        let widths: [usize; N] = std::array::from_fn(|column| {
            rows.iter().map(|row| row[column].chars().count()).max().unwrap_or(0).min(80)
        });
        rows.iter().try_for_each(|row| {
            let cells: Vec<String> =
                row.iter().zip(widths).map(|(cell, width)| format!("{cell:width$}")).collect();
            print_line(cells.join("  ").trim_end())
        })
    }
}

pub(crate) fn print_json(value: &impl Serialize) -> Result<()> {
    print_line(&serde_json::to_string(value).map_err(Problem::internal)?)
}

pub(crate) fn print_line(text: &str) -> Result<()> {
    print(&format!("{text}{}", if text.ends_with('\n') { "" } else { "\n" }))
}

pub(crate) fn print(text: &str) -> Result<()> {
    let text = if io::stdout().is_terminal() { inert(text) } else { text.to_owned() };
    writer::write(Channel::Output, text)
}

/// Standard output, for text that comes in pieces which are whole characters.
pub(crate) struct Stream;

impl Write for Stream {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        print(&String::from_utf8_lossy(bytes)).map(|()| bytes.len()).map_err(io::Error::other)
    }

    fn flush(&mut self) -> io::Result<()> {
        Ok(())
    }
}

pub(crate) fn note(text: &str) {
    prompt(&format!("{text}\n"));
}

pub(crate) fn prompt(text: &str) {
    // Only standard output can fail, and its next write says so.
    writer::write(Channel::Error, inert(text)).ok();
}

pub(crate) fn report(problem: &Problem) {
    note(&format!("errand: {}\n{}", problem.message, problem.fix));
}

pub(crate) fn local_time(milliseconds: i64) -> String {
    let time = jiff::Timestamp::from_millisecond(milliseconds).unwrap_or_default();
    jiff::ZonedDateTime::new(time, jiff::tz::TimeZone::system())
        .strftime("%Y-%m-%d %H:%M")
        .to_string()
}

/// The name that a plain enum has in JSON, as words.
pub(crate) fn word(value: impl Serialize) -> String {
    serde_json::json!(value).as_str().unwrap_or_default().replace('_', " ")
}

fn inert(text: &str) -> String {
    text.replace('\r', "")
        .replace(|c: char| c.is_control() && !matches!(c, '\n' | '\t'), "\u{fffd}")
}

/// Shown only to a person, on a line that the next note overwrites.
pub(crate) fn progress(progress: &Progress) {
    if io::stderr().is_terminal() {
        let total = progress.total.map(|total| format!(" of {total}")).unwrap_or_default();
        let words = progress.message.as_deref().unwrap_or_default().replace(char::is_control, " ");
        let line = format!("{:<60.60}\r", format!("{}{total} {words}", progress.done));
        writer::write(Channel::Error, line).ok();
    }
}
