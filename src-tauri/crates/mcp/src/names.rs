//! Names for servers' tools that every model accepts, and that stay the same from run to run.

use std::collections::HashMap;

use sha2::{Digest, Sha256};

const MAX_LENGTH: usize = 64;
const MAX_PREFIX_LENGTH: usize = 32;

/// What a server's tools start with. It never holds `__` or ends in `_`, so no two servers' tools can clash.
pub(crate) fn prefix<'a>(server: &str, all: impl IntoIterator<Item = &'a str>) -> String {
    let clean = |name: &str| {
        legal(name).split('_').filter(|word| !word.is_empty()).collect::<Vec<_>>().join("_")
    };
    distinct(server, all, clean, MAX_PREFIX_LENGTH)
}

/// `PREFIX__TOOL` for each of a server's tools.
pub(crate) fn qualified(prefix: &str, tools: &[&str]) -> Vec<String> {
    let mut alike: HashMap<String, Vec<&str>> = HashMap::new();
    tools.iter().for_each(|tool| alike.entry(legal(tool)).or_default().push(tool));
    let room = MAX_LENGTH - prefix.len() - 2;
    let name = |tool: &&str| distinct(tool, alike[&legal(tool)].iter().copied(), legal, room);
    tools.iter().map(|tool| format!("{prefix}__{}", name(tool))).collect()
}

/// The cleaned name, ending in a digest of the true one if it is too long or cleaning made it another's.
fn distinct<'a>(
    name: &str,
    all: impl IntoIterator<Item = &'a str>,
    clean: impl Fn(&str) -> String,
    limit: usize,
) -> String {
    let mut cleaned = clean(name);
    let clashes =
        cleaned != name && all.into_iter().any(|other| other != name && clean(other) == cleaned);
    if clashes || cleaned.is_empty() || cleaned.len() > limit {
        cleaned.truncate(limit - 7);
        cleaned = format!("{}-{}", cleaned.trim_end_matches('_'), &digest(name)[..6]);
    }
    cleaned
}

fn legal(name: &str) -> String {
    name.chars().map(|c| if c.is_ascii_alphanumeric() || c == '-' { c } else { '_' }).collect()
}

pub(crate) fn digest(text: &str) -> String {
    format!("{:x}", Sha256::digest(text))
}

#[cfg(test)]
mod tests {
    use std::collections::HashSet;

    use super::*;

    #[test]
    fn plain_names_stay_plain() {
        assert_eq!(qualified(&prefix("files", ["files"]), &["read_file"]), ["files__read_file"]);
        assert_eq!(
            qualified(&prefix("My Search (beta)", []), &["web.find"]),
            ["My_Search_beta__web_find"]
        );
    }

    #[test]
    fn awkward_names_become_legal_and_unique() {
        let (long_a, long_b) = ("x".repeat(59) + "a", "x".repeat(59) + "b");
        let servers = ["My Search", "My_Search", "a", "a_", "a__b", "検索", "天気", &long_a];
        let tools = ["a.b", "a_b", "a b", "b__c", "c", "_c", &long_a, &long_b];
        let names: HashSet<String> =
            servers.iter().flat_map(|server| qualified(&prefix(server, servers), &tools)).collect();
        assert_eq!(names.len(), servers.len() * tools.len());
        assert!(
            names.iter().all(|name| name.len() <= MAX_LENGTH && *name == legal(name)),
            "{names:?}"
        );
    }
}
