//! Files as a model can take them: text, or an image. What can't be used is refused before anything is sent.

mod pdf;
mod scale;
mod word;

use std::fs::File;
use std::io::Read;
use std::path::{Path, PathBuf};

use base64::Engine;
use base64::prelude::BASE64_STANDARD;
use errand_agent::Attachment;
use errand_platform::{blocking, redact, text};
use errand_problem::{Problem, Result};

use crate::{App, Event};
pub use pdf::{PDF_READER_COMMAND, read_pdf_for_parent};
pub(crate) use scale::scaled_down;

const MAX_FILE_BYTES: usize = 25 << 20;
pub(crate) const MAX_IMAGE_BYTES: usize = 10 << 20;
const MAX_TEXT_BYTES: usize = 4 << 20;
const MAX_NAME_CHARS: usize = 300;

const WORD: &str = "application/vnd.openxmlformats-officedocument.wordprocessingml.document";
const IMAGES: [(&[u8], &str); 4] = [
    (b"\x89PNG\r\n", "image/png"),
    (b"\xff\xd8\xff", "image/jpeg"),
    (b"GIF87a", "image/gif"),
    (b"GIF89a", "image/gif"),
];

/// Why a file can't be attached. The first completes "NAME …".
pub(crate) struct Unusable(String, &'static str);

impl Unusable {
    fn new(what: &str, fix: &'static str) -> Self {
        Self(what.to_owned(), fix)
    }

    fn too_large(what: &str, limit: usize) -> Self {
        Self(
            format!("is too large: the limit for {what} is {} MiB", limit >> 20),
            "Attach a smaller one, or only the part that matters.",
        )
    }

    fn encrypted() -> Self {
        Self::new("is encrypted", "Save a copy with no password, and attach that.")
    }

    fn damaged() -> Self {
        Self::new(
            "is damaged, or uses a feature that Errand can't read",
            "Save it again, or paste its text.",
        )
    }

    fn unknown() -> Self {
        Self::new(
            "is of a kind that Errand can't read",
            "Attach text, code, CSV, PDF, Word (.docx), or a PNG, JPEG, GIF or WebP image.",
        )
    }

    fn of(self, name: &str) -> Problem {
        Problem::invalid(format!("{name} {}.", self.0), self.1)
    }
}

impl App {
    /// Makes an attachment of a file that was pasted or picked. `data` is its bytes, as base64.
    pub(crate) async fn read_attachment(&self, name: String, data: String) -> Result<Attachment> {
        self.extract(name, move |name| {
            if data.len() > MAX_FILE_BYTES.div_ceil(3) * 4 {
                return Err(Unusable::too_large("a file", MAX_FILE_BYTES).of(name));
            }
            BASE64_STANDARD.decode(data.trim()).map_err(|_| Unusable::damaged().of(name))
        })
        .await
    }

    pub async fn attach_file(&self, path: &Path) -> Result<Attachment> {
        let name = path.file_name().unwrap_or(path.as_os_str()).to_string_lossy().into_owned();
        let path = path.to_owned();
        self.extract(name, move |name| {
            if path.is_dir() {
                return Err(Unusable::new(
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

    /// For files that were dropped on the window. The page hears of their contents, and never names a path.
    pub async fn announce_dropped(&self, paths: Vec<PathBuf>) {
        let (mut attachments, mut problems) = (Vec::new(), Vec::new());
        for path in paths {
            match self.attach_file(&path).await {
                Ok(attachment) => attachments.push(attachment),
                Err(problem) => problems.push(problem),
            }
        }
        self.0.events.emit(Event::Dropped { attachments, problems });
    }

    async fn extract(
        &self,
        name: String,
        read: impl FnOnce(&str) -> Result<Vec<u8>> + Send + 'static,
    ) -> Result<Attachment> {
        let program = self.0.program.clone();
        blocking(move || {
            convert(&name, &read(&name)?, &program)
                .map_err(|unusable| unusable.of(&name))
                .and_then(checked)
        })
        .await
    }
}

/// An attachment that came back from a caller, held to the same limits.
pub(crate) fn checked(mut attachment: Attachment) -> Result<Attachment> {
    attachment.name =
        text::clip(&redact(&attachment.name.replace(char::is_control, " ")), MAX_NAME_CHARS);
    if attachment.text.len() > MAX_TEXT_BYTES {
        return Err(Unusable::too_large("its text", MAX_TEXT_BYTES).of(&attachment.name));
    }
    if attachment.image.as_ref().is_some_and(|image| image.len() > MAX_IMAGE_BYTES.div_ceil(3) * 4)
    {
        return Err(Unusable::too_large("an image", MAX_IMAGE_BYTES).of(&attachment.name));
    }
    attachment.text = redact(&attachment.text);
    Ok(attachment)
}

pub(crate) fn image_type(bytes: &[u8]) -> Option<&'static str> {
    let is_webp = bytes.starts_with(b"RIFF") && bytes.get(8..12) == Some(b"WEBP");
    IMAGES
        .iter()
        .find(|(start, _)| bytes.starts_with(start))
        .map(|(_, kind)| *kind)
        .or(is_webp.then_some("image/webp"))
}

/// The kind goes by the bytes, since names lie.
fn convert(name: &str, bytes: &[u8], program: &Path) -> Result<Attachment, Unusable> {
    if bytes.len() > MAX_FILE_BYTES {
        return Err(Unusable::too_large("a file", MAX_FILE_BYTES));
    }
    if let Some(kind) = image_type(bytes) {
        return Ok(Attachment::image(name, kind, BASE64_STANDARD.encode(bytes)));
    }
    let attachment = if let Some(text) = pdf::text(bytes, program) {
        Attachment::text(name, "application/pdf", text?)
    } else if let Some(text) = word::text(bytes, MAX_TEXT_BYTES) {
        Attachment::text(name, WORD, text?)
    } else {
        let (text, format) = text::decode(bytes).ok_or_else(Unusable::unknown)?;
        let kind = if name.to_lowercase().ends_with(".csv") { "text/csv" } else { "text/plain" };
        let mut attachment = Attachment::text(name, kind, text);
        attachment.guessed_encoding = format.guess().map(str::to_owned);
        attachment
    };
    if attachment.text.trim().is_empty() {
        return Err(Unusable::new("has no text", "Check that it is the right file."));
    }
    Ok(attachment)
}
