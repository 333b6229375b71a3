//! A model that goes on with a text that was cut off can't be relied on to start with the right space.
//! So it is asked to repeat the last few words, and those are taken off again here.

use errand_agent::{Chunk, Message};
use errand_platform::pattern;

const WORDS: usize = 3;
const MAX_CHARS: usize = 40;
const MAX_REPEATED_BYTES: usize = 2_000;

/// The words to repeat. None if the text ends in a space, after which anything fits.
pub(crate) fn last_words(reply: &Message) -> Option<&str> {
    let (_, text) =
        reply.cut_off_text().filter(|(_, text)| !text.ends_with(char::is_whitespace))?;
    let line = text.lines().last()?;
    let by_words = line.rmatch_indices(' ').nth(WORDS - 1).map_or(0, |(index, _)| index);
    let by_chars = line.char_indices().nth_back(MAX_CHARS - 1).map_or(0, |(index, _)| index);
    Some(line[by_words.max(by_chars)..].trim_start())
}

pub(crate) struct Overlap<'a> {
    /// The text that was cut off. None once it is known how much of it the answer repeats.
    earlier: Option<&'a str>,
    held: String,
    pub(crate) was_repeated: bool,
}

impl<'a> Overlap<'a> {
    pub(crate) fn new(reply: &'a Message) -> Self {
        let earlier = reply.cut_off_text().map(|(_, text)| text);
        Self { earlier, held: String::new(), was_repeated: false }
    }

    pub(crate) fn push(&mut self, chunk: Chunk, emit: &mut impl FnMut(Chunk)) {
        let (Some(earlier), Chunk::Text(text)) = (self.earlier, &chunk) else {
            self.release(emit);
            return emit(chunk);
        };
        self.held += text;
        let start = without_lead_in(earlier, &self.held).trim_start();
        let may_be_lead_in = pattern!(r"^(?:\.{1,2}|`{1,3}[\w+#-]*)$").is_match(start);
        if !may_be_lead_in && !endings(earlier).any(|ending| ending.starts_with(start)) {
            self.release(emit);
        }
    }

    pub(crate) fn release(&mut self, emit: &mut impl FnMut(Chunk)) {
        let Some(earlier) = self.earlier.take_if(|_| !self.held.is_empty()) else { return };
        let held = without_lead_in(earlier, &self.held);
        // After a space, one word that happens to match is no repeat.
        let is_spaced = held.starts_with(' ') && held.len() == self.held.len();
        let rest = endings(earlier)
            .filter(|ending| !is_spaced || ending.contains(' '))
            .find_map(|ending| held.trim_start().strip_prefix(ending));
        self.was_repeated = rest.is_some();
        let rest = rest.unwrap_or(held);
        if !rest.is_empty() {
            emit(Chunk::Text(rest.to_owned()));
        }
    }
}

/// What a model may repeat, the longest first: it seldom keeps to the very words that it was asked for.
fn endings(earlier: &str) -> impl Iterator<Item = &str> {
    let was_asked = !earlier.ends_with(char::is_whitespace);
    let words = pattern!(r"\S+").find_iter(if was_asked { earlier } else { "" });
    let endings = words.map(|word| &earlier[word.start()..]);
    endings.filter(|ending| ending.len() <= MAX_REPEATED_BYTES)
}

/// Without an ellipsis before it, or a fence that opens again the block that is still open.
fn without_lead_in<'b>(earlier: &str, answer: &'b str) -> &'b str {
    let is_in_code =
        earlier.lines().filter(|line| line.trim_start().starts_with("```")).count() % 2 == 1;
    let lead_in = match (is_in_code, earlier.ends_with('\n')) {
        // At the start of a line, a bare fence closes the block.
        (true, true) => pattern!(r"^```[\w+#-]+\n"),
        (true, false) => pattern!(r"^```[\w+#-]*\n"),
        (false, _) => pattern!(r"^(?:\.\.\.|…)"),
    };
    lead_in.find(answer).map_or(answer, |found| &answer[found.end()..])
}
