//! Standing approval rules.

use std::sync::Arc;

use async_trait::async_trait;
use errand_agent::{Effect, Gate, Rule, Rules, Subject};
use errand_problem::Result;
use serde::Serialize;
use ts_rs::TS;

use super::History;
use crate::events::Event;

#[derive(Debug, Clone, PartialEq, Eq, Serialize, TS)]
#[non_exhaustive]
pub struct RuleView {
    pub subject: Subject,
    pub effect: Effect,
    /// The one chat that it holds in, or none for all.
    pub chat: Option<String>,
    pub chat_title: Option<String>,
}

impl History {
    pub async fn list_rules(&self) -> Result<Vec<RuleView>> {
        self.with_store(|store| {
            let view = |Rule { subject, effect, chat, .. }| {
                let chat_title = chat
                    .as_deref()
                    .map(|chat| store.chat(chat))
                    .transpose()?
                    .map(|chat| chat.title);
                Ok(RuleView { subject, effect, chat, chat_title })
            };
            store.rules(None)?.into_iter().map(view).collect()
        })
        .await
    }

    pub(crate) async fn store_rule(&self, rule: Rule) -> Result<()> {
        self.with_store(move |store| store.set_rule(&rule)).await?;
        self.config.events().emit(Event::SettingsChanged);
        Ok(())
    }

    pub async fn remove_rule(&self, subject: Subject, chat: Option<String>) -> Result<()> {
        self.with_store(move |store| store.remove_rule(&subject, chat.as_deref())).await?;
        self.config.events().emit(Event::SettingsChanged);
        Ok(())
    }

    /// So that another server that takes this one's name doesn't take its permissions too.
    pub(crate) async fn remove_server_rules(&self, server: &str, prefix: &str) -> Result<()> {
        for RuleView { subject, chat, .. } in self.list_rules().await? {
            let is_its = match &subject {
                Subject::Tool(name) => {
                    name.split_once("__").is_some_and(|(start, _)| start == prefix)
                }
                Subject::ServerReadOnly(name) => name == server,
                _ => false,
            };
            if is_its {
                self.remove_rule(subject, chat).await?;
            }
        }
        Ok(())
    }

    pub(crate) fn gate(&self) -> Gate {
        Gate::new(Arc::new(StoredRules(self.clone())))
    }
}

struct StoredRules(History);

#[async_trait]
impl Rules for StoredRules {
    async fn for_chat(&self, chat: &str) -> Result<Vec<Rule>> {
        let chat = chat.to_owned();
        self.0.with_store(move |store| store.rules(Some(&chat))).await
    }

    async fn set(&self, rule: Rule) -> Result<()> {
        self.0.store_rule(rule).await
    }
}
