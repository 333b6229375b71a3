//! `query_table`

use std::fmt;

use errand_documents::{Cell, Options, Query, Source, Spelling, text};
use errand_platform::text::{clip, counted};
use errand_problem::{Problem, Result};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use ts_rs::TS;

use super::named::{Named, missing};
use crate::{Caller, Scope};

const MAX_ROWS: usize = 1_000;
const MAX_SCRIPT_ROWS: usize = 60_000;
/// The card has the rest.
const MAX_TOLD_ROWS: usize = 200;
const MAX_TOLD_CHARS: usize = 50_000;

#[derive(Deserialize, JsonSchema)]
pub(crate) struct TableQuestion {
    pub(crate) path: String,
    /// SQLite, on the table `data`. To see its columns: SELECT * FROM data LIMIT 5
    pub(crate) sql: String,
    pub(crate) sheet: Option<String>,
    /// The file's encoding, such as `windows-1252`. It is guessed if left out.
    pub(crate) encoding: Option<String>,
    #[serde(flatten)]
    pub(crate) spelling: Spelling,
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, JsonSchema, TS)]
#[non_exhaustive]
pub struct TableCard {
    pub columns: Vec<String>,
    pub rows: Vec<Vec<Cell>>,
    /// Of the whole answer, which may have more than `rows`.
    pub row_count: usize,
    /// None for rows that were given.
    pub query: Option<TableQuery>,
    /// What was guessed or left out.
    pub notes: Vec<String>,
}

#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize, JsonSchema, TS)]
#[non_exhaustive]
pub struct TableQuery {
    /// The full path.
    pub path: String,
    /// The path from the workspace, or the full path of a file outside it.
    pub name: String,
    pub sheet: Option<String>,
    pub sql: String,
    /// How many rows of the file went in.
    pub rows_in: usize,
}

pub(crate) fn query(question: TableQuestion, scope: &Scope) -> Result<TableCard> {
    let TableQuestion { path, sql, sheet, encoding, spelling } = question;
    let place = Named::from(path).find(scope)?;
    let bytes = place.load()?.ok_or_else(|| missing(&place, scope))?.bytes;
    let options = Options {
        sheet: sheet.filter(|sheet| !sheet.trim().is_empty() && sheet != "data"),
        encoding: encoding.map(|name| text::encoding_name(&name)).transpose()?.map(str::to_owned),
        ..Options::default()
    };
    let is_script = scope.caller == Caller::Script;
    let query = Query {
        sql: sql.clone(),
        max_rows: if is_script { MAX_SCRIPT_ROWS } else { MAX_ROWS },
        spelling,
    };
    let source = Source { name: &place.name, bytes: &bytes, options: &options };
    let answer = scope.reader()?.query(&source, query).map_err(|why| why.of(&place.name))?;
    if is_script && answer.row_count > answer.rows.len() {
        return Err(Problem::invalid(
            format!(
                "The answer has more than {MAX_SCRIPT_ROWS} rows, which is too much for a script to get at once."
            ),
            "Ask for a part at a time, with LIMIT and OFFSET.",
        ));
    }
    let (path, name) = (place.full.display().to_string(), place.name);
    Ok(TableCard {
        columns: answer.columns,
        rows: answer.rows,
        row_count: answer.row_count,
        query: Some(TableQuery { path, name, sheet: answer.sheet, sql, rows_in: answer.rows_in }),
        notes: answer.notes,
    })
}

impl TableCard {
    /// Tells whether it had more rows.
    pub(crate) fn cut_to_page(&mut self) -> bool {
        self.rows.truncate(MAX_ROWS);
        self.row_count > MAX_ROWS
    }
}

impl fmt::Display for TableCard {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let told = &self.rows[..self.rows.len().min(MAX_TOLD_ROWS)];
        let table = Cell::markdown(&self.columns, told);
        f.write_str(&clip(&table, MAX_TOLD_CHARS))?;
        if let Some(TableQuery { name, rows_in, .. }) = &self.query {
            let (count, rows_in) = (counted(self.row_count, "row"), counted(rows_in, "row"));
            write!(f, "\n\n[{count}, from {rows_in} of {name}.]")?;
        }
        if told.len() < self.row_count || table.chars().nth(MAX_TOLD_CHARS).is_some() {
            f.write_str("\n[Only the first are shown. Use GROUP BY for totals, or LIMIT and OFFSET for the rest.]")?;
        }
        self.notes.iter().try_for_each(|note| write!(f, "\n[{note}]"))?;
        if self.notes.iter().any(|note| note.contains("is ambiguous")) {
            f.write_str("\n[Tell the user. To read it the other way, call again with `date_order` or `decimal_mark`.]")?;
        }
        Ok(())
    }
}
