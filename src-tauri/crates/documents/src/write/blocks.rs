//! Markdown as a flat list of blocks, from which every format is written.

use pulldown_cmark::{Alignment, Event, Options, Parser, Tag, TagEnd};

const PAGE_BREAK: &str = "<!-- pagebreak -->";
/// Deeper lists would leave no room for their text.
const MAX_DEPTH: usize = 8;

pub(super) enum Block {
    /// `depth` counts the lists around it.
    Text {
        kind: Kind,
        depth: usize,
        runs: Vec<Run>,
    },
    Table(Table),
    Rule,
    PageBreak,
}

#[derive(Clone, Copy, Default, PartialEq)]
pub(super) enum Kind {
    #[default]
    Body,
    Heading(usize),
    Quote,
    Code,
    /// `list` tells one list from the next. An item with no number has a bullet.
    Item {
        list: usize,
        number: Option<u64>,
    },
}

/// Text in one style. It may hold line breaks.
#[derive(Clone, Default)]
pub(super) struct Run {
    pub(super) text: String,
    pub(super) is_bold: bool,
    pub(super) is_italic: bool,
    pub(super) is_struck: bool,
    pub(super) is_code: bool,
    pub(super) link: Option<String>,
}

/// Its first row is the header.
pub(super) struct Table {
    pub(super) rows: Vec<Vec<Vec<Run>>>,
    pub(super) alignments: Vec<Alignment>,
}

pub(super) fn text(runs: &[Run]) -> String {
    runs.iter().map(|run| run.text.as_str()).collect()
}

/// A text's width. A Chinese or Japanese character takes the room of two letters.
pub(super) fn narrow_letters(text: &str) -> usize {
    text.chars().map(|c| if c > '\u{2e7f}' { 2 } else { 1 }).sum()
}

/// In points, for a document whose body has 11.
pub(super) fn heading_size(level: usize) -> f32 {
    [20.0, 15.0, 13.0].get(level - 1).copied().unwrap_or(11.0)
}

/// The blocks, and notes on what they leave out.
pub(super) fn parse(markdown: &str) -> (Vec<Block>, Vec<String>) {
    // No format can hold other control characters.
    let markdown = markdown.replace(
        |c: char| {
            c.is_control() && !matches!(c, '\n' | '\t') || matches!(c, '\u{fffe}' | '\u{ffff}')
        },
        "",
    );
    let mut builder = Builder::default();
    let parser = Parser::new_ext(&markdown, Options::ENABLE_TABLES | Options::ENABLE_STRIKETHROUGH);
    for (event, range) in parser.into_offset_iter() {
        if matches!(event, Event::Start(Tag::TableRow)) {
            builder.check_row(&markdown[range.clone()]);
        }
        // The stars of 5*3*2 and =B2*C2*D2 mean "times".
        let is_times = matches!(event, Event::Start(Tag::Emphasis) | Event::End(TagEnd::Emphasis))
            && markdown[range.start..].starts_with('*')
            && markdown[..range.start].ends_with(|c: char| c.is_ascii_alphanumeric() || c == ')');
        builder.add(if is_times { Event::Text("*".into()) } else { event });
    }
    builder.end_block();
    builder.notes.dedup();
    (builder.blocks, builder.notes)
}

#[derive(Default)]
struct Builder {
    blocks: Vec<Block>,
    notes: Vec<String>,
    kind: Kind,
    runs: Vec<Run>,
    /// The open styles, innermost last.
    styles: Vec<Run>,
    /// The open lists: each one's id, and its next number.
    lists: Vec<(usize, Option<u64>)>,
    list_count: usize,
    quotes: usize,
    table: Option<Table>,
}

impl Builder {
    fn add(&mut self, event: Event) {
        match event {
            Event::Start(tag) => self.start(tag),
            Event::End(tag) => self.end(tag),
            Event::Code(text) => {
                self.runs.push(Run { text: text.into_string(), is_code: true, ..self.style() })
            }
            // In a letter, the lines of an address are meant as lines.
            Event::SoftBreak | Event::HardBreak => self.write("\n"),
            Event::Html(html) | Event::InlineHtml(html) => match html.trim() {
                "<br>" | "<br/>" | "<br />" => self.write("\n"),
                PAGE_BREAK if self.table.is_none() => self.push(Block::PageBreak),
                _ => self.write(&html),
            },
            Event::Text(text) => self.write(&text),
            Event::Rule => self.push(Block::Rule),
            _ => {}
        }
    }

    fn start(&mut self, tag: Tag) {
        let style = self.style();
        match tag {
            Tag::Strong => self.styles.push(Run { is_bold: true, ..style }),
            Tag::Emphasis => self.styles.push(Run { is_italic: true, ..style }),
            Tag::Strikethrough => self.styles.push(Run { is_struck: true, ..style }),
            Tag::Link { dest_url, link_type, .. } => {
                let is_address = link_type == pulldown_cmark::LinkType::Email;
                let target = format!("{}{dest_url}", if is_address { "mailto:" } else { "" });
                // Any other kind could start a program on the reader's computer.
                let is_safe =
                    ["http:", "https:", "mailto:", "tel:"].iter().any(|it| target.starts_with(it));
                self.styles.push(Run { link: is_safe.then_some(target), ..style });
            }
            Tag::Image { .. } => {
                self.notes.push(
                    "Pictures are left out: each one's description stands in its place.".into(),
                );
                self.styles.push(Run { is_italic: true, ..style });
            }
            Tag::Heading { level, .. } => self.begin(Kind::Heading(level as usize)),
            Tag::CodeBlock(_) => self.begin(Kind::Code),
            Tag::BlockQuote(_) => {
                self.end_block();
                self.quotes += 1;
            }
            Tag::List(first) => {
                self.end_block();
                self.list_count += 1;
                self.lists.push((self.list_count, first));
            }
            Tag::Item => {
                if let Some((list, next)) = self.lists.last_mut() {
                    self.kind = Kind::Item { list: *list, number: *next };
                    *next = next.map(|number| number + 1);
                }
            }
            Tag::Table(alignments) => {
                self.end_block();
                self.table = Some(Table { rows: Vec::new(), alignments });
            }
            Tag::TableHead | Tag::TableRow => {
                self.table.iter_mut().for_each(|it| it.rows.push(Vec::new()))
            }
            _ => {}
        }
    }

    fn end(&mut self, tag: TagEnd) {
        match tag {
            TagEnd::Strong
            | TagEnd::Emphasis
            | TagEnd::Strikethrough
            | TagEnd::Link
            | TagEnd::Image => {
                self.styles.pop();
            }
            TagEnd::TableCell => {
                let row = self.table.as_mut().and_then(|table| table.rows.last_mut());
                row.into_iter().for_each(|row| row.push(std::mem::take(&mut self.runs)));
            }
            TagEnd::Table => self.blocks.extend(self.table.take().map(Block::Table)),
            TagEnd::BlockQuote(_) => self.quotes -= 1,
            TagEnd::List(_) => drop(self.lists.pop()),
            _ => self.end_block(),
        }
    }

    /// Markdown drops the cells that a row has beyond its header.
    fn check_row(&mut self, source: &str) {
        let source = source.replace("\\|", "");
        let cells = source.trim().trim_start_matches('|').split('|');
        let width = self.table.as_ref().map_or(0, |table| table.alignments.len());
        if cells.skip(width).any(|cell| !cell.trim().is_empty()) {
            self.notes
                .push("A table's row has more cells than its header. Those are left out.".into());
        }
    }

    fn style(&self) -> Run {
        self.styles.last().cloned().unwrap_or_default()
    }

    fn write(&mut self, text: &str) {
        let is_code = self.kind == Kind::Code;
        self.runs.push(Run { text: text.replace('\t', "    "), is_code, ..self.style() });
    }

    fn begin(&mut self, kind: Kind) {
        self.end_block();
        self.kind = kind;
    }

    fn push(&mut self, block: Block) {
        self.end_block();
        self.blocks.push(block);
    }

    fn end_block(&mut self) {
        let (kind, mut runs) = (std::mem::take(&mut self.kind), std::mem::take(&mut self.runs));
        runs.last_mut()
            .into_iter()
            .for_each(|last| last.text.truncate(last.text.trim_end_matches('\n').len()));
        if !runs.is_empty() || matches!(kind, Kind::Item { .. }) {
            let kind = if kind == Kind::Body && self.quotes > 0 { Kind::Quote } else { kind };
            self.blocks.push(Block::Text { kind, depth: self.lists.len().min(MAX_DEPTH), runs });
        }
    }
}

impl Table {
    /// As the Markdown says. If it says nothing, figures go to the right.
    pub(super) fn alignment(&self, column: usize) -> Alignment {
        let texts = Vec::from_iter(self.column(column).skip(1).filter(|text| !text.is_empty()));
        let has_figures =
            !texts.is_empty() && texts.iter().all(|text| crate::table::is_number(text));
        match self.alignments[column] {
            Alignment::None if has_figures => Alignment::Right,
            alignment => alignment,
        }
    }

    /// Shares out `total`. Each column gets room for its longest word, and the rest goes to the long texts.
    pub(super) fn widths(&self, total: f32, mut measure: impl FnMut(&str) -> f32) -> Vec<f32> {
        let mut needs = Vec::new();
        for column in 0..self.alignments.len() {
            let texts = Vec::from_iter(self.column(column));
            let mut widest = |pieces: &mut dyn Iterator<Item = &str>| {
                let mut pieces = Vec::from_iter(pieces);
                pieces.sort_by_key(|piece| std::cmp::Reverse(piece.len()));
                pieces.into_iter().take(5).chain(["0"]).map(&mut measure).fold(0.0, f32::max)
            };
            let word = widest(&mut texts.iter().flat_map(|text| text.split_whitespace()));
            let line = widest(&mut texts.iter().flat_map(|text| text.lines()));
            needs.push((word.min(total / 3.0), line.max(word)));
        }
        let (least, most) =
            needs.iter().fold((0.0, 0.0), |sum, need| (sum.0 + need.0, sum.1 + need.1));
        let width = |&(word, line): &(f32, f32)| match total {
            _ if most <= total => line * total / most,
            _ if least >= total => word * total / least,
            _ => word + (line - word) * (total - least) / (most - least),
        };
        needs.iter().map(width).collect()
    }

    fn column(&self, column: usize) -> impl Iterator<Item = String> {
        self.rows.iter().filter_map(move |row| row.get(column)).map(|runs| text(runs))
    }
}
