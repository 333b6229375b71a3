//! A model that goes on with a text that was cut off can't be relied on to start with the right space.
//! So it is asked to repeat the last few words, and those are taken off again here.

use errand_agent::{Chunk, Message};

const WORDS: usize = 3;
const MAX_CHARS: usize = 40;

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
    /// None once the answer has passed them, or has turned out not to start with them.
    words: Option<&'a str>,
    held: String,
    pub(crate) was_repeated: bool,
}

impl<'a> Overlap<'a> {
    pub(crate) fn new(reply: &'a Message) -> Self {
        Self { words: last_words(reply), held: String::new(), was_repeated: false }
    }

    pub(crate) fn push(&mut self, chunk: Chunk, emit: &mut impl FnMut(Chunk)) {
        let (Some(words), Chunk::Text(text)) = (self.words, &chunk) else {
            self.release(emit);
            return emit(chunk);
        };
        self.held += text;
        if let Some(rest) = self.held.trim_start().strip_prefix(words) {
            (self.held, self.was_repeated) = (rest.to_owned(), true);
        } else if words.starts_with(self.held.trim_start()) {
            return;
        }
        self.words = None;
        self.release(emit);
    }

    pub(crate) fn release(&mut self, emit: &mut impl FnMut(Chunk)) {
        if !self.held.is_empty() {
            emit(Chunk::Text(std::mem::take(&mut self.held)));
        }
    }
}
