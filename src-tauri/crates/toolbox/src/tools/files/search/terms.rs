//! What a query asks for, and how well a text answers it.

use errand_platform::text::clip;

use super::passages::Passage;
use crate::folders::spelling::folded;

pub(super) const SNIPPET_CHARS: usize = 200;
/// A page is one match, and so gets more.
const PAGE_SNIPPET_CHARS: usize = 400;
/// The index knows texts of three characters and more.
const SHORTEST_INDEXED: usize = 3;
const COMMON_WORDS: &str = "a an and are as at be by can did do does for from how i in is it me must my of on or that the this to \
    was what when where which who with you";

/// Each includes the next.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Grade {
    Phrase,
    All,
    Some,
}

pub(super) struct Terms {
    phrase: String,
    /// Empty if only the phrase counts.
    words: Vec<String>,
}

/// As it is indexed. A phrase in a PDF may run over the end of a line.
pub(super) fn normal(text: &str) -> String {
    Vec::from_iter(folded(text).split_whitespace()).join(" ")
}

impl Terms {
    pub(super) fn new(query: &str, is_exact: bool) -> Option<Self> {
        let query = normal(query);
        let quoted = query.strip_prefix('"').and_then(|rest| rest.strip_suffix('"'));
        let quoted =
            quoted.filter(|inner| !is_exact && inner.contains(' ') && !inner.contains('"'));
        let mut words = Vec::new();
        if !is_exact && quoted.is_none() && query.contains(' ') {
            let all =
                query.split(' ').map(|word| word.trim_matches(|c: char| c.is_ascii_punctuation()));
            let is_telling =
                |word: &&str| !word.is_empty() && !COMMON_WORDS.split(' ').any(|it| it == *word);
            words.extend(all.filter(is_telling).map(str::to_owned));
        }
        Some(Self { phrase: quoted.unwrap_or(&query).to_owned(), words })
            .filter(|it| !it.phrase.is_empty())
    }

    pub(super) fn has_grade(&self, grade: Grade) -> bool {
        grade == Grade::Phrase || !self.words.is_empty()
    }

    pub(super) fn grade(&self, text: &str) -> Option<Grade> {
        let text = normal(text);
        let is_long = |word: &&String| word.len() >= SHORTEST_INDEXED;
        if text.contains(&self.phrase) {
            Some(Grade::Phrase)
        } else if !self.words.is_empty() && self.words.iter().all(|word| text.contains(word)) {
            Some(Grade::All)
        } else {
            self.words.iter().filter(is_long).any(|word| text.contains(word)).then_some(Grade::Some)
        }
    }

    /// For FTS5. It is empty where the index can't narrow the search.
    pub(super) fn expression(&self, grade: Grade) -> String {
        let terms =
            if grade == Grade::Phrase { std::slice::from_ref(&self.phrase) } else { &self.words };
        // Such as a Chinese word of two characters.
        let is_unindexed = |term: &String| {
            term.len() >= SHORTEST_INDEXED && term.chars().count() < SHORTEST_INDEXED
        };
        if grade == Grade::Some && terms.iter().any(is_unindexed) {
            return String::new();
        }
        let indexed = terms.iter().filter(|term| term.chars().count() >= SHORTEST_INDEXED);
        let quoted = Vec::from_iter(
            indexed.map(|term| format!("\"{}\"", term.replace('"', "\"\"").replace('\0', " "))),
        );
        quoted.join(if grade == Grade::Some { " OR " } else { " AND " })
    }

    /// Each line with the phrase, or else the best place. Lines count from 0.
    pub(super) fn snippets(&self, passage: &Passage) -> Vec<(usize, String)> {
        let lines = Vec::from_iter(passage.text.lines());
        let normals = Vec::from_iter(lines.iter().map(|line| normal(line)));
        let exact =
            Vec::from_iter((0..lines.len()).filter(|at| normals[*at].contains(&self.phrase)));
        if passage.page.is_none() && !exact.is_empty() {
            return exact
                .into_iter()
                .map(|at| (at, self.around(lines[at], SNIPPET_CHARS)))
                .collect();
        }
        let score =
            |line: &str| self.needles().filter(|it| line.contains(it)).map(str::len).sum::<usize>();
        let with_next = |at: usize| score(&normals[at..lines.len().min(at + 2)].join(" "));
        let best = (0..lines.len())
            .rev()
            .filter(|at| !normals[*at].is_empty())
            .max_by_key(|at| (with_next(*at), score(&normals[*at])));
        // A page's lines are not its sentences, so the one before is part of the answer too.
        let snippet = |at: usize| match passage.page {
            Some(_) => self.around(&lines[at.saturating_sub(1)..].join(" "), PAGE_SNIPPET_CHARS),
            None => self.around(&lines[at..lines.len().min(at + 2)].join(" "), SNIPPET_CHARS),
        };
        Vec::from_iter(best.map(|at| (at, snippet(at))))
    }

    fn needles(&self) -> impl Iterator<Item = &str> {
        [&self.phrase].into_iter().chain(&self.words).map(String::as_str)
    }

    /// At most `length` characters, of which the first match is one of the early ones.
    fn around(&self, text: &str, length: usize) -> String {
        let (text, lower) = (text.trim(), folded(text.trim()));
        let first = lower
            .find(&self.phrase)
            .or_else(|| self.needles().filter_map(|it| lower.find(it)).min());
        let before = first.map_or(0, |at| lower[..at].chars().count());
        match text.char_indices().nth(before.saturating_sub(length / 4)) {
            Some((start, _)) if before > length / 2 => format!("…{}", clip(&text[start..], length)),
            _ => clip(text, length),
        }
    }
}
