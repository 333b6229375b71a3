//! Bytes to text and tables, and back: the one place that knows file formats. To add one, see `formats.rs`.

mod child;
mod document;
mod formats;
pub mod image;
mod markdown;
mod pages;
mod query;
mod reader;
mod source;
mod table;
mod unreadable;
pub mod write;

pub use child::{READER_COMMAND, read_for_parent};
pub use document::{Document, Mark, Picture, Section};
pub use errand_text as text;
pub use formats::is_document;
pub use pages::Pages;
pub use query::{Cell, Query, Rows};
pub use reader::Reader;
pub use source::{MAX_PICTURES, Options, Pictures, Source};
pub use table::{DateOrder, DecimalMark, Spelling};
pub use unreadable::{Cause, Unreadable};
