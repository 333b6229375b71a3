//! The text of a Word document.

use std::io::{BufReader, Cursor, Read};

use quick_xml::Reader;
use quick_xml::escape::unescape;
use quick_xml::events::Event;
use zip::ZipArchive;

use crate::document::{Document, MAX_TEXT_BYTES, Source};
use crate::unreadable::Unreadable;

/// The container of `.doc` files, and of any Office file that has a password.
const COMPOUND_FILE: &[u8] = b"\xd0\xcf\x11\xe0";
const MIME_TYPE: &str = "application/vnd.openxmlformats-officedocument.wordprocessingml.document";
const BODY: &str = "word/document.xml";
/// Markup outweighs text many times over.
const MAX_MARKUP_BYTES: u64 = 128 << 20;

pub(super) fn read(&Source { bytes, .. }: &Source) -> Option<Result<Document, Unreadable>> {
    if bytes.starts_with(COMPOUND_FILE) {
        let mark: Vec<u8> = "EncryptedPackage".encode_utf16().flat_map(u16::to_le_bytes).collect();
        return Some(Err(if memchr::memmem::find(bytes, &mark).is_some() {
            Unreadable::encrypted()
        } else {
            Unreadable::new("is in an old Office format", "Save it as .docx, PDF or CSV.")
        }));
    }
    bytes.starts_with(b"PK\x03\x04").then(|| {
        let mut archive = ZipArchive::new(Cursor::new(bytes)).map_err(|_| Unreadable::damaged())?;
        archive.index_for_name(BODY).ok_or_else(Unreadable::unknown)?;
        let mut texts = Vec::new();
        for part in [
            "word/header1.xml",
            "word/header2.xml",
            BODY,
            "word/footnotes.xml",
            "word/endnotes.xml",
            "word/footer1.xml",
            "word/footer2.xml",
        ] {
            let Some(index) = archive.index_for_name(part) else { continue };
            let markup = archive.by_index(index).map_err(|_| Unreadable::damaged())?;
            if markup.size() > MAX_MARKUP_BYTES {
                return Err(Unreadable::too_large("its text", MAX_TEXT_BYTES));
            }
            texts.extend(
                Some(paragraphs(markup.take(MAX_MARKUP_BYTES))?).filter(|text| !text.is_empty()),
            );
        }
        Ok(Document::new(MIME_TYPE, texts.join("\n\n")))
    })
}

/// A paragraph is a line, and a table's cells are parted by tabs.
fn paragraphs(markup: impl Read) -> Result<String, Unreadable> {
    let mut reader = Reader::from_reader(BufReader::new(markup));
    let (mut text, mut buffer, mut is_in_text) = (String::new(), Vec::new(), false);
    loop {
        match reader.read_event_into(&mut buffer).map_err(|_| Unreadable::damaged())? {
            Event::Start(tag) => is_in_text = tag.local_name().as_ref() == "t",
            Event::Text(words) if is_in_text => text += &words,
            Event::GeneralRef(name) if is_in_text => {
                text += &unescape(&format!("&{};", &*name)).map_err(|_| Unreadable::damaged())?
            }
            Event::Empty(tag) => match tag.local_name().as_ref() {
                // With attributes it defines a tab stop.
                "tab" if tag.attributes().next().is_none() => text.push('\t'),
                "noBreakHyphen" => text.push('-'),
                // An item of a list.
                "numId" => text.push_str("- "),
                "br" | "p" => text.push('\n'),
                _ => {}
            },
            Event::End(tag) => {
                is_in_text = false;
                let (last, next) = match tag.local_name().as_ref() {
                    "p" => ("", "\n"),
                    "tc" => ("\n", "\t"),
                    "tr" => ("\t", "\n"),
                    _ => ("", ""),
                };
                text.truncate(text.strip_suffix(last).map_or(text.len(), str::len));
                text += next;
            }
            Event::Eof => return Ok(text.trim_end().to_owned()),
            _ => {}
        }
        buffer.clear();
        if text.len() > MAX_TEXT_BYTES {
            return Err(Unreadable::too_large("its text", MAX_TEXT_BYTES));
        }
    }
}
