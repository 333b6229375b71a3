//! A file to read, and what is wanted of it.

use errand_text::Format;
use serde::{Deserialize, Serialize};

use crate::pages::Pages;
use crate::unreadable::Unreadable;

/// The pages of one reading that are drawn as pictures. A request to a model holds no more.
pub const MAX_PICTURES: usize = 4;

#[derive(Clone, Copy)]
pub struct Source<'a> {
    pub name: &'a str,
    pub bytes: &'a [u8],
    pub options: &'a Options,
}

#[derive(Debug, Clone, Default, Serialize, Deserialize)]
pub struct Options {
    /// Of a PDF or a presentation.
    pub pages: Option<Pages>,
    pub sheet: Option<String>,
    /// For a format that is written as text.
    pub encoding: Option<String>,
    pub pictures: Pictures,
    /// A longer sheet gives only its columns and first rows.
    pub max_rows: Option<usize>,
    /// Where a web page came from. Its menus are then left out, and its links are made whole.
    pub address: Option<String>,
}

/// Which pages of a PDF are drawn.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Serialize, Deserialize)]
pub enum Pictures {
    None,
    /// Those with no text.
    #[default]
    Scans,
    All,
}

impl Source<'_> {
    pub fn has_extension(&self, extensions: &[&str]) -> bool {
        let own = self.name.rsplit_once('.').map_or("", |(_, extension)| extension);
        extensions.iter().any(|extension| extension.eq_ignore_ascii_case(own))
    }

    pub(crate) fn text(&self) -> Result<(String, Format), Unreadable> {
        errand_text::decode_page(self.bytes, self.options.encoding.as_deref())
            .ok_or_else(Unreadable::unknown)
    }

    /// The numbers of the wanted pages or slides, out of `count`.
    pub(crate) fn pages(&self, count: u32, noun: &str) -> Result<Vec<u32>, Unreadable> {
        let Some(wanted) = &self.options.pages else { return Ok(Vec::from_iter(1..=count)) };
        let pages = Vec::from_iter((1..=count).filter(|page| wanted.contains(*page)));
        if pages.is_empty() {
            let what = format!("has only {}", errand_platform::text::counted(count, noun));
            return Err(Unreadable::new(&what, "Ask for one of those."));
        }
        Ok(pages)
    }
}
