//! `${NAME}` and `${keychain:ID}`, which stand in a server's settings for a value that is kept elsewhere.

use std::borrow::Cow;
use std::fmt;

use errand_platform::pattern;
use regex::{Captures, Regex};

pub(super) fn reference() -> &'static Regex {
    pattern!(
        r"\$\{(?:keychain:(?<secret>[^}]+)|(?:env:)?(?<name>[A-Za-z_][A-Za-z0-9_]*)(?::-(?<default>[^}]*))?)\}"
    )
}

/// `${keychain:ID}`, which stands in `mcp.json` for a value in the keychain.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct SecretReference(pub(super) String);

impl SecretReference {
    /// Each is new, so that storing a secret never overwrites one that is still in use.
    pub fn new(server: &str, name: &str) -> Self {
        Self(format!("{server}/{name}/{}", errand_agent::new_id()).replace('}', "_"))
    }

    pub fn all_in(text: &str) -> impl Iterator<Item = Self> {
        reference()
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

pub(super) fn has_reference(text: &str) -> bool {
    reference().is_match(text)
}

/// `text` with a NUL for each byte of its references, so that the rest keeps its place.
pub(super) fn without_references(text: &str) -> Cow<'_, str> {
    reference().replace_all(text, |found: &Captures| "\0".repeat(found[0].len()))
}
