//! `show_chart`

use std::fmt;

use errand_documents::{Cell, Spelling};
use errand_problem::{Problem, Result};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use ts_rs::TS;

use super::files::{self, TableCard, TableQuestion};
use crate::Scope;

const MAX_SERIES: usize = 8;
const MAX_POINTS: usize = 1_000;

#[derive(Deserialize, JsonSchema)]
pub(super) struct Arguments {
    kind: ChartKind,
    title: Option<String>,
    /// A CSV file or spreadsheet.
    path: Option<String>,
    /// SQLite, on the table `data`. Select the labels first, and then a column for each series.
    sql: Option<String>,
    sheet: Option<String>,
    #[serde(flatten)]
    spelling: Spelling,
    /// With `rows`, in place of a file.
    columns: Option<Vec<String>>,
    /// Each is a label and its numbers, such as ["May", 12.5].
    #[schemars(with = "Option<Vec<Vec<serde_json::Value>>>")]
    rows: Option<Vec<Vec<Cell>>>,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize, JsonSchema, TS)]
#[serde(rename_all = "snake_case")]
#[non_exhaustive]
pub enum ChartKind {
    Bar,
    Line,
    Pie,
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, JsonSchema, TS)]
#[non_exhaustive]
pub struct ChartCard {
    pub kind: ChartKind,
    pub title: Option<String>,
    /// Its first column holds the labels, and each other one a series.
    pub table: TableCard,
}

pub(super) fn show(arguments: Arguments, scope: &Scope) -> Result<ChartCard> {
    let Arguments { kind, title, path, sql, sheet, spelling, columns, rows } = arguments;
    let mut table = match (path, sql, rows.filter(|rows| !rows.is_empty())) {
        (Some(path), Some(sql), _) => {
            files::query(TableQuestion { path, sql, sheet, encoding: None, spelling }, scope)?
        }
        (.., Some(rows)) => given(columns, rows)?,
        _ => {
            return Err(Problem::invalid(
                "The chart has no data.",
                "Call again with `path` and `sql`, or with `rows`.",
            ));
        }
    };
    spread_series(&mut table);
    check(kind, &mut table)?;
    Ok(ChartCard { kind, title: title.filter(|title| !title.trim().is_empty()), table })
}

fn given(columns: Option<Vec<String>>, rows: Vec<Vec<Cell>>) -> Result<TableCard> {
    let width = rows.first().map_or(0, Vec::len);
    let numbered =
        |column| if column == 0 { "Label".to_owned() } else { format!("Value {column}") };
    let columns = columns.unwrap_or_else(|| (0..width).map(numbered).collect());
    if let Some(row) = rows.iter().position(|row| row.len() != columns.len()) {
        let message =
            format!("Row {} does not have {} cells, one for each column.", row + 1, columns.len());
        return Err(Problem::invalid(message, "Call again with null for each missing value."));
    }
    Ok(TableCard { columns, row_count: rows.len(), rows, query: None, notes: Vec::new() })
}

/// Rows of month, category and sum, as GROUP BY gives them, become a series for each category.
fn spread_series(table: &mut TableCard) {
    let is_name =
        |row: &Vec<Cell>| matches!(&row[1], name @ Cell::Text(_) if name.number().is_none());
    if table.columns.len() != 3
        || table.row_count > table.rows.len()
        || !table.rows.iter().any(is_name)
    {
        return;
    }
    let (mut columns, mut rows) = (vec![table.columns[0].clone()], Vec::<Vec<Cell>>::new());
    for row in &table.rows {
        let name =
            Some(row[1].to_string()).filter(|name| !name.is_empty()).unwrap_or("(none)".into());
        let across =
            columns.iter().skip(1).position(|own| *own == name).map_or(columns.len(), |at| at + 1);
        columns.extend((across == columns.len()).then_some(name));
        let down = rows.iter().position(|own| own[0] == row[0]).unwrap_or(rows.len());
        rows.extend((down == rows.len()).then(|| vec![row[0].clone()]));
        rows[down].resize(columns.len(), Cell::Empty);
        // Two values for one point are not sums yet, and the check will refuse them.
        if std::mem::replace(&mut rows[down][across], row[2].clone()) != Cell::Empty {
            return;
        }
    }
    rows.iter_mut().for_each(|row| row.resize(columns.len(), Cell::Empty));
    (table.row_count, table.columns, table.rows) = (rows.len(), columns, rows);
}

fn check(kind: ChartKind, table: &mut TableCard) -> Result<()> {
    const SHAPE: &str = "Give the labels first and then numbers, one row for each label.";
    let refuse = |message: String, fix: &str| Err(Problem::invalid(message, fix));
    let most = if kind == ChartKind::Pie { 1 } else { MAX_SERIES };
    match (table.columns.len().saturating_sub(1), table.row_count) {
        (_, 0) => return refuse("There are no rows to draw.".into(), "Check the query."),
        (0, _) => return refuse("There is only one column.".into(), SHAPE),
        (series, _) if series > most => {
            return refuse(
                format!("There are {series} series, and this chart has room for {most}."),
                "Draw the largest, or their total.",
            );
        }
        (_, rows) if rows > MAX_POINTS => {
            return refuse(
                format!("There are {rows} rows, and a chart has room for {MAX_POINTS}."),
                "Group them, by month for example.",
            );
        }
        _ => {}
    }
    for (name, cell) in table.rows.iter_mut().flat_map(|row| table.columns.iter().zip(row).skip(1))
    {
        match cell.number() {
            Some(number) if number < 0.0 && kind == ChartKind::Pie => {
                return refuse(
                    format!("A pie can't show the negative value {cell}."),
                    "Draw bars, or select -sum(…).",
                );
            }
            Some(number) if matches!(cell, Cell::Text(_)) => *cell = Cell::Decimal(number),
            None if *cell != Cell::Empty => {
                return refuse(
                    format!("The column {name} holds \"{cell}\", which is no number."),
                    SHAPE,
                );
            }
            _ => {}
        }
    }
    Ok(())
}

impl fmt::Display for ChartCard {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "Errand's window shows a chart of these figures:\n\n{}", self.table)
    }
}
