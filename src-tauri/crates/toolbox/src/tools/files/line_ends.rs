//! Line ends. A model writes `\n` whatever a file has, and an edit must not change the ends of other lines.

use std::ops::Range;

use similar::{DiffTag, DiffableStr, TextDiff};

use super::change::DIFF_TIMEOUT;

/// The line end that `text` mostly has.
pub(super) fn usual(text: &str) -> Option<&'static str> {
    let both = text.matches("\r\n").count();
    match text.matches('\n').count() {
        0 => text.contains('\r').then_some("\r"),
        feeds if both * 2 > feeds => Some("\r\n"),
        _ => Some("\n"),
    }
}

/// `new`, in which each line that stays or replaces one of `old` has that line's end. Others get `usual`.
pub(super) fn kept(old: &str, new: &str, usual: Option<&str>) -> String {
    let ((old_lines, old_ends), (new_lines, new_ends)) = (split(old), split(new));
    let mut ends = vec![usual; new_lines.len()];
    if old_ends.iter().any(|end| !end.is_empty() && Some(*end) != usual) {
        let diff = TextDiff::configure().timeout(DIFF_TIMEOUT).diff_slices(&old_lines, &new_lines);
        for (tag, from, to) in diff.ops().iter().map(|op| op.as_tag_tuple()) {
            if matches!(tag, DiffTag::Equal | DiffTag::Replace) {
                for (from, to) in from.zip(to).filter(|(from, _)| !old_ends[*from].is_empty()) {
                    ends[to] = Some(old_ends[from]);
                }
            }
        }
    }
    let mut text = String::with_capacity(new.len());
    for ((line, own), end) in new_lines.into_iter().zip(new_ends).zip(ends) {
        let end = end.filter(|_| !own.is_empty()).unwrap_or(own);
        // A lone `\r` and an empty line's `\n` would read as one end.
        let would_join = line.is_empty() && end == "\n" && text.ends_with('\r');
        text.extend([line, if would_join { "\r" } else { end }]);
    }
    text
}

/// Where `wanted` is in `text`, with any line end matching any other.
pub(super) fn find(text: &str, wanted: &str) -> Vec<Range<usize>> {
    // Whoever spells out a carriage return may mean that very character.
    if wanted.contains('\r') && text.contains(wanted) {
        return text.match_indices(wanted).map(|(start, _)| start..start + wanted.len()).collect();
    }
    let pairs = text.match_indices("\r\n").enumerate();
    let shortened: Vec<usize> = pairs.map(|(earlier, (index, _))| index - earlier).collect();
    let in_text = |index: usize| index + shortened.partition_point(|pair| *pair < index);
    let wanted = with_line_feeds(wanted);
    with_line_feeds(text)
        .match_indices(&wanted)
        .map(|(start, _)| in_text(start)..in_text(start + wanted.len()))
        .collect()
}

fn with_line_feeds(text: &str) -> String {
    text.replace("\r\n", "\n").replace('\r', "\n")
}

/// The lines, and their ends. Only the last can have none.
fn split(text: &str) -> (Vec<&str>, Vec<&str>) {
    let lines = text.tokenize_lines().into_iter();
    lines.map(|line| line.split_at(line.trim_end_matches(['\r', '\n']).len())).unzip()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn any_mix_of_ends_is_found_kept_and_never_changes_the_lines() {
        let mut random = fastrand::Rng::with_seed(7);
        let mut sample = || -> String {
            let pieces = ["a", "é", "b", "\n", "\r\n", "\r"];
            (0..random.usize(1..12)).map(|_| pieces[random.usize(..pieces.len())]).collect()
        };
        for _ in 0..2_000 {
            let (old, new) = (sample(), with_line_feeds(&sample()));
            let typed = with_line_feeds(&old);
            assert_eq!(find(&old, &typed).first(), Some(&(0..old.len())), "{old:?}");
            assert_eq!(kept(&old, &typed, usual(&old)), old);
            assert_eq!(with_line_feeds(&kept(&old, &new, usual(&old))), new, "{old:?}");
        }
    }
}
