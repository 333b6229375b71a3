//! Where other apps keep their server lists.

use std::fs::DirEntry;
use std::path::{Path, PathBuf};

use errand_platform::Env;
use serde::Serialize;
use ts_rs::TS;

#[derive(Debug, Clone, PartialEq, Eq, Serialize, TS)]
#[non_exhaustive]
pub struct AppList {
    pub app: &'static str,
    pub path: PathBuf,
}

/// A path that starts with `~/` is in the home folder, and any other in the system's folder for settings.
const PLACES: &[(&str, &str)] = &[
    ("Claude Desktop", "Claude/claude_desktop_config.json"),
    ("Claude Code", "~/.claude.json"),
    ("Cursor", "~/.cursor/mcp.json"),
    ("VS Code", "Code/User/mcp.json"),
    ("Windsurf", "~/.codeium/windsurf/mcp_config.json"),
    ("Cline", "~/.cline/data/settings/cline_mcp_settings.json"),
    ("Cline", "Code/User/globalStorage/saoudrizwan.claude-dev/settings/cline_mcp_settings.json"),
    ("Zed", if cfg!(windows) { "Zed/settings.json" } else { "~/.config/zed/settings.json" }),
    ("Gemini CLI", "~/.gemini/settings.json"),
    ("Codex", "~/.codex/config.toml"),
];

/// The lists that exist on this computer. None is opened.
pub fn app_lists(env: &Env) -> Vec<AppList> {
    let folder = |variable| env.get(variable).map(PathBuf::from);
    let Some(home) = folder("HOME").or_else(std::env::home_dir) else { return Vec::new() };
    let settings = match std::env::consts::OS {
        "macos" => home.join("Library/Application Support"),
        "windows" => folder("APPDATA").unwrap_or_else(|| home.join("AppData/Roaming")),
        _ => folder("XDG_CONFIG_HOME").unwrap_or_else(|| home.join(".config")),
    };
    let list = |(app, place): &(&'static str, &str)| AppList {
        app,
        path: place
            .strip_prefix("~/")
            .map_or_else(|| settings.join(place), |place| home.join(place)),
    };
    let lists = packaged_claude_lists(env).chain(PLACES.iter().map(list));
    lists.filter(|list| list.path.is_file()).collect()
}

/// Windows gives an app that was installed as a package a private copy of `%APPDATA%`.
fn packaged_claude_lists(env: &Env) -> impl Iterator<Item = AppList> {
    let packages =
        env.get("LOCALAPPDATA").and_then(|local| Path::new(local).join("Packages").read_dir().ok());
    let is_claude =
        |package: &DirEntry| package.file_name().to_string_lossy().starts_with("Claude_");
    let (app, place) = PLACES[0];
    let list = move |package: DirEntry| AppList {
        app,
        path: package.path().join("LocalCache/Roaming").join(place),
    };
    packages.into_iter().flatten().flatten().filter(is_claude).map(list)
}
