//! Markdown as the words that a reader sees.

use pulldown_cmark::{Event, Options, Parser, Tag, TagEnd};

/// On one line, with no markup. A link's address follows its text only if `shows_address` wants it.
pub(crate) fn plain(markdown: &str, shows_address: impl Fn(&str) -> bool) -> String {
    let options = Options::ENABLE_TABLES
        | Options::ENABLE_TASKLISTS
        | Options::ENABLE_STRIKETHROUGH
        | Options::ENABLE_MATH;
    let (mut words, mut addresses) = (String::new(), Vec::new());
    for (event, place) in Parser::new_ext(markdown, options).into_offset_iter() {
        match event {
            // As in the window, `$10-$20` is two prices.
            Event::InlineMath(_)
                if markdown[place.end..].starts_with(|next: char| next.is_ascii_digit()) =>
            {
                words.push_str(&markdown[place]);
            }
            Event::InlineHtml(tag) if matches!(&*tag, "<br>" | "<br/>" | "<br />") => {
                words.push(' ');
            }
            Event::Text(text)
            | Event::Code(text)
            | Event::Html(text)
            | Event::InlineHtml(text)
            | Event::InlineMath(text)
            | Event::DisplayMath(text) => words.push_str(&text),
            Event::Start(Tag::Link { dest_url, .. } | Tag::Image { dest_url, .. }) => {
                addresses.push(dest_url);
            }
            Event::End(TagEnd::Link | TagEnd::Image) => {
                let is_wanted = |address: &str| !words.ends_with(address) && shows_address(address);
                if let Some(address) = addresses.pop().filter(|address| is_wanted(address)) {
                    words.extend([" (", &*address, ")"]);
                }
            }
            Event::Start(Tag::Emphasis | Tag::Strong | Tag::Strikethrough)
            | Event::End(TagEnd::Emphasis | TagEnd::Strong | TagEnd::Strikethrough) => {}
            _ => words.push(' '),
        }
    }
    words.split_whitespace().collect::<Vec<_>>().join(" ")
}
