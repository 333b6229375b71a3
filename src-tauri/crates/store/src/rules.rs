//! Standing answers to approval questions.

use errand_agent::{Rule, Subject};
use errand_problem::Result;
use rusqlite::params;

use crate::columns::{Json, Word};
use crate::{Store, Survives};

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

    pub fn remove_rule(&self, subject: &Subject, chat: Option<&str>) -> Result<()> {
        let values = params![Json(subject), chat];
        self.write(Survives::PowerLoss, |db| {
            Ok(db
                .execute("DELETE FROM rules WHERE subject = ? AND chat_id IS ?", values)
                .map(drop)?)
        })
    }
}
