//! What another app knows of a server from outside its entry: the project that it is for, and whether it is off.

use std::path::{Path, PathBuf};

use errand_platform::files;
use serde_json::Value;

use super::document::parse;

/// Where a list of servers came from.
#[derive(Default)]
pub(super) struct Origin {
    /// The folder that its relative paths start from.
    pub(super) folder: PathBuf,
    /// That folder is a project, in which its servers run.
    pub(super) is_project: bool,
    /// Gemini CLI takes `$NAME` for a variable wherever it stands.
    pub(super) is_gemini: bool,
    /// Documents or sections that may name servers as off.
    switches: Vec<Value>,
    /// A file of those that can't be read, so that any server may be off.
    unreadable: Option<PathBuf>,
}

impl Origin {
    pub(super) fn of_paste() -> Self {
        Self { folder: std::env::home_dir().unwrap_or_default(), ..Self::default() }
    }

    /// A project's list lies in its folder, or in a hidden folder inside it.
    pub(super) fn of_file(path: &Path) -> Self {
        let is_hidden = |path: &Path| {
            path.file_name().is_some_and(|name| name.to_string_lossy().starts_with('.'))
        };
        let (home, beside) =
            (std::env::home_dir().unwrap_or_default(), path.parent().unwrap_or(path));
        let folder = if is_hidden(beside) && !path.ends_with(".mcp.json") {
            beside.parent().unwrap_or(beside)
        } else {
            beside
        };
        let mut origin = Self {
            folder: folder.to_owned(),
            is_project: folder != home && (path.ends_with(".mcp.json") || folder != beside),
            is_gemini: beside.ends_with(".gemini"),
            ..Self::default()
        };
        if origin.is_gemini {
            for folder in [beside, &home.join(".gemini")] {
                let enablement = origin.read(&folder.join("mcp-server-enablement.json"));
                let entries = enablement.as_object().into_iter().flatten();
                let off =
                    entries.filter(|(_, entry)| entry["enabled"] == false).map(|(name, _)| name);
                origin
                    .switches
                    .push(serde_json::json!({ "mcp": { "excluded": Vec::from_iter(off) } }));
            }
        } else if path.ends_with(".mcp.json") {
            let project = origin.read(&home.join(".claude.json"))["projects"]
                [&*folder.to_string_lossy()]
                .clone();
            let settings = ["settings.json", "settings.local.json"]
                .map(|name| origin.read(&folder.join(".claude").join(name)));
            origin.switches.extend(settings.into_iter().chain([project]));
        }
        origin
    }

    /// For the servers that Claude Code lists under one project's folder.
    pub(super) fn of_project(folder: &str) -> Self {
        Self { folder: folder.into(), is_project: true, ..Self::default() }
    }

    /// Why the server is added switched off. `scope` is the part of the document that lists it.
    pub(super) fn why_off(&self, server: &str, scope: &Value) -> Option<String> {
        let projects = Vec::from_iter(
            scope["projects"].as_object().into_iter().flat_map(|projects| projects.values()),
        );
        let is_off_in = |switches: &Value| switches_off(switches, server);
        // Claude Code switches a user's own server off for one project at a time.
        let is_off_everywhere =
            !projects.is_empty() && projects.iter().all(|project| is_off_in(project));
        if is_off_everywhere || self.switches.iter().chain([scope]).any(is_off_in) {
            return Some("It is switched off there, so it is added switched off.".to_owned());
        }
        let file = self.unreadable.as_ref()?.display();
        Some(format!(
            "It is added switched off, since {file} can't be read and may say that it is off."
        ))
    }

    fn read(&mut self, path: &Path) -> Value {
        let document =
            files::read_config(path).ok().and_then(|text| parse(&text.unwrap_or_default()).ok());
        if document.is_none() {
            self.unreadable = Some(path.to_owned());
        }
        document.unwrap_or_default()
    }
}

fn switches_off(switches: &Value, server: &str) -> bool {
    let names = |list: &Value| {
        let mut names = list.as_array().into_iter().flatten().filter_map(Value::as_str);
        names.any(|name| name.trim().eq_ignore_ascii_case(server.trim()))
    };
    let lists = |places: &'static [&str]| places.iter().filter_map(|place| switches.pointer(place));
    let off =
        &["/disabledMcpServers", "/disabledMcpjsonServers", "/mcp/excluded", "/excludeMCPServers"];
    let only = &["/mcp/allowed", "/allowMCPServers"];
    lists(off).any(names) || lists(only).any(|list| list[0].is_string() && !names(list))
}
