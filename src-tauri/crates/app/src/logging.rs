//! Errand's own log: a week of warnings, with no keys and no message text.

use std::io::{self, Write};
use std::path::PathBuf;

use errand_platform::{files, redact_for_log};
use tracing::Level;
use tracing_appender::rolling::{RollingFileAppender, Rotation};
use tracing_subscriber::filter::Targets;
use tracing_subscriber::layer::SubscriberExt;

use crate::App;

const DAYS_KEPT: usize = 7;
/// A fault that repeats must not fill the disk.
const MOST_BYTES_A_DAY: u64 = 2 << 20;

impl App {
    /// Sends this process's warnings to the log. Libraries' are left out, since they may quote messages.
    pub fn start_logging(&self) {
        let folder = self.0.paths.data.join("logs");
        // With a full disk, it would print its own failures among the command's.
        let quiet = tracing_subscriber::fmt().log_internal_errors(false);
        let subscriber = quiet.with_writer(move || Log(folder.clone())).finish();
        if tracing::subscriber::set_global_default(
            subscriber.with(Targets::new().with_target("errand", Level::WARN)),
        )
        .is_err()
        {
            tracing::debug!("the program has a log already");
        }
    }
}

/// Opens the file for each entry: they are rare, and a run with none leaves no file.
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
