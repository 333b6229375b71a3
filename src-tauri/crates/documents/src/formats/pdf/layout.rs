//! A page's lines as Markdown: paragraphs, headings and tables.

use super::bidi::reads_right_to_left;
use super::lines::{Cell, Line, overlap};
use crate::markdown;

/// In font sizes, from one baseline to the next.
const PARAGRAPH_GAP: f32 = 1.7;
const ROW_GAP: f32 = 3.5;
const LONGEST_HEADING: usize = 120;

pub(super) fn markdown(lines: &[Line]) -> String {
    let body_size = body_size(lines);
    let is_next_row = |above: &Line, line: &Line| {
        above.cells.len() > 1 && line.cells.len() > 1 && is_below(above, line, ROW_GAP)
    };
    let (mut text, mut above) = (String::new(), None);
    for block in lines.chunk_by(is_next_row) {
        let (own, paragraph) = match block {
            [line] => match heading(line, body_size) {
                Some(heading) => (heading, None),
                None => (words(line), Some(line)),
            },
            rows => (table(rows), None),
        };
        let goes_on = above.zip(paragraph).is_some_and(|(a, b)| is_below(a, b, PARAGRAPH_GAP));
        text += if goes_on { "\n" } else { "\n\n" };
        text += &own;
        above = paragraph;
    }
    text
}

fn is_below(above: &Line, line: &Line, within: f32) -> bool {
    (0.0..within * above.size.max(line.size)).contains(&(above.bottom - line.top))
}

/// The size of the page's middle letter.
fn body_size(lines: &[Line]) -> f32 {
    let length = |line: &Line| line.cells.iter().map(|cell| cell.text.len()).sum::<usize>();
    let mut sizes = Vec::from_iter(lines.iter().map(|line| (line.size, length(line))));
    sizes.sort_by(|one, other| one.0.total_cmp(&other.0));
    let mut left = sizes.iter().map(|(_, length)| length).sum::<usize>() / 2;
    let middle = sizes.into_iter().find(|(_, length)| {
        left = left.saturating_sub(*length);
        left == 0
    });
    middle.map_or(1.0, |(size, _)| size)
}

fn words(line: &Line) -> String {
    let mut cells = Vec::from_iter(line.cells.iter().map(|cell| cell.text.trim()));
    if cells.len() > 1 && reads_right_to_left(&cells.concat()) {
        cells.reverse();
    }
    cells.join(" ")
}

fn heading(line: &Line, body_size: f32) -> Option<String> {
    let marks = match line.size / body_size {
        1.6.. => "#",
        1.3.. => "##",
        1.15.. => "###",
        _ => return None,
    };
    Some(format!("{marks} {}", words(line))).filter(|text| text.len() < LONGEST_HEADING)
}

/// The row with the most cells sets the columns, so a row with gaps keeps each figure under its heading.
fn table(lines: &[Line]) -> String {
    let columns = lines.iter().rev().map(|line| &line.cells).max_by_key(|cells| cells.len());
    let columns = columns.map_or(&[][..], Vec::as_slice);
    let row = |line: &Line| {
        let (mut row, mut first_free) = (vec![String::new(); columns.len()], 0);
        for (position, cell) in line.cells.iter().enumerate() {
            // Each later cell needs a column too.
            let free = first_free..=columns.len() - (line.cells.len() - position);
            let fit = |column: &Cell| overlap(&column.across, &cell.across);
            let best = free.max_by(|a, b| fit(&columns[*a]).total_cmp(&fit(&columns[*b])));
            let best = best.unwrap_or(first_free);
            row[best].clone_from(&cell.text);
            first_free = best + 1;
        }
        row
    };
    markdown::table(&Vec::from_iter(lines.iter().map(row)))
}
