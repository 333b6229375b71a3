//! A request as words, some of which a subject's reader knows. What is left over is a name, or shows that the request
//! is about something else.

use std::ops::Range;

use super::patterns::regex;

/// Words that say nothing of the subject.
pub(super) const GRAMMAR: &str = "a an the some any i i'm im i'll i'd i've ive we we're we'll me us my our you it it's its is are am was be \
    been being will would won't wont can could should shall do does did have has got get gets getting going go gonna to of in on at for \
    from with by near around over up down out off there here and or so but if whether that this what what's whats how how's hows \
    tell show give check know see find look let like need want just still right now currently current please really very much \
    about then these those yet again quick quickly exactly roughly local";

/// Words that end a place's name wherever they stand.
const ENDS_A_NAME: &str = "and so but what what's whats how how's hows will is are should do does can could i i'm im we where where's \
    wheres for in at this next that which with if or to any near please";

pub(super) struct Words<'a> {
    text: &'a str,
    words: Vec<Word>,
}

struct Word {
    /// In lower case.
    plain: String,
    at: Range<usize>,
    is_known: bool,
    is_taken: bool,
}

impl<'a> Words<'a> {
    /// `known` is a list of words with spaces between them.
    pub(super) fn new(text: &'a str, known: &str) -> Self {
        let word = |found: regex::Match| {
            let plain = found.as_str().to_lowercase().replace('’', "'");
            Word { is_known: is_among(&plain, known), plain, at: found.range(), is_taken: false }
        };
        Self {
            text,
            words: regex(r"[^\s,;:!?]*[^\s,;:!?.\-–—]").find_iter(text).map(word).collect(),
        }
    }

    /// Takes the name of a place that follows one of `leads`, the earliest of which counts first.
    pub(super) fn take_place(&mut self, leads: &str) -> Option<&'a str> {
        let starts =
            leads.split(' ').flat_map(|lead| (1..self.words.len()).map(move |start| (lead, start)));
        let mut names = starts.filter(|(lead, start)| self.words[start - 1].plain == *lead);
        let name = names.find_map(|(lead, start)| self.name_from(start, lead))?;
        self.words[name.clone()].iter_mut().for_each(|word| word.is_taken = true);
        Some(self.slice(name))
    }

    /// Each stretch of words that are neither known nor taken.
    pub(super) fn unknown_runs(&self) -> Vec<&'a str> {
        let is_unknown = |word: &Word| !word.is_known && !word.is_taken;
        let runs = self
            .words
            .chunk_by(|a, b| is_unknown(a) == is_unknown(b))
            .filter(|run| is_unknown(&run[0]));
        runs.map(|run| &self.text[run[0].at.start..run[run.len() - 1].at.end]).collect()
    }

    pub(super) fn unknown_count(&self) -> usize {
        self.words.iter().filter(|word| !word.is_known && !word.is_taken).count()
    }

    fn name_from(&self, start: usize, lead: &str) -> Option<Range<usize>> {
        let is_capitalised = |index: usize| {
            self.slice(index..index + 1).starts_with(char::is_uppercase)
                && self.words[index].plain != "i"
        };
        let has_lower_case = self.text.contains(char::is_lowercase);
        let is_name = |index: usize| {
            !self.words[index].is_known
                || has_lower_case
                    && is_capitalised(index)
                    && !self.words[index].plain.starts_with("i'")
        };
        let ends_it = |index: &usize| {
            let gap = &self.text[self.words[index - 1].at.end..self.words[*index].at.start];
            let is_code = self.words[*index].plain.len() == 2 && is_name(*index);
            gap.contains([';', ':', '!', '?', '-', '–', '—'])
                || gap.contains([',', '.']) && !is_name(*index)
                || is_among(&self.words[*index].plain, ENDS_A_NAME) && !is_code
        };
        let limit = (start + 1..self.words.len()).find(ends_it).unwrap_or(self.words.len());
        // "The Hague" and "the Lake District" are names, and "the morning" is not.
        let first = if self.words[start].plain == "the" && !is_capitalised(start) {
            start + 1
        } else {
            start
        };
        let end = (first..limit).rev().find(|index| is_name(*index))? + 1;
        // After "for" or "to" may come a purpose.
        let is_purpose = matches!(lead, "for" | "to")
            && !is_capitalised(first)
            && self.words[first].plain.ends_with("ing");
        (is_name(first) && !is_purpose).then_some(first..end)
    }

    fn slice(&self, words: Range<usize>) -> &'a str {
        &self.text[self.words[words.start].at.start..self.words[words.end - 1].at.end]
    }
}

fn is_among(word: &str, list: &str) -> bool {
    list.split_whitespace().any(|known| known == word)
}
