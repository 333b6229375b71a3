//! Who a URL came from, which decides whether `fetch_url` asks and what it may reach.

use errand_agent::{Message, Role};
use errand_toolbox::{Card, Web};

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(super) enum Provenance {
    Typed,
    SearchResult,
    Model,
}

impl Provenance {
    pub(super) fn of(url: &str, chat: &[Message]) -> Self {
        let Some(url) = Web::page_url(url) else { return Self::Model };
        let is_it = |text: &str| Web::page_url(text).is_some_and(|other| other == url);
        if chat
            .iter()
            .any(|message| message.role == Role::User && addresses_in(&message.text()).any(is_it))
        {
            return Self::Typed;
        }
        // A third-party server could send something shaped like our card.
        let searches = chat
            .iter()
            .flat_map(Message::calls)
            .filter(|call| call.server.is_none() && call.name == "web_search");
        let mut cards = searches.filter_map(|call| Card::of(call.result.as_ref()?));
        let was_found = cards.any(|card| matches!(card, Card::Sources(card) if card.results.iter().any(|result| is_it(&result.link))));
        if was_found { Self::SearchResult } else { Self::Model }
    }
}

/// The words of a message that may be addresses, with and without the punctuation that follows them.
fn addresses_in(message: &str) -> impl Iterator<Item = &str> {
    let words = message
        .split(|c: char| {
            c.is_whitespace()
                || matches!(c, '<' | '>' | '"' | '`' | '“' | '”' | '‘' | '’' | '«' | '»')
        })
        .flat_map(|word| word.split("]("));
    let candidates =
        words.map(|word| word.trim_start_matches(['(', '[', '\'', '*'])).flat_map(|word| {
            let bare = word.trim_end_matches(['.', ',', ';', ':', '!', '?']);
            [word, bare, bare.trim_end_matches([')', ']', '\'', '*'])]
        });
    // A plain word or number would parse as a host too.
    candidates.filter(|word| {
        word.contains("://")
            || word.trim_end_matches('.').contains('.') && word.contains(char::is_alphabetic)
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_the_exact_address_counts_as_typed() {
        let chat = [Message::user(
            "See (https://a.test/x?y=1), “b.test/page”. And [this](http://c.test/#top) at 10.5, on localhost.",
        )];
        for url in ["https://a.test/x?y=1", "https://b.test/page", "http://c.test"] {
            assert_eq!(Provenance::of(url, &chat), Provenance::Typed, "{url}");
        }
        for url in [
            "https://a.test/x",
            "https://a.test/x?y=12",
            "http://a.test/x?y=1",
            "https://b.test",
            "https://10.5",
            "https://localhost",
        ] {
            assert_eq!(Provenance::of(url, &chat), Provenance::Model, "{url}");
        }
    }
}
