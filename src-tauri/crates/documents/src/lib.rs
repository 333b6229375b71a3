//! Bytes to text: the one place that knows file formats. To add one, see `formats.rs`.

mod document;
mod formats;
pub mod image;
mod unreadable;

pub use document::{Document, MAX_TEXT_BYTES, Source};
pub use errand_text as text;
pub use formats::{PDF_READER_COMMAND, read, read_pdf_for_parent};
pub use unreadable::Unreadable;
