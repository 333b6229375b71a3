//! Why a file can't be read.

use errand_problem::Problem;
use serde::{Deserialize, Serialize};

#[derive(Debug, Serialize, Deserialize)]
pub struct Unreadable {
    pub cause: Cause,
    /// The rest of the sentence "NAME …".
    what: String,
    fix: String,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
pub enum Cause {
    Encrypted,
    Damaged,
    /// In bytes, or in the time that it takes.
    TooLarge,
    UnknownFormat,
    Other,
}

impl Unreadable {
    pub fn new(what: &str, fix: &str) -> Self {
        Self::because(Cause::Other, what, fix)
    }

    pub(crate) fn because(cause: Cause, what: &str, fix: &str) -> Self {
        Self { cause, what: what.to_owned(), fix: fix.to_owned() }
    }

    pub fn too_large(what: &str, limit: usize) -> Self {
        Self::because(
            Cause::TooLarge,
            &format!("is too large: the limit for {what} is {} MiB", limit >> 20),
            "Use a smaller one, or only the part that matters.",
        )
    }

    pub(crate) fn encrypted() -> Self {
        Self::because(
            Cause::Encrypted,
            "is encrypted: it is protected by a password",
            "Save a copy with no password, and use that.",
        )
    }

    pub fn damaged() -> Self {
        Self::because(
            Cause::Damaged,
            "is damaged, or uses a feature that Errand can't read",
            "Save it again, or paste its text.",
        )
    }

    pub(crate) fn unknown() -> Self {
        Self::because(
            Cause::UnknownFormat,
            "is of a kind that Errand can't read",
            "Save it as PDF, Word, Excel, text or a picture.",
        )
    }

    pub fn of(self, name: &str) -> Problem {
        Problem::invalid(format!("{name} {}.", self.what), self.fix)
    }
}
