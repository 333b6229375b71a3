//! Folders of chats.

use errand_problem::Result;
use serde::{Deserialize, Serialize};
use ts_rs::TS;

use crate::{Store, Survives};

#[derive(Debug, Clone, Default, PartialEq, Eq, Serialize, Deserialize, TS)]
#[serde(default)]
#[ts(rename = "ChatFolder")]
#[non_exhaustive]
pub struct Folder {
    pub id: String,
    pub name: String,
    /// For each chat in it.
    pub instructions: String,
}

impl Store {
    pub fn folders(&self) -> Result<Vec<Folder>> {
        self.read(|db| {
            let mut query = db.prepare_cached(
                "SELECT id, name, instructions FROM folders ORDER BY name COLLATE NOCASE, id",
            )?;
            let folders = query.query_map([], |row| {
                row.try_into().map(|(id, name, instructions)| Folder { id, name, instructions })
            })?;
            Ok(folders.collect::<Result<_, _>>()?)
        })
    }

    pub fn put_folder(&self, Folder { id, name, instructions }: &Folder) -> Result<()> {
        const PUT: &str = "INSERT INTO folders VALUES (?1, ?2, ?3) ON CONFLICT DO UPDATE SET name = ?2, instructions = ?3";
        self.write(Survives::PowerLoss, |db| {
            Ok(db.execute(PUT, [id, name, instructions]).map(drop)?)
        })
    }

    /// Its chats stay.
    pub fn remove_folder(&self, id: &str) -> Result<()> {
        self.write(Survives::Kill, |db| {
            Ok(db.execute("DELETE FROM folders WHERE id = ?", [id]).map(drop)?)
        })
    }
}
