//! Which of a server's values go to the keychain, and the dots that stand for them on the page.

use std::collections::BTreeMap;

use errand_mcp::config::{
    HIDDEN, PlaceKind, SecretReference, ValuePlace, is_literal, map_written_secrets,
};
use errand_mcp::{ServerConfig, Transport};
use errand_platform::{Secret, token_in};
use errand_problem::{Problem, Result};
use serde::Serialize;
use ts_rs::TS;

use super::Servers;
use crate::keys::Keep;

/// Whether each value that the user has decided on is secret, by its label.
pub type SecretChoices = BTreeMap<String, bool>;

/// One of a server's variables, headers or arguments, or its URL.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, TS)]
#[non_exhaustive]
pub struct ServerValue {
    /// Such as `API_KEY`, `--token`, `argument 2` or `url`.
    pub label: String,
    /// It goes to the keychain.
    pub is_secret: bool,
    /// It is hidden already, and stays so unless it is typed again.
    pub is_hidden: bool,
    /// Says so if it looks like a token, and would stay in `mcp.json`.
    pub warning: Option<String>,
}

/// A server's settings on their way into `mcp.json`.
pub(super) struct Pending {
    /// With no dots left in it.
    pub(super) transport: Transport,
    choices: SecretChoices,
}

impl Pending {
    /// Dots in `transport` stand for what `old` has there.
    pub(super) fn new(
        mut transport: Transport,
        choices: SecretChoices,
        old: Option<&ServerConfig>,
    ) -> Result<Self> {
        let mut choices = with_earlier(choices, old);
        // Otherwise calling a hidden value plain would show it.
        choices.extend(restore_hidden(&mut transport, old)?.into_iter().map(|label| (label, true)));
        Ok(Self { transport, choices })
    }

    pub(super) fn has_secret_to_keep(&self) -> bool {
        let mut found = false;
        self.clone_with(|_, _| {
            found = true;
            String::new()
        });
        found
    }

    /// The values that Errand would take for secrets, and the user doesn't.
    pub(super) fn not_secret(&self) -> Vec<String> {
        let values = values_of(&self.transport).into_iter();
        let exempt = values.filter(|(place, value)| {
            place.holds_secret(value) && !is_secret(place, value, &self.choices)
        });
        exempt.map(|(place, _)| place.label).collect()
    }

    /// The transport with what `replace` gives in the place of each secret that is written out. It gets a name for it.
    pub(super) fn clone_with(&self, mut replace: impl FnMut(&str, &str) -> String) -> Transport {
        let mut transport = self.transport.clone();
        transport.map_values(|place, value| {
            let mut replace = |secret: &str| replace(&place.name, secret);
            // An address stays readable, but for its token.
            match token_in(value).filter(|_| place.kind == PlaceKind::Address && is_literal(value))
            {
                _ if !is_secret(place, value, &self.choices) => value.to_owned(),
                Some(token) => {
                    [&value[..token.start], &replace(&value[token.clone()]), &value[token.end..]]
                        .concat()
                }
                None => map_written_secrets(value, replace),
            }
        });
        transport
    }
}

impl Servers {
    /// Which of these values would go to the keychain, for a server that is new or named `previous` so far.
    pub async fn server_values(
        &self,
        previous: Option<String>,
        transport: Transport,
        secrets: SecretChoices,
    ) -> Result<Vec<ServerValue>> {
        let old = previous.and_then(|name| self.hub.status(&name).ok()?.editable);
        Ok(describe_values(&transport, &with_earlier(secrets, old.as_ref())))
    }

    /// The transport with its secrets put away, and references in their place.
    pub(super) async fn put_secrets_away(
        &self,
        server: &str,
        pending: &Pending,
        keep: Keep,
    ) -> Result<Transport> {
        let mut secrets = Vec::new();
        let transport = pending.clone_with(|name, secret| {
            let reference = SecretReference::new(server, name);
            secrets.push((reference.entry(), Secret::new(secret)));
            reference.to_string()
        });
        for (entry, secret) in secrets {
            self.keys.keep_secret(&entry, secret, keep).await?;
        }
        Ok(transport)
    }
}

pub(super) fn describe_values(transport: &Transport, choices: &SecretChoices) -> Vec<ServerValue> {
    let mut all: Vec<ServerValue> = Vec::new();
    for (place, value) in values_of(transport) {
        let is_hidden = value.contains(HIDDEN) || SecretReference::all_in(&value).next().is_some();
        let is_secret = is_hidden || is_secret(&place, &value, choices);
        let warning = (!is_secret && place.may_hold_secret(&value)).then(|| {
            format!(
                "`{}` seems to hold a token or a password, which would stay in mcp.json.",
                place.label
            )
        });
        let has_text = is_hidden || !value.is_empty() && (is_literal(&value) || warning.is_some());
        if has_text && all.iter().all(|other| other.label != place.label) {
            all.push(ServerValue { label: place.label, is_secret, is_hidden, warning });
        }
    }
    all
}

pub(super) fn references(transport: &Transport) -> Vec<SecretReference> {
    values_of(transport).iter().flat_map(|(_, value)| SecretReference::all_in(value)).collect()
}

pub(super) fn hide_secrets(config: &ServerConfig) -> Transport {
    let mut transport = config.transport.clone();
    transport.map_secrets_except(&config.not_secret, |_, value| {
        let is_written = map_written_secrets(value, |secret| format!("{secret}{HIDDEN}")) != value;
        let is_stored = SecretReference::all_in(value).next().is_some();
        if is_written || is_stored { HIDDEN } else { value }.to_owned()
    });
    transport
}

fn is_secret(place: &ValuePlace, value: &str, choices: &SecretChoices) -> bool {
    choices.get(&place.label).copied().unwrap_or_else(|| place.holds_secret(value))
}

fn with_earlier(choices: SecretChoices, old: Option<&ServerConfig>) -> SecretChoices {
    let earlier = old.into_iter().flat_map(|old| &old.not_secret);
    earlier.map(|label| (label.clone(), false)).chain(choices).collect()
}

fn values_of(transport: &Transport) -> Vec<(ValuePlace, String)> {
    let mut values = Vec::new();
    transport.clone().map_values(|place, value| {
        values.push((place.clone(), value.to_owned()));
        value.to_owned()
    });
    values
}

/// Puts the old values in the place of their dots, also where text was typed beside those, and returns their labels.
fn restore_hidden(transport: &mut Transport, old: Option<&ServerConfig>) -> Result<Vec<String>> {
    let pairs = old
        .into_iter()
        .flat_map(|old| values_of(&old.transport).into_iter().zip(values_of(&hide_secrets(old))));
    let mut hidden: Vec<_> =
        pairs.filter(|(_, (_, shown))| shown == HIDDEN).map(|(own, _)| own).collect();
    // Arguments move when one is added above them, so those with no name go by their order, if none has gone.
    let is_positional = |(place, _): &&(ValuePlace, String)| place.kind == PlaceKind::Positional;
    let dotted = values_of(transport)
        .iter()
        .filter(is_positional)
        .filter(|(_, value)| value.contains(HIDDEN))
        .count();
    let keeps_order = dotted == hidden.iter().filter(is_positional).count();

    let (mut restored, mut unknown) = (Vec::new(), None);
    transport.map_values(|place, value| {
        if !has_dots(value) {
            return value.to_owned();
        }
        let is_it = |(old, _): &(ValuePlace, String)| match place.kind {
            PlaceKind::Positional => keeps_order && old.kind == PlaceKind::Positional,
            _ => old.label == place.label,
        };
        let is_whole = value.split_once(HIDDEN).is_some_and(|(before, after)| {
            !before.ends_with('•')
                && !after.starts_with('•')
                && !has_dots(before)
                && !has_dots(after)
        });
        match hidden.iter().position(is_it).filter(|_| is_whole) {
            Some(position) => {
                restored.push(place.label.clone());
                value.replacen(HIDDEN, &hidden.remove(position).1, 1)
            }
            None => {
                unknown.get_or_insert(place.label.clone());
                value.to_owned()
            }
        }
    });
    match unknown {
        None if !has_dots(&serde_json::json!(transport).to_string()) => Ok(restored),
        label => Err(Problem::invalid(
            format!(
                "The hidden value of {} is not known.",
                label.as_deref().unwrap_or("one field")
            ),
            "Enter it again, or put its dots back as they were.",
        )),
    }
}

/// Also when some of them have been deleted.
fn has_dots(text: &str) -> bool {
    text.contains("••")
}
