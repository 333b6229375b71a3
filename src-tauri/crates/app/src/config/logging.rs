//! Errand's own log: a week of entries, with no keys and no message text.

use std::io;
use std::io::Write;
use std::path::PathBuf;

use errand_platform::{files, redact_for_log};
use errand_problem::{Code, Problem, Result};
use tracing::Level;
use tracing_appender::rolling::{RollingFileAppender, Rotation};
use tracing_subscriber::filter::Targets;
use tracing_subscriber::layer::SubscriberExt;

use super::Config;

/// The start of the name of each of our crates.
const OURS: &str = "errand";
const DAYS_KEPT: usize = 7;
/// A fault that repeats must not fill the disk.
const MOST_BYTES_A_DAY: u64 = 2 << 20;

impl Config {
    /// Sends this process's entries to the log. Libraries' are left out, since they may quote messages.
    pub fn start_logging(&self) {
        let folder = self.0.paths.data.join("logs");
        let filter = self.log_filter().unwrap_or_else(|_| Targets::new().with_default(Level::WARN));
        // With a full disk, it would print its own failures among the command's.
        let quiet = tracing_subscriber::fmt().log_internal_errors(false);
        let subscriber = quiet
            .with_max_level(Level::TRACE)
            .with_writer(move || Log(folder.clone()))
            .finish()
            .with(Targets::new().with_target(OURS, Level::TRACE))
            .with(filter);
        if tracing::subscriber::set_global_default(subscriber).is_err() {
            tracing::debug!("the program has a log already");
        }
    }

    pub(super) fn log_filter(&self) -> Result<Targets> {
        let text = self.0.env.get("ERRAND_LOG").unwrap_or("warn").to_lowercase().replace(' ', "");
        // Any word that is no level would pass for the name of a crate.
        let is_ours = |filter: &Targets| filter.iter().all(|(target, _)| target.starts_with(OURS));
        text.parse().ok().filter(is_ours).ok_or_else(|| {
            Problem::new(
                Code::Config,
                "ERRAND_LOG is not a filter that Errand knows, so the log has only warnings.",
                "Set it to error, warn, info, debug, trace or off, or to a filter such as errand_mcp=debug.",
            )
        })
    }
}

/// Opens the file for each entry: most runs have few, and one with none leaves no file.
struct Log(PathBuf);

impl Write for Log {
    fn write(&mut self, entry: &[u8]) -> io::Result<usize> {
        let today = self.0.join(format!("errand.{}.log", jiff::Timestamp::now().strftime("%F")));
        if today.metadata().is_ok_and(|file| file.len() > MOST_BYTES_A_DAY) {
            return Ok(entry.len());
        }
        files::create_private_folder(&self.0).map_err(io::Error::other)?;
        let appender = RollingFileAppender::builder()
            .rotation(Rotation::DAILY)
            .filename_prefix("errand")
            .filename_suffix("log")
            .max_log_files(DAYS_KEPT);
        appender
            .build(&self.0)
            .map_err(io::Error::other)?
            .write_all(redact_for_log(&String::from_utf8_lossy(entry)).as_bytes())?;
        Ok(entry.len())
    }

    fn flush(&mut self) -> io::Result<()> {
        Ok(())
    }
}
