//! A server's latest output, bounded however much it writes.

use std::collections::VecDeque;
use std::sync::Arc;

use errand_platform::{redact_for_log, text::clip};
use parking_lot::Mutex;
use serde::{Deserialize, Serialize};
use tokio::io::{AsyncBufReadExt, AsyncRead, AsyncReadExt, BufReader};
use ts_rs::TS;

const MAX_LINES: usize = 500;
const MAX_LINE_CHARS: usize = 1_000;
/// Well past what is kept, so that a key near the cut is read whole and can be blanked.
const MAX_LINE_BYTES: u64 = 16 << 10;
const LAST_WORDS_LINES: usize = 6;

#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize, TS)]
#[non_exhaustive]
pub struct LogLine {
    /// Milliseconds since 1970.
    pub at: i64,
    pub source: LogSource,
    pub text: String,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize, TS)]
#[serde(rename_all = "snake_case")]
#[non_exhaustive]
pub enum LogSource {
    /// The server's standard error.
    Server,
    /// Errand starting and ending it.
    Errand,
    /// A request or its reply, without their contents.
    Protocol,
}

#[derive(Clone, Default)]
pub(crate) struct Log(Arc<Mutex<VecDeque<LogLine>>>);

impl Log {
    pub(crate) fn from_lines(lines: Vec<LogLine>) -> Self {
        Self(Arc::new(Mutex::new(lines.into())))
    }

    pub(crate) fn push(&self, source: LogSource, text: &str) {
        let text =
            clip(&redact_for_log(&anstream::adapter::strip_str(text).to_string()), MAX_LINE_CHARS);
        let mut lines = self.0.lock();
        if lines.len() >= MAX_LINES {
            lines.pop_front();
        }
        lines.push_back(LogLine { at: jiff::Timestamp::now().as_millisecond(), source, text });
    }

    pub(crate) fn lines(&self) -> Vec<LogLine> {
        self.0.lock().iter().cloned().collect()
    }

    /// The last lines that the server wrote since Errand last started it.
    pub(crate) fn last_words(&self) -> String {
        let lines = self.0.lock();
        let this_run = lines.iter().rev().take_while(|line| line.source != LogSource::Errand);
        let mut words: Vec<&str> = this_run
            .filter(|line| line.source == LogSource::Server)
            .take(LAST_WORDS_LINES)
            .map(|line| line.text.as_str())
            .collect();
        words.reverse();
        words.join("\n")
    }

    /// Keeps reading to the end, since a child stalls when its pipe is full.
    pub(crate) async fn drain(self, output: impl AsyncRead + Unpin) {
        let mut output = BufReader::new(output);
        let mut line = Vec::new();
        let mut is_overflow = false;
        while (&mut output)
            .take(MAX_LINE_BYTES)
            .read_until(b'\n', &mut line)
            .await
            .is_ok_and(|read| read > 0)
        {
            if !is_overflow && !line.trim_ascii().is_empty() {
                self.push(LogSource::Server, String::from_utf8_lossy(&line).trim_end());
            }
            is_overflow = !line.ends_with(b"\n");
            line.clear();
            tokio::task::coop::consume_budget().await;
        }
    }
}

#[cfg(test)]
mod tests {
    use errand_platform::Secret;

    use super::*;

    #[tokio::test]
    async fn a_flood_is_bounded_and_cleaned() {
        Secret::new("token-in-a-log");
        let flood = "line\n".repeat(2_000)
            + &"x".repeat(100_000)
            + "\n\x1b[31mred\x1b[0m token-in-a-log\r\n";
        let log = Log::default();
        log.clone().drain(flood.as_bytes()).await;
        let lines = log.lines();
        assert_eq!(lines.len(), MAX_LINES);
        assert_eq!(lines[MAX_LINES - 2].text.chars().count(), MAX_LINE_CHARS + 1);
        assert_eq!(lines[MAX_LINES - 1].text, "red [key]");
    }
}
