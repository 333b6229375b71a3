//! Documents. LibreOffice and Poppler write the files that Errand reads, and read those that it writes.

mod errands;
mod reading;
mod searching;
mod tables;
mod writing;

use std::process::Command;

use errand_testkit::Home;
use serde_json::{Value, json};

const PAGE_BREAK: &str = "\n\n<!-- pagebreak -->\n\n";

/// Runs a program in the workspace, and returns its output.
fn outside(home: &Home, program: &str, args: &[&str]) -> String {
    let mut command = Command::new(program);
    command.args(args).current_dir(home.path("workspace")).env("HOME", home.user_path(""));
    let output = command.env("LC_ALL", "C.UTF-8").output().unwrap();
    assert!(output.status.success(), "{program}: {}", String::from_utf8_lossy(&output.stderr));
    String::from_utf8(output.stdout).unwrap()
}

/// LibreOffice saves the file beside itself in another format.
fn convert(home: &Home, file: &str, format: &str) {
    outside(home, "soffice", &["--headless", "--convert-to", format, file]);
}

fn create(home: &Home, path: &str, content: &str) -> String {
    home.call("create_file", json!({ "path": path, "content": content })).success()
}

fn read(home: &Home, path: &str) -> String {
    home.call("read_file", json!({ "path": path })).success()
}

fn result(home: &Home, tool: &str, arguments: Value) -> Value {
    home.json(&["tools", "call", tool, &arguments.to_string()])
}

/// A PDF that holds only a JPEG image of `path`'s first page, as a scanner makes it.
fn scan(home: &Home, path: &str, name: &str) {
    outside(home, "pdftoppm", &["-jpeg", "-singlefile", "-r", "50", path, "scan"]);
    convert(home, "scan.jpg", "pdf");
    std::fs::rename(home.path("workspace/scan.pdf"), home.path("workspace").join(name)).unwrap();
    std::fs::remove_file(home.path("workspace/scan.jpg")).unwrap();
}

#[track_caller]
fn assert_holds(text: &str, phrases: &[&str]) {
    for phrase in phrases {
        assert!(text.contains(phrase), "{phrase:?} is not in:\n{text}");
    }
}
