//! The formats. To add one, write a module with `claims` and `read`, and list it in `formats!`.

mod container;
mod html;
mod letter;
mod mail;
mod office;
mod outlook;
mod pdf;
mod picture;
mod prose;
mod sheets;
mod slides;
mod word;

use crate::document::Document;
use crate::source::Source;
use crate::table::Grid;
use crate::unreadable::Unreadable;

/// Two functions and not one table, so that the window's program, which never parses, links no parser.
macro_rules! formats {
    ($($format:ident),*) => {
        /// Whether it is anything but plain text. Only a file's start is looked at, and nothing is parsed.
        pub fn is_document(source: &Source) -> bool {
            $($format::claims(source))||*
        }

        /// For the sealed child alone.
        pub(crate) fn read(source: &Source) -> Result<Document, Unreadable> {
            $(if $format::claims(source) {
                return $format::read(source);
            })*
            plain(source)
        }
    };
}

formats!(picture, container, pdf, prose, mail, html);

/// Text, code and CSV, which are given as they are.
pub(crate) fn plain(source: &Source) -> Result<Document, Unreadable> {
    let (text, format) = source.text()?;
    let mime_type = if source.has_extension(&["csv"]) { "text/csv" } else { "text/plain" };
    let guessed_encoding = format.guess().map(str::to_owned);
    Ok(Document { guessed_encoding, ..Document::new("", mime_type).with_text(text) })
}

/// The cells of a sheet, of a web page's largest table, or of CSV.
pub(crate) fn grid(source: &Source) -> Result<Grid, Unreadable> {
    let no_table = || {
        Unreadable::new("is not a table", "Use a CSV file or a spreadsheet, or read it as text.")
    };
    if container::claims(source) {
        return container::is_workbook(source)?
            .then(|| sheets::grid(source))
            .ok_or_else(no_table)?;
    } else if is_document(source) && !html::claims(source) {
        return Err(no_table());
    }
    let (text, format) = source.text()?;
    let mut grid = match html::claims(source) {
        true => html::grid(&text).ok_or_else(no_table)?,
        false => Grid::from_csv(&text)?,
    };
    grid.notes.extend(format.guess().map(|name| format!("The encoding was guessed: {name}.")));
    Ok(grid)
}
