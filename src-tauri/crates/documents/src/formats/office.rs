//! Opening a Word or PowerPoint file, and naming what the text of one leaves out.

use std::io::Cursor;

use errand_platform::text::counted;
use office_oxide::format::DocumentFormat;
use zip::ZipArchive;

use crate::unreadable::Unreadable;

/// The file, and a note for each part of it that can't be read.
pub(super) fn open(
    bytes: Vec<u8>,
    format: DocumentFormat,
) -> Result<(office_oxide::Document, Vec<String>), Unreadable> {
    let mut notes = Vec::from_iter(pictures_note(&bytes));
    let file =
        office_oxide::Document::from_reader(Cursor::new(bytes), format).map_err(|error| {
            let reason = error.to_string().to_lowercase();
            let is_locked = reason.contains("encrypt") || reason.contains("password");
            if is_locked { Unreadable::encrypted() } else { Unreadable::damaged() }
        })?;
    let losses = file.damage().into_iter().filter(|damage| damage.is_loss());
    notes.extend(losses.map(|damage| format!("A part of it could not be read ({damage}).")));
    Ok((file, notes))
}

/// For any format that is a zip archive.
pub(super) fn pictures_note(bytes: &[u8]) -> Option<String> {
    const ENDINGS: [&str; 9] = ["png", "jpg", "jpeg", "gif", "bmp", "tif", "tiff", "emf", "wmf"];
    let is_picture = |name: &str| {
        let name = name.to_lowercase();
        !name.contains("thumbnail") && ENDINGS.contains(&name.rsplit('.').next().unwrap_or(""))
    };
    let archive = ZipArchive::new(Cursor::new(bytes)).ok()?;
    let count = archive.file_names().flatten().filter(|name| is_picture(name)).count();
    (count > 0).then(|| format!("Not read: {} in it.", counted(count, "picture")))
}
