//! Plain text, code and CSV, in any common encoding.

use crate::document::{Document, Source};
use crate::unreadable::Unreadable;

pub(super) fn read(source: &Source) -> Option<Result<Document, Unreadable>> {
    let (text, format) = errand_text::decode(source.bytes)?;
    let is_csv = source.name.to_lowercase().ends_with(".csv");
    let mime_type = if is_csv { "text/csv" } else { "text/plain" };
    Some(Ok(Document { mime_type, text, guessed_encoding: format.guess() }))
}
