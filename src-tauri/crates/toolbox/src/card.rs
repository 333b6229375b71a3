//! The structured results of built-in tools. They are stored with the chat, and cards are drawn from them.

use std::fmt;

use errand_agent::ToolResult;
use serde::{Deserialize, Serialize};
use ts_rs::TS;

use crate::files::{FileCard, FolderCard, MatchesCard};
use crate::native::{Calculation, LocalTime};
use crate::web::{PageCard, PlacesCard, SourcesCard, WeatherCard};

macro_rules! cards {
    ($($variant:ident($card:ty),)*) => {
        /// Its `Display` is the short text form, for the model and the terminal.
        #[derive(Debug, Clone, PartialEq, Serialize, Deserialize, TS)]
        #[serde(tag = "card", rename_all = "snake_case")]
        #[non_exhaustive]
        pub enum Card {
            $($variant($card),)*
        }

        impl fmt::Display for Card {
            fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
                match self {
                    $(Self::$variant(card) => card.fmt(f),)*
                }
            }
        }

        $(impl From<$card> for Card {
            fn from(card: $card) -> Self {
                Self::$variant(card)
            }
        })*
    };
}

cards! {
    Calculation(Calculation),
    Time(LocalTime),
    File(FileCard),
    Folder(FolderCard),
    Matches(MatchesCard),
    Places(PlacesCard),
    Weather(WeatherCard),
    Sources(SourcesCard),
    Page(PageCard),
}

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
            _ => None,
        }?;
        *next_offset = Some(offset + length);
        Some(self)
    }
}

impl From<Card> for ToolResult {
    fn from(card: Card) -> Self {
        Self::text(card.to_string()).with_structured(serde_json::json!(card))
    }
}
