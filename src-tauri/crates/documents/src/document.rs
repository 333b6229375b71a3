//! What a format is given, and what it gives back.

use std::path::Path;

pub const MAX_TEXT_BYTES: usize = 4 << 20;

/// A file to read.
pub struct Source<'a> {
    pub(crate) name: &'a str,
    pub(crate) bytes: &'a [u8],
    pub(crate) program: &'a Path,
}

impl<'a> Source<'a> {
    /// `program` is `errand`, which runs risky parsers as a sealed child.
    pub fn new(name: &'a str, bytes: &'a [u8], program: &'a Path) -> Self {
        Self { name, bytes, program }
    }
}

#[derive(Debug, Clone, PartialEq, Eq)]
#[non_exhaustive]
pub struct Document {
    pub mime_type: &'static str,
    pub text: String,
    /// The encoding that it was read in, if that was a guess.
    pub guessed_encoding: Option<&'static str>,
}

impl Document {
    pub(crate) fn new(mime_type: &'static str, text: String) -> Self {
        Self { mime_type, text, guessed_encoding: None }
    }
}
