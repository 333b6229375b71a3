//! Tells a credential from an ordinary word, by its looks alone.

use std::ops::Range;

use crate::pattern;

/// Whether a secret value is unlike anything that people write. `postgres`, `PLATFORM-12` and `customer_id` are not.
pub fn looks_like_credential(value: &str) -> bool {
    // Every start compiles these, and Unicode's classes would take milliseconds.
    let says_so = pattern!(
        r"(?i-u)^(?:sk|nvapi|tvly|gh[pousr]|glpat|xox\w|hf)[-_]|^[\w-]*(?:[-_](?:token|secret)|(?:token|secret)[-_]|api[-_]?key)"
    );
    value.split_whitespace().filter(|word| word.chars().count() >= 8).any(|word| {
        let mut pieces = word.split(|c: char| is_separator(c) || ",/\\:@~=?&".contains(c));
        says_so.is_match(word) || !pieces.all(is_plain)
    })
}

/// A word or a name in camel case that can be spoken, with perhaps a number; or something very short, such as `k8s`.
fn is_plain(piece: &str) -> bool {
    let letters = piece.trim_end_matches(|c: char| c.is_ascii_digit());
    let is_word = |word: &str| {
        word.chars().count() < 16 && !pattern!("(?i-u)[b-df-hj-np-tv-xz]{6}").is_match(word)
    };
    let words = pattern!(r"[A-Z]?[^\x00-\x60\x7b-\x7f]{2,}|^[A-Z]+$");
    piece.chars().count() < 4
        || piece.len() - letters.len() <= 8
            && words.replace_all(letters, "").is_empty()
            && words.find_iter(letters).all(|word| is_word(word.as_str()))
}

/// Where a value that nobody has called secret holds a random-looking token. Paths and package names hold none.
pub fn token_in(value: &str) -> Option<Range<usize>> {
    pattern!(r"[A-Za-z0-9][A-Za-z0-9_+-]{15,}=*")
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
            Administrator 12345678 k8s-prod myProjectName acme-billing-service customer_account_id \
            PLATFORM,SUPPORT,OPS ~/.ssh/id_ed25519 postgres://postgres:postgres@localhost/app Größenwahn";
        for word in words.split(' ').chain(["open sesame please"]) {
            assert!(!looks_like_credential(word), "{word}");
        }
        let credentials = "P@ssw0rd Tr0ub4dor&3 hunter2hunter2 sk-test-0123456789 A1B2-C3D4-E5F6 my-api-token \
            qwafkelsnameurty postgres://me:x7Kq92Lm@localhost/app";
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
