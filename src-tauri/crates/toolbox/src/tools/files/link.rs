//! Links to the user's files, which the window opens as a preview.

use percent_encoding::{AsciiSet, CONTROLS, utf8_percent_encode};

/// What would end a link's address, or start its fragment.
const ESCAPED: &AsciiSet = &CONTROLS
    .add(b' ')
    .add(b'(')
    .add(b')')
    .add(b'<')
    .add(b'>')
    .add(b'#')
    .add(b'%')
    .add(b'?')
    .add(b'"');

/// As Markdown, for the model to copy into its answer. `path` is as tools take it.
pub(super) fn link(path: &str, page: Option<u32>, sheet: Option<&str>) -> String {
    let name = path.rsplit(std::path::is_separator).next().unwrap_or(path);
    let (place, fragment) = match (page, sheet) {
        (Some(page), _) => (format!(", page {page}"), format!("#page={page}")),
        (_, Some(sheet)) => (format!(", sheet {sheet}"), format!("#sheet={}", escaped(sheet))),
        _ => Default::default(),
    };
    let label = format!("{name}{place}").replace('[', "\\[").replace(']', "\\]");
    format!("[{label}]({}{fragment})", escaped(&path.replace(std::path::MAIN_SEPARATOR, "/")))
}

fn escaped(text: &str) -> String {
    let one = |c: char| match c.is_ascii() {
        true => utf8_percent_encode(c.encode_utf8(&mut [0; 4]), ESCAPED).to_string(),
        false => c.to_string(),
    };
    text.chars().map(one).collect()
}
