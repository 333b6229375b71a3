//! `search_files`

mod card;
mod index;
mod passages;
mod refresh;
mod terms;

use std::cell::RefCell;
use std::collections::{HashMap, HashSet, VecDeque};
use std::path::{Path, PathBuf};

use errand_platform::text::clip;
use errand_problem::{Problem, Result};
use schemars::JsonSchema;
use serde::Deserialize;

use super::link::link;
use super::skipped::{SkipReason, SkippedFiles};
use super::walk::{Entry, Kind, Stamp, Walk};
use crate::folders::place::Place;
use crate::folders::resolve;
use crate::paging::Paging;
use crate::{Caller, Scope};
pub(crate) use card::MatchesCard;
use card::{FileMatch, PAGE_MATCHES};
use index::Index;
use passages::Passage;
use refresh::Stored;
use terms::{Grade, SNIPPET_CHARS, Terms};

const MAX_VISITED: usize = 1_000_000;

#[derive(Deserialize, JsonSchema)]
pub(crate) struct Search {
    query: String,
    path: Option<String>,
    offset: Option<usize>,
}

pub(crate) fn search(arguments: Search, scope: &Scope) -> Result<MatchesCard> {
    // A script counts on exact matches.
    let terms = Terms::new(&arguments.query, scope.caller == Caller::Script)
        .ok_or_else(|| Problem::invalid("`query` is empty.", "Give the text to look for."))?;
    let place = scope.folders.locate(&arguments.path.unwrap_or_default(), "")?;
    let (entries, passed_over) = list(&place, scope)?;
    scope.indexes.iter().try_for_each(|all| all.keep_only(&scope.folders.granted))?;
    let is_granted = resolve(&scope.folders.workspace)? != place.root_path;
    let file = scope.indexes.as_ref().map(|all| all.file(&place.root_path, is_granted));
    let index = Index::open(file.transpose()?.as_deref())?;
    let stored = refresh::refresh(&index, &place, &entries, &terms, scope)?;

    let mut skipped = Vec::new();
    let finder = Finder::new(&place, scope, &entries, &stored, &index, &terms);
    for (position, Stored { skip, .. }) in stored.iter().enumerate() {
        skip.iter().for_each(|why| SkippedFiles::add(&mut skipped, *why, finder.shown(position)));
    }
    skipped.extend(passed_over);
    let mut found = finder
        .by_name()
        .chain(finder.by_text(Grade::Phrase))
        .chain(finder.by_text(Grade::All))
        .peekable();
    let is_partial = found.peek().is_none();
    let all = found.chain(is_partial.then(|| finder.by_text(Grade::Some)).into_iter().flatten());
    let (matches, next_offset) =
        Paging::new(arguments.offset, &scope.caller).items(all, PAGE_MATCHES)?;
    finder.failure.take().map_or(Ok(()), Err)?;
    Ok(MatchesCard {
        query: arguments.query,
        name: place.name.clone(),
        is_partial: is_partial && !matches.is_empty(),
        matches,
        // A link holds no text of its own.
        truncated: next_offset.is_some()
            || skipped.iter().any(|own| own.reason != SkipReason::Link),
        next_offset,
        searched: stored.iter().filter(|file| file.was_read).count(),
        skipped,
    })
}

/// What is in a folder, or the file itself. Also the folders that were not entered.
fn list(place: &Place, scope: &Scope) -> Result<(Vec<Entry>, Vec<SkippedFiles>)> {
    if place.is_file() {
        let stamp = place.root.metadata(&place.relative).ok().and_then(|it| Stamp::of(&it));
        return Ok((vec![Entry { path: PathBuf::new(), kind: Kind::File, stamp }], Vec::new()));
    }
    let mut walk = Walk::with_stamps(place, scope)?;
    let entries = Vec::from_iter(walk.by_ref().take(MAX_VISITED));
    if walk.next().is_some() {
        return Err(Problem::invalid(
            format!("There are more than {MAX_VISITED} files in {}.", place.name),
            "Call again with a folder further down as `path`.",
        ));
    }
    let mut skipped = Vec::new();
    SkippedFiles::add_folders(&mut skipped, &walk);
    SkippedFiles::add_granted(&mut skipped, place, &scope.folders);
    Ok((entries, skipped))
}

/// Gives matches one at a time, so that only those of one page are fetched. A file is known by its position.
struct Finder<'a> {
    place: &'a Place,
    scope: &'a Scope,
    entries: &'a [Entry],
    stored: &'a [Stored],
    /// By each file's id in the index. Any other file in it is not part of this search.
    positions: HashMap<i64, usize>,
    index: &'a Index,
    terms: &'a Terms,
    failure: RefCell<Option<Problem>>,
}

impl<'a> Finder<'a> {
    fn new(
        place: &'a Place,
        scope: &'a Scope,
        entries: &'a [Entry],
        stored: &'a [Stored],
        index: &'a Index,
        terms: &'a Terms,
    ) -> Self {
        let positions =
            stored.iter().enumerate().filter_map(|(at, file)| Some((file.id?, at))).collect();
        Self { place, scope, entries, stored, positions, index, terms, failure: RefCell::default() }
    }

    fn shown(&self, position: usize) -> &Path {
        let path = &self.entries[position].path;
        if path.as_os_str().is_empty() { Path::new(&self.place.name) } else { path }
    }

    fn by_name(&self) -> impl Iterator<Item = FileMatch> {
        let is_named = |(_, entry): &(usize, &Entry)| {
            let grade =
                entry.path.file_name().and_then(|name| self.terms.grade(&name.to_string_lossy()));
            grade.is_some_and(|grade| grade != Grade::Some)
        };
        self.entries.iter().enumerate().filter(is_named).map(|(position, entry)| {
            let Stored { id, passages, .. } = &self.stored[position];
            let start = match entry.kind {
                Kind::Folder => self.names_in(&entry.path),
                _ => id
                    .and_then(|id| self.checked(self.index.first_passage(id)))
                    .or(passages.first().cloned())
                    .map(|it| it.text),
            };
            FileMatch {
                text: clip(start.unwrap_or_default().trim(), SNIPPET_CHARS),
                ..self.found(position)
            }
        })
    }

    /// The indexed files by their rank, and then the others.
    fn by_text(&self, grade: Grade) -> impl Iterator<Item = FileMatch> {
        let is_wanted = self.terms.has_grade(grade);
        let ids = is_wanted
            .then_some(())
            .into_iter()
            .flat_map(move |()| self.checked(self.index.find(&self.terms.expression(grade))));
        let indexed = ids.filter_map(|(file, id)| {
            Some((*self.positions.get(&file)?, self.checked(self.index.passage(id))?))
        });
        let others = self.stored.iter().enumerate().filter(move |_| is_wanted);
        let others =
            others.flat_map(|(at, file)| file.passages.iter().map(move |it| (at, it.clone())));
        let mut pages = HashSet::new();
        let passages =
            indexed.chain(others).filter(move |(_, it)| self.terms.grade(&it.text) == Some(grade));
        let passages =
            passages.filter(move |(at, it)| it.page.is_none() || pages.insert((*at, it.page)));
        // A web page's text counts only if its source has no match, so it waits for the end.
        let (mut passages, mut waiting, mut matched) =
            (passages.fuse(), VecDeque::new(), HashSet::new());
        let next = move || {
            for (position, passage) in passages.by_ref() {
                if passage.first_line > 0 {
                    matched.insert(position);
                    return Some((position, passage));
                }
                waiting.push_back((position, passage));
            }
            std::iter::from_fn(|| waiting.pop_front())
                .find(|(position, _)| !matched.contains(position))
        };
        std::iter::from_fn(next).flat_map(|(position, passage)| self.matches(position, &passage))
    }

    fn matches(&self, position: usize, passage: &Passage) -> Vec<FileMatch> {
        let (page, sheet) = (passage.page, &passage.sheet);
        let as_tools_take_it = || match self.place.name.as_str() {
            _ if self.place.is_file() => PathBuf::from(&self.place.name),
            "the workspace" => self.entries[position].path.clone(),
            folder => Path::new(folder).join(&self.entries[position].path),
        };
        let link = (page.is_some() || sheet.is_some())
            .then(|| link(&as_tools_take_it().to_string_lossy(), page, sheet.as_deref()));
        let found = |(line, text)| FileMatch {
            line: Some(if passage.first_line == 0 { 1 } else { passage.first_line + line }),
            text,
            page,
            sheet: sheet.clone(),
            link: link.clone(),
            ..self.found(position)
        };
        self.terms.snippets(passage).into_iter().map(found).collect()
    }

    fn found(&self, position: usize) -> FileMatch {
        let Entry { path, kind, .. } = &self.entries[position];
        let full = PathBuf::from_iter(self.place.full.join(path).components());
        let path = (*kind == Kind::File).then(|| full.display().to_string());
        FileMatch { name: self.shown(position).display().to_string(), path, ..FileMatch::default() }
    }

    /// The first of a folder's names. They are only a hint, so one that can't be listed has none.
    fn names_in(&self, folder: &Path) -> Option<String> {
        let place = self.scope.folders.locate(self.place.full.join(folder).to_str()?, "").ok()?;
        let entries = Walk::new(&place, self.scope, false).ok()?.take(SNIPPET_CHARS);
        let names = Vec::from_iter(entries.map(|entry| entry.path.display().to_string()));
        (!names.is_empty()).then(|| format!("This folder holds {}", names.join(", ")))
    }

    /// An iterator can't fail, so a failure is kept for the end.
    fn checked<T: Default>(&self, result: Result<T>) -> T {
        result.map_err(|problem| self.failure.replace(Some(problem))).unwrap_or_default()
    }
}
