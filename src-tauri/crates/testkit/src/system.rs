//! Processes, links and permissions, spelled the same on every system.

use std::path::{Path, PathBuf};
use std::{fs, io};

use sysinfo::{Pid, ProcessRefreshKind, ProcessStatus, ProcessesToUpdate, System, UpdateKind};

/// A scratch home has none on Linux. Other systems always have one, where it gets entries of its own.
pub const HAS_KEYCHAIN: bool = !cfg!(target_os = "linux");

fn processes() -> System {
    let (mut system, facts) =
        (System::new().unwrap(), ProcessRefreshKind::nothing().without_tasks());
    system.refresh_processes_specifics(
        ProcessesToUpdate::All,
        true,
        facts.with_cmd(UpdateKind::Always),
    );
    system
}

/// Whether a process exists and is no zombie.
pub fn is_alive(pid: &str) -> bool {
    let pid = pid.parse().unwrap();
    processes().process(pid).is_some_and(|process| process.status() != ProcessStatus::Zombie)
}

/// The ids of this process's children whose command lines hold `word`.
pub fn children_of(parent: u32, word: &str) -> Vec<String> {
    let is_wanted = |process: &&sysinfo::Process| {
        process.parent() == Some(Pid::from_u32(parent))
            && process.cmd().join(" ".as_ref()).to_string_lossy().contains(word)
    };
    processes()
        .processes()
        .values()
        .filter(is_wanted)
        .map(|process| process.pid().to_string())
        .collect()
}

/// The signals that [`send_signal`] has here. Windows can only kill.
pub fn ending_signals() -> &'static [&'static str] {
    if cfg!(unix) { &["-KILL", "-TERM", "-INT"] } else { &["-KILL"] }
}

pub fn send_signal(signal: &str, pid: &str) {
    let arguments: &[&str] =
        if cfg!(unix) { &["kill", signal, pid] } else { &["taskkill", "/F", "/PID", pid] };
    std::process::Command::new(arguments[0]).args(&arguments[1..]).output().unwrap();
}

/// The text with this system's separator for each `/`.
pub fn native(text: &str) -> String {
    text.replace('/', std::path::MAIN_SEPARATOR_STR)
}

pub fn symlink(target: impl AsRef<Path>, link: impl AsRef<Path>) -> io::Result<()> {
    cfg_select! {
        unix => std::os::unix::fs::symlink(target, link),
        _ => match link.as_ref().with_file_name("").join(&target).is_dir() {
            true => std::os::windows::fs::symlink_dir(target, link),
            false => std::os::windows::fs::symlink_file(target, link),
        },
    }
}

/// Gives a file these permissions, where the system has such, and returns those that it then has.
pub fn set_mode(path: impl AsRef<Path>, mode: u32) -> fs::Permissions {
    cfg_select! {
        unix => fs::set_permissions(&path, std::os::unix::fs::PermissionsExt::from_mode(mode)).unwrap(),
        _ => { let _ = mode; }
    }
    fs::metadata(path).unwrap().permissions()
}

/// A program in the virtual environment that `scripts/test` makes.
pub fn python_program(name: &str) -> PathBuf {
    crate::program(&format!(
        "../mcp-server-time/{}/{name}",
        if cfg!(windows) { "Scripts" } else { "bin" }
    ))
}
