//! `${…}` references in a server's settings.

use std::collections::BTreeMap;

use errand_platform::Secret;
use errand_problem::{Code, Problem, Result};

use super::looks_secret::secrets_inside;
use super::reference::{SecretReference, reference};

use crate::{ServerConfig, Services, Transport};

/// The transport with its references filled in. Its secrets are known to redaction from then on.
pub(crate) async fn resolve(config: &ServerConfig, services: &Services) -> Result<Transport> {
    let mut resolved = config.transport.clone();
    let mut own = BTreeMap::new();
    if let Transport::Stdio { env, .. } = &mut resolved {
        for (name, value) in std::mem::take(env) {
            own.insert(name, expand(&value, &BTreeMap::new(), services).await?);
        }
    }
    for (_, text) in resolved.texts_mut() {
        *text = expand(text, &own, services).await?;
    }
    if let Transport::Stdio { env, .. } = &mut resolved {
        *env = own;
    }
    resolved.map_secrets_except(&config.not_secret, |_, value| {
        // A server may quote a token without its scheme, or a password without its URL.
        secrets_inside(value)
            .into_iter()
            .map(|place| &value[place])
            .chain([value])
            .for_each(|secret| drop(Secret::new(secret)));
        value.to_owned()
    });
    Ok(resolved)
}

/// `text` with its references filled in. The server's `own` variables come first.
async fn expand(text: &str, own: &BTreeMap<String, String>, services: &Services) -> Result<String> {
    let mut expanded = String::new();
    let mut done = 0;
    for found in reference().captures_iter(text).collect::<Vec<_>>() {
        let whole = found.get_match();
        expanded += &text[done..whole.start()];
        done = whole.end();
        expanded += &match found.name("secret") {
            Some(id) => secret(&SecretReference(id.as_str().to_owned()), services)
                .await?
                .expose()
                .to_owned(),
            None if let Some(value) = own.get(&found["name"]) => value.clone(),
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
        let own = BTreeMap::from([("OWN".to_owned(), "own".to_owned())]);
        assert_eq!(
            expand("${A}/${env:B}/${C:-c}/$B/${OWN}", &own, &services).await.unwrap(),
            "${B}/b/c/$B/own"
        );
        assert!(expand("${C}", &own, &services).await.unwrap_err().message.contains("variable C"));
    }
}
