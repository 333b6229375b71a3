//! What each change replaced, kept on disk under the id of its call.

use std::fs;
use std::io::ErrorKind;
use std::path::{Path, PathBuf};
use std::time::SystemTime;

use cap_std::fs::Permissions;
use errand_platform::files::write_atomically;
use errand_problem::{Code, Problem, Result};
use serde::{Deserialize, Serialize};
use ts_rs::TS;

use super::hash;
use super::lock::ChangeLock;
use crate::folders::place::{Attributes, Place, Snapshot};
use crate::folders::resolve;

/// `ID.json` describes a change, and `ID.old` holds the bytes that it replaced.
#[derive(Debug, Clone)]
pub struct UndoStore {
    folder: PathBuf,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, TS)]
#[serde(rename_all = "snake_case")]
#[non_exhaustive]
pub enum UndoState {
    Available,
    Undone,
    /// The call changed no file.
    None,
}

#[derive(Serialize, Deserialize)]
struct Record {
    path: PathBuf,
    /// Hashes; none stands for no file.
    before: Option<String>,
    after: Option<String>,
    unix_mode: Option<u32>,
    #[serde(default)]
    modified: Option<SystemTime>,
    /// The folders that the change had to make, innermost first.
    new_folders: Vec<PathBuf>,
    undone: bool,
}

impl UndoStore {
    pub fn new(folder: PathBuf) -> Self {
        Self { folder }
    }

    pub fn state(&self, call: &str) -> Result<UndoState> {
        Ok(self.record(call)?.map_or(UndoState::None, |record| {
            if record.undone { UndoState::Undone } else { UndoState::Available }
        }))
    }

    /// Puts the file back as it was and returns its path, unless it has changed since.
    pub fn undo(&self, call: &str) -> Result<PathBuf> {
        let nothing = || {
            Problem::new(
                Code::NotFound,
                "There is no such change to undo.",
                "It may have been undone already.",
            )
        };
        let record = self.record(call)?.filter(|record| !record.undone).ok_or_else(nothing)?;
        let path = &record.path;
        let changed = || {
            Problem::new(
                Code::Busy,
                format!("{} has changed since, so it was left as it is.", path.display()),
                "Undo its later changes first, or edit it by hand.",
            )
        };
        if resolve(path)? != *path {
            return Err(changed());
        }
        let place = Place::new(
            path.ancestors().skip(1).find(|folder| folder.is_dir()).unwrap_or(path),
            path.clone(),
        )?;
        let _lock = ChangeLock::take(&place)?;
        let current = place.load()?;
        let current = current.as_ref();
        let now = current.map(|current| hash(&current.bytes));
        if now == record.after && record.before.is_some() {
            let old = fs::read(self.file(call, "old")?)
                .map_err(|error| Problem::io("read the saved copy", &error))?;
            let permissions = current
                .map(Snapshot::permissions)
                .or_else(|| record.unix_mode.and_then(from_unix_mode));
            place.store(&old, current, &Attributes { permissions, modified: record.modified })?;
        } else if let Some(current) = current.filter(|_| now == record.after) {
            place.remove(current)?;
            // Only empty ones go, so the first refusal is where to stop.
            record.new_folders.iter().try_for_each(fs::remove_dir).ok();
        } else if now != record.before {
            return Err(changed());
        }
        let path = path.clone();
        self.put(call, &Record { undone: true, ..record })?;
        remove(&self.file(call, "old")?)?;
        Ok(path)
    }

    pub fn forget(&self, call: &str) -> Result<()> {
        // An imported call may have an id that can't name a file, and so has none.
        ["json", "old"]
            .into_iter()
            .flat_map(|kind| self.file(call, kind))
            .try_for_each(|file| remove(&file))
    }

    pub(super) fn save(
        &self,
        call: &str,
        place: &Place,
        before: Option<&Snapshot>,
        after: Option<&[u8]>,
    ) -> Result<()> {
        if let Some(before) = before {
            write_atomically(&self.file(call, "old")?, &before.bytes)?;
        }
        let path = &place.full;
        let record = Record {
            path: path.clone(),
            before: before.map(|before| hash(&before.bytes)),
            after: after.map(hash),
            unix_mode: before.and_then(|before| unix_mode(&before.permissions())),
            // A time before 1970 can't be written as JSON.
            modified: before
                .and_then(Snapshot::modified)
                .filter(|time| *time >= SystemTime::UNIX_EPOCH),
            new_folders: path
                .ancestors()
                .skip(1)
                .take_while(|folder| !folder.exists())
                .map(Path::to_owned)
                .collect(),
            undone: false,
        };
        self.put(call, &record)
    }

    fn put(&self, call: &str, record: &Record) -> Result<()> {
        write_atomically(
            &self.file(call, "json")?,
            &serde_json::to_vec(record).map_err(Problem::internal)?,
        )
    }

    fn record(&self, call: &str) -> Result<Option<Record>> {
        match fs::read(self.file(call, "json")?)
            .and_then(|bytes| Ok(serde_json::from_slice(&bytes)?))
        {
            Ok(record) => Ok(Some(record)),
            Err(error) if error.kind() == ErrorKind::NotFound => Ok(None),
            Err(error) => Err(Problem::io("read the record of a change", &error)),
        }
    }

    fn file(&self, call: &str, extension: &str) -> Result<PathBuf> {
        if call.is_empty() || !call.chars().all(|c| c.is_ascii_alphanumeric()) {
            return Err(Problem::invalid(
                "That is not the id of a call.",
                "Use one from the chat.",
            ));
        }
        Ok(self.folder.join(call).with_extension(extension))
    }
}

fn remove(path: &Path) -> Result<()> {
    match fs::remove_file(path) {
        Err(error) if error.kind() != ErrorKind::NotFound => {
            Err(Problem::io(format_args!("remove {}", path.display()), &error))
        }
        _ => Ok(()),
    }
}

fn unix_mode(permissions: &Permissions) -> Option<u32> {
    cfg_select! {
        unix => Some(cap_std::fs::PermissionsExt::mode(permissions)),
        _ => { let _ = permissions; None }
    }
}

fn from_unix_mode(mode: u32) -> Option<Permissions> {
    cfg_select! {
        unix => Some(cap_std::fs::PermissionsExt::from_mode(mode)),
        _ => { let _ = mode; None }
    }
}
