//! Standing answers to approval questions.

use errand_agent::{Rule, Subject};
use errand_problem::Result;
use rusqlite::{Connection, params};
use serde::Serialize;
use serde::de::DeserializeOwned;

use crate::columns::{Json, Word};
use crate::error::Fault;
use crate::{ChatOptions, Store, Survives};

impl Store {
    /// The rules that hold in one chat, or with none named every rule there is.
    pub fn rules(&self, chat: Option<&str>) -> Result<Vec<Rule>> {
        self.read(|db| {
            let mut query = db.prepare_cached(
                "SELECT subject, effect, chat_id, fingerprint FROM rules WHERE ?1 IS NULL OR chat_id IS NULL OR chat_id = ?1 ORDER BY subject, chat_id",
            )?;
            let rules = query.query_map([chat], |row| {
                let (Json(subject), Word(effect), chat, fingerprint) = row.try_into()?;
                let mut rule = Rule::new(subject, effect);
                (rule.chat, rule.fingerprint) = (chat, fingerprint);
                Ok(rule)
            })?;
            Ok(rules.collect::<Result<_, _>>()?)
        })
    }

    /// Adds a rule, replacing one with the same subject and chat.
    pub fn set_rule(&self, rule: &Rule) -> Result<()> {
        let values = params![Json(&rule.subject), rule.chat, Word(rule.effect), rule.fingerprint];
        self.write(Survives::PowerLoss, |db| {
            Ok(db.execute("INSERT OR REPLACE INTO rules VALUES (?, ?, ?, ?)", values).map(drop)?)
        })
    }

    /// Moves all that is kept under a server's name: its rules, and its switches in each chat.
    /// Each pair is the old and the new one, of its name and of what its tools' names start with.
    pub fn rename_server(&self, name: (&str, &str), prefix: (&str, &str)) -> Result<()> {
        let rename_tool = |tool: &mut String| {
            if let Some((_, own)) = tool.split_once("__").filter(|(start, _)| *start == prefix.0) {
                *tool = format!("{}__{own}", prefix.1);
            }
        };
        let rename = |server: &mut String| {
            if server == name.0 {
                name.1.clone_into(server);
            }
        };
        self.write(Survives::PowerLoss, |db| {
            rewrite(db, "rules", "subject", |subject| match subject {
                Subject::Tool(tool) => rename_tool(tool),
                Subject::ServerReadOnly(server) => rename(server),
                _ => {}
            })?;
            rewrite(db, "chats", "options", |options: &mut ChatOptions| {
                options.servers_off.iter_mut().for_each(rename);
                options.tools_off.iter_mut().for_each(rename_tool);
            })
        })
    }

    pub fn remove_rule(&self, subject: &Subject, chat: Option<&str>) -> Result<()> {
        let values = params![Json(subject), chat];
        self.write(Survives::PowerLoss, |db| {
            Ok(db
                .execute("DELETE FROM rules WHERE subject = ? AND chat_id IS ?", values)
                .map(drop)?)
        })
    }
}

/// Edits each JSON value in a column.
fn rewrite<T: Clone + PartialEq + Serialize + DeserializeOwned>(
    db: &Connection,
    table: &str,
    column: &str,
    edit: impl Fn(&mut T),
) -> Result<(), Fault> {
    let rows: Vec<(i64, Json<T>)> = db
        .prepare(&format!("SELECT rowid, {column} FROM {table} WHERE {column} != '{{}}'"))?
        .query_map([], |row| row.try_into())?
        .collect::<Result<_, _>>()?;
    for (row, Json(old)) in rows {
        let mut new = old.clone();
        edit(&mut new);
        if new != old {
            let update = format!("UPDATE OR REPLACE {table} SET {column} = ? WHERE rowid = ?");
            db.execute(&update, params![Json(new), row])?;
        }
    }
    Ok(())
}
