//! The values in a server's settings, wherever READMEs put them.

use super::Transport;
use super::looks_secret::{has_password, is_secret};
use super::reference::without_references;

/// Where a value stands.
#[derive(Debug, Clone, PartialEq, Eq)]
#[non_exhaustive]
pub struct ValuePlace {
    /// As the user knows it: the name of its variable, header, option or URL parameter, or `argument 2`.
    pub label: String,
    /// What a reference or a variable for it is named after.
    pub name: String,
    pub kind: PlaceKind,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
#[non_exhaustive]
pub enum PlaceKind {
    Named,
    /// An argument that is known by its position alone.
    Positional,
    /// A URL without its query, and with no password.
    Address,
}

impl ValuePlace {
    fn named(name: &str) -> Self {
        Self { label: name.to_owned(), name: name.to_owned(), kind: PlaceKind::Named }
    }

    fn argument(position: usize, previous: &str) -> Self {
        let option =
            Some(previous).filter(|arg| arg.starts_with("--") && split_name(arg).is_none());
        let name = format!("{}_{position}", option.unwrap_or_default());
        if previous == "-k" || is_secret(&name, "value") {
            Self { name, ..Self::named(previous) }
        } else {
            Self { label: format!("argument {}", position + 1), name, kind: PlaceKind::Positional }
        }
    }
}

impl Transport {
    /// Calls `visit` with each value, and puts the result in its place.
    pub fn map_values(&mut self, mut visit: impl FnMut(&ValuePlace, &str) -> String) {
        match self {
            Self::Stdio { args, env, .. } => {
                env.iter_mut()
                    .for_each(|(name, value)| *value = visit(&ValuePlace::named(name), value));
                let mut previous = String::new();
                for (position, arg) in args.iter_mut().enumerate() {
                    let place = ValuePlace::argument(position, &previous);
                    previous.clone_from(arg);
                    *arg = match split_name(arg) {
                        Some((name, value)) => {
                            let start = &arg[..arg.len() - value.len()];
                            format!("{start}{}", visit(&ValuePlace::named(name), value))
                        }
                        None if arg.starts_with('-') => continue,
                        None if arg.starts_with("http")
                            && arg.contains('?')
                            && !has_password(arg) =>
                        {
                            map_url(arg, place, &mut visit)
                        }
                        None => visit(&place, arg),
                    };
                }
            }
            Self::Remote { url, headers, oauth, .. } => {
                if let Some(secret) = oauth.as_mut().and_then(|oauth| oauth.client_secret.as_mut())
                {
                    *secret = visit(&ValuePlace::named("clientSecret"), secret);
                }
                headers
                    .iter_mut()
                    .for_each(|(name, value)| *value = visit(&ValuePlace::named(name), value));
                let (address, place) =
                    (url.split('?').next().unwrap_or_default(), ValuePlace::named("url"));
                *url = if has_password(address) || !address.contains("://") {
                    visit(&place, url)
                } else {
                    map_url(url, place, &mut visit)
                };
            }
        }
    }
}

/// `--token=x`, `GITHUB_PAT=x` or `Authorization: x`.
fn split_name(arg: &str) -> Option<(&str, &str)> {
    let is_name = |text: &str| {
        text.len() > 1 && text.chars().all(|c| c.is_ascii_alphanumeric() || matches!(c, '_' | '-'))
    };
    let (name, value) = arg.split_once(['=', ':'])?;
    // In a Go DSN, `user:password@tcp(host)`, the user is no name.
    (is_name(name)
        && !value.starts_with("//")
        && !(arg[name.len()..].starts_with(':') && value.contains("@tcp(")))
    .then(|| (name, value.trim_start()))
}

fn map_url(
    url: &str,
    place: ValuePlace,
    visit: &mut impl FnMut(&ValuePlace, &str) -> String,
) -> String {
    let (address, query) = url.split_at(without_references(url).find('?').unwrap_or(url.len()));
    let address = visit(&ValuePlace { kind: PlaceKind::Address, ..place }, address);
    let Some(query) = query.strip_prefix('?') else { return address };
    let pairs = query.split('&').map(|pair| match pair.split_once('=') {
        Some((name, value)) => format!("{name}={}", visit(&ValuePlace::named(name), value)),
        None => pair.to_owned(),
    });
    format!("{address}?{}", pairs.collect::<Vec<_>>().join("&"))
}
