//! What a reading gives back.

use std::fmt;

use base64::Engine;
use base64::prelude::BASE64_STANDARD;
use serde::{Deserialize, Serialize};

#[derive(Debug, Clone, Default, PartialEq, Eq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Document {
    /// What a person would call its format: "PDF", "Word". Empty for plain text.
    pub format: String,
    pub mime_type: String,
    pub title: Option<String>,
    pub sections: Vec<Section>,
    /// Of the whole file, whatever part of it was read. Slides count as pages.
    pub page_count: Option<u32>,
    pub sheets: Vec<String>,
    /// The pages that were read and have no text.
    pub scans: Vec<u32>,
    pub pictures: Vec<Picture>,
    /// What could not be read, in sentences.
    pub notes: Vec<String>,
    /// A sheet had more rows than were asked for.
    pub has_more_rows: bool,
    /// The encoding that it was read in, if that was a guess.
    pub guessed_encoding: Option<String>,
}

/// A page, a slide, a sheet, or all of a file that has none of these.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
pub struct Section {
    pub mark: Option<Mark>,
    /// Markdown.
    pub text: String,
}

#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
pub enum Mark {
    Page(u32),
    Slide(u32),
    Sheet(String),
}

/// Upright, and of a size and type that models take.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
pub struct Picture {
    pub page: Option<u32>,
    pub mime_type: String,
    pub base64: String,
}

impl Document {
    pub(crate) fn new(format: &str, mime_type: &str) -> Self {
        Self { format: format.to_owned(), mime_type: mime_type.to_owned(), ..Self::default() }
    }

    pub(crate) fn with_text(mut self, text: String) -> Self {
        self.sections.push(Section { mark: None, text });
        self
    }

    /// Every section, each under its mark.
    pub fn text(&self) -> String {
        let section = |Section { mark, text }: &Section| match mark {
            Some(mark) => format!("{mark}\n\n{text}").trim_end().to_owned(),
            None => text.clone(),
        };
        Vec::from_iter(self.sections.iter().map(section)).join("\n\n")
    }

    pub fn has_text(&self) -> bool {
        self.sections.iter().any(|section| !section.text.trim().is_empty())
    }
}

impl Mark {
    pub fn page(&self) -> Option<u32> {
        match self {
            Self::Page(number) | Self::Slide(number) => Some(*number),
            Self::Sheet(_) => None,
        }
    }

    pub fn sheet(&self) -> Option<&str> {
        if let Self::Sheet(name) = self { Some(name) } else { None }
    }
}

impl fmt::Display for Mark {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Page(number) => write!(f, "[Page {number}]"),
            Self::Slide(number) => write!(f, "[Slide {number}]"),
            Self::Sheet(name) => write!(f, "[Sheet: {name}]"),
        }
    }
}

impl Picture {
    pub(crate) fn new(page: Option<u32>, bytes: &[u8]) -> Self {
        let mime_type = crate::image::mime_type(bytes).unwrap_or_default().to_owned();
        Self { page, mime_type, base64: BASE64_STANDARD.encode(bytes) }
    }
}
