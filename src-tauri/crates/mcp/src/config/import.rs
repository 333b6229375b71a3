//! Other apps' server lists: Claude Desktop, Claude Code, Cursor, VS Code, Windsurf, Cline, Zed, Gemini CLI and Codex.
//!
//! Each entry is rewritten in our own form and then read as one of ours. Nothing about approval is carried over.

use std::path::Path;

use errand_platform::{Env, Paths, files, pattern};
use errand_problem::{Code, Problem, Result};
use regex::Captures;
use serde_json::{Map, Value, json};

use super::document::{parse, without_fences};
use super::entry::{self, Fields};
use super::looks_secret::is_secret;
use super::origin::Origin;
use super::{ServerConfig, Transport, command_line};

const ROOT_KEYS: [&str; 3] = ["mcpServers", "servers", "context_servers"];

/// Other apps' names for our keys.
const SYNONYMS: [(&str, &str); 8] = [
    ("auth", "oauth"),
    ("serverUrl", "url"),
    ("httpUrl", "url"),
    ("transportType", "type"),
    ("http_headers", "headers"),
    ("enabled_tools", "includeTools"),
    ("disabled_tools", "excludeTools"),
    ("tool_timeout_sec", "timeoutSeconds"),
];

/// The keys that are read, or that have a note of their own, beside those of `SYNONYMS`.
const UNDERSTOOD: &str = "name type command args env envFile env_vars cwd url headers env_http_headers \
    bearer_token_env_var oauth enabled disabled timeout timeoutSeconds includeTools excludeTools retry \
    reconnectAttempts repeatCalls autoApprove alwaysAllow trust";
const UNDERSTOOD_IN_OAUTH: &str =
    "enabled clientId clientSecret clientMetadataUrl scopes callbackPort";

/// Gemini CLI counts its `timeout` in milliseconds and the others in seconds, and nobody waits an hour.
const LONGEST_TIMEOUT_IN_SECONDS: f64 = 3_600.0;

const MAX_PASTED_BYTES: usize = 1 << 20;

#[derive(Debug, Clone, PartialEq)]
#[non_exhaustive]
pub struct Foreign {
    pub name: String,
    pub config: Result<ServerConfig>,
    /// What was left out, and what the user has yet to do.
    pub notes: Vec<String>,
}

pub fn read_foreign(path: &Path) -> Result<Vec<Foreign>> {
    let problem = |code, what: &str| {
        Problem::new(
            code,
            format!("{} {what}.", path.display()),
            "Give another app's list of MCP servers, in JSON or TOML.",
        )
    };
    let text =
        files::read_config(path)?.ok_or_else(|| problem(Code::NotFound, "does not exist"))?;
    let document = parse(&text).map_err(|fault| problem(Code::Config, &fault))?;
    let servers = translate_all(&document, &Origin::of_file(&Paths::absolute(path)?));
    if servers.is_empty() {
        Err(problem(Code::NotFound, "holds no MCP servers"))
    } else {
        Ok(servers)
    }
}

/// The servers in what a README gives: a URL, JSON or TOML, or a command line.
pub fn read_pasted(text: &str) -> Result<Vec<Foreign>> {
    let wrong = |what: &str| {
        Problem::invalid(
            format!("The text {what}."),
            "Paste a server's URL, its JSON, or the command that runs it.",
        )
    };
    if text.len() > MAX_PASTED_BYTES {
        return Err(wrong(&format!("is larger than the limit of {} MiB", MAX_PASTED_BYTES >> 20)));
    }
    let text = without_fences(text.trim_start_matches('\u{feff}'));
    let is_comment = |line: &&str| line.is_empty() || line.starts_with('#');
    let first = text
        .lines()
        .map(str::trim)
        .find(|line| !is_comment(line))
        .ok_or_else(|| wrong("is empty"))?;
    let is_quoted_key = first.starts_with('"') && first.contains("\":");
    let document =
        if is_quoted_key || ["{", "[", "//", "/*"].iter().any(|start| first.starts_with(start)) {
            parse(&text)
        } else {
            command_line::read(&text)
        };
    let document = document.map_err(|fault| wrong(&fault))?;
    Some(translate_all(&document, &Origin::of_paste()))
        .filter(|servers| !servers.is_empty())
        .ok_or_else(|| wrong("holds no MCP servers"))
}

fn translate_all(document: &Value, origin: &Origin) -> Vec<Foreign> {
    if is_server(document) {
        return vec![translate(&command_line::name_for(document), document, origin, &Value::Null)];
    }
    let all_in = |scope: &Value, origin: &Origin| {
        let servers = servers_in(scope).into_iter();
        Vec::from_iter(servers.map(|(name, entry)| translate(name, entry, origin, scope)))
    };
    let projects = document["projects"].as_object().into_iter().flatten();
    let of_projects =
        projects.flat_map(|(folder, project)| all_in(project, &Origin::of_project(folder)));
    all_in(document, origin).into_iter().chain(of_projects).collect()
}

fn is_server(entry: &Value) -> bool {
    entry.as_object().is_some_and(|entry| {
        ["command", "url", "serverUrl", "httpUrl"]
            .iter()
            .any(|key| Fields(entry).get(key).is_some_and(|value| !is_server(value)))
    })
}

fn servers_in(document: &Value) -> Vec<(&String, &Value)> {
    let scopes = [document, &document["mcp"]].into_iter().filter_map(Value::as_object);
    let listed: Vec<_> = scopes
        .flat_map(|scope| ROOT_KEYS.iter().filter_map(|key| Fields(scope).get(key)?.as_object()))
        .flatten()
        .collect();
    if !listed.is_empty() {
        return listed;
    }
    document.as_object().into_iter().flatten().filter(|(_, entry)| is_server(entry)).collect()
}

/// `scope` is the part of the document that lists the server.
fn translate(name: &str, entry: &Value, origin: &Origin, scope: &Value) -> Foreign {
    let project = &*origin.folder.to_string_lossy();
    let inputs = scope.get("inputs").unwrap_or(&scope["mcp"]["inputs"]);
    let mut notes = Vec::new();
    let entry = entry.as_object().map_or(Value::Null, |entry| in_our_form(entry, &mut notes));
    let wrong = |fault| {
        Problem::new(
            Code::Config,
            format!("The server `{name}` {fault}."),
            "Correct it, or add it by hand.",
        )
    };
    let config = entry::parse(&entry).map_err(wrong).and_then(|mut config| {
        if let (Some(file), Transport::Stdio { env, .. }) =
            (entry["envFile"].as_str(), &mut config.transport)
        {
            let file = Path::new(project).join(file.replace("${workspaceFolder}", project));
            let variables = Env::read(&file)?
                .ok_or_else(|| wrong(format!("needs {}, which does not exist", file.display())))?;
            *env = variables.into_iter().chain(std::mem::take(env)).collect();
        }
        let mut is_script = false;
        for (_, text) in config.transport.texts_mut() {
            let braced = if is_script { text.clone() } else { with_braces(text, origin.is_gemini) };
            is_script = text == "-c";
            *text = with_our_variables(&braced, project, inputs, &mut notes);
        }
        if let (true, Transport::Stdio { cwd, .. }) = (origin.is_project, &mut config.transport) {
            *cwd = Some(match cwd.take() {
                Some(own) if own.starts_with(['~', '$']) => own,
                Some(own) => origin.folder.join(own).display().to_string(),
                None => project.to_owned(),
            });
        }
        if let Some(why) = origin.why_off(name, scope) {
            config.disabled = true;
            notes.push(why);
        }
        Ok(config)
    });
    Foreign { name: name.to_owned(), config, notes }
}

fn in_our_form(theirs: &Map<String, Value>, notes: &mut Vec<String>) -> Value {
    let field = |key| Fields(theirs).get(key).cloned().unwrap_or_default();
    let mut ours = Value::Object(theirs.clone());
    for (their_key, our_key) in SYNONYMS.into_iter().filter(|(key, _)| !field(key).is_null()) {
        ours[our_key] = field(their_key);
    }
    // Older Zed nests the command.
    if let Value::Object(nested) = field("command") {
        nested
            .into_iter()
            .for_each(|(key, value)| ours[if key == "path" { "command" } else { &key }] = value);
    }
    if field("enabled") == false {
        ours["disabled"] = true.into();
    }
    if let Some(timeout) = field("timeout").as_f64().filter(|timeout| *timeout > 0.0) {
        ours["timeoutSeconds"] =
            json!(if timeout > LONGEST_TIMEOUT_IN_SECONDS { timeout / 1_000.0 } else { timeout });
    }

    // Codex names the variables to pass on.
    let mut pass = |section: &str, key: &str, prefix: &str, variable: &Value| {
        if let Some(variable) =
            variable.as_str().filter(|_| ours[section].is_object() || ours[section].is_null())
        {
            ours[section][key] = format!("{prefix}${{{variable}}}").into();
        }
    };
    field("env_vars")
        .as_array()
        .into_iter()
        .flatten()
        .for_each(|variable| pass("env", variable.as_str().unwrap_or_default(), "", variable));
    field("env_http_headers")
        .as_object()
        .into_iter()
        .flatten()
        .for_each(|(header, variable)| pass("headers", header, "", variable));
    pass("headers", "Authorization", "Bearer ", &field("bearer_token_env_var"));

    if ["autoApprove", "alwaysAllow", "trust"]
        .into_iter()
        .map(field)
        .any(|value| value == true || value[0].is_string())
    {
        notes.push("Its automatic approvals were not imported.".to_owned());
    }
    let left_out: Vec<_> = unknown_keys(&ours, UNDERSTOOD)
        .chain(unknown_keys(&ours["oauth"], UNDERSTOOD_IN_OAUTH))
        .collect();
    if !left_out.is_empty() {
        notes.push(format!("Left out, as Errand has no such setting: {}.", left_out.join(", ")));
    }
    ours
}

fn unknown_keys<'a>(entry: &'a Value, understood: &'a str) -> impl Iterator<Item = &'a str> {
    let known = understood.split_whitespace().chain(SYNONYMS.map(|(theirs, _)| theirs));
    let keys = entry.as_object().into_iter().flat_map(Map::keys).map(String::as_str);
    keys.filter(move |key| !known.clone().any(|known| entry::same_key(key, known)))
}

/// `$NAME` and `%NAME%` become `${NAME}` where they are plainly variables. Elsewhere they may be part of a password.
fn with_braces(text: &str, takes_any: bool) -> String {
    let bare = pattern!(r"\$(?<name>[A-Z_][A-Z0-9_]*)\b|%(?<windows>[A-Z][A-Z_]{3,})%");
    let brace = |found: &Captures| {
        let name = found.name("name").or(found.name("windows")).map_or("", |name| name.as_str());
        let (before, after) =
            (&text[..found.get_match().start()], &text[found.get_match().end()..]);
        let is_whole = after.is_empty() && ["", "Bearer "].contains(&before);
        let starts_a_path =
            after.starts_with(['/', '\\']) && !before.ends_with(char::is_alphanumeric);
        match name {
            // Windows has no such variable.
            "HOME" if !before.ends_with(char::is_alphanumeric) => "${userHome}".to_owned(),
            _ if is_whole || starts_a_path || takes_any && found.name("name").is_some() => {
                format!("${{{name}}}")
            }
            _ => found[0].to_owned(),
        }
    };
    bare.replace_all(text, brace).into_owned()
}

fn with_our_variables(
    text: &str,
    project: &str,
    inputs: &Value,
    notes: &mut Vec<String>,
) -> String {
    let pattern = pattern!(r"\$\{(?<kind>input|file):(?<id>[^}]+)\}");
    let text = text
        .replace("${workspaceFolder}", project)
        .replace("${pathSeparator}", std::path::MAIN_SEPARATOR_STR);
    let ours = pattern.replace_all(&text, |found: &Captures| {
        let input = inputs
            .as_array()
            .into_iter()
            .flatten()
            .find(|input| input["id"] == found["id"])
            .unwrap_or(&Value::Null);
        let mut variable = variable_name(&found["id"]);
        // Its name is how it is known for a secret from here on.
        if input["password"] == true && !is_secret(&variable, "value") {
            variable += "_SECRET";
        }
        let description =
            input["description"].as_str().map(|text| format!(" ({text})")).unwrap_or_default();
        notes.push(format!(
            "{variable} stands for the {} `{}`{description}.",
            &found["kind"], &found["id"]
        ));
        format!("${{{variable}}}")
    });
    ours.into_owned()
}

/// `api-key` becomes `API_KEY`.
pub fn variable_name(text: &str) -> String {
    let words = text.split(|c: char| !c.is_ascii_alphanumeric()).filter(|word| !word.is_empty());
    let name = words.collect::<Vec<_>>().join("_").to_uppercase();
    if name.starts_with(|c: char| c.is_ascii_alphabetic()) { name } else { format!("_{name}") }
}
