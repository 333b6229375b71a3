//! Ends a process tree even if we are killed: Windows ends a job when its last handle closes.

use std::io;

use tokio::process::{Child, Command};
use win32job::{ExtendedLimitInfo, Job};

const CREATE_NO_WINDOW: u32 = 0x0800_0000;

pub(super) struct Tree(Option<Job>);

impl Tree {
    pub(super) fn spawn(command: &mut Command) -> io::Result<(Child, Self)> {
        let job = Job::create_with_limit_info(ExtendedLimitInfo::new().limit_kill_on_job_close())
            .map_err(io::Error::other)?;
        let child = command.creation_flags(CREATE_NO_WINDOW).kill_on_drop(true).spawn()?;
        if let Some(handle) = child.raw_handle() {
            job.assign_process(handle as isize).map_err(io::Error::other)?;
        }
        Ok((child, Self(Some(job))))
    }

    /// A program with no console can't be asked: closing its input was the request.
    pub(super) fn ask_to_end(&self) {}

    pub(super) async fn kill(&mut self) {
        self.0 = None;
    }
}
