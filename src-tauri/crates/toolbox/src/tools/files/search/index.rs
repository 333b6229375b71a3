//! The text of one granted folder's files, in SQLite. It is a cache: deleting it loses nothing.

use std::collections::HashMap;
use std::path::{Path, PathBuf};
use std::time::Duration;

use errand_problem::{Code, Problem, Result};
use rusqlite::{Connection, ErrorCode, OptionalExtension, params};

use super::passages::{Extract, Passage};
use super::terms::normal;
use crate::tools::files::skipped::SkipReason;
use crate::tools::files::walk::Stamp;

/// Trigrams find any part of a word, and need no spaces between words, which Japanese has not.
const SCHEMA: &str = "
    PRAGMA journal_mode = WAL;
    PRAGMA synchronous = NORMAL;
    PRAGMA secure_delete = FAST;
    CREATE TABLE IF NOT EXISTS files (
        id INTEGER PRIMARY KEY AUTOINCREMENT, path BLOB UNIQUE, size INTEGER, modified INTEGER, skip TEXT, was_read INTEGER
    );
    CREATE TABLE IF NOT EXISTS passages (id INTEGER PRIMARY KEY, page INTEGER, sheet TEXT, first_line INTEGER, text TEXT);
    CREATE VIRTUAL TABLE IF NOT EXISTS trigrams
        USING fts5(text, content = '', contentless_delete = 1, tokenize = 'trigram case_sensitive 1');";
/// A passage's id is its file's, shifted by this, plus its number.
const FILE_SHIFT: u32 = 24;
const BUSY_TIMEOUT: Duration = Duration::from_secs(30);

pub(super) struct Index {
    database: Connection,
    file: Option<PathBuf>,
}

pub(super) struct Known {
    pub(super) id: i64,
    pub(super) stamp: Stamp,
    pub(super) skip: Option<SkipReason>,
    pub(super) was_read: bool,
}

impl Index {
    /// With no file, or one that can't be written, it lasts for one search.
    pub(super) fn open(file: Option<&Path>) -> Result<Self> {
        let open = |file: Option<&Path>| {
            let database = file.map_or_else(Connection::open_in_memory, Connection::open)?;
            database.busy_timeout(BUSY_TIMEOUT)?;
            database.execute_batch(SCHEMA)?;
            Ok(Self { database, file: file.map(Path::to_owned) })
        };
        open(file).or_else(|error| {
            tracing::warn!(problem = %explain(&error, file), "searching with no index");
            open(None).map_err(|error| explain(&error, None))
        })
    }

    /// By each path's bytes, from the granted folder.
    pub(super) fn files(&self) -> Result<HashMap<Vec<u8>, Known>> {
        self.run(|database| {
            let mut query =
                database.prepare("SELECT path, id, size, modified, skip, was_read FROM files")?;
            let rows = query.query_map([], |row| {
                let skip =
                    row.get::<_, Option<String>>(4)?.and_then(|it| serde_json::from_str(&it).ok());
                let stamp = Stamp { size: row.get(2)?, modified: row.get(3)? };
                Ok((row.get(0)?, Known { id: row.get(1)?, stamp, skip, was_read: row.get(5)? }))
            });
            rows?.collect()
        })
    }

    /// Returns each file's new id.
    pub(super) fn put(&self, files: &[(&[u8], Stamp, &Extract)]) -> Result<Vec<i64>> {
        self.write(|database| {
            let put = |(path, stamp, extract): &(&[u8], Stamp, &Extract)| {
                remove(database, path)?;
                let skip = extract.skip.map(|skip| serde_json::json!(skip).to_string());
                let file = database
                    .prepare_cached("INSERT INTO files VALUES (NULL, ?, ?, ?, ?, ?)")?
                    .insert(params![path, stamp.size, stamp.modified, skip, extract.was_read])?;
                for (id, passage) in (file << FILE_SHIFT..).zip(&extract.passages) {
                    let Passage { page, sheet, first_line, text } = passage;
                    database
                        .prepare_cached("INSERT INTO passages VALUES (?, ?, ?, ?, ?)")?
                        .execute(params![id, page, sheet, *first_line as i64, text])?;
                    database
                        .prepare_cached("INSERT INTO trigrams (rowid, text) VALUES (?, ?)")?
                        .execute(params![id, normal(text)])?;
                }
                Ok(file)
            };
            files.iter().map(put).collect()
        })
    }

    pub(super) fn remove(&self, paths: &[Vec<u8>]) -> Result<()> {
        if paths.is_empty() {
            return Ok(());
        }
        self.write(|database| paths.iter().try_for_each(|path| remove(database, path)))
    }

    /// The ids of each passage's file and of itself, the most relevant first. An empty expression gives all.
    pub(super) fn find(&self, expression: &str) -> Result<Vec<(i64, i64)>> {
        let sql = match expression {
            "" => "SELECT id FROM passages WHERE ? = ''",
            _ => "SELECT rowid FROM trigrams(?) ORDER BY round(bm25(trigrams) * 1e12), rowid",
        };
        self.run(|database| {
            let ids = |row: &rusqlite::Row| row.get(0).map(|id: i64| (id >> FILE_SHIFT, id));
            database.prepare(sql)?.query_map([expression], ids)?.collect()
        })
    }

    pub(super) fn passage(&self, id: i64) -> Result<Option<Passage>> {
        self.run(|database| {
            let mut query = database.prepare_cached(
                "SELECT page, sheet, first_line, text FROM passages WHERE id = ?",
            )?;
            let passage = query.query_row([id], |row| {
                let first_line = row.get::<_, u32>(2)? as usize;
                Ok(Passage { page: row.get(0)?, sheet: row.get(1)?, first_line, text: row.get(3)? })
            });
            passage.optional()
        })
    }

    pub(super) fn first_passage(&self, file: i64) -> Result<Option<Passage>> {
        self.passage(file << FILE_SHIFT)
    }

    fn write<T>(&self, work: impl FnOnce(&Connection) -> rusqlite::Result<T>) -> Result<T> {
        self.run(|database| {
            let transaction = rusqlite::Transaction::new_unchecked(
                database,
                rusqlite::TransactionBehavior::Immediate,
            )?;
            let outcome = work(&transaction)?;
            transaction.commit().map(|()| outcome)
        })
    }

    fn run<T>(&self, work: impl FnOnce(&Connection) -> rusqlite::Result<T>) -> Result<T> {
        work(&self.database).map_err(|error| explain(&error, self.file.as_deref()))
    }
}

fn remove(database: &Connection, path: &[u8]) -> rusqlite::Result<()> {
    let mut delete = database.prepare_cached("DELETE FROM files WHERE path = ? RETURNING id")?;
    let Some(file) = delete.query_row([path], |row| row.get::<_, i64>(0)).optional()? else {
        return Ok(());
    };
    let range = [file << FILE_SHIFT, (file + 1) << FILE_SHIFT];
    database
        .prepare_cached("DELETE FROM trigrams WHERE rowid >= ? AND rowid < ?")?
        .execute(range)?;
    database
        .prepare_cached("DELETE FROM passages WHERE id >= ? AND id < ?")?
        .execute(range)
        .map(drop)
}

/// A damaged index is deleted, so that the next search builds a new one.
fn explain(error: &rusqlite::Error, file: Option<&Path>) -> Problem {
    let is_damaged = matches!(
        error.sqlite_error_code(),
        Some(ErrorCode::DatabaseCorrupt | ErrorCode::NotADatabase)
    );
    let is_removed = file.is_some_and(|file| is_damaged && std::fs::remove_file(file).is_ok());
    let fix = if is_removed {
        "Search again: it will be built anew."
    } else {
        "Check that the disk has room, and search again."
    };
    Problem::new(Code::Storage, format!("The search index failed: {error}."), fix)
}
