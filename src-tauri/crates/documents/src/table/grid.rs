//! Cells as a file has them, before anything is known of their meaning.

use std::collections::HashMap;
use std::fmt;

use super::numbers;
use crate::unreadable::Unreadable;

const SEPARATORS: [u8; 4] = [b',', b'|', b';', b'\t'];
const SAMPLE_ROWS: usize = 200;

/// All texts share one buffer, so a million cells take a few allocations.
#[derive(Default)]
pub(crate) struct Grid {
    text: String,
    slots: Vec<Slot>,
    /// Where each row's slots end.
    ends: Vec<usize>,
    pub(crate) sheet: Option<String>,
    /// Files that are parted by semicolons come from countries with decimal commas.
    pub(super) has_semicolons: bool,
    pub(crate) notes: Vec<String>,
}

enum Slot {
    Text(u32, u32),
    Number(f64),
}

#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Value<'a> {
    Text(&'a str),
    Number(f64),
}

impl Value<'_> {
    pub(crate) fn is_empty(&self) -> bool {
        matches!(self, Self::Text(""))
    }
}

impl fmt::Display for Value<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Text(text) => f.write_str(text),
            Self::Number(number) => f.write_str(&numbers::spell(*number)),
        }
    }
}

impl Grid {
    pub(crate) fn from_csv(text: &str) -> Result<Self, Unreadable> {
        // Excel's way to name the separator.
        let named =
            text.lines().next().and_then(|line| line.trim_matches('"').strip_prefix("sep="));
        let named = named.and_then(|rest| rest.bytes().next());
        let separator = named.unwrap_or_else(|| separator(text));
        let mut grid = Self { has_semicolons: separator == b';', ..Self::default() };
        let (mut reader, mut record) = (reader(text, separator), csv::StringRecord::new());
        let (mut is_hint, mut widths) = (named.is_some(), HashMap::new());
        while reader.read_record(&mut record).map_err(|_| Unreadable::damaged())? {
            if std::mem::take(&mut is_hint) {
                continue;
            }
            let row = grid.ends.len() + 1;
            widths.entry(record.len()).or_insert((0_usize, row)).0 += 1;
            let swallows = |cell: &str| {
                let is_row = |line: &&str| line.bytes().filter(|c| *c == separator).count() > 1;
                cell.contains('\n') && cell.lines().filter(is_row).count() > 2
            };
            if record.iter().any(swallows) && grid.notes.is_empty() {
                grid.notes.push(format!(
                    "A cell in row {row} holds what look like further rows. A quotation mark may be missing there."
                ));
            }
            grid.push_row(record.iter().map(Value::Text));
        }
        let usual = widths.iter().max_by_key(|(width, (count, _))| (*count, **width));
        let usual = usual.map_or(0, |(width, _)| *width);
        let longer = widths.iter().filter(|(width, (_, first))| **width > usual && *first > 1);
        if let Some(first) = longer.map(|(_, (_, first))| first).min() {
            grid.notes.push(format!(
                "Row {first} has more cells than most, so its values may be in the wrong columns."
            ));
        }
        Ok(grid)
    }

    pub(crate) fn push_row<'a>(&mut self, values: impl IntoIterator<Item = Value<'a>>) {
        for value in values {
            self.slots.push(match value {
                Value::Number(number) => Slot::Number(number),
                Value::Text(text) => {
                    let start = self.text.len() as u32;
                    self.text += text.trim();
                    Slot::Text(start, self.text.len() as u32)
                }
            });
        }
        self.ends.push(self.slots.len());
    }

    pub(crate) fn row(&self, row: usize) -> impl Iterator<Item = Value<'_>> {
        self.slots(row).iter().map(|slot| self.value(slot))
    }

    pub(crate) fn get(&self, row: usize, column: usize) -> Value<'_> {
        self.slots(row).get(column).map_or(Value::Text(""), |slot| self.value(slot))
    }

    pub(crate) fn filled_rows(&self) -> Vec<usize> {
        (0..self.ends.len()).filter(|row| self.row(*row).any(|value| !value.is_empty())).collect()
    }

    pub(crate) fn filled_columns<'a>(&self, rows: impl Iterator<Item = &'a usize>) -> Vec<usize> {
        let mut is_filled = Vec::new();
        for row in rows {
            is_filled.resize(is_filled.len().max(self.slots(*row).len()), false);
            is_filled
                .iter_mut()
                .zip(self.row(*row))
                .for_each(|(is, value)| *is |= !value.is_empty());
        }
        (0..is_filled.len()).filter(|column| is_filled[*column]).collect()
    }

    /// These rows, without the columns in which they have nothing.
    pub(crate) fn texts(&self, rows: &[usize]) -> Vec<Vec<String>> {
        let columns = self.filled_columns(rows.iter());
        let row = |row: &usize| columns.iter().map(|at| self.get(*row, *at).to_string()).collect();
        rows.iter().map(row).collect()
    }

    fn slots(&self, row: usize) -> &[Slot] {
        &self.slots[row.checked_sub(1).map_or(0, |above| self.ends[above])..self.ends[row]]
    }

    fn value(&self, slot: &Slot) -> Value<'_> {
        match *slot {
            Slot::Text(start, end) => Value::Text(&self.text[start as usize..end as usize]),
            Slot::Number(number) => Value::Number(number),
        }
    }
}

fn reader(text: &str, separator: u8) -> csv::Reader<&[u8]> {
    let mut builder = csv::ReaderBuilder::new();
    builder.has_headers(false).flexible(true).delimiter(separator).from_reader(text.as_bytes())
}

/// The one that parts the most rows alike. A comma loses a tie, since it may be a decimal mark.
fn separator(text: &str) -> u8 {
    let agreement = |separator: &u8| {
        let mut rows = HashMap::new();
        for record in reader(text, *separator).into_records().take(SAMPLE_ROWS).flatten() {
            *rows.entry(record.len()).or_insert(0) += usize::from(record.len() > 1);
        }
        rows.into_values().max().unwrap_or(0)
    };
    let best = SEPARATORS.into_iter().max_by_key(agreement).unwrap_or(b',');
    // Under one heading, "1,50" is one figure.
    let mut lines = text.lines().map(str::trim).filter(|line| !line.is_empty()).take(SAMPLE_ROWS);
    let is_one_column = lines.next().is_some_and(|heading| !heading.contains(','))
        && lines.all(|line| numbers::parse(line).is_some());
    if is_one_column {
        b';'
    } else if agreement(&best) == 0 {
        b','
    } else {
        best
    }
}
