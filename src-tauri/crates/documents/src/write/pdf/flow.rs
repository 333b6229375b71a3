//! Places lines on pages. Distances are in points, from a page's top left corner.

use cosmic_text::Align;
use errand_problem::{Problem, Result};
use pulldown_cmark::Alignment;

use super::typesetter::{Line, Look, Piece, Typesetter};
use crate::write::Paper;
use crate::write::blocks::{Block, Kind, Run, Table, heading_size};

const BODY: Look = Look { size: 10.5, is_bold: false, grey: 20, align: None };
const GAP: f32 = 8.0;
const INDENT: f32 = 20.0;
const PADDING: f32 = 4.0;
const RULE_GREY: u8 = 190;
const SHADE_GREY: u8 = 240;
const MAX_COLUMNS: usize = 16;

pub(super) enum Item {
    /// `y` is its baseline.
    Text {
        x: f32,
        y: f32,
        piece: Piece,
    },
    Box {
        x: f32,
        y: f32,
        width: f32,
        height: f32,
        grey: u8,
    },
}

pub(super) struct Flow {
    typesetter: Typesetter,
    paper: Paper,
    done: Vec<Vec<Item>>,
    page: Vec<Item>,
    y: f32,
}

impl Flow {
    pub(super) fn pages(blocks: &[Block], paper: Paper) -> Result<Vec<Vec<Item>>> {
        let typesetter = Typesetter::new()?;
        let mut flow =
            Self { typesetter, paper, done: Vec::new(), page: Vec::new(), y: Paper::MARGIN };
        for (position, block) in blocks.iter().enumerate() {
            match block {
                Block::Text { kind, depth, runs } => flow.text(*kind, *depth, runs),
                Block::Table(table) => flow.table(table)?,
                Block::Rule => {
                    flow.y += GAP;
                    flow.shade(0.0, paper.text_width(), 0.5, RULE_GREY);
                    flow.y += GAP;
                }
                Block::PageBreak => flow.turn_page(),
            }
            let is_item =
                |block: &Block| matches!(block, Block::Text { kind: Kind::Item { .. }, .. });
            flow.y += match block {
                Block::PageBreak => 0.0,
                _ if is_item(block) && blocks.get(position + 1).is_some_and(is_item) => GAP / 3.0,
                _ => GAP,
            };
        }
        if !flow.page.is_empty() || flow.done.is_empty() {
            flow.turn_page();
        }
        flow.number_pages();
        flow.typesetter.finish().map(|()| flow.done)
    }

    fn text(&mut self, kind: Kind, depth: usize, runs: &[Run]) {
        let (look, indent) = match kind {
            Kind::Heading(level) => {
                (Look { size: heading_size(level), is_bold: true, ..BODY }, 0.0)
            }
            Kind::Quote => (Look { grey: 85, ..BODY }, INDENT),
            Kind::Code => (Look { size: 9.0, ..BODY }, PADDING),
            Kind::Body | Kind::Item { .. } => (BODY, 0.0),
        };
        let indent = indent + INDENT * depth as f32;
        let width = self.paper.text_width() - indent;
        let lines = self.typesetter.lines(runs, look, Some(width));
        let Some(first) = lines.first() else { return };
        let is_right_to_left = first.is_right_to_left;
        // A heading stays with what follows it, and no paragraph leaves one line behind.
        let (above, kept) = match kind {
            Kind::Heading(_) => (GAP, lines.len() as f32 + 3.0),
            _ => (0.0, lines.len().min(2) as f32),
        };
        self.y += if self.page.is_empty() { 0.0 } else { above };
        self.make_room(kept * first.height);
        if let Kind::Item { number, .. } = kind {
            let mark = number.map_or("•".to_owned(), |number| format!("{number}."));
            let mark = self.label(&mark, Look { align: Some(Align::Right), ..BODY }, 2.0 * INDENT);
            let x = if is_right_to_left { width - INDENT } else { indent - 2.0 * INDENT - 6.0 };
            mark.into_iter().for_each(|line| self.place(line, x, self.y));
        }
        for line in lines {
            let height = line.height;
            self.make_room(height);
            match kind {
                Kind::Quote => self.shade(indent - INDENT / 2.0, 2.0, height, RULE_GREY),
                Kind::Code => {
                    self.shade(indent - PADDING, width + PADDING, height + 0.2, SHADE_GREY)
                }
                _ => {}
            }
            self.place(line, if is_right_to_left { 0.0 } else { indent }, self.y);
            self.y += height;
        }
    }

    fn table(&mut self, table: &Table) -> Result<()> {
        let count = table.alignments.len();
        if count > MAX_COLUMNS {
            let message =
                format!("A table has {count} columns, and a page has room for {MAX_COLUMNS}.");
            return Err(Problem::invalid(message, "Split the table, or make an .xlsx file."));
        }
        let look = Look { size: if count > 6 { 7.5 } else { 9.5 }, ..BODY };
        let widths = table.widths(self.paper.text_width(), |text| {
            let lines = self.typesetter.lines(&[plain(text)], Look { is_bold: true, ..look }, None);
            lines.iter().flat_map(|line| &line.pieces).map(|piece| piece.width).sum::<f32>()
                + 2.0 * PADDING
                + 1.0
        });
        let aligns = Vec::from_iter((0..count).map(|column| match table.alignment(column) {
            Alignment::Right => Some(Align::Right),
            Alignment::Center => Some(Align::Center),
            _ => None,
        }));
        let mut header = Vec::new();
        for (index, row) in table.rows.iter().enumerate() {
            let cell = |(column, runs): (usize, &Vec<Run>)| {
                let look = Look { is_bold: index == 0, align: aligns[column], ..look };
                self.typesetter.lines(runs, look, Some(widths[column] - 2.0 * PADDING))
            };
            let cells = Vec::from_iter(row.iter().enumerate().map(cell));
            if index == 0 {
                self.make_room(3.0 * row_height(&cells));
                header.clone_from(&cells);
            } else if self.make_room(row_height(&cells).min(self.paper.height / 2.0)) {
                self.row(header.clone(), &widths, true);
            }
            self.row(cells, &widths, index == 0);
        }
        self.y += GAP / 2.0;
        Ok(())
    }

    /// One that is taller than the room left goes on on the next page.
    fn row(&mut self, mut cells: Vec<Vec<Line>>, widths: &[f32], is_header: bool) {
        let total = self.paper.text_width();
        if is_header {
            self.shade(0.0, total, row_height(&cells), SHADE_GREY);
        }
        self.y += PADDING;
        loop {
            let (mut x, mut bottom) = (PADDING, self.y);
            for (lines, width) in cells.iter_mut().zip(widths) {
                let height = lines.first().map_or(1.0, |line| line.height);
                let fitting = ((self.room() / height + 0.01) as usize).min(lines.len());
                for (index, line) in lines.drain(..fitting).enumerate() {
                    self.place(line, x, self.y + index as f32 * height);
                }
                (x, bottom) = (x + width, bottom.max(self.y + fitting as f32 * height));
            }
            if cells.iter().all(Vec::is_empty) {
                self.y = bottom + PADDING;
                return self.shade(0.0, total, 0.5, RULE_GREY);
            }
            self.turn_page();
        }
    }

    fn number_pages(&mut self) {
        let (count, look) =
            (self.done.len(), Look { size: 8.5, grey: 120, align: Some(Align::Center), ..BODY });
        for index in 0..count {
            let lines =
                self.label(&format!("{} / {count}", index + 1), look, self.paper.text_width());
            lines
                .into_iter()
                .for_each(|line| self.place(line, 0.0, self.paper.height - Paper::MARGIN * 0.7));
            self.done[index].append(&mut self.page);
        }
    }

    fn label(&mut self, text: &str, look: Look, width: f32) -> Vec<Line> {
        self.typesetter.lines(&[plain(text)], look, Some(width))
    }

    fn room(&self) -> f32 {
        self.paper.height - Paper::MARGIN - self.y
    }

    /// Tells whether it had to turn the page.
    fn make_room(&mut self, height: f32) -> bool {
        let is_full = height > self.room() && !self.page.is_empty();
        if is_full {
            self.turn_page();
        }
        is_full
    }

    fn turn_page(&mut self) {
        self.done.push(std::mem::take(&mut self.page));
        self.y = Paper::MARGIN;
    }

    fn place(&mut self, line: Line, indent: f32, top: f32) {
        let (x, y) = (Paper::MARGIN + indent, top + line.baseline);
        self.page.extend(line.pieces.into_iter().map(|piece| Item::Text { x, y, piece }));
    }

    fn shade(&mut self, indent: f32, width: f32, height: f32, grey: u8) {
        self.page.push(Item::Box { x: Paper::MARGIN + indent, y: self.y, width, height, grey });
    }
}

fn plain(text: &str) -> Run {
    Run { text: text.to_owned(), ..Run::default() }
}

fn row_height(cells: &[Vec<Line>]) -> f32 {
    let height = |lines: &Vec<Line>| lines.iter().map(|line| line.height).sum::<f32>();
    cells.iter().map(height).fold(0.0, f32::max) + 2.0 * PADDING
}
