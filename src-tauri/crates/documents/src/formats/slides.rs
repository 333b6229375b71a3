//! PowerPoint presentations, with their speaker's notes.

use office_oxide::format::DocumentFormat;

use super::office;
use crate::document::{Document, Mark, Section};
use crate::source::Source;
use crate::unreadable::Unreadable;

pub(super) fn read(source: &Source, format: DocumentFormat) -> Result<Document, Unreadable> {
    let (file, notes) = office::open(source.bytes.to_vec(), format)?;
    let mut content = file.to_ir();
    let slides = std::mem::take(&mut content.sections);
    let count = slides.len() as u32;
    let wanted = source.pages(count, "slide")?;
    let sections = (1..).zip(slides).filter(|(number, _)| wanted.contains(number));
    let sections = sections.map(|(number, slide)| {
        let hidden = if slide.hidden { "(This slide is hidden.)\n\n" } else { "" };
        content.sections = vec![slide];
        let text = format!("{hidden}{}", content.to_markdown().trim());
        Section { mark: Some(Mark::Slide(number)), text }
    });
    Ok(Document {
        sections: sections.collect(),
        page_count: Some(count),
        notes,
        ..Document::new("PowerPoint", format.mime_type())
    })
}
