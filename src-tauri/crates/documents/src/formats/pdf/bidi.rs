//! Arabic and Hebrew. A page has their words from left to right, and they are read the other way.

use pdf_oxide::geometry::Rect;
use pdf_oxide::layout::{TextChar, TextSpan};

use super::lines::{CELL_GAP, SAME_LINE, WORD_GAP};

pub(super) fn is_right_to_left(c: char) -> bool {
    matches!(c, '\u{590}'..='\u{8ff}' | '\u{fb1d}'..='\u{fdff}' | '\u{fe70}'..='\u{fefc}')
        && c.is_alphabetic()
}

/// Most of its letters are.
pub(super) fn reads_right_to_left(text: &str) -> bool {
    let letters = text.chars().filter(|c| c.is_alphabetic());
    letters.map(|c| if is_right_to_left(c) { 1 } else { -1 }).sum::<i32>() > 0
}

/// In each line that has such words, the spans are made anew from the places of its letters. The library's own spans
/// have their words now in one order and now in the other.
pub(super) fn in_reading_order(
    spans: Vec<TextSpan>,
    letters: impl FnOnce() -> pdf_oxide::Result<Vec<TextChar>>,
) -> pdf_oxide::Result<Vec<TextSpan>> {
    let has_any =
        |spans: &[TextSpan]| spans.iter().any(|span| span.text.contains(is_right_to_left));
    if !has_any(&spans) {
        return Ok(spans);
    }
    let (mut letters, mut ordered) = (letters()?, Vec::new());
    letters.retain(|letter| !letter.char.is_whitespace());
    let is_level = |span: &TextSpan, y: f32| (span.bbox.y - y).abs() < SAME_LINE * span.font_size;
    for line in spans.chunk_by(|a, b| is_level(a, b.bbox.y)) {
        if !has_any(line) {
            ordered.extend_from_slice(line);
            continue;
        }
        let holds = |span: &TextSpan, at: &Rect| {
            is_level(span, at.y)
                && (span.bbox.x - 1.0..span.bbox.x + span.bbox.width + 1.0).contains(&at.x)
        };
        let mut own = Vec::from_iter(
            letters.extract_if(.., |it| line.iter().any(|span| holds(span, &it.bbox))),
        );
        if own.is_empty() {
            ordered.extend_from_slice(line);
        }
        own.sort_by(|a, b| a.bbox.x.total_cmp(&b.bbox.x));
        ordered.extend(
            own.chunk_by(|a, b| gap(a, b) < CELL_GAP).map(|letters| join(letters, &line[0])),
        );
    }
    Ok(ordered)
}

fn gap(left: &TextChar, right: &TextChar) -> f32 {
    (right.bbox.x - left.bbox.x - left.bbox.width) / left.font_size
}

/// One glyph for two letters is given as its two halves, already in the order of reading.
fn is_ligature(left: &TextChar, right: &TextChar) -> bool {
    left.char == 'ل'
        && "اأإآ".contains(right.char)
        && (left.bbox.width - right.bbox.width).abs() < 0.001
}

/// `like` gives the span its style.
fn join(letters: &[TextChar], like: &TextSpan) -> TextSpan {
    let text = |letters: &[TextChar]| String::from_iter(letters.iter().map(|letter| letter.char));
    let is_reversed = reads_right_to_left(&text(letters));
    let mut pieces = Vec::new();
    for word in letters.chunk_by(|a, b| gap(a, b) <= WORD_GAP) {
        pieces.extend(word.chunk_by(is_ligature).map(text).chain([" ".to_owned()]));
    }
    // Stretches of the other direction keep, or get, their own order. Spaces inside one belong to it.
    let is_other = |piece: &String| {
        piece.contains(char::is_alphanumeric) && piece.contains(is_right_to_left) != is_reversed
    };
    let is_main = |piece: &String| piece.contains(char::is_alphanumeric) && !is_other(piece);
    for stretch in pieces.split_mut(is_main) {
        if let Some((first, last)) =
            stretch.iter().position(is_other).zip(stretch.iter().rposition(is_other))
        {
            stretch[first..=last].reverse();
        }
    }
    if is_reversed {
        pieces.reverse();
    }
    let left = letters[0].bbox.x;
    let width = letters.iter().map(|it| it.bbox.x + it.bbox.width - left).fold(0.0, f32::max);
    let (text, bbox) = (pieces.concat().trim().to_owned(), Rect { x: left, width, ..like.bbox });
    TextSpan { text, bbox, char_x_offsets: Vec::new(), ..like.clone() }
}
