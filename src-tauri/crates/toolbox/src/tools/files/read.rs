//! `read_file`

use errand_documents::{
    Document, MAX_PICTURES, Options, Pictures, Query, Source, is_document, text,
};
use errand_platform::redact;
use errand_problem::{Problem, Result};
use schemars::JsonSchema;
use serde::Deserialize;

use super::link::link;
use super::named::{Named, missing};
use super::{FileAction, FileCard, hash};
use crate::folders::place::Place;
use crate::paging::{Paging, shorten};
use crate::{Caller, Scope};

const PAGE_CHARS: usize = 100_000;
/// A model that is shown more rows than this would add them up by eye.
const MAX_TABLE_ROWS: usize = 200;
const FIRST_LINES: usize = 11;
const USE_A_QUERY: &str = "Only its first rows are shown. For totals, counts and other rows, call query_table with SQL on the table `data`.";

#[derive(Deserialize, JsonSchema)]
pub(crate) struct Read {
    #[serde(flatten)]
    file: Named,
    offset: Option<usize>,
    encoding: Option<String>,
    /// Of a PDF or a presentation, such as `3-5`.
    pages: Option<String>,
    /// Of a spreadsheet, by its name or number.
    sheet: Option<String>,
    /// Also give a PDF's pages as pictures.
    pictures: Option<bool>,
    /// Give the source of an HTML, RTF or email file, and not its Markdown.
    raw: Option<bool>,
}

pub(crate) fn read(arguments: Read, scope: &Scope) -> Result<FileCard> {
    let place = arguments.file.find(scope)?;
    let bytes = place.load()?.ok_or_else(|| missing(&place, scope))?.bytes;
    let is_script = scope.caller == Caller::Script;
    let wants_overview = !is_script && arguments.offset.is_none();
    let given = |text: &Option<String>| text.clone().filter(|text| !text.trim().is_empty());
    let options = Options {
        pages: given(&arguments.pages).map(|pages| pages.parse()).transpose()?,
        sheet: given(&arguments.sheet),
        encoding: given(&arguments.encoding)
            .map(|it| text::encoding_name(&it))
            .transpose()?
            .map(str::to_owned),
        pictures: match arguments.pictures {
            Some(true) => Pictures::All,
            None if wants_overview => Pictures::Scans,
            _ => Pictures::None,
        },
        max_rows: wants_overview.then_some(MAX_TABLE_ROWS),
        address: None,
    };
    let source = Source { name: &place.name, bytes: &bytes, options: &options };
    let mut card = FileCard::new(FileAction::Read, &place, bytes.len());
    // Scripts have always been given the source of these, which they take apart themselves.
    let is_raw = arguments
        .raw
        .unwrap_or(is_script && source.has_extension(&["html", "htm", "xhtml", "eml", "rtf"]));
    let whole = if is_document(&source) && !is_raw {
        let document = scope.reader()?.read(&source).map_err(|why| why.of(&place.name))?;
        describe(&mut card, document, &options, scope)?
    } else {
        decode(&mut card, &place, &source)?
    };
    // Before it is cut into pages, or a key might survive in two halves.
    let whole = redact(&whole);
    let is_long_table =
        source.has_extension(&["csv", "tsv"]) && whole.lines().nth(MAX_TABLE_ROWS).is_some();
    let page_chars = match wants_overview && is_long_table && card.format.is_none() {
        true => describe_table(&mut card, &source, &whole, scope)?,
        false => PAGE_CHARS,
    };
    let (text, next_offset) =
        Paging::new(arguments.offset, &scope.caller).text(&place.name, &whole, page_chars)?;
    Ok(FileCard { text: Some(text.to_owned()), next_offset, ..card })
}

fn decode(card: &mut FileCard, place: &Place, source: &Source) -> Result<String> {
    let encoding = source.options.encoding.as_deref();
    // One stray byte must not hide a whole log. An edit still refuses it, as it would write the mark back.
    let (text, format) = match place.decode(source.bytes, encoding) {
        Ok(exact) => {
            card.hash = Some(hash(source.bytes));
            exact
        }
        Err(problem) => {
            encoding.and_then(|it| text::decode_with_marks(source.bytes, it)).ok_or(problem)?
        }
    };
    card.guessed_encoding = format.guess().map(str::to_owned);
    Ok(text)
}

/// Fills in the card, and returns the document's text.
fn describe(
    card: &mut FileCard,
    document: Document,
    options: &Options,
    scope: &Scope,
) -> Result<String> {
    let is_all_scanned =
        !document.scans.is_empty() && document.scans.len() == document.sections.len();
    // A script would take no words for an empty file.
    if scope.caller == Caller::Script
        && options.pictures != Pictures::All
        && (is_all_scanned || document.format == "picture")
    {
        return Err(Problem::invalid(
            format!("{} is a picture or a scan, and has no text.", card.name),
            "Ask a model that sees images to read it.",
        ));
    }
    let text = document.text();
    let mark = document.sections.first().and_then(|section| section.mark.as_ref());
    card.page = mark.and_then(|mark| mark.page());
    card.sheet = mark.and_then(|mark| mark.sheet()).map(str::to_owned);
    card.notes.clone_from(&document.notes);
    for page in document.pictures.iter().filter_map(|picture| picture.page) {
        let why =
            if document.scans.contains(&page) { "is scanned, with no text, so it " } else { "" };
        card.notes.push(format!("Page {page} {why}is given as a picture."));
    }
    let has_unseen_pictures = document.format == "PDF" && !document.notes.is_empty();
    let is_source_text = matches!(&*document.mime_type, "text/html");
    let cites = matches!(scope.caller, Caller::Model { .. }) && card.page.is_some();
    let advice = [
        (!document.pictures.is_empty()).then(|| "Only a model that sees images can read a picture.".to_owned()),
        document.has_more_rows.then(|| USE_A_QUERY.to_owned()),
        has_unseen_pictures.then(|| format!("To see up to {MAX_PICTURES} pages, call again with their `pages` and `pictures: true`.")),
        is_source_text.then(|| "This is the page's text. For its source, call again with `raw: true`.".to_owned()),
        (document.page_count.is_none() && options.pages.is_some()).then(|| "It has no pages, so all of it was read.".to_owned()),
        cites.then(|| format!("In your answer, link to the page that you used, as in {}", link(&card.name, card.page, None))),
    ];
    card.advice.extend(advice.into_iter().flatten());
    (card.format, card.pictures) = (Some(document.format), document.pictures);
    card.guessed_encoding = document.guessed_encoding;
    Ok(text)
}

/// Notes a long table's size and columns, and returns how many of its characters to show.
fn describe_table(
    card: &mut FileCard,
    source: &Source,
    text: &str,
    scope: &Scope,
) -> Result<usize> {
    let query = Query { sql: "SELECT 1".to_owned(), max_rows: 0, spelling: Default::default() };
    // What is no table after all is read as any other text.
    let Ok(table) = scope.reader()?.query(source, query) else { return Ok(PAGE_CHARS) };
    card.notes.push(table.description);
    card.advice.push(USE_A_QUERY.to_owned());
    let lines = text.split_inclusive('\n').take(FIRST_LINES);
    Ok(lines.map(|line| line.chars().count()).sum::<usize>().min(PAGE_CHARS))
}

impl FileCard {
    pub(crate) fn cut_to_page(&mut self) -> Option<(usize, &mut Option<usize>)> {
        shorten(self.text.as_mut()?, PAGE_CHARS).then_some((PAGE_CHARS, &mut self.next_offset))
    }
}
