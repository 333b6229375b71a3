//! One server's JSON object, read forgivingly.

use std::collections::BTreeMap;
use std::ops::RangeInclusive;
use std::time::Duration;

use errand_platform::retry::Backoff;
use serde_json::{Map, Value, json};

use super::{OAuthClient, ServerConfig, Transport};

/// A fault completes the sentence "The server `NAME` …".
pub(super) fn parse(value: &Value) -> Result<ServerConfig, String> {
    let fields = Fields(value.as_object().ok_or("is not an object")?);
    let mut config = ServerConfig::new(transport(&fields)?);
    config.disabled = fields.switch("disabled")?.unwrap_or(false);
    config.include_tools = fields.list("includeTools")?;
    config.not_secret = fields.list("notSecret")?.unwrap_or_default();
    config.exclude_tools = fields.list("excludeTools")?.unwrap_or_default();
    if let Some(seconds) = fields.number("timeoutSeconds", 0.1..=86_400.0)? {
        config.timeout = Duration::from_secs_f64(seconds);
    }
    config.repeat_calls = fields.switch("repeatCalls")?.unwrap_or(false);
    config.reconnect_attempts = fields
        .number("reconnectAttempts", 1.0..=10.0)?
        .map_or(config.reconnect_attempts, |count| count as u32);
    let retry = match fields.get("retry") {
        Some(Value::Object(retry)) => retry.clone(),
        bare => bare.map(|count| ("maxRetries".to_owned(), count.clone())).into_iter().collect(),
    };
    let (retry, backoff) = (Fields(&retry), &mut config.backoff);
    let millis = |millis: f64| Duration::from_secs_f64(millis / 1_000.0);
    config.max_retries =
        retry.number("maxRetries", 0.0..=10.0)?.map_or(config.max_retries, |count| count as u32);
    backoff.first = retry.number("initialBackoffMs", 1.0..=30_000.0)?.map_or(backoff.first, millis);
    backoff.factor = retry.number("backoffFactor", 1.0..=10.0)?.unwrap_or(backoff.factor);
    backoff.longest =
        retry.number("maxBackoffMs", 0.0..=300_000.0)?.map_or(backoff.longest, millis);
    Ok(config)
}

/// How an entry with a fault reaches its server, so that a form can show that and lose none of it.
/// A value of the wrong type is taken as text. None if not even that gives all of it.
pub(super) fn salvage(value: &Value) -> Option<ServerConfig> {
    let original = Fields(value.as_object()?);
    let text = |value: &Value| Value::from(scalar(value).unwrap_or_else(|| value.to_string()));
    let repaired = |key: &'static str| {
        let repaired = match (key, original.get(key)?) {
            ("args", Value::Array(items)) => items.iter().map(text).collect(),
            ("args", other) => json!([text(other)]),
            ("env" | "headers", Value::Object(pairs)) => {
                pairs.iter().map(|(name, value)| (name.clone(), text(value))).collect()
            }
            ("env" | "headers" | "oauth", other) => other.clone(),
            (_, other) => text(other),
        };
        Some((key.to_owned(), repaired))
    };
    let fields: Map<String, Value> = ["command", "args", "env", "cwd", "url", "headers", "oauth"]
        .into_iter()
        .filter_map(repaired)
        .collect();
    let mut config =
        ServerConfig::new(transport(&original).or_else(|_| transport(&Fields(&fields))).ok()?);
    config.not_secret = original.list("notSecret").ok().flatten().unwrap_or_default();
    Some(config)
}

fn transport(fields: &Fields) -> Result<Transport, String> {
    let kind = fields.text("type")?;
    let is_stdio = kind.as_ref().map(|kind| kind.eq_ignore_ascii_case("stdio"));
    match (fields.text("command")?, fields.text("url")?, is_stdio) {
        (Some(command), None, None) | (Some(command), _, Some(true)) => Ok(Transport::Stdio {
            command,
            args: fields.list("args")?.unwrap_or_default(),
            env: fields.map("env")?,
            cwd: fields.text("cwd")?,
        }),
        (None, Some(url), None) | (_, Some(url), Some(false)) => {
            let kind =
                kind.map(|kind| kind.parse()).transpose().map_err(|what| format!("has {what}"))?;
            Ok(Transport::Remote {
                url,
                kind,
                headers: fields.map("headers")?,
                oauth: oauth(fields)?,
            })
        }
        (Some(_), Some(_), None) => {
            Err("has both a `command` and a `url`, and no `type`".to_owned())
        }
        (_, _, Some(true)) => Err("has no `command`".to_owned()),
        (_, _, Some(false)) => Err("has a `type` other than stdio, and no `url`".to_owned()),
        (None, None, None) => Err("has no `command` or `url`".to_owned()),
    }
}

fn oauth(fields: &Fields) -> Result<Option<Box<OAuthClient>>, String> {
    let Some(fields) = fields.get("oauth").and_then(Value::as_object).map(Fields) else {
        return Ok(None);
    };
    let client = OAuthClient {
        client_id: fields.text("clientId")?,
        client_secret: fields.text("clientSecret")?,
        client_metadata_url: fields.text("clientMetadataUrl")?,
        scopes: match fields.get("scopes") {
            Some(Value::String(scopes)) => {
                Some(scopes.split_whitespace().map(str::to_owned).collect())
            }
            _ => fields.list("scopes")?,
        },
        callback_port: fields.number("callbackPort", 1.0..=65_535.0)?.map(|port| port as u16),
    };
    Ok((client != OAuthClient::default()).then(|| Box::new(client)))
}

/// All the fields that say how to reach a server. Null stands for one that is left out.
pub(super) fn transport_fields(transport: &Transport) -> [(&'static str, Value); 8] {
    let mut fields = json!(transport);
    fields["type"] = fields["kind"].take();
    ["command", "args", "env", "cwd", "type", "url", "headers", "oauth"].map(|key| {
        (
            key,
            Some(fields[key].take())
                .filter(|value| *value != json!([]) && *value != json!({}))
                .unwrap_or_default(),
        )
    })
}

/// The other fields, where they differ from the defaults.
pub(super) fn option_fields(config: &ServerConfig) -> Vec<(&'static str, Value)> {
    let fields = |config: &ServerConfig| {
        let Backoff { first, factor, longest } = config.backoff;
        let retry = json!({ "maxRetries": config.max_retries, "initialBackoffMs": first.as_millis(), "backoffFactor": factor, "maxBackoffMs": longest.as_millis() });
        [
            ("disabled", json!(config.disabled)),
            ("includeTools", json!(config.include_tools)),
            ("excludeTools", json!(config.exclude_tools)),
            ("notSecret", json!(config.not_secret)),
            ("timeoutSeconds", json!(config.timeout.as_secs_f64())),
            ("retry", retry),
            ("reconnectAttempts", json!(config.reconnect_attempts)),
            ("repeatCalls", json!(config.repeat_calls)),
        ]
    };
    let defaults = fields(&ServerConfig::new(config.transport.clone()));
    fields(config).into_iter().filter(|field| !defaults.contains(field)).collect()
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
