//! An Excel workbook with typed cells, a header row and fitted columns.

use std::collections::HashSet;

use errand_problem::{Problem, Result};
use rust_xlsxwriter::{
    ExcelDateTime, Format, FormatAlign, FormatBorder, Workbook, Worksheet, XlsxError,
};

use super::Written;
use super::blocks::{self, Block, Kind};
use crate::markdown;
use crate::query::Cell;
use crate::table::{Column, Grid, Spelling, Typed, Value, first_row};

const PREVIEW_ROWS: usize = 50;
const MAX_NAME_CHARS: usize = 28;
const MAX_COLUMN_PIXELS: u32 = 420;

/// Each Markdown table is a sheet, named by the heading above it. Content with none is CSV.
pub(super) fn write(content: &str, blocks: &[Block], formulas: bool) -> Result<Written> {
    let mut sheets = tables(blocks);
    if sheets.is_empty() {
        let lines = content.trim().strip_prefix("```").and_then(|rest| rest.strip_suffix("```"));
        let csv = lines.and_then(|lines| lines.split_once('\n')).map_or(content, |(_, csv)| csv);
        sheets.push(Grid::from_csv(csv).map_err(|unreadable| unreadable.of("The content"))?);
    }
    let (mut workbook, mut names) = (Workbook::new(), HashSet::new());
    let (mut notes, mut previews) = (Vec::new(), Vec::new());
    for grid in &mut sheets {
        let name = sheet_name(grid.sheet.as_deref(), &mut names);
        let sheet = workbook.add_worksheet().set_name(&name).map_err(refusal)?;
        notes.append(&mut grid.notes);
        notes.extend(fill(sheet, grid, formulas).map_err(refusal)?);
        let rows = grid.filled_rows();
        let table = markdown::table(&grid.texts(&rows[..rows.len().min(PREVIEW_ROWS + 1)]));
        let more = rows
            .len()
            .checked_sub(PREVIEW_ROWS + 2)
            .map(|more| format!("\n\nAnd {} more.", more + 1));
        previews.push(format!("## {name}\n\n{table}{}", more.unwrap_or_default()));
    }
    Ok(Written {
        bytes: workbook.save_to_buffer().map_err(refusal)?,
        markdown: previews.join("\n\n"),
        notes,
    })
}

/// A query's answer as a workbook.
pub fn xlsx_from_rows(columns: &[String], rows: &[Vec<Cell>]) -> Result<Vec<u8>> {
    let mut grid = Grid::default();
    grid.push_row(columns.iter().map(|name| Value::Text(name)));
    for row in rows {
        grid.push_row(row.iter().map(|cell| match cell {
            Cell::Text(text) => Value::Text(text),
            other => other.number().map_or(Value::Text(""), Value::Number),
        }));
    }
    let mut workbook = Workbook::new();
    fill(workbook.add_worksheet(), &grid, false)
        .and_then(|_| workbook.save_to_buffer())
        .map_err(refusal)
}

/// The same as CSV. The byte-order mark tells Excel that it is UTF-8.
pub fn csv_from_rows(columns: &[String], rows: &[Vec<Cell>]) -> Result<Vec<u8>> {
    let header = Vec::from_iter(columns.iter().cloned().map(Cell::Text));
    let mut writer = csv::WriterBuilder::new().flexible(true).from_writer(Vec::from("\u{feff}"));
    for row in [&header].into_iter().chain(rows) {
        let texts = row.iter().map(|cell| match cell {
            // A spreadsheet would run it as a formula.
            Cell::Text(text) if text.trim_start().starts_with(['=', '+', '-', '@']) => {
                format!("'{text}")
            }
            other => other.to_string(),
        });
        writer.write_record(texts).map_err(Problem::internal)?;
    }
    writer.into_inner().map_err(Problem::internal)
}

/// Text that is in no table goes to a last sheet.
fn tables(blocks: &[Block]) -> Vec<Grid> {
    let (mut sheets, mut rest, mut name) = (Vec::new(), Grid::default(), None);
    for (position, block) in blocks.iter().enumerate() {
        match (block, blocks.get(position + 1)) {
            (Block::Text { kind: Kind::Heading(_), runs, .. }, Some(Block::Table(_))) => {
                name = Some(blocks::text(runs));
            }
            (Block::Text { runs, .. }, _) => rest.push_row([Value::Text(&blocks::text(runs))]),
            (Block::Table(table), _) => {
                let mut grid = Grid::default();
                grid.sheet = name.take();
                for row in &table.rows {
                    let texts = Vec::from_iter(row.iter().map(|runs| blocks::text(runs)));
                    grid.push_row(texts.iter().map(|text| Value::Text(text)));
                }
                sheets.push(grid);
            }
            _ => {}
        }
    }
    if !sheets.is_empty() && !rest.filled_rows().is_empty() {
        rest.sheet = Some("Notes".to_owned());
        sheets.push(rest);
    }
    sheets
}

fn sheet_name(wanted: Option<&str>, taken: &mut HashSet<String>) -> String {
    let allowed = wanted.unwrap_or("").replace(['[', ']', ':', '*', '?', '/', '\\', '\''], " ");
    let short = String::from_iter(allowed.trim().chars().take(MAX_NAME_CHARS));
    let name = if short.is_empty() { format!("Sheet{}", taken.len() + 1) } else { short };
    let mut names =
        [name.clone()].into_iter().chain((2..).map(|number| format!("{name} {number}")));
    names.find(|name| taken.insert(name.to_lowercase())).unwrap_or_default()
}

/// Returns notes on the columns that could be read in two ways.
fn fill(sheet: &mut Worksheet, grid: &Grid, formulas: bool) -> Result<Vec<String>, XlsxError> {
    let rows = grid.filled_rows();
    let (title, table) = rows.split_at(first_row(grid, &rows).unwrap_or(0));
    let Some((&header, body)) = table.split_first() else { return Ok(Vec::new()) };
    let down = |row: usize| (row - rows[0]) as u32;
    for &row in title {
        for (across, value) in
            (0..=u16::MAX).zip(grid.row(row)).filter(|(_, value)| !value.is_empty())
        {
            sheet.write_string(down(row), across, value.to_string())?;
        }
    }
    let named = grid
        .filled_columns(table.iter())
        .into_iter()
        .map(|at| (at, grid.get(header, at).to_string()));
    let columns = Column::all(grid, body, named, Spelling::default());
    let bold = Format::new()
        .set_bold()
        .set_background_color("F0F0F0")
        .set_border_bottom(FormatBorder::Thin);
    // With no stored result, a spreadsheet program works each formula out when it opens the file.
    sheet.set_formula_result_default("");
    let day = Format::new().set_align(FormatAlign::Left).set_num_format("yyyy-mm-dd");
    let moment = day.clone().set_num_format("yyyy-mm-dd hh:mm:ss");
    for column in &columns {
        let across = u16::try_from(column.index).map_err(|_| XlsxError::RowColumnLimitError)?;
        let align = if column.is_numeric() { FormatAlign::Right } else { FormatAlign::Left };
        sheet.write_string_with_format(
            down(header),
            across,
            &column.name,
            &bold.clone().set_align(align),
        )?;
        let units = column.units();
        let figures =
            Format::new().set_num_format(number_format(column.decimals, units.first().copied()));
        for &row in body {
            let (down, value) = (down(row), grid.get(row, column.index));
            let as_date = |text: &str| ExcelDateTime::parse_from_str(text).ok();
            match (column.read(value), value) {
                (Typed::Empty, _) => continue,
                (_, Value::Text(text)) if formulas && text.starts_with('=') => {
                    sheet.write_formula_with_format(down, across, text, &figures)?
                }
                // Typed as it came, with all of its decimals.
                (_, Value::Number(number)) => sheet.write_number(down, across, number)?,
                (Typed::Number(number), Value::Text(text))
                    if units == ["%"] && !text.contains('%') =>
                {
                    sheet.write_number(down, across, number)?
                }
                (Typed::Number(number), _) if units.len() < 2 => {
                    let number = if units == ["%"] { number / 100.0 } else { number };
                    sheet.write_number_with_format(down, across, number, &figures)?
                }
                // A time with an offset stays text, since Excel has none.
                (Typed::Date(when), _)
                    if !when.had_more
                        && let Some(date) = as_date(&when.to_string()) =>
                {
                    sheet.write_datetime_with_format(
                        down,
                        across,
                        date,
                        if when.time.is_some() { &moment } else { &day },
                    )?
                }
                (_, Value::Text(text)) => sheet.write_string(down, across, text)?,
            };
        }
    }
    sheet.set_freeze_panes(down(header) + 1, 0)?.set_repeat_rows(down(header), down(header))?;
    sheet.set_print_fit_to_pages(1, 0).set_footer("&C&P");
    for column in &columns {
        let longest =
            table.iter().map(|row| width(grid.get(*row, column.index))).max().unwrap_or(0);
        // Room for thousands' separators and for bold.
        let pixels = (longest as u32 * 8 + 28).clamp(64, MAX_COLUMN_PIXELS);
        sheet.set_column_width_pixels(column.index as u16, pixels)?;
    }
    Ok(columns.iter().filter_map(Column::guess).collect())
}

/// In narrow letters. The library's own fitting doesn't know the width of formatted numbers, or of Chinese.
fn width(value: Value) -> usize {
    match value {
        Value::Text(text) if text.starts_with('=') => text.len().min(12),
        _ => value.to_string().lines().map(blocks::narrow_letters).max().unwrap_or(0),
    }
}

fn number_format(decimals: usize, unit: Option<&str>) -> String {
    let fraction =
        if decimals > 0 { format!(".{}", "0".repeat(decimals.min(15))) } else { String::new() };
    match unit {
        // Years and ids take no separator.
        None if decimals == 0 => "General".to_owned(),
        None => format!("#,##0{fraction}"),
        Some("%") => format!("0{fraction}%"),
        Some(sign @ ("$" | "£" | "¥" | "₹")) => format!("\"{sign}\"#,##0{fraction}"),
        Some(unit) => format!("#,##0{fraction}\" {unit}\""),
    }
}

fn refusal(error: XlsxError) -> Problem {
    Problem::invalid(
        format!("That doesn't fit in an Excel file: {error}"),
        "Shorten it, or write a .csv file.",
    )
}
