//! WebKitGTK gives little back when its last view closes: its network process and its graphics stay.
//! So on the way to the tray Errand starts afresh, with no window.

use std::ffi::OsString;
use std::process::Command;
use std::sync::atomic::{AtomicBool, Ordering};

use errand_app::App;
use tauri::{AppHandle, Manager};

/// The program to become, once this one has closed.
pub(crate) struct Restart {
    /// Noted at the start, since after an update the system's own note of it is of a deleted file.
    program: Option<OsString>,
    is_asked: AtomicBool,
}

impl Restart {
    pub(crate) fn new() -> Self {
        let program = std::env::current_exe().ok().map(OsString::from);
        Self { program, is_asked: AtomicBool::new(false) }
    }

    /// It returns only if no restart was asked for, or if that failed.
    pub(crate) fn carry_out(&self) -> std::io::Result<()> {
        let Some(program) = self.program.as_ref().filter(|_| self.is_asked.load(Ordering::Relaxed))
        else {
            return Ok(());
        };
        let mut command = Command::new(program);
        command
            .args(
                std::env::args_os()
                    .skip(1)
                    .filter(|flag| flag != "--quick" && flag != "--background"),
            )
            .arg("--background");
        cfg_select! {
            unix => Err(std::os::unix::process::CommandExt::exec(&mut command)),
            _ => command.spawn().map(drop),
        }
    }
}

/// A restart keeps the process, and with it the web view's ended children, which nothing else waits for.
/// Call it before any child is started. One that has yet to end is collected by the next restart.
#[cfg(unix)]
pub(crate) fn reap_earlier_children() {
    use rustix::process::{WaitOptions, wait};
    while let Ok(Some(_)) = wait(WaitOptions::NOHANG) {}
}

pub(crate) fn would_help(shell: &AppHandle) -> bool {
    let is_there = shell
        .state::<Restart>()
        .program
        .as_ref()
        .is_some_and(|program| std::path::Path::new(program).is_file());
    cfg!(target_os = "linux") && is_there && shell.state::<App>().could_restart()
}

pub(crate) fn ask(shell: &AppHandle) {
    shell.state::<Restart>().is_asked.store(true, Ordering::Relaxed);
    shell.exit(0);
}
