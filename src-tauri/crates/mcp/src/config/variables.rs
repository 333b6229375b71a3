//! `${…}` references in a server's settings.

use std::fmt;
use std::sync::LazyLock;

use errand_platform::Secret;
use errand_problem::{Code, Problem, Result};
use regex::Regex;

use crate::Services;

#[expect(clippy::unwrap_used, reason = "the pattern is a constant")]
static REFERENCE: LazyLock<Regex> = LazyLock::new(|| {
    Regex::new(r"\$\{(?:keychain:(?<secret>[^}]+)|(?:env:)?(?<name>[A-Za-z_][A-Za-z0-9_]*)(?::-(?<default>[^}]*))?)\}").unwrap()
});

/// `${keychain:ID}`, which stands in `mcp.json` for a value in the keychain.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct SecretReference(String);

impl SecretReference {
    /// Each is new, so that storing a secret never overwrites one that is still in use.
    pub fn new(server: &str, name: &str) -> Self {
        Self(format!("{server}/{name}/{}", errand_agent::new_id()).replace('}', "_"))
    }

    pub fn all_in(text: &str) -> impl Iterator<Item = Self> {
        REFERENCE
            .captures_iter(text)
            .filter_map(|found| Some(Self(found.name("secret")?.as_str().to_owned())))
    }

    /// The keychain entry. Its prefix keeps servers' references away from Errand's own keys.
    pub fn entry(&self) -> String {
        format!("mcp/{}", self.0)
    }
}

impl fmt::Display for SecretReference {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "${{keychain:{}}}", self.0)
    }
}

/// Whether a variable or header, going by its name and value, holds a secret itself and not a reference to one.
pub fn looks_secret(name: &str, value: &str) -> bool {
    const ENDINGS: &[&str] =
        &["KEY", "TOKEN", "SECRET", "PASSWORD", "PASSWD", "AUTHORIZATION", "COOKIE", "CREDENTIALS"];
    let name = name.to_uppercase();
    let words: Vec<&str> = name.split(['_', '-']).collect();
    let is_secret_word = |word: &&str| {
        ENDINGS.iter().any(|ending| word.ends_with(ending))
            || ["PAT", "AUTH", "PASS"].contains(word)
    };
    let is_a_place = words.last().is_some_and(|word| ["PATH", "FILE", "DIR", "URL"].contains(word))
        || value.starts_with(['/', '~']) && std::path::Path::new(value).exists();
    let has_password = value
        .split_once("://")
        .and_then(|(_, rest)| rest.split('/').next()?.rsplit_once('@'))
        .is_some_and(|(user, _)| user.contains(':'));
    !value.is_empty()
        && !REFERENCE.is_match(value)
        && (has_password || words.iter().any(is_secret_word) && !is_a_place)
}

/// `text` with its references filled in.
pub(crate) async fn expand(text: &str, services: &Services) -> Result<String> {
    let mut expanded = String::new();
    let mut done = 0;
    for found in REFERENCE.captures_iter(text).collect::<Vec<_>>() {
        let whole = found.get_match();
        expanded += &text[done..whole.start()];
        done = whole.end();
        expanded += &match found.name("secret") {
            Some(id) => secret(&SecretReference(id.as_str().to_owned()), services)
                .await?
                .expose()
                .to_owned(),
            None => variable(
                &found["name"],
                found.name("default").map(|default| default.as_str()),
                services,
            )?,
        };
    }
    Ok(expanded + &text[done..])
}

async fn secret(reference: &SecretReference, services: &Services) -> Result<Secret> {
    let stored = match &services.keychain {
        Some(keychain) => keychain.get(&reference.entry()).await?,
        None => None,
    };
    stored.ok_or_else(|| {
        Problem::new(
            Code::Config,
            format!("The keychain has no value for {}.", reference.0),
            "Edit the server and enter it again.",
        )
    })
}

fn variable(name: &str, default: Option<&str>, services: &Services) -> Result<String> {
    let home = || {
        std::env::home_dir().filter(|_| name == "userHome").map(|home| home.display().to_string())
    };
    services.env.get(name).or(default).map(str::to_owned).or_else(home).ok_or_else(|| {
        Problem::new(
            Code::Config,
            format!("The server's settings use the variable {name}, which is not set."),
            "Set it in the .env file in Errand's folder, or write its value in its place.",
        )
    })
}

#[cfg(test)]
mod tests {
    use errand_platform::Env;

    use super::*;

    #[tokio::test]
    async fn fills_in_each_spelling_of_a_variable_once() {
        let services =
            Services { env: Env::from_iter([("A", "${B}"), ("B", "b")]), ..Services::default() };
        assert_eq!(expand("${A}/${env:B}/${C:-c}/$B", &services).await.unwrap(), "${B}/b/c/$B");
        assert!(expand("${C}", &services).await.unwrap_err().message.contains("variable C"));
    }

    #[test]
    fn tells_secrets_from_settings() {
        for (name, value) in [
            ("GITHUB_PAT", "x"),
            ("apiKey", "x"),
            ("Authorization", "Bearer x"),
            ("DB", "postgres://me:pw@db/app"),
        ] {
            assert!(looks_secret(name, value), "{name}");
        }
        for (name, value) in [
            ("PATH", "/bin"),
            ("KEY_FILE", "a.pem"),
            ("TOKEN", "${TOKEN}"),
            ("MAX_TOKENS", "9"),
            ("AUTHOR", "x"),
        ] {
            assert!(!looks_secret(name, value), "{name}");
        }
    }
}
