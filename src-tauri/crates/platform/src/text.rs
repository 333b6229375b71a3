//! Cutting and counting text.

mod released;

use errand_problem::{Problem, Result};

pub use released::*;

/// At most `limit` characters of `text`, with an ellipsis where it was cut.
pub fn clip(text: &str, limit: usize) -> String {
    match text.char_indices().nth(limit) {
        Some((end, _)) => format!("{}…", text[..end].trim_end()),
        None => text.to_owned(),
    }
}

/// Up to `length` characters from the character at `offset`, and the offset of the rest if there is more.
pub fn page(text: &str, offset: usize, length: usize) -> Result<(&str, Option<usize>)> {
    let byte = |text: &str, characters| text.char_indices().nth(characters).map(|(index, _)| index);
    let Some(start) = byte(text, offset).or((offset == 0).then_some(0)) else {
        let message = format!(
            "Offset {offset} is past the end: there are {} characters.",
            text.chars().count()
        );
        return Err(Problem::invalid(message, "Use a smaller one."));
    };
    let rest = &text[start..];
    Ok(byte(rest, length).map_or((rest, None), |end| (&rest[..end], Some(offset + length))))
}

/// "812 bytes", "1.5 MiB": for a limit, and what is held against one.
pub fn size(bytes: u64) -> String {
    in_units(bytes, [(1 << 30, "GiB"), (1 << 20, "MiB"), (1 << 10, "KiB")])
}

/// "1.6 MB": for a download or free space, as the window shows them.
pub fn decimal_size(bytes: u64) -> String {
    in_units(bytes, [(1_000_000_000, "GB"), (1_000_000, "MB"), (1_000, "kB")])
}

fn in_units(bytes: u64, units: [(u64, &str); 3]) -> String {
    match units.into_iter().find(|(one, _)| bytes >= *one) {
        Some((one, unit)) => {
            format!("{} {unit}", (bytes as f64 * 10.0 / one as f64).round() / 10.0)
        }
        None => counted(bytes, "byte"),
    }
}

/// "1 chat", "2 chats".
pub fn counted(count: impl std::fmt::Display, noun: &str) -> String {
    let count = count.to_string();
    format!("{count} {noun}{}", if count == "1" { "" } else { "s" })
}
