//! Which of the values in a server's settings are secret.

use errand_platform::{looks_like_credential, pattern, token_in};

use super::Transport;
use super::looks_secret::{is_secret, secrets_inside};
use super::reference::{has_reference, without_references};
use super::values::{PlaceKind, ValuePlace};

impl Transport {
    /// Calls `change` with the name and value of each variable, header, option and URL parameter that
    /// holds a secret or a reference to one, and puts the result in the value's place.
    pub fn map_secrets(&mut self, change: impl FnMut(&str, &str) -> String) {
        self.map_secrets_except(&[], change);
    }

    /// The same, but for the values that the user has called [`not_secret`](super::ServerConfig::not_secret).
    pub fn map_secrets_except(
        &mut self,
        labels: &[String],
        mut change: impl FnMut(&str, &str) -> String,
    ) {
        self.map_values(|place, value| {
            let is_exempt = labels.contains(&place.label) && is_literal(value);
            if place.holds_secret(value) && !is_exempt {
                change(&place.name, value)
            } else {
                value.to_owned()
            }
        });
    }
}

impl ValuePlace {
    /// Whether its name or the value's form says that this is a secret.
    pub fn holds_secret(&self, value: &str) -> bool {
        self.kind != PlaceKind::Address && is_secret(&self.name, value)
    }

    /// Whether the value only looks like one: a token in a path, a key after `-k`, a password in a DSN.
    pub fn may_hold_secret(&self, value: &str) -> bool {
        let value = without_references(value);
        token_in(&value).is_some()
            || self.label == "-k" && looks_like_credential(&value) && !value.contains(['/', '\0'])
            || pattern!(
                r"(?i)\b(?:password|pwd)=[^\s\x00]|^[\w.-]+:[^@\s/\x00]+@|^\w+/[^@\s/\x00]+@\S+:\d+"
            )
            .is_match(&value)
    }
}

/// Whether a value that [`Transport::map_secrets`] found is the secret itself, and not a reference to it.
pub fn is_literal(value: &str) -> bool {
    !has_reference(value)
}

/// Replaces what is secret and written out in a value that [`Transport::map_secrets`] found: all of it, or,
/// beside a reference, the password or token alone.
pub fn map_written_secrets(value: &str, mut change: impl FnMut(&str) -> String) -> String {
    if is_literal(value) {
        return change(value);
    }
    let (masked, mut changed) = (without_references(value), value.to_owned());
    for place in secrets_inside(&masked).into_iter().rev() {
        if !masked[place.clone()].contains('\0') {
            changed.replace_range(place.clone(), &change(&value[place]));
        }
    }
    changed
}

#[cfg(test)]
mod tests {
    use serde_json::{Value, json};

    use super::*;

    fn masked(transport: Value) -> Value {
        let mut transport: Transport = serde_json::from_value(transport).unwrap();
        transport.map_secrets(|_, _| "*".to_owned());
        json!(transport)
    }

    #[test]
    fn finds_secrets_in_a_command_and_leaves_settings_alone() {
        let args = [
            "--api-key",
            "x",
            "--token=x",
            "-e",
            "GITHUB_PAT=x",
            "--header",
            "Authorization: Bearer x",
            "postgres://me:x@db/app",
            "--no-auth",
            "C:\\notes",
            "https://a.test/?key=x&q=1",
        ];
        let headers = r#"{"Authorization": "Bearer x"}"#;
        let inside = json!({ "HEADERS": headers, "MYSQL_PWD": "x", "CONN": "Server=a;Password=x", "CHAT_WEBHOOK_URL": "https://a.test/x" });
        let hidden = masked(
            json!({ "type": "stdio", "command": "run", "args": [r#"{"apiKey":"x"}"#], "env": inside }),
        );
        assert!(
            hidden["args"][0] == "*"
                && hidden["env"].as_object().unwrap().values().all(|value| value == "*"),
            "{hidden}"
        );
        let env = json!({ "apiKey": "x", "AUTHOR": "a", "KEY_FILE": "a.pem", "MAX_TOKENS": "9" });
        let masked = masked(json!({ "type": "stdio", "command": "run", "args": args, "env": env }));
        let args = [
            "--api-key",
            "*",
            "--token=*",
            "-e",
            "GITHUB_PAT=*",
            "--header",
            "Authorization: *",
            "*",
            "--no-auth",
            "C:\\notes",
            "https://a.test/?key=*&q=1",
        ];
        assert_eq!(masked["args"], json!(args));
        assert_eq!(
            masked["env"],
            json!({ "AUTHOR": "a", "KEY_FILE": "a.pem", "MAX_TOKENS": "9", "apiKey": "*" })
        );
    }

    #[test]
    fn finds_secrets_in_a_url_wherever_it_stands() {
        let (args, env) = (
            ["--url=http://a.test/?api_key=x", "http://me:x@a.test/?a=1"],
            json!({ "API_URL": "http://a.test/?api-key=x" }),
        );
        let masked = masked(json!({ "type": "stdio", "command": "run", "args": args, "env": env }));
        assert_eq!(
            [&masked["args"][0], &masked["args"][1], &masked["env"]["API_URL"]],
            ["--url=*", "*", "*"]
        );
    }

    #[test]
    fn a_secret_beside_a_reference_is_found_by_itself() {
        for (value, expected) in [
            (
                "https://me:pw@${HOST}/mcp?team=a&api_key=k",
                "https://me:*@${HOST}/mcp?team=a&api_key=*",
            ),
            ("postgres://${USER:-me}:pw@db/app", "postgres://${USER:-me}:*@db/app"),
            ("Server=${HOST};Password=pw", "Server=${HOST};Password=*"),
            ("https://me:${keychain:a/b}@${HOST}", "https://me:${keychain:a/b}@${HOST}"),
            ("Bearer ${TOKEN}", "Bearer ${TOKEN}"),
            ("http://me:${PW}@a.test/?api-key=k", "http://me:${PW}@a.test/?api-key=*"),
            (r#"{"X-Api-Key":"k","Team":"${TEAM}"}"#, r#"{"X-Api-Key":"*","Team":"${TEAM}"}"#),
        ] {
            assert_eq!(map_written_secrets(value, |_| "*".to_owned()), expected);
        }
    }

    #[test]
    fn finds_secrets_in_a_url_and_its_headers() {
        let masked = masked(
            json!({ "type": "remote", "url": "https://a.test/mcp?profile=p&api_key=x", "headers": { "X-API-Key": "x", "X-Team": "t" } }),
        );
        assert_eq!(
            (&masked["url"], &masked["headers"]),
            (
                &json!("https://a.test/mcp?profile=p&api_key=*"),
                &json!({ "X-API-Key": "*", "X-Team": "t" })
            )
        );
    }
}
