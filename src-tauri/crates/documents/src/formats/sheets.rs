//! Excel and OpenDocument spreadsheets.

use std::io::Cursor;

use calamine::{
    Data, DataType, ExcelDateTime, OdsError, Reader, SheetType, SheetVisible, Sheets, XlsError,
};
use errand_platform::text::counted;

use super::office::pictures_note;
use crate::document::{Document, Mark, Section};
use crate::markdown;
use crate::source::Source;
use crate::table::{Grid, Spelling, Table, Value};
use crate::unreadable::Unreadable;

const FIRST_ROWS: usize = 10;

type Workbook<'a> = Sheets<Cursor<&'a [u8]>>;

pub(super) fn read(source: &Source) -> Result<Document, Unreadable> {
    let mut workbook = open(source.bytes)?;
    let mut document = Document::new("spreadsheet", mime_type(&workbook));
    document.sheets = names(&workbook);
    document.notes.extend(pictures_note(source.bytes));
    let wanted = named(source, &document.sheets)?;
    for name in wanted.map_or_else(|| document.sheets.clone(), |name| vec![name]) {
        let mut grid = cells(&mut workbook, &name)?;
        document.notes.append(&mut grid.notes);
        let mut rows = grid.filled_rows();
        let mut overview = String::new();
        if source.options.max_rows.is_some_and(|most| rows.len() > most) {
            let table = Table::new(&grid, Spelling::default())?;
            overview = format!("{} Its first rows:\n\n", table.describe());
            document.has_more_rows = true;
            rows.truncate(FIRST_ROWS + 1);
        }
        let text = overview + &markdown::table(&grid.texts(&rows));
        document.sections.push(Section { mark: Some(Mark::Sheet(name)), text });
    }
    Ok(document)
}

/// The sheet that is named, or else the first that has anything in it.
pub(super) fn grid(source: &Source) -> Result<Grid, Unreadable> {
    let mut workbook = open(source.bytes)?;
    let all = names(&workbook);
    if let Some(name) = named(source, &all)? {
        return cells(&mut workbook, &name);
    }
    for name in &all {
        let mut grid = cells(&mut workbook, name)?;
        if !grid.filled_rows().is_empty() {
            let note = || format!("Only the sheet {name} was used, of: {}.", all.join(", "));
            grid.notes.extend((all.len() > 1).then(note));
            return Ok(grid);
        }
    }
    Ok(Grid::default())
}

fn open(bytes: &[u8]) -> Result<Workbook<'_>, Unreadable> {
    calamine::open_workbook_auto_from_rs(Cursor::new(bytes)).map_err(|_| {
        // Its own error doesn't say why each of its formats failed.
        let is_locked = matches!(calamine::Xls::new(Cursor::new(bytes)), Err(XlsError::Password))
            || matches!(calamine::Ods::new(Cursor::new(bytes)), Err(OdsError::Password));
        if is_locked { Unreadable::encrypted() } else { Unreadable::damaged() }
    })
}

fn mime_type(workbook: &Workbook) -> &'static str {
    match workbook {
        Sheets::Ods(_) => "application/vnd.oasis.opendocument.spreadsheet",
        Sheets::Xlsx(_) => "application/vnd.openxmlformats-officedocument.spreadsheetml.sheet",
        _ => "application/vnd.ms-excel",
    }
}

fn names(workbook: &Workbook) -> Vec<String> {
    let sheets = workbook.sheets_metadata().iter();
    sheets.filter(|sheet| sheet.typ == SheetType::WorkSheet).map(|it| it.name.clone()).collect()
}

/// By its name in any letter case, or by its number.
fn named(source: &Source, all: &[String]) -> Result<Option<String>, Unreadable> {
    let Some(wanted) = source.options.sheet.as_deref().map(str::trim) else { return Ok(None) };
    let by_name = all.iter().find(|name| name.trim().to_lowercase() == wanted.to_lowercase());
    let by_number = || all.get(wanted.parse::<usize>().ok()?.checked_sub(1)?);
    by_name.or_else(by_number).cloned().map(Some).ok_or_else(|| {
        let fix = format!("Name one of its sheets: {}.", all.join(", "));
        Unreadable::new(&format!("has no sheet {wanted}"), &fix)
    })
}

fn cells(workbook: &mut Workbook, name: &str) -> Result<Grid, Unreadable> {
    let mut range = workbook.worksheet_range(name).map_err(|_| Unreadable::damaged())?;
    let mut grid = Grid::default();
    // Some programs write formulas and leave it to the next one to work them out.
    let formulas = workbook.worksheet_formula(name).unwrap_or_default();
    let (top, left) = formulas.start().unwrap_or_default();
    // One formula may well give an empty text, but not all of them.
    let is_blank = |(row, column, _)| {
        range
            .get_value((top + row as u32, left + column as u32))
            .is_none_or(|it| it.to_string().is_empty())
    };
    let (is_unsolved, mut unsolved) = (formulas.used_cells().all(is_blank), 0);
    for (row, column, formula) in formulas.used_cells() {
        let position = (top + row as u32, left + column as u32);
        let is_inside = range.start().is_none_or(|it| it.0 <= position.0 && it.1 <= position.1);
        if range
            .get_value(position)
            .is_none_or(|value| *value == Data::Empty || is_unsolved && value.is_string())
        {
            unsolved += 1;
            if is_inside {
                range.set_value(position, Data::String(format!("={formula}")));
            }
        }
    }
    if unsolved > 0 {
        let count = counted(unsolved, "formula");
        grid.notes.push(format!(
            "The sheet {name} holds no value for {count}. Open it in a spreadsheet program, and save it."
        ));
    }
    let sheet = workbook.sheets_metadata().iter().find(|sheet| sheet.name == name);
    if sheet.is_some_and(|sheet| sheet.visible != SheetVisible::Visible) {
        grid.notes.push(format!("The sheet {name} is hidden."));
    }
    grid.sheet = Some(name.to_owned());
    // Rows keep the numbers that the user sees.
    (0..range.start().unwrap_or_default().0).for_each(|_| grid.push_row([]));
    for row in range.rows() {
        let texts = Vec::from_iter(row.iter().map(spelled));
        grid.push_row(row.iter().zip(&texts).map(|(cell, text)| match cell {
            Data::Int(number) => Value::Number(*number as f64),
            Data::Float(number) => Value::Number(*number),
            Data::String(text) => Value::Text(text),
            _ => Value::Text(text),
        }));
    }
    Ok(grid)
}

/// A cell that is neither a number nor a text.
fn spelled(cell: &Data) -> String {
    match cell {
        Data::DateTime(time) => date(time),
        Data::DateTimeIso(time) => time.trim_end_matches("T00:00:00").replace('T', " "),
        Data::DurationIso(_) | Data::Bool(_) | Data::Error(_) => cell.to_string(),
        _ => String::new(),
    }
}

fn date(time: &ExcelDateTime) -> String {
    if time.is_duration() || time.as_f64() < 1.0 {
        let seconds = (time.as_f64().abs() * 86_400.0).round() as u64;
        let sign = if time.as_f64() < 0.0 { "-" } else { "" };
        return format!("{sign}{:02}:{:02}:{:02}", seconds / 3600, seconds / 60 % 60, seconds % 60);
    }
    match time.to_ymd_hms_milli() {
        (year, month, day, 0, 0, 0, _) => format!("{year:04}-{month:02}-{day:02}"),
        (year, month, day, hour, minute, second, _) => {
            format!("{year:04}-{month:02}-{day:02} {hour:02}:{minute:02}:{second:02}")
        }
    }
}
