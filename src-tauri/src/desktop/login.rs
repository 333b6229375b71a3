//! Errand's entry in the system's list of programs that start at login.

use auto_launch::{AutoLaunch, AutoLaunchBuilder, WindowsEnableMode};
use errand_problem::{Code, Problem, Result};

pub(crate) struct Login(AutoLaunch);

impl Login {
    /// Call it at the start, since after an update the system's note of this program is of a deleted file.
    pub(crate) fn new() -> auto_launch::Result<Self> {
        AutoLaunchBuilder::new()
            .set_app_name("Errand")
            .set_app_path(&quoted(&std::env::current_exe()?.display().to_string()))
            .set_args(&["--background"])
            .set_windows_enable_mode(WindowsEnableMode::CurrentUser)
            .build()
            .map(Self)
    }

    pub(crate) fn is_on(&self) -> Result<bool> {
        self.0.is_enabled().map_err(failure)
    }

    pub(crate) fn set(&self, on: bool) -> Result<()> {
        if on { self.0.enable() } else { self.0.disable() }.map_err(failure)
    }
}

/// The library writes the path into the entry as it is. Tauri's plugin has no way to quote it.
fn quoted(path: &str) -> String {
    if cfg!(windows) {
        format!("\"{path}\"")
    } else if cfg!(target_os = "macos") {
        // There the library checks that the path exists, so it can't be escaped.
        path.to_owned()
    } else {
        // A desktop entry's command is unescaped twice: as a value, and as arguments.
        let argument = ['\\', '"', '`', '$']
            .iter()
            .fold(path.to_owned(), |text, &sign| text.replace(sign, &format!("\\{sign}")));
        format!("\"{}\"", argument.replace('\\', r"\\").replace('%', "%%"))
    }
}

fn failure(error: auto_launch::Error) -> Problem {
    Problem::new(
        Code::Config,
        format!("Could not use the system's list of programs that start at login: {error}."),
        "Add or remove `errand-desktop --background` there by hand.",
    )
}
