//! Puts a page's pieces of text upright, apart and in order, before they are joined into lines.

use std::collections::HashMap;

use pdf_oxide::geometry::Rect;
use pdf_oxide::layout::TextSpan;

/// In font sizes. No letter is wider, and no digit is wider than the second.
const WIDEST_LETTER: f32 = 1.5;
const WIDEST_DIGIT: f32 = 0.85;
const USUAL_WIDTH: f32 = 0.55;

/// In the order in which the file draws them, which is nearly always that of reading, in columns too.
pub(super) fn prepare(spans: Vec<TextSpan>) -> Vec<TextSpan> {
    let mut spans =
        Vec::from_iter(spans.into_iter().map(upright).map(without_padding).flat_map(apart));
    spans.sort_by_key(|span| span.sequence);
    // A row's label may be drawn after its figures.
    for line in spans.chunk_by_mut(|a, b| (a.bbox.y - b.bbox.y).abs() < a.font_size / 3.0) {
        line.sort_by(|a, b| a.bbox.x.total_cmp(&b.bbox.x));
    }
    spans
}

/// For forms, and for tables that are drawn a column at a time.
pub(super) fn sort_by_row(spans: &mut [TextSpan]) {
    spans.sort_by(|a, b| b.bbox.y.total_cmp(&a.bbox.y));
    let mut rest = spans;
    while let Some(first) = rest.first() {
        let bottom = first.bbox.y - first.font_size.max(1.0) / 3.0;
        let (row, below) =
            rest.split_at_mut(rest.partition_point(|span| span.bbox.y > bottom).max(1));
        row.sort_by(|a, b| a.bbox.x.total_cmp(&b.bbox.x));
        rest = below;
    }
}

/// Many rows are returned to after others were drawn, and they hold figures, as columns of prose don't.
pub(super) fn is_drawn_by_column(spans: &[TextSpan]) -> bool {
    let level = |span: &TextSpan| span.bbox.y.round() as i32;
    let filled = Vec::from_iter(spans.iter().filter(|span| !span.text.trim().is_empty()));
    let (mut last_seen, mut returns, mut figures) = (HashMap::new(), 0, 0);
    for (number, stretch) in filled.chunk_by(|a, b| level(a) == level(b)).enumerate() {
        let letters =
            stretch.iter().flat_map(|span| span.text.chars()).filter(|c| c.is_alphanumeric());
        let is_figure = letters.map(|c| if c.is_numeric() { 1 } else { -1 }).sum::<i32>() > 0;
        // A cell of a few lines goes back up too.
        if let Some((last, was_figure)) = last_seen.insert(level(stretch[0]), (number, is_figure))
            && number - last > 4
        {
            returns += 1;
            figures += usize::from(is_figure || was_figure);
        }
    }
    returns * 2 >= last_seen.len() && figures >= 5 && figures * 3 >= returns
}

fn upright(mut span: TextSpan) -> TextSpan {
    // On a turned page the library turns a span's box, and with it the corner at which its text starts.
    let Rect { x, y, width, height } = span.bbox;
    span.bbox = match span.page_rotation_applied {
        90 => Rect::new(x, y + height, height, width),
        180 => Rect::new(x + width, y + height, width, height),
        270 => Rect::new(x + width, y, height, width),
        _ => span.bbox,
    };
    let angle = (span.rotation_degrees - span.page_rotation_applied as f32).rem_euclid(360.0);
    if (10.0..350.0).contains(&angle) {
        let ((sine, cosine), at) = (angle.to_radians().sin_cos(), &mut span.bbox);
        (at.x, at.y) = (at.x * cosine + at.y * sine, at.y * cosine - at.x * sine);
    }
    if span.rotation_degrees != 0.0 || span.page_rotation_applied != 0 {
        span.char_x_offsets.clear();
    }
    span
}

/// A cell that is filled up with spaces would reach into the next.
fn without_padding(mut span: TextSpan) -> TextSpan {
    let (length, filled) = (span.text.chars().count(), span.text.trim_end().chars().count());
    if length > filled + 1 && span.char_widths.len() == length {
        span.bbox.width -= span.char_widths[filled..].iter().sum::<f32>();
    }
    span
}

/// Some programs reach a table's next cell by spacing out one letter, so that 3 and 0 would read as 30.
fn apart(span: TextSpan) -> Vec<TextSpan> {
    let is_spaced = |(c, width): &(char, &f32)| {
        **width > span.font_size * if c.is_ascii_digit() { WIDEST_DIGIT } else { WIDEST_LETTER }
    };
    let letters = || span.text.chars().zip(&span.char_widths);
    if !letters().any(|it| is_spaced(&it)) || span.char_widths.len() != span.text.chars().count() {
        return vec![span];
    }
    let (mut x, mut offsets) = (span.bbox.x, span.char_x_offsets.iter().copied());
    let piece = |letters: &[(char, &f32)]| {
        let mut piece = TextSpan { text: letters.iter().map(|it| it.0).collect(), ..span.clone() };
        piece.char_x_offsets = offsets.by_ref().take(letters.len()).collect();
        piece.bbox.x = piece.char_x_offsets.first().copied().unwrap_or(x);
        let drawn = |it| if is_spaced(it) { USUAL_WIDTH * span.font_size } else { *it.1 };
        piece.bbox.width = letters.iter().map(drawn).sum();
        x += letters.iter().map(|it| it.1).sum::<f32>();
        piece
    };
    Vec::from_iter(letters()).split_inclusive(is_spaced).map(piece).collect()
}
