//! A question to a table, and its answer.

use std::fmt;

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use ts_rs::TS;

use crate::table::{Spelling, spell_number};

#[derive(Debug, Clone, Serialize, Deserialize)]
pub struct Query {
    /// One SELECT, from the table `data`.
    pub sql: String,
    pub max_rows: usize,
    pub spelling: Spelling,
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Rows {
    pub columns: Vec<String>,
    pub rows: Vec<Vec<Cell>>,
    /// Of the whole answer, which may have more than `rows`.
    pub row_count: usize,
    /// How many rows the table has.
    pub rows_in: usize,
    pub sheet: Option<String>,
    /// A sentence with the table's size and columns.
    pub description: String,
    /// What was guessed or left out, in sentences.
    pub notes: Vec<String>,
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, JsonSchema, TS)]
#[serde(untagged)]
pub enum Cell {
    Whole(#[ts(type = "number")] i64),
    Decimal(f64),
    Text(String),
    Empty,
}

impl Cell {
    /// Text counts too, if it can be read in only one way.
    pub fn number(&self) -> Option<f64> {
        match self {
            Self::Whole(number) => Some(*number as f64),
            Self::Decimal(number) => Some(*number),
            Self::Text(text) => text.trim().parse().ok().filter(|number: &f64| number.is_finite()),
            Self::Empty => None,
        }
    }

    /// The rows as a Markdown table.
    pub fn markdown(columns: &[String], rows: &[Vec<Self>]) -> String {
        let rows = rows.iter().map(|row| row.iter().map(Self::to_string).collect());
        crate::markdown::table(&Vec::from_iter([columns.to_vec()].into_iter().chain(rows)))
    }
}

impl fmt::Display for Cell {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Whole(number) => number.fmt(f),
            Self::Decimal(number) => f.write_str(&spell_number(*number)),
            Self::Text(text) => f.write_str(text),
            Self::Empty => Ok(()),
        }
    }
}
