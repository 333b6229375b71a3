//! `mcp.json`. People edit it by hand, so a change keeps their comments, layout and unknown keys,
//! and a file that doesn't parse is never overwritten.

use std::path::PathBuf;

use errand_platform::files;
use errand_problem::{Code, Problem, Result};
use jsonc_parser::ParseOptions;
use jsonc_parser::cst::{CstInputValue, CstObject, CstObjectProp, CstRootNode};
use serde_json::{Map, Value};

use super::entry::{self, Fields, same_key};
use super::{ServerConfig, Transport};

const ROOT_KEY: &str = "mcpServers";
const MAX_SERVERS: usize = 500;

/// A server in the file. One bad entry doesn't spoil the others.
#[derive(Debug, Clone, PartialEq)]
#[non_exhaustive]
pub struct Entry {
    pub name: String,
    pub config: Result<ServerConfig>,
    /// If it has a fault: as much as can be edited.
    pub salvaged: Option<ServerConfig>,
}

#[derive(Debug, Clone)]
pub struct ServerFile {
    path: PathBuf,
}

impl ServerFile {
    pub fn new(path: PathBuf) -> Self {
        Self { path }
    }

    pub fn read(&self) -> Result<Vec<Entry>> {
        let servers =
            self.servers(&self.parse(&files::read_config(&self.path)?.unwrap_or_default())?)?;
        let entry = |(name, value): (String, Value)| {
            let config = entry::parse(&value)
                .map_err(|fault| self.fault(format!("The server `{name}` {fault}.")));
            let salvaged = config.is_err().then(|| entry::salvage(&value)).flatten();
            Entry { name, config, salvaged }
        };
        Ok(servers.into_iter().map(entry).collect())
    }

    /// Fails if a server other than `previous` has this name.
    pub fn check_free(&self, previous: Option<&str>, name: &str) -> Result<()> {
        if previous != Some(name) && self.read()?.iter().any(|entry| entry.name == name) {
            return Err(Problem::invalid(
                format!("There is a server named `{name}` already."),
                "Choose another name, or edit that one.",
            ));
        }
        Ok(())
    }

    /// Adds a server, or with `previous` changes the one of that name and keeps its other settings.
    pub fn put(&self, previous: Option<&str>, name: &str, transport: &Transport) -> Result<()> {
        self.edit(|servers| {
            self.check_free(previous, name)?;
            let property = match previous {
                Some(previous) => existing(servers, previous)?,
                None => servers.append(name, CstInputValue::Object(Vec::new())),
            };
            if let Some(key) = property.name().and_then(|key| key.as_string_lit()) {
                key.set_raw_value(Value::from(name).to_string());
            }
            let server = property.object_value_or_set();
            entry::transport_fields(transport)
                .into_iter()
                .for_each(|(key, value)| set(&server, key, value));
            Ok(())
        })
    }

    /// Adds a server with all of its settings.
    pub fn add(&self, name: &str, config: &ServerConfig) -> Result<()> {
        self.edit(|servers| {
            self.check_free(None, name)?;
            let fields = entry::transport_fields(&config.transport)
                .into_iter()
                .chain(entry::option_fields(config));
            servers.append(name, input(fields.filter(|(_, value)| !value.is_null()).collect()));
            Ok(())
        })
    }

    pub fn set_disabled(&self, name: &str, disabled: bool) -> Result<()> {
        self.edit(|servers| {
            set(
                &existing(servers, name)?.object_value_or_set(),
                "disabled",
                disabled.then_some(true).into(),
            );
            Ok(())
        })
    }

    pub fn set_not_secret(&self, name: &str, labels: &[String]) -> Result<()> {
        self.edit(|servers| {
            let labels = Some(labels).filter(|labels| !labels.is_empty());
            set(&existing(servers, name)?.object_value_or_set(), "notSecret", labels.into());
            Ok(())
        })
    }

    pub fn remove(&self, name: &str) -> Result<()> {
        self.edit(|servers| existing(servers, name).map(CstObjectProp::remove))
    }

    fn edit(&self, change: impl FnOnce(&CstObject) -> Result<()>) -> Result<()> {
        files::edit_config(&self.path, |text| {
            let root = self.parse(text)?;
            self.servers(&root)?;
            let top = root.object_value_or_set();
            change(&property(&top, ROOT_KEY).map_or_else(
                || top.object_value_or_set(ROOT_KEY),
                |servers| servers.object_value_or_set(),
            ))?;
            self.servers(&root).map(|_| root.to_string())
        })
    }

    fn parse(&self, text: &str) -> Result<CstRootNode> {
        CstRootNode::parse(text, &ParseOptions::default()).map_err(|error| {
            self.fault(format!(
                "The server list has an error on line {}, column {}: {}.",
                error.line_display(),
                error.column_display(),
                error.kind()
            ))
        })
    }

    fn servers(&self, root: &CstRootNode) -> Result<Map<String, Value>> {
        let shape = || {
            self.fault(format!(
                r#"The server list is not of the form {{"{ROOT_KEY}": {{"NAME": {{…}}}}}}."#
            ))
        };
        let Some(top) = root.to_serde_value() else { return Ok(Map::new()) };
        let top = top.as_object().ok_or_else(shape)?;
        match Fields(top).get(ROOT_KEY) {
            Some(Value::Object(servers)) if servers.len() > MAX_SERVERS => {
                Err(self.fault(format!("The server list has more than {MAX_SERVERS} servers.")))
            }
            Some(Value::Object(servers)) => Ok(servers.clone()),
            // Servers under another key would otherwise be passed over in silence.
            None if !top.values().any(Value::is_object) => Ok(Map::new()),
            _ => Err(shape()),
        }
    }

    fn fault(&self, message: String) -> Problem {
        Problem::new(Code::Config, message, format!("Correct it in {}.", self.path.display()))
    }
}

fn existing(servers: &CstObject, name: &str) -> Result<CstObjectProp> {
    servers.get(name).ok_or_else(|| no_such_server(name))
}

fn property(object: &CstObject, key: &str) -> Option<CstObjectProp> {
    object
        .properties()
        .into_iter()
        .find(|property| property.decoded_name().is_some_and(|name| same_key(&name, key)))
}

/// Null removes the key.
fn set(object: &CstObject, key: &str, value: Value) {
    match property(object, key) {
        Some(property) if value.is_null() => property.remove(),
        Some(property) if property.to_serde_value().as_ref() != Some(&value) => {
            property.set_value(input(value))
        }
        None if !value.is_null() => drop(object.append(key, input(value))),
        _ => {}
    }
}

fn input(value: Value) -> CstInputValue {
    match value {
        Value::Null => CstInputValue::Null,
        Value::Bool(switch) => CstInputValue::Bool(switch),
        Value::Number(number) => CstInputValue::Number(number.to_string()),
        Value::String(text) => CstInputValue::String(text),
        Value::Array(items) => CstInputValue::Array(items.into_iter().map(input).collect()),
        Value::Object(fields) => CstInputValue::Object(
            fields.into_iter().map(|(key, value)| (key, input(value))).collect(),
        ),
    }
}

pub(crate) fn no_such_server(name: &str) -> Problem {
    Problem::new(
        Code::NotFound,
        format!("There is no server named `{name}`."),
        "Choose one from the list of servers (`errand servers list`).",
    )
}
