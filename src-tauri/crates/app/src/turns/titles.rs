//! A better title than the first message, from the model.

use errand_agent::{Message, ask_aside};
use errand_platform::text::clip;
use errand_problem::Result;

use super::Turns;
use crate::config::ChatSettings;
use crate::events::Event;
use crate::providers::ProviderView;
use crate::user_text::{first_title, title_from};

const INSTRUCTIONS: &str = "Give this conversation a title of at most six words, in its own language. Answer with the title alone.";
/// Models count loosely.
const MOST_WORDS: usize = 9;
const EXCERPT_CHARS: usize = 800;
/// A model that can't be kept from thinking needs room for that too.
const OUTPUT_TOKENS: u64 = 600;

impl Turns {
    /// Works in the background. A title that the user has given meanwhile stays.
    pub(super) fn improve_title(
        &self,
        provider: ProviderView,
        chat: &str,
        asked: &Message,
        reply: &Message,
    ) {
        let excerpt = format!(
            "User: {}\n\nAssistant: {}",
            clip(&asked.text(), EXCERPT_CHARS),
            clip(&reply.text(), EXCERPT_CHARS)
        );
        let (turns, chat, old) = (self.clone(), chat.to_owned(), first_title(asked));
        tokio::spawn(async move {
            if let Err(problem) = turns.retitle(provider, chat, old, excerpt).await {
                tracing::debug!(code = ?problem.code, "a chat keeps its first title");
            }
        });
    }

    async fn retitle(
        &self,
        provider: ProviderView,
        chat: String,
        old: String,
        excerpt: String,
    ) -> Result<()> {
        let settings = self.config.settings()?;
        if !ChatSettings::from(&settings).model_titles {
            return Ok(());
        }
        let mut model = self.providers.model(&provider).await?;
        // Tries would come out of the rate limit that the chat needs.
        model.remote.retry_policy.retries = 0;
        let answer = ask_aside(&model, INSTRUCTIONS, excerpt, OUTPUT_TOKENS, &drop).await?;
        if let Some(new) = title_in(&answer) {
            self.history.with_store(move |store| store.retitle_chat(&chat, &old, &new)).await?;
            self.config.events().emit(Event::ChatsChanged);
        }
        Ok(())
    }
}

/// None if the model went on with the conversation, as small ones do.
fn title_in(answer: &str) -> Option<String> {
    let line = answer.lines().next()?.trim_start_matches(['#', '*', ' ']);
    let line = line.trim_start_matches("Title:").trim_matches(['"', '“', '”', '*', '`', '.', ' ']);
    let title = title_from(&errand_platform::redact(line));
    let is_short = line.split_whitespace().count() <= MOST_WORDS && !title.ends_with('…');
    let is_turn =
        line.starts_with("User:") || line.starts_with("Assistant:") || line.ends_with(':');
    (is_short && !is_turn && !title.is_empty()).then_some(title)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_reply_is_not_taken_for_a_title() {
        assert_eq!(title_in("**Title: Rain in Bergen**\nMore").as_deref(), Some("Rain in Bergen"));
        assert_eq!(title_in("I am sorry, but I could not get it for you."), None);
        assert_eq!(title_in(&"明日のベルゲンは雨です。".repeat(6)), None);
        assert_eq!(title_in("Sure! Here is a title:\nRain"), None);
        assert_eq!(title_in("User: Can you help me?"), None);
        assert_eq!(title_in(" \n"), None);
    }
}
