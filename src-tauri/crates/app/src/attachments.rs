//! Files as a model can take them: text, or an image. What can't be used is refused before anything is sent.

mod scale;

use std::fs::File;
use std::io::Read;
use std::path::Path;

use base64::Engine;
use base64::prelude::BASE64_STANDARD;
use errand_agent::Attachment;
use errand_documents::{MAX_TEXT_BYTES, Source, Unreadable, image};
use errand_platform::{blocking, redact, text};
use errand_problem::{Problem, Result};

use crate::config::Config;

pub(crate) use scale::scaled_down;

const MAX_FILE_BYTES: usize = 25 << 20;
pub(crate) const MAX_IMAGE_BYTES: usize = 10 << 20;
const MAX_NAME_CHARS: usize = 300;

/// `data` is its bytes, as base64.
pub(crate) async fn from_base64(config: &Config, name: String, data: String) -> Result<Attachment> {
    extract(config, name, move |name| {
        if data.len() > MAX_FILE_BYTES.div_ceil(3) * 4 {
            return Err(Unreadable::too_large("a file", MAX_FILE_BYTES).of(name));
        }
        BASE64_STANDARD.decode(data.trim()).map_err(|_| Unreadable::damaged().of(name))
    })
    .await
}

pub(crate) async fn from_file(config: &Config, path: &Path) -> Result<Attachment> {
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
) -> Result<Attachment> {
    let program = config.program().to_owned();
    blocking(move || {
        convert(&name, &read(&name)?, &program)
            .map_err(|unreadable| unreadable.of(&name))
            .and_then(checked)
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

fn convert(name: &str, bytes: &[u8], program: &Path) -> Result<Attachment, Unreadable> {
    if bytes.len() > MAX_FILE_BYTES {
        return Err(Unreadable::too_large("a file", MAX_FILE_BYTES));
    }
    if let Some(kind) = image::mime_type(bytes) {
        return Ok(Attachment::image(name, kind, BASE64_STANDARD.encode(bytes)));
    }
    let document = errand_documents::read(&Source::new(name, bytes, program))?;
    let mut attachment = Attachment::text(name, document.mime_type, document.text);
    attachment.guessed_encoding = document.guessed_encoding.map(str::to_owned);
    if attachment.text.trim().is_empty() {
        return Err(Unreadable::new("has no text", "Check that it is the right file."));
    }
    Ok(attachment)
}
