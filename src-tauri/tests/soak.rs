//! Survival at length. `scripts/soak` raises the numbers.

mod crowd;
mod kills;

use std::fs;
use std::path::Path;

use errand_testkit::Home;
use rusqlite::Connection;

/// It checks the search index too.
fn check_integrity(home: &Home) {
    let db = Connection::open(home.path("history.db")).unwrap();
    let verdict: String = db.query_row("PRAGMA integrity_check", [], |row| row.get(0)).unwrap();
    assert_eq!(verdict, "ok");
    assert!(!db.prepare("PRAGMA foreign_key_check").unwrap().exists([]).unwrap());
}

/// The living processes that were started in this home, each as its id and its command line.
fn processes_of(home: &Home) -> Vec<(String, String)> {
    let variable = format!("HOME={}", home.env["HOME"]);
    let read = |process: &Path, file| {
        String::from_utf8_lossy(&fs::read(process.join(file)).unwrap_or_default()).into_owned()
    };
    let processes = fs::read_dir("/proc").unwrap().map(|entry| entry.unwrap().path());
    processes
        .filter(|process| read(process, "environ").split('\0').any(|pair| pair == variable))
        .map(|process| {
            (process.file_name().unwrap().display().to_string(), read(&process, "cmdline"))
        })
        .collect()
}
