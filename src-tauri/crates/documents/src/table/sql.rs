//! Runs one SELECT over a table, in a database that exists only for it.

use std::time::{Duration, Instant};

use rusqlite::config::DbConfig;
use rusqlite::hooks::{AuthAction, AuthContext, Authorization};
use rusqlite::types::{Null, ValueRef};
use rusqlite::{Connection, Error, ErrorCode};

use super::column::Typed;
use super::grid::Grid;
use super::{Table, numbers, quoted};
use crate::query::{Cell, Query, Rows};
use crate::unreadable::Unreadable;

const TIME_LIMIT: Duration = Duration::from_secs(10);
/// Money has two decimals, and a difference of two large sums is noisy from about the tenth.
const DECIMALS: usize = 8;

/// The table also goes by the name of its file, which models reach for.
pub(crate) fn run(mut grid: Grid, file: &str, query: &Query) -> Result<Rows, Unreadable> {
    let mut table = Table::new(&grid, query.spelling)?;
    let description = table.describe();
    let refusal = |why: &str| {
        let fix = format!(
            "Write one SELECT from the table data, in SQLite's SQL, where a month is strftime('%Y-%m', date). {description}"
        );
        Unreadable::new(&format!("could not be queried: {why}"), &fix)
    };
    if let Some(name) = summed_text(&table, &query.sql) {
        return Err(refusal(&format!("{name} does not hold numbers, so it can't be added up")));
    }
    let (columns, rows, row_count) = load(&grid, &table, file)
        .and_then(|database| {
            select(database, query, table.columns.iter().any(|it| it.decimals > 2))
        })
        .map_err(|error| refusal(&reason(&error)))?;
    grid.notes.append(&mut table.notes);
    let sql = query.sql.to_lowercase();
    // A column that only groups or filters the rows stands outside the sum's brackets.
    let sums = Vec::from_iter(
        ["sum(", "avg(", "total("]
            .iter()
            .flat_map(|call| sql.split(call).skip(1))
            .filter_map(|it| it.split(')').next()),
    );
    for column in table
        .columns
        .iter()
        .filter(|it| sums.iter().any(|sum| sum.contains(&it.name.to_lowercase())))
    {
        grid.notes.extend(column.false_number().map(|example| {
            format!("The column {} is text, such as {example:?}. A sum of it takes only the digits that each value starts with.", quoted(&column.name))
        }));
    }
    if divides_whole_numbers(&table, &query.sql) {
        let note = "In SQL, dividing two whole numbers drops the remainder. Multiply by 1.0 first to keep it.";
        grid.notes.push(note.to_owned());
    }
    let Grid { sheet, notes, .. } = grid;
    Ok(Rows { columns, rows, row_count, rows_in: table.rows.len(), sheet, description, notes })
}

fn load(grid: &Grid, table: &Table, file: &str) -> rusqlite::Result<Connection> {
    let database = Connection::open_in_memory()?;
    // With these on, a misspelled column in quotes is a text, and its sum is 0.
    database.set_db_config(DbConfig::SQLITE_DBCONFIG_DQS_DML, false)?;
    let definitions = table.columns.iter().map(|column| {
        let kind = match column.is_numeric() {
            true if column.decimals > 0 => "REAL",
            true => "NUMERIC",
            false => "TEXT COLLATE NOCASE",
        };
        format!("{} {kind}", quoted(&column.name))
    });
    database.execute_batch(&format!(
        "PRAGMA temp_store = MEMORY; PRAGMA journal_mode = OFF; BEGIN; CREATE TABLE data ({})",
        Vec::from_iter(definitions).join(", ")
    ))?;
    let places = vec!["?"; table.columns.len()].join(", ");
    let mut insert = database.prepare(&format!("INSERT INTO data VALUES ({places})"))?;
    for &row in &table.rows {
        for (place, column) in (1..).zip(&table.columns) {
            match column.read(grid.get(row, column.index)) {
                Typed::Empty | Typed::Stray => insert.raw_bind_parameter(place, Null),
                Typed::Text(text) => insert.raw_bind_parameter(place, text),
                Typed::Digits(number) => insert.raw_bind_parameter(place, numbers::spell(number)),
                Typed::Number(number) => insert.raw_bind_parameter(place, number),
                Typed::Date(moment) => insert.raw_bind_parameter(place, moment.to_string()),
            }?;
        }
        insert.raw_execute()?;
    }
    drop(insert);
    database.execute_batch("COMMIT")?;
    let stem = std::path::Path::new(file).file_stem().unwrap_or_default().to_string_lossy();
    if !stem.to_lowercase().starts_with("sqlite_") {
        database.execute_batch(&format!(
            "CREATE VIEW IF NOT EXISTS {} AS SELECT * FROM data",
            quoted(&stem)
        ))?;
    }
    Ok(database)
}

/// The columns, the first rows, and the number of all rows.
fn select(
    mut database: Connection,
    query: &Query,
    is_precise: bool,
) -> rusqlite::Result<(Vec<String>, Vec<Vec<Cell>>, usize)> {
    database.authorizer(Some(|context: AuthContext| match context.action {
        AuthAction::Select | AuthAction::Read { .. } => Authorization::Allow,
        AuthAction::Function { .. } | AuthAction::Recursive => Authorization::Allow,
        _ => Authorization::Deny,
    }))?;
    let start = Instant::now();
    database.progress_handler(10_000, Some(move || start.elapsed() > TIME_LIMIT))?;
    let mut statement = database.prepare(&query.sql)?;
    if !statement.readonly() || statement.column_count() == 0 {
        return Err(Error::InvalidQuery);
    }
    let columns = Vec::from_iter(statement.column_names().map(str::to_owned));
    let (mut answer, mut rows, mut count) = (statement.query([])?, Vec::new(), 0);
    while let Some(row) = answer.next()? {
        count += 1;
        if count <= query.max_rows {
            let cells = (0..columns.len()).map(|index| Ok(cell(row.get_ref(index)?, is_precise)));
            rows.push(cells.collect::<rusqlite::Result<_>>()?);
        }
    }
    Ok((columns, rows, count))
}

fn cell(value: ValueRef, is_precise: bool) -> Cell {
    match value {
        ValueRef::Null => Cell::Empty,
        // The page and scripts would round it.
        ValueRef::Integer(number) if number.unsigned_abs() > 1 << 53 => {
            Cell::Text(number.to_string())
        }
        ValueRef::Integer(number) => Cell::Whole(number),
        ValueRef::Real(number) if !number.is_finite() => Cell::Text(number.to_string()),
        ValueRef::Real(number) => {
            let rounded = format!("{number:.DECIMALS$}").parse().ok().filter(|_| !is_precise);
            let text = numbers::spell(rounded.unwrap_or(number));
            let whole = text.parse().ok().map(Cell::Whole);
            whole.unwrap_or_else(|| Cell::Decimal(text.parse().unwrap_or(number)))
        }
        ValueRef::Text(bytes) | ValueRef::Blob(bytes) => {
            Cell::Text(String::from_utf8_lossy(bytes).into())
        }
    }
}

fn reason(error: &Error) -> String {
    match (error, error.sqlite_error_code()) {
        (_, Some(ErrorCode::OperationInterrupted)) => {
            format!("the query took more than the limit of {} seconds", TIME_LIMIT.as_secs())
        }
        (Error::InvalidQuery, _) | (_, Some(ErrorCode::AuthorizationForStatementDenied)) => {
            "only SELECT is allowed".to_owned()
        }
        (Error::SqlInputError { msg, .. }, _) => msg.clone(),
        _ => error.to_string(),
    }
}

/// SQLite adds up text as far as it starts with digits, and says nothing.
fn summed_text(table: &Table, sql: &str) -> Option<String> {
    let bare = |text: &str| text.to_lowercase().replace([' ', '\n', '"', '`', '[', ']'], "");
    let sql = bare(sql);
    let is_summed = |name: &str| {
        ["sum(", "avg(", "total(", "sum(-", "abs("]
            .iter()
            .any(|call| sql.contains(&format!("{call}{})", bare(name))))
    };
    let mut texts = table.columns.iter().filter(|column| !column.is_numeric());
    texts.find(|column| is_summed(&column.name)).map(|column| quoted(&column.name))
}

fn divides_whole_numbers(table: &Table, sql: &str) -> bool {
    let code = String::from_iter(sql.split(['\'', '"']).step_by(2));
    let sql = sql.to_lowercase();
    let is_used = |name: &str| sql.contains(&name.to_lowercase());
    let has_fractions = table.columns.iter().any(|it| it.decimals > 0 && is_used(&it.name));
    code.contains('/') && !code.contains(".0") && !has_fractions
}
