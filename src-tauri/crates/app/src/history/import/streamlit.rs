//! The Streamlit app's database: one table, with a question and its answer to a row.

use std::io::Read;
use std::path::{Path, PathBuf};

use errand_agent::Role;
use errand_platform::{REDACTED, pattern};
use errand_problem::{Problem, Result};
use rusqlite::Connection;
use rusqlite::types::ValueRef;
use tempfile::TempDir;

use super::{Foreign, Importer, digest, text_part, unknown};

const ROWS: &str = "SELECT id, session_id, human_message, ai_message, CAST(unixepoch(timestamp, 'auto', 'subsec') * 1000 AS INTEGER)
    FROM chat_history ORDER BY max(id) OVER (PARTITION BY session_id), session_id, id";
/// The header's bytes that name the program that a database belongs to.
const OWNER: std::ops::Range<usize> = 68..72;

pub(crate) fn is_streamlit(path: &Path) -> bool {
    let mut header = [0; 100];
    let is_unclaimed =
        std::fs::File::open(path).and_then(|mut file| file.read_exact(&mut header)).is_ok()
            && header[OWNER] == [0; 4];
    is_unclaimed && open_copy(path).is_ok_and(|(_folder, db)| db.prepare(ROWS).is_ok())
}

pub(super) fn read(importer: &mut Importer, path: &Path) -> Result<()> {
    let (_folder, db) = open_copy(path)?;
    let mut query = db.prepare(ROWS).map_err(|error| {
        if error.sqlite_error_code() == Some(rusqlite::ErrorCode::DatabaseCorrupt) {
            damaged(error)
        } else {
            unknown()
        }
    })?;
    let total: u32 =
        db.query_row("SELECT count(*) FROM chat_history", [], |row| row.get(0)).map_err(damaged)?;
    importer.report.source = "the Streamlit app";
    let (mut rows, mut done) = (query.query([]).map_err(damaged)?, 0);
    let (mut chat, mut parent): (Option<(String, Foreign)>, _) = (None, None);
    while let Some(row) = rows.next().map_err(damaged)? {
        let [id, session, asked, answer] =
            [0, 1, 2, 3].map(|column| row.get_ref(column).map(text).unwrap_or_default());
        if let Some((_, whole)) = chat.take_if(|(current, _)| *current != session) {
            importer.add(whole.0)?;
            parent = None;
        }
        let (_, foreign) =
            chat.get_or_insert_with(|| (session.clone(), Foreign::new("streamlit", &session, "")));
        let (before, time): (_, Option<i64>) = (parent, row.get(4).map_err(damaged)?);
        for (role, text) in [(Role::User, asked), (Role::Assistant, answer)] {
            let text = without_keys(&text);
            // Another copy of the app counts its rows from 1 too.
            let origin = format!("{id} {role:?} {}", digest(&text));
            parent = foreign.push(
                &origin,
                parent,
                role,
                text_part(&text).into_iter().collect(),
                time,
                None,
            );
        }
        if parent == before {
            importer.skip(format!("Row {id}"), "It has neither a message nor a reply.");
        } else if time.is_none() {
            importer.skip(format!("The time of row {id}"), "It is missing, or is not a time.");
        }
        done += 1;
        importer.progress(done, total.into());
    }
    chat.map_or(Ok(()), |(_, last)| importer.add(last.0))
}

/// Even to read, SQLite would make files beside a database, or finish its interrupted write.
fn open_copy(path: &Path) -> Result<(TempDir, Connection)> {
    let failure = |error| Problem::io(format_args!("read {}", path.display()), &error);
    let folder = tempfile::tempdir().map_err(failure)?;
    for suffix in ["", "-wal", "-journal"] {
        let source = PathBuf::from(format!("{}{suffix}", path.display()));
        if source.exists() {
            let mut copy = std::fs::File::create(folder.path().join(format!("copy{suffix}")))
                .map_err(failure)?;
            std::fs::File::open(source)
                .and_then(|mut source| std::io::copy(&mut source, &mut copy))
                .map_err(failure)?;
        }
    }
    let copy = Connection::open(folder.path().join("copy")).map_err(damaged)?;
    Ok((folder, copy))
}

fn text(value: ValueRef) -> String {
    match value {
        ValueRef::Text(bytes) | ValueRef::Blob(bytes) => {
            String::from_utf8_lossy(bytes).into_owned()
        }
        ValueRef::Integer(number) => number.to_string(),
        ValueRef::Real(number) => number.to_string(),
        ValueRef::Null => String::new(),
    }
}

/// Its map URLs hold the user's Google key, at any depth of escaping.
fn without_keys(text: &str) -> String {
    let key = pattern!(
        r"(?i)(?<name>(?:[?&]|&amp;|\\u0026|%26|%3F)(?:api_?)?key(?:=|%3D))[\w-]+|AIza[\w-]{30,}"
    );
    key.replace_all(text, format!("${{name}}{REDACTED}")).into_owned()
}

fn damaged(error: rusqlite::Error) -> Problem {
    Problem::invalid(format!("The database can't be read: {error}."), "Import another copy of it.")
}
