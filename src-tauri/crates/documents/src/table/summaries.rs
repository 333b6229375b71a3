//! Rows that sum others up, which a query would count twice.

use super::column::{Column, Typed};
use super::grid::{Grid, Value};
use super::numbers;

#[rustfmt::skip]
const TOTALS: [&str; 13] = [
    "total", "totals", "subtotal", "sub-total", "sum", "summe", "gesamt", "gesamtsumme", "totale", "totaal", "suma", "итого", "合計",
];
const BALANCES: [&str; 5] = ["balance", "saldo", "kontostand", "endsaldo", "solde"];
/// A footer is no longer.
const MOST_AT_THE_END: usize = 12;

/// Takes out the rows that hold only figures besides a label: "Total" anywhere, or "Closing balance" at the end.
pub(super) fn labelled(grid: &Grid, rows: &mut Vec<usize>) -> Vec<usize> {
    let is_total = |label: &str| {
        let label = label.trim_end_matches([':', ' ']);
        TOTALS.iter().chain(&["grand total"]).any(|total| label.eq_ignore_ascii_case(total))
    };
    let footer =
        rows.iter().rev().take_while(|row| has_label(grid, **row, names_a_sum)).last().copied();
    let is_summary = |row: &mut usize| {
        footer.is_some_and(|first| *row >= first) || has_label(grid, *row, is_total)
    };
    rows.extract_if(.., is_summary).collect()
}

/// Takes out the last rows of a dated table, if they have something else in place of a date.
pub(super) fn undated_end(grid: &Grid, rows: &mut Vec<usize>, dates: &Column) -> Vec<usize> {
    let date = |row: usize| dates.read(grid.get(row, dates.index));
    let undated =
        rows.iter().rev().take_while(|row| !matches!(date(**row), Typed::Date(_))).count();
    // A list's last entries may simply have no date yet.
    let is_footer = |row: &usize| {
        matches!(date(*row), Typed::Stray) || grid.row(*row).any(|it| names_a_sum(&it.to_string()))
    };
    let start = rows.len() - undated.min(MOST_AT_THE_END);
    let first = rows[start..].iter().position(is_footer).map_or(rows.len(), |at| start + at);
    rows.split_off(first)
}

fn has_label(grid: &Grid, row: usize, is_label: impl Fn(&str) -> bool) -> bool {
    let is_figure = |value: Value| match value {
        Value::Text(text) => numbers::parse(text).is_some(),
        Value::Number(_) => true,
    };
    let mut values = grid.row(row).filter(|value| !value.is_empty());
    matches!(values.next(), Some(Value::Text(label)) if is_label(label)) && values.all(is_figure)
}

fn names_a_sum(label: &str) -> bool {
    let label = label.to_lowercase();
    label.split([' ', ':']).any(|word| TOTALS.contains(&word) || BALANCES.contains(&word))
}
