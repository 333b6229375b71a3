//! A scratch home, and the `errand` program run inside it with none of the user's keys and no way off this machine.

use std::collections::BTreeMap;
use std::env::consts::EXE_EXTENSION;
use std::fs;
use std::io::{self, Write};
use std::path::{Path, PathBuf};
use std::process::{Command, Output, Stdio};
use std::time::{Duration, Instant};

use serde_json::{Value, json};
use tempfile::TempDir;

use crate::ScriptedModel;

pub struct Home {
    root: TempDir,
    pub env: BTreeMap<String, String>,
}

/// A finished run of `errand`.
#[derive(Debug)]
pub struct Run {
    pub code: Option<i32>,
    pub stdout: String,
    pub stderr: String,
}

impl Default for Home {
    fn default() -> Self {
        let root =
            tempfile::tempdir_in(dunce::canonicalize(std::env::temp_dir()).unwrap()).unwrap();
        let inside = |name: &str| root.path().join(name).display().to_string();
        fs::create_dir(inside("user")).unwrap();
        let env = [
            ("ERRAND_HOME", inside("errand")),
            ("ERRAND_OFFLINE", "1".to_owned()),
            ("HOME", inside("user")),
            // Or the units would follow the system's region.
            ("LANG", "C".to_owned()),
            ("PATH", std::env::var("PATH").unwrap()),
            ("DBUS_SESSION_BUS_ADDRESS", format!("unix:path={}", inside("no-bus"))),
        ];
        let mut env = BTreeMap::from(env.map(|(name, value)| (name.to_owned(), value)));
        if cfg!(windows) {
            // Without these it can't open a socket, find a program or run a script.
            let needed = ["SYSTEMROOT", "PATHEXT", "COMSPEC", "TEMP", "TMP"].into_iter();
            env.extend(
                needed.filter_map(|name| Some((name.to_owned(), std::env::var(name).ok()?))),
            );
            env.insert("USERPROFILE".to_owned(), inside("user"));
        }
        Self { env, root }
    }
}

impl Home {
    pub fn with_model(model: &ScriptedModel) -> Self {
        Self::default()
            .with("NVIDIA_API_BASE", model.url())
            .with("NVIDIA_API_KEY", ScriptedModel::KEY)
    }

    pub fn with(mut self, name: &str, value: impl ToString) -> Self {
        self.env.insert(name.to_owned(), value.to_string());
        self
    }

    /// A path in `ERRAND_HOME`.
    pub fn path(&self, name: &str) -> PathBuf {
        self.root.path().join("errand").join(crate::native(name))
    }

    /// A path in the user's own home folder, which is also the current folder.
    pub fn user_path(&self, name: &str) -> PathBuf {
        self.root.path().join("user").join(crate::native(name))
    }

    /// Writes a file in `ERRAND_HOME`, or at an absolute path.
    pub fn write(&self, name: impl AsRef<Path>, contents: impl AsRef<[u8]>) {
        let path = self.path("").join(name);
        fs::create_dir_all(path.parent().unwrap()).unwrap();
        fs::write(path, contents).unwrap();
    }

    /// Empty for a file that doesn't exist.
    pub fn read(&self, name: impl AsRef<Path>) -> String {
        fs::read_to_string(self.path("").join(name)).unwrap_or_default()
    }

    pub fn set_servers(&self, servers: Value) {
        self.write("mcp.json", json!({ "mcpServers": servers }).to_string());
    }

    /// An `mcp.json` entry for the kit's awkward server, whose journal is [`Self::journal`].
    pub fn awkward_server(&self, flags: &[&str]) -> Value {
        json!({ "command": program("examples/errand-testkit"), "args": ([&["mcp"], flags].concat()), "env": { "JOURNAL": self.user_path("journal") } })
    }

    /// The same for the kit's server that uses the whole protocol.
    pub fn rich_server(&self, flags: &[&str]) -> Value {
        let mut entry = self.awkward_server(flags);
        entry["args"][0] = "rich".into();
        entry
    }

    /// What follows `kind` on each such line of the awkward servers' journal.
    pub fn journal(&self, kind: &str) -> Vec<String> {
        self.read(self.user_path("journal"))
            .lines()
            .filter_map(|line| Some(line.strip_prefix(kind)?.trim().to_owned()))
            .collect()
    }

    pub fn command(&self, args: &[&str]) -> Command {
        let mut command = Command::new(program("errand"));
        command.args(args).env_clear().envs(&self.env).current_dir(self.user_path(""));
        command.stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(Stdio::piped());
        command
    }

    pub fn run(&self, args: &[&str]) -> Run {
        self.run_with_input(args, "")
    }

    pub fn run_with_input(&self, args: &[&str], input: impl AsRef<[u8]>) -> Run {
        let mut child = self.command(args).spawn().unwrap();
        child.stdin.take().unwrap().write_all(input.as_ref()).unwrap();
        child.wait_with_output().unwrap().into()
    }

    /// The output of a command that must succeed, with `--json`.
    pub fn json(&self, args: &[&str]) -> Value {
        serde_json::from_str(&self.run(&[&["--json"], args].concat()).success()).unwrap()
    }

    pub fn call(&self, tool: &str, arguments: Value) -> Run {
        self.run(&["tools", "call", tool, &arguments.to_string()])
    }

    /// The newest chat, whole.
    pub fn last_chat(&self) -> Value {
        self.json(&[
            "history",
            "show",
            self.json(&["history", "list"])[0]["id"].as_str().expect("there is no chat"),
        ])
    }

    /// The files under either home folder that hold these bytes.
    pub fn files_containing(&self, text: &str) -> Vec<PathBuf> {
        fn search(path: PathBuf, text: &[u8]) -> io::Result<Vec<PathBuf>> {
            let mut found = Vec::new();
            if path.is_symlink() {
                return Ok(found);
            }
            if path.is_dir() {
                for entry in path.read_dir()? {
                    found.extend(search(entry?.path(), text)?);
                }
            } else if fs::read(&path)?.windows(text.len()).any(|window| window == text) {
                found.push(path);
            }
            Ok(found)
        }
        loop {
            match search(self.root.path().to_owned(), text.as_bytes()) {
                // A running app renamed a file. Passing over it would miss what it holds under its new name.
                Err(error)
                    if error.kind() == io::ErrorKind::NotFound && self.root.path().exists() => {}
                found => return found.unwrap(),
            }
        }
    }
}

impl From<Output> for Run {
    fn from(output: Output) -> Self {
        let text = |bytes| String::from_utf8(bytes).unwrap();
        Self {
            code: output.status.code(),
            stdout: text(output.stdout),
            stderr: text(output.stderr),
        }
    }
}

impl Run {
    /// The standard output of a run that must have succeeded.
    #[track_caller]
    pub fn success(self) -> String {
        assert_eq!(self.code, Some(0), "{self:#?}");
        self.stdout
    }

    /// Checks that the run failed, and said this on standard error.
    #[track_caller]
    pub fn fails_with(&self, words: &str) {
        assert!(
            self.code == Some(1) && self.stderr.contains(words),
            "expected a failure with {words:?}: {self:#?}"
        );
    }
}

/// A program of this workspace, built beside the running test.
pub fn program(name: &str) -> PathBuf {
    let folder = std::env::current_exe().unwrap().ancestors().nth(2).unwrap().to_owned();
    let path =
        PathBuf::from_iter(folder.join(name).with_added_extension(EXE_EXTENSION).components());
    assert!(
        path.exists(),
        "{} is missing: run `cargo build --workspace --all-targets`",
        path.display()
    );
    path
}

/// Waits for a condition. The deadline only keeps a failure from hanging.
#[track_caller]
pub fn eventually(what: &str, mut condition: impl FnMut() -> bool) {
    let deadline = Instant::now() + Duration::from_secs(60);
    while !condition() {
        assert!(Instant::now() < deadline, "never happened: {what}");
        std::thread::sleep(Duration::from_millis(20));
    }
}
