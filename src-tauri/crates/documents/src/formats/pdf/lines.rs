//! Joins a page's pieces of text into lines, and splits each line into cells where it has wide gaps.
//!
//! Distances are in font sizes.

use std::ops::Range;

use pdf_oxide::layout::TextSpan;

pub(super) const WORD_GAP: f32 = 0.15;
pub(super) const CELL_GAP: f32 = 0.9;
pub(super) const SAME_LINE: f32 = 0.6;
/// The lines of one cell are closer than this.
const WRAPPED: f32 = 1.5;
const MOST_WRAPPED_LINES: usize = 8;
const BULLETS: [char; 9] = ['•', '◦', '▪', '●', '○', '■', '‣', '\u{f0b7}', '\u{f0a7}'];

pub(super) struct Line {
    /// The baseline, from the bottom of the page. For wrapped cells, the first and the last.
    pub(super) top: f32,
    pub(super) bottom: f32,
    pub(super) size: f32,
    pub(super) cells: Vec<Cell>,
}

pub(super) struct Cell {
    pub(super) across: Range<f32>,
    pub(super) text: String,
}

/// A form's value.
pub(super) struct Placed {
    pub(super) across: Range<f32>,
    pub(super) down: Range<f32>,
    pub(super) text: String,
}

pub(super) struct Link {
    pub(super) across: Range<f32>,
    pub(super) down: Range<f32>,
    pub(super) target: String,
    pub(super) is_used: bool,
}

pub(super) fn overlap(one: &Range<f32>, other: &Range<f32>) -> f32 {
    one.end.min(other.end) - one.start.max(other.start)
}

pub(super) fn from_spans(spans: Vec<TextSpan>, links: &mut [Link]) -> Vec<Line> {
    let mut lines: Vec<Line> = Vec::new();
    for span in spans.into_iter().filter(|span| !span.text.trim().is_empty()) {
        let (y, size) = (span.bbox.y, span.font_size.max(1.0));
        let mut cell = Cell { across: span.bbox.x..span.bbox.x + span.bbox.width, text: span.text };
        link(&mut cell, &span.char_x_offsets, y + size / 3.0, links);
        join_wrapped_cell(&mut lines, &cell, y);
        match lines.last_mut() {
            Some(line) if line.is_continued_by(&cell, y, size) => line.push(cell, y, size),
            _ => lines.push(Line { top: y, bottom: y, size, cells: vec![cell] }),
        }
    }
    let mut joined: Vec<Line> = Vec::new();
    for mut line in lines {
        line.join_list_mark();
        match joined.last_mut() {
            Some(row) if row.cells.len() > 1 && row.is_wrapped_by(&line) => row.absorb(line),
            _ => joined.push(line),
        }
    }
    joined
}

/// Puts a value beside its label.
pub(super) fn insert(lines: &mut Vec<Line>, Placed { across, down, text }: Placed) {
    let cell = Cell { across, text };
    match lines.iter_mut().find(|line| down.contains(&(line.top + line.size / 3.0))) {
        Some(line) => {
            let position = line.cells.partition_point(|own| own.across.start < cell.across.start);
            line.cells.insert(position, cell);
        }
        None => {
            let y = down.start;
            let position = lines.iter().rposition(|line| line.top > y).map_or(0, |above| above + 1);
            lines.insert(position, Line { top: y, bottom: y, size: 1.0, cells: vec![cell] });
        }
    }
}

/// `starts` has the left edge of each character, if the library knows them.
fn link(cell: &mut Cell, starts: &[f32], y: f32, links: &mut [Link]) {
    let covers =
        |link: &&mut Link| link.down.contains(&y) && overlap(&link.across, &cell.across) > 0.0;
    let Some(link) = links.iter_mut().find(covers) else { return };
    let is_whole =
        overlap(&link.across, &cell.across) > 0.9 * (cell.across.end - cell.across.start);
    let is_inside = |(at, (_, c)): &(usize, (usize, char))| {
        !c.is_whitespace()
            && (is_whole || starts.get(*at).is_some_and(|x| link.across.contains(&(x + 1.5))))
    };
    let inside =
        Vec::from_iter(cell.text.char_indices().enumerate().filter(is_inside).map(|(_, it)| it));
    if let Some((&(start, _), &(last, c))) = inside.first().zip(inside.last()) {
        cell.text.insert_str(last + c.len_utf8(), &format!("]({})", link.target));
        cell.text.insert(start, '[');
        link.is_used = true;
    }
}

/// Text that goes back up to an earlier line, and further right, is the next cell after one of several lines.
fn join_wrapped_cell(lines: &mut Vec<Line>, next: &Cell, y: f32) {
    let is_left = |line: &&Line| line.right() + CELL_GAP * line.size / 2.0 < next.across.start;
    let mut earlier = lines.iter().rev().take(MOST_WRAPPED_LINES).take_while(is_left);
    let Some(count @ 1..) = earlier.position(|line| (line.top - y).abs() < line.size / 4.0) else {
        return;
    };
    let start = lines.len() - count;
    let is_tight = |pair: &[Line]| {
        let below = |y: f32| (0.0..WRAPPED * pair[0].size).contains(&(y - pair[1].top));
        pair[1].cells.len() == 1 && (below(pair[0].top) || below(pair[0].bottom))
    };
    if lines[start - 1..].windows(2).all(is_tight) {
        lines.split_off(start).into_iter().for_each(|line| lines[start - 1].absorb(line));
    }
}

impl Line {
    fn right(&self) -> f32 {
        self.cells.last().map_or(0.0, |cell| cell.across.end)
    }

    fn is_continued_by(&self, cell: &Cell, y: f32, size: f32) -> bool {
        let size = size.max(self.size);
        (self.top - y).abs() < SAME_LINE * size && cell.across.start > self.right() - 2.0 * size
    }

    fn push(&mut self, cell: Cell, y: f32, size: f32) {
        let gap = (cell.across.start - self.right()) / size.max(self.size);
        let (is_small, is_raised) = (size < 0.8 * self.size, y > self.top + 0.15 * self.size);
        if size > self.size {
            // What came before was a footnote's mark, or the like.
            (self.top, self.size) = (y, size);
        }
        let Some(last) = self.cells.last_mut().filter(|_| gap < CELL_GAP) else {
            return self.cells.push(cell);
        };
        let is_digit = |c: char| c.is_ascii_digit();
        let has_space = last.text.ends_with(' ') || cell.text.starts_with(' ');
        let runs_on = last.text.ends_with(is_digit) && cell.text.starts_with(is_digit);
        if !has_space && gap > WORD_GAP {
            last.text.push(' ');
        } else if !has_space && is_small && (is_raised || runs_on) {
            last.text.push('^');
        }
        last.text += &cell.text;
        last.across.end = cell.across.end;
    }

    /// Whether `next` is more of one of this row's cells, other than the first.
    fn is_wrapped_by(&self, next: &Self) -> bool {
        let ([only], Some(last)) = (next.cells.as_slice(), self.cells.last()) else { return false };
        (self.bottom - WRAPPED * self.size..self.top).contains(&next.top)
            && (only.across.start - last.across.start).abs() < 1.0
    }

    fn absorb(&mut self, next: Self) {
        self.bottom = self.bottom.min(next.bottom);
        let Some(last) = self.cells.last_mut() else { return };
        for cell in next.cells {
            last.text = format!("{} {}", last.text.trim_end(), cell.text.trim_start());
            last.across.end = last.across.end.max(cell.across.end);
        }
    }

    /// A list's bullet or number stands apart from its text, and is no cell.
    fn join_list_mark(&mut self) {
        let Some(first) = self.cells.first_mut() else { return };
        if let Some(rest) = first.text.trim_start().strip_prefix(BULLETS) {
            first.text = format!("- {}", rest.trim_start());
        }
        let mark = first.text.trim();
        let is_mark = mark == "-" || mark.len() <= 5 && mark.ends_with(['.', ')']);
        if is_mark && self.cells.len() == 2 {
            let rest = self.cells.split_off(1);
            self.absorb(Self { cells: rest, ..*self });
        }
    }
}
