//! What an import leaves out of one chat, counted and named.

use std::collections::BTreeMap;
use std::fmt;

use errand_platform::text::counted;

#[derive(Default)]
pub(super) struct LeftOut {
    files: Vec<String>,
    /// By a noun in the singular.
    others: BTreeMap<String, usize>,
}

impl LeftOut {
    pub(super) fn add(&mut self, noun: &str) {
        *self.others.entry(noun.to_owned()).or_default() += 1;
    }

    pub(super) fn add_file(&mut self, name: &str) {
        if name.is_empty() { self.add("file") } else { self.files.push(name.to_owned()) }
    }

    pub(super) fn count(&self) -> usize {
        self.files.len() + self.others.values().sum::<usize>()
    }
}

impl fmt::Display for LeftOut {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let others = self.others.iter().map(|(noun, count)| counted(*count, noun));
        let files = self.files.iter().map(|name| format!("the file {name}"));
        f.write_str(&Vec::from_iter(others.chain(files)).join(", "))
    }
}
