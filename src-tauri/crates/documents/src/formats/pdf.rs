//! PDF files, page by page. A page with no text is drawn as a picture.

mod annotations;
mod bidi;
mod layout;
mod lines;
mod render;
mod spans;

use memchr::memmem::find as position;
use pdf_oxide::PdfDocument;
use pdf_oxide::converters::ConversionOptions;
use pdf_oxide::layout::TextSpan;
use unicode_normalization::UnicodeNormalization;

use crate::document::{Document, Mark, Section};
use crate::pages::Pages;
use crate::source::{MAX_PICTURES, Pictures, Source};
use crate::unreadable::Unreadable;
use annotations::Annotations;

/// Readers allow this much before the header.
const HEADER_WITHIN: usize = 1_024;
/// A page of pictures with fewer letters than this has only a scanner's stamp, or its number.
const STAMP_LETTERS: usize = 30;
/// In square points: a twentieth of a page. A smaller picture is a logo or the like.
const LARGE_PICTURE: f32 = 25_000.0;

pub(super) fn claims(&Source { bytes, .. }: &Source) -> bool {
    // A text may mention the header, but has no end mark.
    header(bytes).is_some_and(|start| {
        start == 0 || position(bytes, b"%%EOF").is_some() && position(bytes, b"endobj").is_some()
    })
}

fn header(bytes: &[u8]) -> Option<usize> {
    position(&bytes[..bytes.len().min(HEADER_WITHIN)], b"%PDF-")
}

pub(super) fn read(source: &Source) -> Result<Document, Unreadable> {
    let bytes = &source.bytes[header(source.bytes).unwrap_or(0)..];
    let (file, count) = open(bytes)?;
    let mut document = Document::new("PDF", "application/pdf");
    document.page_count = Some(count);
    let has_pictures = position(bytes, b"/Image").is_some();
    let wanted = source.pages(count, "page")?;
    let (mut illustrated, mut damaged) = (Vec::new(), Vec::new());
    for &number in &wanted {
        let index = number as usize - 1;
        let text = page_text(&file, index).unwrap_or_else(|_| {
            damaged.push(number);
            String::new()
        });
        let has_large_picture = has_pictures && has_large_picture(&file, index);
        let is_blank =
            || file.get_page_content_data(index).is_ok_and(|it| it.trim_ascii().is_empty());
        let letters = text.chars().filter(|c| c.is_alphanumeric()).count();
        let unknown = text.chars().filter(|c| matches!(c, '\u{fffd}' | '\u{e000}'..='\u{f8ff}'));
        let least = if has_large_picture { STAMP_LETTERS } else { 1 };
        if letters < least.max(unknown.count()) && !is_blank() {
            document.scans.push(number);
        } else if has_large_picture {
            illustrated.push(number);
        }
        document.sections.push(Section { mark: Some(Mark::Page(number)), text });
    }
    if damaged.len() == wanted.len() {
        return Err(Unreadable::damaged());
    }
    if source.options.pages.is_none() {
        annotations::add_other_fields(&file, &mut document);
    }
    let drawn = match source.options.pictures {
        Pictures::None => &[][..],
        Pictures::Scans => &document.scans,
        Pictures::All => &wanted,
    };
    document.pictures = render::pages(bytes, &drawn[..drawn.len().min(MAX_PICTURES)])?;
    let is_unseen = |page: &u32| !document.pictures.iter().any(|it| it.page == Some(*page));
    let note = |what: &str, pages: &[u32]| {
        let pages = Vec::from_iter(pages.iter().copied().filter(is_unseen));
        let noun = if pages.len() == 1 { "page" } else { "pages" };
        (!pages.is_empty()).then(|| format!("Not read: {what} {noun} {}.", Pages::from_iter(pages)))
    };
    let notes = [
        note("the scanned", &document.scans),
        note("the pictures on", &illustrated),
        note("the damaged", &damaged),
        position(bytes, b"/EmbeddedFile").map(|_| "Not read: the files attached to it.".into()),
    ];
    document.notes.extend(notes.into_iter().flatten());
    Ok(document)
}

/// The file and its number of pages. One that only restricts printing or copying opens with no password.
fn open(bytes: &[u8]) -> Result<(PdfDocument, u32), Unreadable> {
    let failure = || match position(bytes, b"/Encrypt") {
        Some(_) => Unreadable::encrypted(),
        None => Unreadable::damaged(),
    };
    let file = PdfDocument::from_bytes(bytes.to_vec()).map_err(|_| failure())?;
    if file.is_encrypted() && !file.is_authenticated() {
        return Err(Unreadable::encrypted());
    }
    let count = file.page_count().ok().filter(|count| *count > 0).ok_or_else(failure)?;
    Ok((file, count as u32))
}

fn page_text(file: &PdfDocument, index: usize) -> pdf_oxide::Result<String> {
    let mut spans = file.extract_spans(index)?;
    let mut annotations = Annotations::of(file, index)?;
    let text = if is_horizontal(&spans) {
        spans = spans::prepare(spans);
        // A form's labels are drawn in any order.
        if !annotations.fields.is_empty() || spans::is_drawn_by_column(&spans) {
            spans::sort_by_row(&mut spans);
        }
        let spans = bidi::in_reading_order(spans, || file.extract_chars(index))?;
        let mut lines = lines::from_spans(spans, &mut annotations.links);
        annotations.fields.drain(..).for_each(|field| lines::insert(&mut lines, field));
        layout::markdown(&lines)
    } else {
        let options = ConversionOptions {
            extract_tables: false,
            include_form_fields: false,
            ..ConversionOptions::default()
        };
        file.extract_text_with_options(index, &options)?
    };
    Ok(without_ligatures(format!("{}\n\n{}", text.trim(), annotations.rest()).trim()))
}

/// Errand lays out such pages itself: the library's own Markdown drops full stops, and runs footnote marks into figures.
fn is_horizontal(spans: &[TextSpan]) -> bool {
    let turned = spans.iter().filter(|span| span.wmode != 0);
    turned.count() * 2 <= spans.len()
}

fn has_large_picture(file: &PdfDocument, index: usize) -> bool {
    let pictures = file.page_image_handles(index).unwrap_or_default();
    pictures.iter().map(|it| (it.bbox.width * it.bbox.height).abs()).sum::<f32>() > LARGE_PICTURE
}

/// Turns ﬁ and Arabic's joined forms into the letters that people type and search for.
fn without_ligatures(text: &str) -> String {
    let mut plain = String::with_capacity(text.len());
    for c in text.chars() {
        match c {
            '\u{fb00}'..='\u{fdff}' | '\u{fe70}'..='\u{fefc}' | '\u{2f00}'..='\u{2fd5}' => {
                plain.extend(c.nfkc())
            }
            _ => plain.push(c),
        }
    }
    plain
}
