//! The structured results of built-in tools. They are stored with the chat, and cards are drawn from them.

use errand_agent::{Content, ToolResult};
use errand_documents::Picture;
use serde::Deserialize;

use super::Card;

/// A type that is listed in `cards!`.
pub(super) trait CardKind: Into<Card> {
    /// Its tag in JSON, by which the page picks its component.
    const KIND: &str;
}

macro_rules! cards {
    ($($variant:ident($card:ty) = $kind:literal,)*) => {
        /// Its `Display` is the short text form, for the model and the terminal.
        #[derive(Debug, Clone, PartialEq, serde::Serialize, serde::Deserialize, ts_rs::TS)]
        #[serde(tag = "card")]
        #[non_exhaustive]
        pub enum Card {
            $(#[serde(rename = $kind)] $variant($card),)*
        }

        impl std::fmt::Display for Card {
            fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
                match self {
                    $(Self::$variant(card) => card.fmt(f),)*
                }
            }
        }

        $(
            impl From<$card> for Card {
                fn from(card: $card) -> Self {
                    Self::$variant(card)
                }
            }

            impl card::CardKind for $card {
                const KIND: &str = $kind;
            }
        )*
    };
}
pub(super) use cards;

impl Card {
    /// The card in a built-in tool's result.
    pub fn of(result: &ToolResult) -> Option<Self> {
        Self::deserialize(result.structured.as_ref()?).ok()
    }

    /// The first page of a result that a script got whole from `offset` on, if it has more than one.
    pub fn first_page(mut self, offset: usize) -> Option<Self> {
        let (length, next_offset) = match &mut self {
            Self::File(card) => card.cut_to_page(),
            Self::Folder(card) => card.cut_to_page(),
            Self::Matches(card) => card.cut_to_page(),
            Self::Page(card) => card.cut_to_page(),
            Self::Table(card) => return card.cut_to_page().then_some(self),
            _ => None,
        }?;
        *next_offset = Some(offset + length);
        Some(self)
    }
}

impl From<Card> for ToolResult {
    fn from(card: Card) -> Self {
        let mut result = Self::text(card.to_string()).with_structured(serde_json::json!(card));
        let pictures = match card {
            Card::File(card) => card.pictures,
            Card::Page(card) => card.pictures,
            _ => Vec::new(),
        };
        let image = |own: Picture| Content::Image { mime_type: own.mime_type, data: own.base64 };
        result.content.extend(pictures.into_iter().map(image));
        result
    }
}
