//! A file's text, in pieces that are ranked one by one.

use std::io::{self, Read};
use std::path::Path;

use cap_std::fs::Dir;
use errand_documents::{
    Cause, Options, Pictures, Reader, Section, Source, image, is_document, text,
};
use errand_platform::redact;

use crate::folders::place::MAX_FILE_BYTES;
use crate::tools::files::skipped::{MAX_SEARCHED_TEXT_BYTES, SkipReason};

/// Enough to tell a photo or a program from a document, without reading it all.
const START_BYTES: u64 = 4 << 10;
/// A passage ends at the first line end after this. A page is always one passage.
const PASSAGE_BYTES: usize = 4 << 10;
/// Longer plain text is quicker to read than to index.
const MAX_INDEXED_TEXT_BYTES: usize = 256 << 10;

#[derive(Clone)]
pub(super) struct Passage {
    pub(super) page: Option<u32>,
    pub(super) sheet: Option<String>,
    /// Within its file, page or sheet, from 1. It is 0 for the text of a web page, whose source is there too.
    pub(super) first_line: usize,
    pub(super) text: String,
}

#[derive(Default)]
pub(super) struct Extract {
    pub(super) passages: Vec<Passage>,
    pub(super) skip: Option<SkipReason>,
    pub(super) was_read: bool,
    /// Otherwise each search reads it again.
    pub(super) is_kept: bool,
    /// Of plain text.
    pub(super) bytes: usize,
}

impl From<SkipReason> for Extract {
    fn from(reason: SkipReason) -> Self {
        let is_kept = !matches!(reason, SkipReason::Unreadable | SkipReason::OverLimit);
        Self { skip: Some(reason), is_kept, ..Self::default() }
    }
}

pub(super) fn extract(root: &Dir, path: &Path, reader: &Reader) -> Extract {
    let name = path.file_name().unwrap_or_default().to_string_lossy();
    let options = Options { pictures: Pictures::None, ..Options::default() };
    let bytes = match load(root, path, &name, &options) {
        Ok(Ok(bytes)) => bytes,
        Ok(Err(reason)) => return reason.into(),
        Err(_) => return SkipReason::Unreadable.into(),
    };
    let document = match reader.read(&Source { name: &name, bytes: &bytes, options: &options }) {
        Ok(document) => document,
        Err(why) => return reason(why.cause).into(),
    };
    let text_bytes = if document.format.is_empty() { bytes.len() } else { 0 };
    let is_scanned = !document.scans.is_empty();
    let words = |section: &Section| Section {
        mark: section.mark.clone(),
        text: without_markup(&document.format, &section.text),
    };
    let mut passages =
        Vec::from_iter(document.sections.iter().map(words).flat_map(|it| split(&it)));
    // Its lines are those of its source, which people search too.
    if let Some((source, _)) = text::decode(&bytes).filter(|_| document.format == "HTML") {
        passages.iter_mut().for_each(|passage| passage.first_line = 0);
        passages.extend(split(&Section { mark: None, text: source }));
    }
    Extract {
        passages,
        skip: is_scanned
            .then_some(SkipReason::Scanned)
            .or(document.guessed_encoding.map(|_| SkipReason::GuessedEncoding)),
        was_read: document.scans.len() < document.sections.len(),
        // Files such as .env hold passwords, which are not to be copied anywhere.
        is_kept: text_bytes <= MAX_INDEXED_TEXT_BYTES && !name.starts_with('.'),
        bytes: text_bytes,
    }
}

/// The words as a reader sees them, so that a phrase is found though a part of it is bold, or breaks at a line's end.
fn without_markup(format: &str, text: &str) -> String {
    if format.is_empty() {
        return text.to_owned();
    }
    let lines = text.split_inclusive('\n');
    let text = String::from_iter(
        lines.map(|line| line.trim_start_matches('#').strip_prefix(' ').unwrap_or(line)),
    );
    let (mut plain, mut rest) = (String::with_capacity(text.len()), text.chars().peekable());
    match format {
        "spreadsheet" | "email" => plain += &text,
        "PDF" => {
            for line in text.split_inclusive('\n') {
                let is_broken =
                    plain.strip_suffix("-\n").is_some_and(|it| it.ends_with(char::is_lowercase));
                if is_broken && line.starts_with(char::is_lowercase) {
                    plain.truncate(plain.len() - 2);
                }
                plain += line;
            }
        }
        _ => {
            while let Some(c) = rest.next() {
                match c {
                    '\\' => plain.push(rest.next_if(char::is_ascii_punctuation).unwrap_or(c)),
                    '*' => {}
                    _ => plain.push(c),
                }
            }
        }
    }
    plain
}

fn reason(cause: Cause) -> SkipReason {
    match cause {
        Cause::Encrypted => SkipReason::Encrypted,
        Cause::Damaged => SkipReason::Damaged,
        Cause::TooLarge => SkipReason::TooLarge,
        Cause::UnknownFormat => SkipReason::NotText,
        Cause::Other => SkipReason::Unreadable,
    }
}

fn load(
    root: &Dir,
    path: &Path,
    name: &str,
    options: &Options,
) -> io::Result<Result<Vec<u8>, SkipReason>> {
    let (file, mut bytes) = (root.open(path)?, Vec::new());
    (&file).take(START_BYTES).read_to_end(&mut bytes)?;
    let start = Source { name, bytes: &bytes, options };
    // A PDF that starts with something else shows what it is only at its end.
    let is_document = is_document(&start) || start.has_extension(&["pdf"]);
    let limit = if is_document { MAX_FILE_BYTES } else { MAX_SEARCHED_TEXT_BYTES };
    // Even UTF-16 has no four zeros in a row.
    if image::is_picture(&bytes) || !is_document && bytes.windows(4).any(|run| run == [0; 4]) {
        return Ok(Err(SkipReason::NotText));
    } else if file.metadata()?.len() > limit {
        return Ok(Err(SkipReason::TooLarge));
    }
    file.take(limit).read_to_end(&mut bytes).map(|_| Ok(bytes))
}

fn split(Section { mark, text }: &Section) -> Vec<Passage> {
    let page = mark.as_ref().and_then(|mark| mark.page());
    let sheet = mark.as_ref().and_then(|mark| mark.sheet());
    let mut passages: Vec<Passage> = Vec::new();
    for (number, line) in (1..).zip(redact(text).split_inclusive('\n')) {
        match passages.last_mut().filter(|last| page.is_some() || last.text.len() < PASSAGE_BYTES) {
            Some(last) => last.text += line,
            None => passages.push(Passage {
                page,
                sheet: sheet.map(str::to_owned),
                first_line: number,
                text: line.to_owned(),
            }),
        }
    }
    passages
}
