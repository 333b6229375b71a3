//! Finds the table in a file as people save it: under a title, with empty rows, and with a total at its end.

mod column;
mod dates;
mod grid;
mod numbers;
mod sql;
mod summaries;

use std::collections::HashSet;

use errand_platform::text::counted;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use crate::pages::Pages;
use crate::unreadable::Unreadable;
pub(crate) use column::{Column, Typed};
pub use dates::DateOrder;
pub(crate) use grid::{Grid, Value};
pub use numbers::DecimalMark;
pub(crate) use numbers::spell as spell_number;
pub(crate) use sql::run;

const MAX_COLUMNS: usize = 1_000;
const HEADER_WITHIN: usize = 50;

/// How to read a value that could mean two things. With none, the other values decide.
#[derive(Debug, Clone, Copy, Default, Serialize, Deserialize, JsonSchema)]
pub struct Spelling {
    /// How to read 03/04/2026, if a result says that it guessed.
    pub date_order: Option<DateOrder>,
    /// How to read 1,234, if a result says that it guessed.
    pub decimal_mark: Option<DecimalMark>,
}

pub(crate) struct Table {
    /// The grid's rows that hold data.
    rows: Vec<usize>,
    columns: Vec<Column>,
    notes: Vec<String>,
}

impl Table {
    pub(crate) fn new(grid: &Grid, spelling: Spelling) -> Result<Self, Unreadable> {
        let (mut rows, mut notes) = (grid.filled_rows(), Vec::new());
        let Some(start) = first_row(grid, &rows) else {
            return Err(Unreadable::new("has no rows", "Check that it is the right file."));
        };
        let header = Some(rows[start]).filter(|row| is_header(grid, *row));
        let mut leave_out = |what: &str, rows: &[usize]| {
            let numbers = Pages::from_iter(rows.iter().take(20).map(|row| *row as u32 + 1));
            let (count, more) =
                (counted(rows.len(), "row"), if rows.len() > 20 { ", …" } else { "" });
            let noun = if rows.len() == 1 { "row" } else { "rows" };
            let note = format!("Left out {count} {what} ({noun} {numbers}{more}).");
            notes.extend((!rows.is_empty()).then_some(note));
        };
        leave_out("above the table", &rows[..start]);
        rows.drain(..start + usize::from(header.is_some()));
        let is_repeat = |row: &mut usize| header.is_some_and(|it| grid.row(it).eq(grid.row(*row)));
        leave_out("with the header again", &Vec::from_iter(rows.extract_if(.., is_repeat)));
        leave_out("with a total", &summaries::labelled(grid, &mut rows));

        let used = grid.filled_columns(header.iter().chain(&rows));
        if used.len() > MAX_COLUMNS {
            let what = format!("has more than the limit of {MAX_COLUMNS} columns");
            return Err(Unreadable::new(&what, "Use only the columns that matter."));
        }
        let mut taken = HashSet::new();
        let name = |index| {
            let text = header.map(|row| grid.get(row, index).to_string()).unwrap_or_default();
            let text = Vec::from_iter(text.split_whitespace()).join(" ");
            let name = if text.is_empty() { format!("column{}", index + 1) } else { text };
            let numbered = (2..).map(|number| format!("{name} {number}"));
            let mut names = [name.clone()].into_iter().chain(numbered);
            (index, names.find(|name| taken.insert(name.to_lowercase())).unwrap_or_default())
        };
        let named = Vec::from_iter(used.into_iter().map(name));
        let mut columns = Column::all(grid, &rows, named.iter().cloned(), spelling);
        let dates = columns.iter().find(|column| column.is_dated());
        let footer =
            dates.map(|dates| summaries::undated_end(grid, &mut rows, dates)).unwrap_or_default();
        if !footer.is_empty() {
            leave_out("at the end, with no date", &footer);
            columns = Column::all(grid, &rows, named.into_iter(), spelling);
        }
        if header.is_none() {
            notes.push("It has no header row, so its columns are named by number.".to_owned());
        }
        notes.extend(columns.iter().flat_map(Column::notes));
        Ok(Self { rows, columns, notes })
    }

    pub(crate) fn describe(&self) -> String {
        let column = |column: &Column| format!("{} ({})", quoted(&column.name), column.type_name());
        let columns = Vec::from_iter(self.columns.iter().map(column)).join(", ");
        format!("The table has {}, and these columns: {columns}.", counted(self.rows.len(), "row"))
    }
}

pub(crate) fn is_number(text: &str) -> bool {
    numbers::parse(text).is_some()
}

fn quoted(name: &str) -> String {
    format!("\"{}\"", name.replace('"', "\"\""))
}

/// The position in `rows` at which the table starts. A title, or an account's number, fills fewer cells than its rows.
pub(crate) fn first_row(grid: &Grid, rows: &[usize]) -> Option<usize> {
    let width = |row: &usize| grid.row(*row).filter(|value| !value.is_empty()).count();
    let mut widths = Vec::from_iter(rows.iter().take(4 * HEADER_WITHIN).map(width));
    widths.sort_unstable();
    let usual = *widths.get(widths.len() * 3 / 4)?;
    let start = &rows[..rows.len().min(HEADER_WITHIN)];
    let is_wide = |row: &usize| width(row) * 3 >= usual * 2;
    let first = start.iter().position(is_wide).unwrap_or(0);
    // Lines such as "Account, 123" may be nearly as wide, but the header after them is wider.
    let header = (first..start.len())
        .take_while(|at| *at == first || width(&start[at - 1]) < usual)
        .filter(|at| width(&start[*at]) >= usual && is_header(grid, start[*at]))
        .last();
    // A first column often has no heading.
    let lacks_a_heading = |at: &usize| {
        let row = start[*at];
        grid.get(row, 0).is_empty() && width(&row) + 1 == usual && is_header(grid, row)
    };
    let above = first.checked_sub(1).filter(|_| header.is_none());
    above.into_iter().chain([first]).find(lacks_a_heading).or(header).or(Some(first))
}

/// It holds words. Years and months may follow the first of them, as in a budget.
fn is_header(grid: &Grid, row: usize) -> bool {
    let is_heading = |(index, value): (usize, Value)| {
        let text = value.to_string();
        let is_year = text.parse().is_ok_and(|year: u16| (1900..2100).contains(&year));
        match (numbers::parse(&text), dates::parse(&text)) {
            (None, None) => true,
            (Some(_), _) => index > 0 && is_year,
            (None, Some(_)) => {
                index > 1 || index == 1 && dates::parse(&grid.get(row, 2).to_string()).is_some()
            }
        }
    };
    grid.row(row).enumerate().all(is_heading)
}

#[cfg(test)]
mod tests;
