//! Word documents.

mod marks;

use office_oxide::format::DocumentFormat;

use super::office;
use crate::document::Document;
use crate::source::Source;
use crate::unreadable::Unreadable;

pub(super) fn read(source: &Source, format: DocumentFormat) -> Result<Document, Unreadable> {
    let bytes = match format {
        DocumentFormat::Docx => {
            marks::spell_out(source.bytes).map_err(|_| Unreadable::damaged())?
        }
        _ => source.bytes.to_vec(),
    };
    let (file, notes) = office::open(bytes, format)?;
    let document = Document::new("Word", format.mime_type());
    Ok(Document { notes, ..document.with_text(marks::restore(file.to_markdown().trim())) })
}
