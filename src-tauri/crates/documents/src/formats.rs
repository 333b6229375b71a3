//! The formats. To add one, write a module with a `read` function and list it here.

mod pdf;
mod plain;
mod word;

use crate::document::{Document, Source};
use crate::unreadable::Unreadable;
pub use pdf::{PDF_READER_COMMAND, read_pdf_for_parent};

/// Gives none for a file of another format. The bytes decide, since names lie.
type Format = fn(&Source) -> Option<Result<Document, Unreadable>>;

/// Tried in order. Plain text would take any format that is written as text, so it comes last.
const FORMATS: &[Format] = &[pdf::read, word::read, plain::read];

/// It blocks, so call it through `errand_platform::blocking`.
pub fn read(source: &Source) -> Result<Document, Unreadable> {
    FORMATS.iter().find_map(|read| read(source)).unwrap_or_else(|| Err(Unreadable::unknown()))
}
