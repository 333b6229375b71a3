//! Files as a model can take them: text, or an image. What can't be used is refused before anything is sent.

mod scale;

use std::fs::File;
use std::io::Read;
use std::path::Path;

use base64::Engine;
use base64::prelude::BASE64_STANDARD;
use errand_agent::Attachment;
use errand_documents::{MAX_PICTURES, Options, Reader, Source, Unreadable, image};
use errand_platform::{blocking, redact, text};
use errand_problem::{Problem, Result};

use crate::config::Config;

pub(crate) use scale::scaled_down;

const MAX_FILE_BYTES: usize = 25 << 20;
pub(crate) const MAX_IMAGE_BYTES: usize = 10 << 20;
const MAX_TEXT_BYTES: usize = 4 << 20;
const MAX_NAME_CHARS: usize = 300;

/// `data` is its bytes, as base64.
pub(crate) async fn from_base64(
    config: &Config,
    name: String,
    data: String,
) -> Result<Vec<Attachment>> {
    extract(config, name, move |name| {
        if data.len() > MAX_FILE_BYTES.div_ceil(3) * 4 {
            return Err(Unreadable::too_large("a file", MAX_FILE_BYTES).of(name));
        }
        BASE64_STANDARD.decode(data.trim()).map_err(|_| Unreadable::damaged().of(name))
    })
    .await
}

pub(crate) async fn from_file(config: &Config, path: &Path) -> Result<Vec<Attachment>> {
    let name = path.file_name().unwrap_or(path.as_os_str()).to_string_lossy().into_owned();
    let path = path.to_owned();
    extract(config, name, move |name| {
        if path.is_dir() {
            return Err(Unreadable::new(
                "is a folder",
                "Attach the files in it, or grant it in Settings.",
            )
            .of(name));
        }
        let mut bytes = Vec::new();
        let read = File::open(&path)
            .and_then(|file| file.take(MAX_FILE_BYTES as u64 + 1).read_to_end(&mut bytes));
        read.map(|_| bytes)
            .map_err(|error| Problem::io(format_args!("read {}", path.display()), &error))
    })
    .await
}

async fn extract(
    config: &Config,
    name: String,
    read: impl FnOnce(&str) -> Result<Vec<u8>> + Send + 'static,
) -> Result<Vec<Attachment>> {
    let program = config.program().to_owned();
    blocking(move || {
        let parts = convert(&name, &read(&name)?, &program).map_err(|why| why.of(&name))?;
        parts.into_iter().map(checked).collect()
    })
    .await
}

/// An attachment that came back from a caller, held to the same limits.
pub(crate) fn checked(mut attachment: Attachment) -> Result<Attachment> {
    attachment.name =
        text::clip(&redact(&attachment.name.replace(char::is_control, " ")), MAX_NAME_CHARS);
    if attachment.text.len() > MAX_TEXT_BYTES {
        return Err(Unreadable::too_large("its text", MAX_TEXT_BYTES).of(&attachment.name));
    }
    if attachment.image.as_ref().is_some_and(|image| image.len() > MAX_IMAGE_BYTES.div_ceil(3) * 4)
    {
        return Err(Unreadable::too_large("an image", MAX_IMAGE_BYTES).of(&attachment.name));
    }
    attachment.text = redact(&attachment.text);
    Ok(attachment)
}

/// For a caller that takes one attachment for one file.
pub(crate) fn only(parts: Vec<Attachment>) -> Result<Attachment> {
    let is_whole = parts.len() == 1;
    match parts.into_iter().next() {
        Some(first) if is_whole || first.image.is_none() => Ok(first),
        _ => Err(Problem::invalid(
            "The file is scanned: its pages are pictures, with no text.",
            "Attach its pages as images.",
        )),
    }
}

/// Its text, and then a picture of each scanned page.
fn convert(name: &str, bytes: &[u8], program: &Path) -> Result<Vec<Attachment>, Unreadable> {
    if bytes.len() > MAX_FILE_BYTES {
        return Err(Unreadable::too_large("a file", MAX_FILE_BYTES));
    }
    if let Some(kind) = image::mime_type(bytes) {
        return Ok(vec![Attachment::image(name, kind, BASE64_STANDARD.encode(bytes))]);
    }
    let document =
        Reader::new(program).read(&Source { name, bytes, options: &Options::default() })?;
    let has_text = document.has_text() && document.scans.len() < document.sections.len();
    if !has_text && document.scans.len() > MAX_PICTURES {
        return Err(Unreadable::new(
            &format!(
                "is scanned, and has more than the {MAX_PICTURES} pages that a model can be shown at once"
            ),
            "Put it in a granted folder, and ask about it there.",
        ));
    }
    let mut parts = Vec::new();
    if has_text {
        let notes = document.notes.iter().map(|note| format!("\n[{note}]"));
        let mut text = Attachment::text(
            name,
            &document.mime_type,
            document.text() + &String::from_iter(notes),
        );
        text.guessed_encoding = document.guessed_encoding;
        parts.push(text);
    }
    for picture in document.pictures {
        let name = picture.page.map_or(name.to_owned(), |page| format!("{name}, page {page}"));
        parts.push(Attachment::image(name, picture.mime_type, picture.base64));
    }
    if parts.is_empty() {
        return Err(Unreadable::new("has no text", "Check that it is the right file."));
    }
    Ok(parts)
}
