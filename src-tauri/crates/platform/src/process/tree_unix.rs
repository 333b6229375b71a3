//! Ends a process tree even if we are killed.
//!
//! Each child joins the process group of a small shell that waits on a pipe from us. However we end,
//! the pipe closes and the shell ends its group. The shell exists before the child does, so there is
//! no moment at which a child is unguarded. On Linux it also finds descendants that left the group,
//! by a mark in their environment. It looks more than once, since a process that is in the middle of
//! starting a program has no environment to read.

use std::io;
use std::process::Stdio;

use rustix::process::{Pid, Signal, kill_process_group};
use tokio::io::AsyncWriteExt;
use tokio::process::{Child, Command};

const REAPER: &str = r#"
trap '' HUP INT TERM TSTP TTIN TTOU
marked() {
  for file in $(grep -lsxzF "ERRAND_TREE=$0" /proc/[0-9]*/environ); do
    file=${file#/proc/}
    kill "-$1" "${file%/*}"
  done
}
read -r _ || { marked TERM; kill -TERM 0; sleep 1; }
for _ in 1 2 3; do marked KILL; done
kill -KILL 0
"#;

pub(super) struct Tree {
    reaper: Child,
    group: Pid,
}

impl Tree {
    pub(super) fn spawn(command: &mut Command) -> io::Result<(Child, Self)> {
        let mark = format!("errand-reaper-{:x}", fastrand::u64(..));
        let reaper = Command::new("/bin/sh")
            .args(["-c", REAPER, &mark])
            .env_clear()
            .env(
                "PATH",
                std::env::var_os("PATH")
                    .map_or_else(|| "/usr/bin:/bin".into(), with_system_folders),
            )
            .current_dir("/")
            .stdin(Stdio::piped())
            .stdout(Stdio::null())
            .stderr(Stdio::null())
            .process_group(0)
            .spawn()?;
        let group = reaper
            .id()
            .and_then(|id| Pid::from_raw(id.cast_signed()))
            .ok_or_else(|| io::Error::other("its guard ended at once"))?;
        let child = command.env("ERRAND_TREE", &mark).process_group(group.as_raw_pid()).spawn()?;
        Ok((child, Self { reaper, group }))
    }

    pub(super) fn ask_to_end(&self) {
        if let Err(error) = kill_process_group(self.group, Signal::TERM) {
            tracing::debug!(%error, "a process group was gone already");
        }
    }

    pub(super) async fn kill(&mut self) {
        // A line tells the reaper to skip its grace period.
        let told = match self.reaper.stdin.take() {
            Some(mut pipe) => pipe.write_all(b"\n").await,
            None => Ok(()),
        };
        // A reaper that something else killed has left its group to us.
        let ended = match told {
            Ok(()) => Ok(()),
            Err(_) => kill_process_group(self.group, Signal::KILL).map_err(io::Error::from),
        };
        if let Err(error) = ended.and(self.reaper.wait().await.map(drop)) {
            tracing::debug!(%error, "a process group was gone already");
        }
    }
}

fn with_system_folders(path: std::ffi::OsString) -> std::ffi::OsString {
    let mut folders = std::ffi::OsString::from("/usr/bin:/bin:");
    folders.push(path);
    folders
}
