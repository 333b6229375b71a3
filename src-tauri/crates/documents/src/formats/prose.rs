//! RTF, EPUB, and OpenDocument texts and presentations.

use anydoc::{ConvertError, Format};

use super::office::pictures_note;
use crate::document::Document;
use crate::source::Source;
use crate::unreadable::{Cause, Unreadable};

pub(super) fn claims(source: &Source) -> bool {
    source.bytes.starts_with(b"{\\rtf")
}

pub(super) fn read(source: &Source) -> Result<Document, Unreadable> {
    convert(source.bytes, Format::Rtf)
}

pub(super) fn convert(bytes: &[u8], format: Format) -> Result<Document, Unreadable> {
    let mut document = match format {
        Format::Rtf => Document::new("RTF", "application/rtf"),
        Format::Epub => Document::new("EPUB", "application/epub+zip"),
        Format::Odt => Document::new("OpenDocument", "application/vnd.oasis.opendocument.text"),
        Format::Odp => {
            Document::new("OpenDocument", "application/vnd.oasis.opendocument.presentation")
        }
        _ => return Err(Unreadable::unknown()),
    };
    let text = anydoc::to_markdown_bytes(bytes, format).map_err(|error| match error {
        ConvertError::Encrypted => Unreadable::encrypted(),
        ConvertError::ResourceLimit { detail, .. } => Unreadable::because(
            Cause::TooLarge,
            &format!("is too large ({detail})"),
            "Use only the part that matters.",
        ),
        _ => Unreadable::damaged(),
    })?;
    document.notes.extend(pictures_note(bytes));
    document.notes.extend(omissions(bytes, format));
    Ok(document.with_text(text.trim().to_owned()))
}

/// What the library passes over, if the file has any of it.
fn omissions(bytes: &[u8], format: Format) -> Option<String> {
    const SIGNS: [(&str, &[&str]); 4] = [
        ("comments", &["<office:annotation", "\\annotation"]),
        ("headers and footers", &["<style:header>", "<style:footer>", "{\\header", "{\\footer"]),
        ("pictures", &["{\\pict"]),
        ("the raising of text, as in m²", &["text-position=\"super", "\\super"]),
    ];
    let markup = match format {
        Format::Rtf => bytes.to_vec(),
        _ => {
            let mut archive = zip::ZipArchive::new(std::io::Cursor::new(bytes)).ok()?;
            let mut part = |name| std::io::read_to_string(archive.by_name(name).ok()?).ok();
            // Every file defines a raised style, for footnotes' marks.
            let pages = part("styles.xml")?.split_once("<office:master-styles")?.1.to_owned();
            (part("content.xml")? + &pages).into_bytes()
        }
    };
    let has = |sign: &&str| memchr::memmem::find(&markup, sign.as_bytes()).is_some();
    let found = SIGNS.iter().filter(|(_, signs)| signs.iter().any(has)).map(|(what, _)| *what);
    let found = Vec::from_iter(found);
    (!found.is_empty())
        .then(|| format!("Not read: {}. A copy as .docx or PDF has them.", found.join("; ")))
}
