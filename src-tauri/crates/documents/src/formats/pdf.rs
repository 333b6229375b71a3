//! The text of a PDF. A child process reads it, since some files make the library panic, recurse or inflate without end.

mod pages;

use std::io::{self, Read};
use std::path::Path;
use std::time::Duration;

use errand_platform::process::{Child, Pipes};
use errand_problem::{Problem, Result};
use memchr::memmem::find as position;
use tokio::io::{AsyncReadExt, AsyncWriteExt};

use crate::document::{Document, MAX_TEXT_BYTES, Source};
use crate::unreadable::Unreadable;

/// The argument on which the `errand` program is to call [`read_pdf_for_parent`].
pub const PDF_READER_COMMAND: &str = "pdf-reader";

const TIMEOUT: Duration = Duration::from_secs(60);
/// JSON's escapes may double the text.
const MOST_OUTPUT: usize = 2 * MAX_TEXT_BYTES;
/// Readers allow this much before the header.
const HEADER_WITHIN: usize = 1_024;
/// A page of pictures with fewer letters than this has only a scanner's stamp, or its number.
const STAMP_LETTERS: usize = 30;

pub(super) fn read(
    &Source { bytes, program, .. }: &Source,
) -> Option<Result<Document, Unreadable>> {
    let start = position(&bytes[..bytes.len().min(HEADER_WITHIN)], b"%PDF-")?;
    // A text may mention the header, but has no end mark.
    (start == 0 || position(bytes, b"%%EOF").is_some() && position(bytes, b"endobj").is_some())
        .then(|| Ok(Document::new("application/pdf", text(&bytes[start..], program)?)))
}

fn text(bytes: &[u8], program: &Path) -> Result<String, Unreadable> {
    let is_encrypted = position(bytes, b"/Encrypt").is_some();
    // One that only restricts printing or copying opens with no password.
    let pages = tokio::runtime::Handle::current()
        .block_on(pages(bytes, program))?
        .filter(|pages| !pages.is_empty())
        .ok_or_else(if is_encrypted { Unreadable::encrypted } else { Unreadable::damaged })?;
    let has_pictures = ["/Subtype/Image", "/Subtype /Image"]
        .iter()
        .any(|mark| position(bytes, mark.as_bytes()).is_some());
    let is_scanned = |page: &String| {
        page.chars().filter(|c| c.is_alphanumeric()).count()
            < if has_pictures { STAMP_LETTERS } else { 1 }
    };
    if pages.iter().all(is_scanned) {
        let scanned = || {
            Unreadable::new(
                "is scanned: its pages are pictures, with no text",
                "Run OCR on it, or attach its pages as images.",
            )
        };
        return Err(if is_encrypted { Unreadable::encrypted() } else { scanned() });
    }
    let page = |(page, number): (&String, usize)| match has_pictures && is_scanned(page) {
        true => {
            format!("[Page {number} is a picture, whose words could not be read.] {}", page.trim())
        }
        false => page.trim().to_owned(),
    };
    Ok(pages.iter().zip(1..).map(page).collect::<Vec<_>>().join("\n\n"))
}

/// None if the child could not read it.
async fn pages(bytes: &[u8], program: &Path) -> Result<Option<Vec<String>>, Unreadable> {
    let (_child, Pipes { mut stdin, stdout, .. }) =
        Child::spawn_sealed(program.to_owned(), &[PDF_READER_COMMAND]).map_err(|problem| {
            Unreadable::new(
                &format!("was not read. {}", problem.message.trim_end_matches('.')),
                "Reinstall Errand.",
            )
        })?;
    let mut output = Vec::new();
    let exchange = async {
        stdin.write_all(bytes).await?;
        drop(stdin);
        stdout.take(MOST_OUTPUT as u64).read_to_end(&mut output).await
    };
    match errand_platform::awake::timeout(TIMEOUT, exchange).await {
        Ok(Ok(MOST_OUTPUT)) => Err(Unreadable::too_large("its text", MAX_TEXT_BYTES)),
        Ok(_) => Ok(serde_json::from_slice(&output).ok()),
        Err(_) => {
            Err(Unreadable::new("takes too long to read", "Attach only the pages that matter."))
        }
    }
}

/// Reads a PDF from standard input, and writes the text of its pages as JSON.
pub fn read_pdf_for_parent() -> Result<()> {
    #[cfg(unix)]
    {
        use rustix::process::{Resource, Rlimit, getrlimit, setrlimit};
        let memory = cfg!(target_os = "linux").then_some((Resource::Data, 1 << 30));
        for (resource, most) in
            [(Resource::Cpu, TIMEOUT.as_secs()), (Resource::Core, 0)].into_iter().chain(memory)
        {
            let most = Some(getrlimit(resource).maximum.map_or(most, |allowed| allowed.min(most)));
            setrlimit(resource, Rlimit { current: most, maximum: most })
                .map_err(Problem::internal)?;
        }
    }
    let mut bytes = Vec::new();
    io::stdin().read_to_end(&mut bytes).map_err(Problem::internal)?;
    let pages = pages::read(&bytes, MOST_OUTPUT).map_err(Problem::internal)?;
    let mut output = io::stdout().lock();
    serde_json::to_writer(&mut output, &pages).map_err(Problem::internal)?;
    io::Write::flush(&mut output).map_err(Problem::internal)
}
