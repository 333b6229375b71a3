//! ChatGPT marks citations, links and names with characters that only it can draw, and keeps their meaning beside the
//! text. Here they become Markdown.

use errand_platform::pattern;
use regex::{Captures, Match};
use serde_json::Value;

use super::super::{LeftOut, link, list, text};

const SEPARATOR: char = '\u{e202}';

pub(super) fn resolved(words: &str, metadata: &Value, left_out: &mut LeftOut) -> String {
    let marks = pattern!(
        "\u{e200}(?<fields>[^\u{e200}\u{e201}]*)\u{e201}|(?<old>【[^】]*†[^】]*】)|[\u{e200}-\u{e206}]"
    );
    let mut old_marks = 0..;
    let resolve = |mark: &Captures| {
        let references = list(&metadata["content_references"]);
        let reference =
            references.iter().find(|reference| text(&reference["matched_text"]).trim() == &mark[0]);
        let (fields, reference) = match (mark.name("fields"), mark.name("old")) {
            (Some(fields), _) => (Vec::from_iter(fields.as_str().split(SEPARATOR)), reference),
            (_, Some(old)) => {
                (vec!["cite"], old_citation(words, old, old_marks.next(), metadata).or(reference))
            }
            _ => return String::new(),
        };
        let is_spaced = words[..mark.get_match().start()].ends_with(char::is_whitespace);
        meaning(&fields, reference.unwrap_or(&Value::Null), is_spaced, left_out)
    };
    with_other_sources(marks.replace_all(words, resolve).into_owned(), metadata)
}

/// Lists the pages that no mark led to, such as those of a footnote.
fn with_other_sources(words: String, metadata: &Value) -> String {
    let old = list(&metadata["citations"]).iter().map(|citation| &citation["metadata"]);
    let pages = list(&metadata["content_references"]).iter().chain(old).flat_map(sources);
    let mut links: Vec<String> = Vec::new();
    for (title, url) in pages {
        let address = url.split(['?', '#', '(']).next().unwrap_or(url);
        if !words.contains(address) && !links.iter().any(|known| known.contains(address)) {
            links.extend(link(title, url));
        }
    }
    if links.is_empty() { words } else { format!("{words}\n\nSources: {}", links.join(", ")) }
}

fn meaning(fields: &[&str], reference: &Value, is_spaced: bool, left_out: &mut LeftOut) -> String {
    let sources = sources(reference);
    let alt = Some(text(&reference["alt"]).to_owned()).filter(|alt| !alt.is_empty());
    let space = if is_spaced { "" } else { " " };
    let found = match fields {
        ["url", title, targets @ ..] => {
            let mut urls = targets.iter().copied().chain(sources.iter().map(|(_, url)| *url));
            let named = urls.find_map(|url| link(title, url)).or(alt);
            if named.is_none() {
                left_out.add("link target");
            }
            return named.unwrap_or_else(|| (*title).to_owned());
        }
        [kind, name, ..] if kind.ends_with("entity") => {
            let entity = serde_json::from_str::<Value>(name).unwrap_or_default();
            entity[1].as_str().or(entity["name"].as_str()).map(str::to_owned).or(alt)
        }
        _ => {
            let links = Vec::from_iter(sources.iter().filter_map(|(title, url)| link(title, url)));
            let cited = Some(links.join(", ")).filter(|links| !links.is_empty());
            let file = reference["name"].as_str().map(str::to_owned);
            let in_brackets = |words: String| format!("({words})");
            cited
                .map(in_brackets)
                .or(alt)
                .or(file.map(in_brackets))
                .map(|words| format!("{space}{words}"))
        }
    };
    if found.is_none() {
        left_out.add(if fields[0].ends_with("cite") { "citation" } else { "widget" });
    }
    found.unwrap_or_default()
}

/// The title and address of each page, wherever this type of reference has them.
fn sources(reference: &Value) -> Vec<(&str, &str)> {
    let items = ["items", "fallback_items", "sources"]
        .into_iter()
        .flat_map(|field| list(&reference[field]));
    let pages = items.flat_map(|item| [item].into_iter().chain(list(&item["supporting_websites"])));
    let pages = [reference, &reference["item"]].into_iter().chain(pages);
    pages.filter_map(|page| Some((text(&page["title"]), page["url"].as_str()?))).collect()
}

/// By its position, which may be counted in characters or in UTF-16, or failing that by its turn.
fn old_citation<'a>(
    words: &str,
    mark: Match,
    turn: Option<usize>,
    metadata: &'a Value,
) -> Option<&'a Value> {
    let (before, citations) = (&words[..mark.start()], list(&metadata["citations"]));
    let starts = [before.chars().count(), before.encode_utf16().count()];
    let at_start =
        citations.iter().find(|citation| starts.iter().any(|start| citation["start_ix"] == *start));
    let is_one_for_each = citations.len() == words.matches('†').count();
    at_start.or(citations.get(turn?).filter(|_| is_one_for_each))?.get("metadata")
}
