//! Checking a script, and keeping it once the user has accepted it.

use errand_agent::{Effect, Rule};
use errand_problem::{Code, Problem, Result};
use errand_sandbox::{Known, Review, Script, ScriptKind};
use errand_store::LogKind;
use serde::{Deserialize, Serialize};
use serde_json::Value;
use ts_rs::TS;

use super::Library;
use super::saved::SavedScript;
use crate::events::Event;

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, TS)]
#[non_exhaustive]
pub struct ScriptVersion {
    pub accepted_at: i64,
    pub script: Script,
}

impl Library {
    /// `known` has the tools that there are, and the names that no script may take.
    pub(crate) async fn review(&self, mut script: Value, mut known: Known) -> Result<Review> {
        errand_platform::redact_json(&mut script);
        let script = Script::from_json(script)?;
        let saved = self.saved_scripts().await?;
        known.scripts = saved.iter().filter_map(SavedScript::accepted).collect();
        let is_unasked = saved.iter().any(|saved| {
            !saved.standing.unasked.is_empty()
                && saved.runnable().is_ok_and(|own| own.hash() == script.hash())
        });
        known.tools.retain(|tool| {
            !known.reserved.contains(&tool.name)
                && known.scripts.iter().all(|saved| saved.name != tool.name)
        });
        let mut review = self.sandbox()?.review(script, &known).await;
        review.is_unasked = is_unasked;
        Ok(review)
    }

    /// Writes the script, and records that it was accepted as in the review with this `hash`.
    pub(crate) async fn keep(
        &self,
        script: Value,
        hash: String,
        unasked: bool,
        known: Known,
    ) -> Result<()> {
        let review = self.review(script, known.clone()).await?;
        if let Some(errors) = review.errors() {
            return Err(Problem::invalid(errors, "Correct it, and review it again."));
        }
        if review.hash != hash {
            return Err(Problem::new(
                Code::NeedsReview,
                "The script has changed since its review.",
                "Review it again.",
            ));
        }
        let script = review.script;
        let tools = known.tools.into_iter().filter(|tool| script.uses.contains(&tool.name));
        let tools: Vec<_> = tools.collect();
        let rules = Vec::from_iter(
            tools.iter().filter(|_| unasked).map(|tool| Rule::for_tool(tool, Effect::Allow, None)),
        );
        let is_read_only = script.kind == ScriptKind::Tool
            && !script.code.contains("store")
            && tools.iter().all(|tool| tool.read_only);
        self.write_script(&script).await?;
        let now = jiff::ZonedDateTime::now();
        self.history
            .with_store(move |store| {
                let is_new_version = store.edit_standing(&script.name, |standing| {
                    let earlier = Script::parse(&standing.accepted).ok();
                    if earlier.is_none() {
                        standing.position = now.timestamp().as_microsecond();
                    }
                    if earlier.as_ref().is_none_or(|earlier| earlier.schedule != script.schedule) {
                        standing.scheduled_until = Some(now.datetime());
                    }
                    (standing.accepted, standing.unasked) = (script.to_text(), rules);
                    (standing.needs_review, standing.is_read_only) = (false, is_read_only);
                    earlier.as_ref() != Some(&script)
                })?;
                let version =
                    ScriptVersion { accepted_at: now.timestamp().as_millisecond(), script };
                if is_new_version {
                    store.log_script(&version.script.name, LogKind::Version, &version)
                } else {
                    Ok(())
                }
            })
            .await?;
        self.config.events().emit(Event::ScriptsChanged);
        Ok(())
    }
}
