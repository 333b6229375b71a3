//! One server's JSON object, read forgivingly.

use std::collections::BTreeMap;
use std::ops::RangeInclusive;
use std::time::Duration;

use serde_json::{Map, Value, json};

use super::{ServerConfig, Transport};

/// A fault completes the sentence "The server `NAME` …".
pub(super) fn parse(value: &Value) -> Result<ServerConfig, String> {
    let fields = Fields(value.as_object().ok_or("is not an object")?);
    let command = fields.text("command")?.ok_or("has no `command`")?;
    let args = fields.list("args")?.unwrap_or_default();
    let mut config = ServerConfig::new(Transport::Stdio {
        command,
        args,
        env: fields.map("env")?,
        cwd: fields.text("cwd")?,
    });
    config.disabled = fields.switch("disabled")?.unwrap_or(false);
    config.include_tools = fields.list("includeTools")?;
    config.exclude_tools = fields.list("excludeTools")?.unwrap_or_default();
    if let Some(seconds) = fields.number("timeoutSeconds", 0.1..=86_400.0)? {
        config.timeout = Duration::from_secs_f64(seconds);
    }
    Ok(config)
}

/// The fields that say how to reach a server. Null stands for one that is left out.
pub(super) fn transport_fields(transport: &Transport) -> Vec<(&'static str, Value)> {
    let Transport::Stdio { command, args, env, cwd } = transport;
    let unless_empty = |is_empty, value| if is_empty { Value::Null } else { value };
    vec![
        ("command", json!(command)),
        ("args", unless_empty(args.is_empty(), json!(args))),
        ("env", unless_empty(env.is_empty(), json!(env))),
        ("cwd", json!(cwd)),
    ]
}

/// Whether two keys differ only in letter case and separators.
pub(super) fn same_key(a: &str, b: &str) -> bool {
    let plain = |key: &str| key.trim().replace(['_', '-'], "").to_lowercase();
    plain(a) == plain(b)
}

pub(super) struct Fields<'a>(pub(super) &'a Map<String, Value>);

impl<'a> Fields<'a> {
    pub(super) fn get(&self, key: &str) -> Option<&'a Value> {
        self.0
            .iter()
            .find(|(name, value)| same_key(name, key) && !value.is_null())
            .map(|(_, value)| value)
    }

    fn read<T>(
        &self,
        key: &str,
        expected: &str,
        read: impl FnOnce(&Value) -> Option<T>,
    ) -> Result<Option<T>, String> {
        self.get(key)
            .map(|value| read(value).ok_or_else(|| format!("needs {expected} for `{key}`")))
            .transpose()
    }

    fn text(&self, key: &str) -> Result<Option<String>, String> {
        let text =
            self.read(key, "a string", |value| value.as_str().map(|text| text.trim().to_owned()))?;
        Ok(text.filter(|text| !text.is_empty()))
    }

    fn list(&self, key: &str) -> Result<Option<Vec<String>>, String> {
        self.read(key, "a list of strings", |value| value.as_array()?.iter().map(scalar).collect())
    }

    fn map(&self, key: &str) -> Result<BTreeMap<String, String>, String> {
        let pairs = |value: &Value| {
            let set = value.as_object()?.iter().filter(|(_, value)| !value.is_null());
            set.map(|(name, value)| Some((name.clone(), scalar(value)?))).collect()
        };
        Ok(self.read(key, "an object of strings", pairs)?.unwrap_or_default())
    }

    fn switch(&self, key: &str) -> Result<Option<bool>, String> {
        self.read(key, "true or false", |value| scalar(value)?.to_lowercase().parse().ok())
    }

    fn number(&self, key: &str, range: RangeInclusive<f64>) -> Result<Option<f64>, String> {
        let expected = format!("a number from {} to {}", range.start(), range.end());
        self.read(key, &expected, |value| {
            scalar(value)?.trim().parse().ok().filter(|number| range.contains(number))
        })
    }
}

/// People write ports and switches without quotes.
fn scalar(value: &Value) -> Option<String> {
    match value {
        Value::String(text) => Some(text.clone()),
        Value::Number(_) | Value::Bool(_) => Some(value.to_string()),
        _ => None,
    }
}
