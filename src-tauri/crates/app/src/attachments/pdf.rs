//! The text of a PDF.

use std::cell::Cell;
use std::panic::{catch_unwind, set_hook, take_hook};
use std::sync::Once;

use super::Unusable;

/// Readers allow this much before the header.
const HEADER_WITHIN: usize = 1_024;
/// A page of pictures with fewer letters than this has only a scanner's stamp, or its number.
const STAMP_LETTERS: usize = 30;

/// None if it is no PDF.
pub(super) fn text(bytes: &[u8]) -> Option<Result<String, Unusable>> {
    let start = position(&bytes[..bytes.len().min(HEADER_WITHIN)], b"%PDF-")?;
    // A text may mention the header, but has no end mark.
    (start == 0 || position(bytes, b"%%EOF").is_some() && position(bytes, b"endobj").is_some())
        .then(|| read(&bytes[start..]))
}

fn read(bytes: &[u8]) -> Result<String, Unusable> {
    let is_encrypted = position(bytes, b"/Encrypt").is_some();
    // One that only restricts printing or copying opens with no password.
    let pages = pages(bytes).filter(|pages| !pages.is_empty()).ok_or_else(if is_encrypted {
        Unusable::encrypted
    } else {
        Unusable::damaged
    })?;
    let has_pictures = ["/Subtype/Image", "/Subtype /Image"]
        .iter()
        .any(|mark| position(bytes, mark.as_bytes()).is_some());
    let is_scanned = |page: &String| {
        page.chars().filter(|c| c.is_alphanumeric()).count()
            < if has_pictures { STAMP_LETTERS } else { 1 }
    };
    if pages.iter().all(is_scanned) {
        let scanned = || {
            Unusable::new(
                "is scanned: its pages are pictures, with no text",
                "Run OCR on it, or attach its pages as images.",
            )
        };
        return Err(if is_encrypted { Unusable::encrypted() } else { scanned() });
    }
    let page = |(page, number): (&String, usize)| match has_pictures && is_scanned(page) {
        true => {
            format!("[Page {number} is a picture, whose words could not be read.] {}", page.trim())
        }
        false => page.trim().to_owned(),
    };
    Ok(pages.iter().zip(1..).map(page).collect::<Vec<_>>().join("\n\n"))
}

/// The library panics at some fonts. That is an answer here, and no crash to print.
fn pages(bytes: &[u8]) -> Option<Vec<String>> {
    thread_local!(static IS_READING: Cell<bool> = const { Cell::new(false) });
    static QUIETEN: Once = Once::new();
    QUIETEN.call_once(|| {
        let usual = take_hook();
        set_hook(Box::new(move |panic| {
            if !IS_READING.get() {
                usual(panic)
            }
        }));
    });
    IS_READING.set(true);
    let pages = catch_unwind(|| pdf_extract::extract_text_from_mem_by_pages(bytes));
    IS_READING.set(false);
    pages.ok()?.ok()
}

fn position(bytes: &[u8], mark: &[u8]) -> Option<usize> {
    bytes.windows(mark.len()).position(|window| window == mark)
}
