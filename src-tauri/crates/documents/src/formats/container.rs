//! Zip archives and Microsoft's older compound files, which hold most office formats. What is inside decides, since
//! names lie.

use std::io::Cursor;

use anydoc::Format;
use memchr::memmem;
use office_oxide::format::DocumentFormat;
use zip::ZipArchive;

use super::{outlook, prose, sheets, slides, word};
use crate::document::Document;
use crate::source::Source;
use crate::unreadable::Unreadable;

const ZIP: &[u8] = b"PK\x03\x04";
const COMPOUND_FILE: &[u8] = b"\xd0\xcf\x11\xe0";
const MAX_UNPACKED_BYTES: usize = 512 << 20;

pub(super) fn claims(source: &Source) -> bool {
    source.bytes.starts_with(ZIP) || source.bytes.starts_with(COMPOUND_FILE)
}

pub(super) fn read(source: &Source) -> Result<Document, Unreadable> {
    match format(source.bytes)? {
        Some(Format::Docx) => word::read(source, DocumentFormat::Docx),
        Some(Format::Doc) => word::read(source, DocumentFormat::Doc),
        Some(Format::Pptx) => slides::read(source, DocumentFormat::Pptx),
        Some(Format::Ppt) => slides::read(source, DocumentFormat::Ppt),
        Some(Format::Excel | Format::Ods) => sheets::read(source),
        Some(format) => prose::convert(source.bytes, format),
        None if has_stream(source.bytes, "__properties_version1.0") => outlook::read(source),
        None if source.bytes.starts_with(COMPOUND_FILE) => Err(Unreadable::damaged()),
        None => Err(Unreadable::unknown()),
    }
}

pub(super) fn is_workbook(source: &Source) -> Result<bool, Unreadable> {
    Ok(matches!(format(source.bytes)?, Some(Format::Excel | Format::Ods)))
}

fn format(bytes: &[u8]) -> Result<Option<Format>, Unreadable> {
    if has_stream(bytes, "EncryptedPackage") && !has_stream(bytes, "__properties_version1.0") {
        return Err(Unreadable::encrypted());
    } else if bytes.starts_with(ZIP) {
        let mut archive = ZipArchive::new(Cursor::new(bytes)).map_err(|_| Unreadable::damaged())?;
        let mut unpacked = 0_u64;
        for index in 0..archive.len() {
            let part = archive.by_index_raw(index).map_err(|_| Unreadable::damaged())?;
            unpacked = unpacked.saturating_add(part.size());
            if part.encrypted() {
                return Err(Unreadable::encrypted());
            } else if unpacked > MAX_UNPACKED_BYTES as u64 {
                return Err(Unreadable::too_large("its unpacked size", MAX_UNPACKED_BYTES));
            }
        }
        // Newer OpenDocument files with a password hold only this.
        if archive.index_for_name("encrypted-package").is_some() {
            return Err(Unreadable::encrypted());
        }
    }
    Ok(Format::from_bytes(bytes))
}

fn has_stream(bytes: &[u8], name: &str) -> bool {
    let name = Vec::from_iter(name.encode_utf16().flat_map(u16::to_le_bytes));
    bytes.starts_with(COMPOUND_FILE) && memmem::find(bytes, &name).is_some()
}
