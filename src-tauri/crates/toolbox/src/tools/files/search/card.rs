//! The result of a search.

use std::fmt;

use errand_platform::text::counted;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use ts_rs::TS;

use crate::tools::files::skipped::SkippedFiles;

pub(super) const PAGE_MATCHES: usize = 100;
/// With this few matches, the start of a file often saves the call that would read it.
const MOST_WITH_STARTS: usize = 5;

#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize, JsonSchema, TS)]
#[non_exhaustive]
pub struct MatchesCard {
    pub query: String,
    /// The folder that was searched.
    pub name: String,
    /// The best first.
    pub matches: Vec<FileMatch>,
    /// No file has all the words, so these have only some.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    #[ts(as = "Option<bool>", optional)]
    pub is_partial: bool,
    /// There may be more matches: on the next page, or in what was skipped.
    pub truncated: bool,
    /// The `offset` of the next page, if there is one.
    #[serde(default)]
    #[ts(optional = nullable)]
    pub next_offset: Option<usize>,
    /// How many files' text was searched.
    #[serde(default)]
    #[ts(as = "Option<usize>", optional)]
    pub searched: usize,
    /// Only the names of these were searched.
    #[serde(default)]
    #[ts(as = "Option<Vec<SkippedFiles>>", optional)]
    pub skipped: Vec<SkippedFiles>,
}

#[derive(Debug, Clone, Default, PartialEq, Eq, Serialize, Deserialize, JsonSchema, TS)]
#[non_exhaustive]
pub struct FileMatch {
    /// The path from the searched folder.
    pub name: String,
    /// None where the name itself matched.
    pub line: Option<usize>,
    /// The line, or for a name the start of the file or of the folder's list.
    pub text: String,
    /// The full path. None for a folder.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    #[ts(optional)]
    pub path: Option<String>,
    /// Or the slide.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    #[ts(optional)]
    pub page: Option<u32>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    #[ts(optional)]
    pub sheet: Option<String>,
    /// For the text form, if it is in a page or a sheet.
    #[serde(skip)]
    pub(super) link: Option<String>,
}

impl MatchesCard {
    pub(crate) fn cut_to_page(&mut self) -> Option<(usize, &mut Option<usize>)> {
        self.matches.get(PAGE_MATCHES)?;
        self.matches.truncate(PAGE_MATCHES);
        self.truncated = true;
        Some((PAGE_MATCHES, &mut self.next_offset))
    }
}

impl fmt::Display for MatchesCard {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Self { query, name, .. } = self;
        match (self.matches.is_empty(), self.truncated) {
            (false, _) if self.is_partial => write!(
                f,
                "No passage in {name} has all of \"{query}\". These have some of the words."
            )?,
            (false, _) => write!(f, "Matches for \"{query}\" in {name}.")?,
            (true, false) => write!(f, "Nothing matches \"{query}\" in {name}.")?,
            (true, true) => write!(
                f,
                "No match for \"{query}\" in the {} searched in {name}. It may be in what is named below.",
                counted(self.searched, "file")
            )?,
        }
        if self.matches.is_empty() && query.contains('*') {
            f.write_str(
                "\n[The query is plain text, with no wildcards: call again without the *.]",
            )?;
        }
        for FileMatch { name, line, text, link, .. } in &self.matches {
            match line {
                Some(_) if let Some(link) = link => write!(f, "\n{link}: {text}")?,
                Some(line) => write!(f, "\n{name}:{line}: {text}")?,
                None if text.is_empty() || self.matches.len() > MOST_WITH_STARTS => {
                    write!(f, "\n{name}")?
                }
                None => write!(f, "\n{name}, which says: {text:?}")?,
            }
        }
        if self.matches.iter().any(|found| found.link.is_some()) {
            f.write_str("\n[In your answer, copy the link of each page that you used.]")?;
        }
        self.skipped.iter().try_for_each(|skipped| write!(f, "\n{skipped}"))?;
        self.next_offset.iter().try_for_each(|next| {
            write!(f, "\n[There are more: call search_files again with offset {next}.]")
        })
    }
}
