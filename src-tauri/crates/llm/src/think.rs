//! Separates `<think>…</think>` from the answer, wherever the chunks happen to break.

use errand_agent::Chunk;

const OPEN: &str = "<think>";
const CLOSE: &str = "</think>";

#[derive(Default)]
pub(crate) struct ThinkFilter {
    state: State,
    /// Text that may turn out to be part of a tag.
    held: String,
    /// The answer so far has an opening tag or code in it, so a closing tag is only being talked about.
    quoting: bool,
    tail: String,
    /// The answer goes on with a text that was cut off, so the space at its start is part of it.
    continues: bool,
}

#[derive(Default, Clone, Copy, PartialEq, Eq)]
enum State {
    #[default]
    Start,
    Thinking,
    /// No opening tag came, but a closing one still may.
    Undecided,
    AfterThinking,
    Answer,
}

impl ThinkFilter {
    pub(crate) fn continuing() -> Self {
        Self { continues: true, ..Self::default() }
    }

    /// The reasoning came in a field of its own, so the text has none.
    pub(crate) fn expect_none(&mut self) {
        if self.state == State::Start {
            self.state = State::AfterThinking;
        }
    }

    pub(crate) fn push(&mut self, text: &str, emit: &mut impl FnMut(Chunk)) {
        self.held += text;
        loop {
            match self.state {
                State::Start | State::AfterThinking => {
                    let start = self.held.trim_start();
                    if OPEN.starts_with(start) && start != OPEN {
                        return;
                    }
                    // Chat templates put a blank line between the reasoning and the answer.
                    let is_padding = !self.continues
                        || start.starts_with(OPEN)
                        || self.state == State::AfterThinking && self.held.starts_with("\n\n");
                    if is_padding {
                        self.held.drain(..self.held.len() - start.len());
                    }
                    self.state = if self.held.starts_with(OPEN) {
                        self.held.drain(..OPEN.len());
                        State::Thinking
                    } else if self.state == State::Start {
                        State::Undecided
                    } else {
                        State::Answer
                    };
                }
                State::Thinking | State::Undecided => {
                    let close = self.held.find(CLOSE);
                    self.release(
                        close.unwrap_or_else(|| self.held.len() - partial_tag(&self.held, CLOSE)),
                        emit,
                    );
                    if self.quoting {
                        self.state = State::Answer;
                    } else if close.is_some() {
                        if self.state == State::Undecided {
                            emit(Chunk::TextWasReasoning);
                        }
                        self.held.drain(..CLOSE.len());
                        self.state = State::AfterThinking;
                    } else {
                        return;
                    }
                }
                State::Answer => return self.finish(emit),
            }
        }
    }

    pub(crate) fn finish(&mut self, emit: &mut impl FnMut(Chunk)) {
        if matches!(self.state, State::Start | State::AfterThinking) {
            self.held.drain(..self.held.len() - self.held.trim_start().len());
        }
        self.release(self.held.len(), emit);
    }

    fn release(&mut self, length: usize, emit: &mut impl FnMut(Chunk)) {
        let text: String = self.held.drain(..length).collect();
        if self.state == State::Undecided {
            self.tail += &text;
            self.quoting = self.tail.contains(OPEN)
                || is_in_a_sentence(&self.tail) && self.held.starts_with(CLOSE);
            self.tail
                .drain(..self.tail.floor_char_boundary(self.tail.len().saturating_sub(OPEN.len())));
        }
        if !text.is_empty() {
            emit(if self.state == State::Thinking {
                Chunk::Reasoning { text, field: None }
            } else {
                Chunk::Text(text)
            });
        }
    }
}

/// Whether what follows `text` is in backticks, or is the next word.
fn is_in_a_sentence(text: &str) -> bool {
    text.ends_with('`')
        || text.strip_suffix(' ').is_some_and(|before| before.ends_with(char::is_alphabetic))
}

/// The length of the longest start of `tag` that `text` ends with.
fn partial_tag(text: &str, tag: &str) -> usize {
    (1..tag.len())
        .rev()
        .find(|&length| tag.get(..length).is_some_and(|start| text.ends_with(start)))
        .unwrap_or(0)
}
