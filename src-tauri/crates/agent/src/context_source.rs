//! What the model should know besides the chat. Each source gives one section of the system prompt.

use std::sync::Arc;

use async_trait::async_trait;
use errand_problem::Result;
use futures::future::try_join_all;

use crate::turn::Turn;

#[async_trait]
pub trait ContextSource: Send + Sync {
    fn changes(&self) -> Changes;

    /// Asked once for each turn. An empty text adds nothing, and an error ends the turn.
    async fn text(&self, turn: &Turn) -> Result<String>;
}

/// How often a source's text changes. Providers cache a prompt up to its first change, so the stable ones go first.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
#[non_exhaustive]
pub enum Changes {
    /// Once a day, or when the user edits it.
    Seldom,
    WithEachChat,
    WithEachMessage,
}

/// Sources that change equally often keep their order.
pub(crate) async fn system_prompt(
    opening: &str,
    sources: &[Arc<dyn ContextSource>],
    turn: &Turn,
) -> Result<String> {
    let mut sources = sources.to_vec();
    sources.sort_by_key(|source| source.changes());
    let texts = try_join_all(sources.iter().map(|source| source.text(turn))).await?;
    let sections = [opening].into_iter().chain(texts.iter().map(String::as_str));
    Ok(Vec::from_iter(sections.filter(|text| !text.is_empty())).join("\n\n"))
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::gate::{Decision, Unattended};

    #[async_trait]
    impl ContextSource for (Changes, &str) {
        fn changes(&self) -> Changes {
            self.0
        }

        async fn text(&self, _turn: &Turn) -> Result<String> {
            Ok(self.1.to_owned())
        }
    }

    #[tokio::test]
    async fn stable_sources_come_first_and_empty_ones_leave_no_gap() {
        let sources = [
            (Changes::WithEachChat, "folder"),
            (Changes::WithEachChat, "chat"),
            (Changes::Seldom, "date"),
            (Changes::Seldom, ""),
            (Changes::Seldom, "user"),
        ];
        let sources = sources.map(|source| Arc::new(source) as Arc<dyn ContextSource>);
        let turn = Turn::new(Vec::new(), Arc::new(Unattended(Decision::Deny)));
        let prompt = system_prompt("role", &sources, &turn).await.unwrap();
        assert_eq!(prompt, "role\n\ndate\n\nuser\n\nfolder\n\nchat");
    }
}
