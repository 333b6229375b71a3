//! Why a file can't be read.

use errand_problem::Problem;

/// What is wrong with a file, as the rest of the sentence "NAME …", and what to do about it.
#[derive(Debug)]
pub struct Unreadable(String, &'static str);

impl Unreadable {
    pub fn new(what: &str, fix: &'static str) -> Self {
        Self(what.to_owned(), fix)
    }

    pub fn too_large(what: &str, limit: usize) -> Self {
        Self(
            format!("is too large: the limit for {what} is {} MiB", limit >> 20),
            "Attach a smaller one, or only the part that matters.",
        )
    }

    pub(crate) fn encrypted() -> Self {
        Self::new("is encrypted", "Save a copy with no password, and attach that.")
    }

    pub fn damaged() -> Self {
        Self::new(
            "is damaged, or uses a feature that Errand can't read",
            "Save it again, or paste its text.",
        )
    }

    pub(crate) fn unknown() -> Self {
        Self::new(
            "is of a kind that Errand can't read",
            "Attach text, code, CSV, PDF, Word (.docx), or a PNG, JPEG, GIF or WebP image.",
        )
    }

    pub fn of(self, name: &str) -> Problem {
        Problem::invalid(format!("{name} {}.", self.0), self.1)
    }
}
