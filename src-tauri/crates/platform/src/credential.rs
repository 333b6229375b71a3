//! Tells a credential from an ordinary word, by its looks alone.

use std::ops::Range;

/// Whether a secret value is unlike anything that people write. `postgres`, `PLATFORM-12` and `not-needed` are not.
pub fn looks_like_credential(value: &str) -> bool {
    value.split_whitespace().any(|word| match (word.chars().count(), changes(word)) {
        (..8, _) => false,
        (8..12, changes) => changes >= 3,
        _ if crate::pattern!("(?i)[-_](?:key|token|secret)|(?:key|token|secret)[-_]")
            .is_match(word) =>
        {
            true
        }
        (12..16, changes) => changes >= 2,
        (16..24, changes) => changes >= 1 || word.matches(is_separator).count() >= 2,
        _ => true,
    })
}

/// Where a value that nobody has called secret holds a random-looking token. Paths and package names hold none.
pub fn token_in(value: &str) -> Option<Range<usize>> {
    crate::pattern!(r"[A-Za-z0-9][A-Za-z0-9_+-]{15,}=*")
        .find_iter(value)
        .find(|run| run.as_str().split(is_separator).any(|piece| changes(piece) >= 4))
        .map(|run| run.range())
}

fn is_separator(character: char) -> bool {
    matches!(character, '-' | '_' | '.')
}

/// How often it changes between small letters, capitals, digits and signs. A capitalised word has no change.
fn changes(word: &str) -> usize {
    let kind = |c: char| (c.is_alphabetic(), c.is_uppercase(), c.is_numeric());
    let characters: Vec<char> = word.chars().filter(|c| !is_separator(*c)).collect();
    let is_change = |pair: &&[char]| {
        kind(pair[0]) != kind(pair[1]) && !(pair[0].is_uppercase() && pair[1].is_lowercase())
    };
    characters.windows(2).filter(is_change).count()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn words_and_names_are_no_credentials() {
        let words = "postgres PLATFORM PLATFORM-12 password123 lm-studio not-needed us-east-1 MY_TEAM_PROJECT \
            Administrator internationalization 12345678 k8s-prod myProject";
        for word in words.split(' ').chain(["open sesame please"]) {
            assert!(!looks_like_credential(word), "{word}");
        }
        let credentials = "P@ssw0rd Tr0ub4dor&3 hunter2hunter2 sk-test-0123456789 correct-horse-battery-staple my-api-token \
            qwhfkdlsnvmeurtyxozpabcg";
        for credential in credentials.split(' ').chain(["Basic dXNlcjpwYXNz"]) {
            assert!(looks_like_credential(credential), "{credential}");
        }
    }

    #[test]
    fn a_token_is_found_among_ordinary_arguments() {
        for (value, token) in [
            ("https://a.test/s/9f2c7e1ab04d4c58a6e3/mcp", Some("9f2c7e1ab04d4c58a6e3")),
            (
                "https://a.test/3f2b8c1e-7a4d-4e9b-b6c2-1d5f8e7a9c30",
                Some("3f2b8c1e-7a4d-4e9b-b6c2-1d5f8e7a9c30"),
            ),
            ("@modelcontextprotocol/server-filesystem@2025.8.21", None),
            ("/home/me/Documents/TaxReturns2025/receipts", None),
            ("awslabs.aws-documentation-mcp-server@latest", None),
        ] {
            assert_eq!(token_in(value).map(|place| &value[place]), token, "{value}");
        }
    }
}
