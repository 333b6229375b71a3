//! Photos and scans.

use crate::document::{Document, Picture};
use crate::image;
use crate::source::Source;
use crate::unreadable::{Cause, Unreadable};

pub(super) fn claims(source: &Source) -> bool {
    image::is_picture(source.bytes)
}

pub(super) fn read(&Source { bytes, .. }: &Source) -> Result<Document, Unreadable> {
    if image::is_heif(bytes) {
        return Err(Unreadable::because(
            Cause::UnknownFormat,
            "is a HEIC or AVIF picture, which Errand can't read",
            "Save it as JPEG: File → Export in Preview on a Mac, Save as in Photos on Windows, or `heif-convert` on Linux.",
        ));
    }
    let scaled = image::scale(bytes).map_err(|error| match error {
        ::image::ImageError::Limits(_) => Unreadable::too_large("its pixels", 512 << 20),
        _ => Unreadable::damaged(),
    })?;
    let picture = Picture::new(None, scaled.as_deref().unwrap_or(bytes));
    let mut document = Document::new("picture", &picture.mime_type);
    document.pictures.push(picture);
    if image::is_tiff(bytes) {
        document.notes.push("If this TIFF file has several pages, only the first was read.".into());
    }
    Ok(document)
}
