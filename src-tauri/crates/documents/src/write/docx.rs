//! A Word document with real styles, lists and tables, so that it can be edited further.

use std::collections::HashSet;
use std::io::Cursor;

use docx_rs::{
    AbstractNumbering, AlignmentType, BreakType, Docx, Footer, Hyperlink, HyperlinkType,
    IndentLevel, Level, LevelJc, LevelText, LineSpacing, NumberFormat, Numbering, NumberingId,
    PageMargin, PageNum, Paragraph, ParagraphBorder, ParagraphBorderPosition, RunFonts, Shading,
    SpecialIndentType, Start, Style, StyleType, TableBorder, TableBorderPosition, TableCell,
    TableCellMargins, TableRow, WidthType,
};
use errand_problem::{Problem, Result};
use pulldown_cmark::Alignment;

use super::Paper;
use super::blocks::{Block, Kind, Run, Table, heading_size, narrow_letters};

/// Word measures in twentieths of a point.
const TWIPS: f32 = 20.0;
const INDENT: i32 = 400;
const LINE_COLOUR: &str = "BFBFBF";

pub(super) fn write(blocks: &[Block], paper: Paper) -> Result<Vec<u8>> {
    let (mut file, mut lists) = (blank(paper), HashSet::new());
    for block in blocks {
        file = match block {
            Block::Text { kind, depth, runs } => {
                if let Kind::Item { list, number } = *kind
                    && lists.insert(list)
                {
                    file = add_list(file, list, number, *depth);
                }
                file.add_paragraph(paragraph(*kind, *depth, runs))
            }
            // Without a paragraph between them, two tables would be one.
            Block::Table(own) => {
                file.add_table(table(own, paper)).add_paragraph(Paragraph::new().style("Cell"))
            }
            Block::Rule => {
                let mut rule = Paragraph::new();
                let line = ParagraphBorder::new(ParagraphBorderPosition::Bottom).color(LINE_COLOUR);
                rule.property =
                    rule.property.set_borders(docx_rs::ParagraphBorders::with_empty().set(line));
                file.add_paragraph(rule)
            }
            Block::PageBreak => file.add_paragraph(
                Paragraph::new().add_run(docx_rs::Run::new().add_break(BreakType::Page)),
            ),
        };
    }
    let mut bytes = Cursor::new(Vec::new());
    let mut parts = file.build();
    // The library can't mark a row as the header that each page repeats. Only those rows may not split.
    let body = String::from_utf8_lossy(&parts.document);
    parts.document = body.replace("<w:cantSplit />", "<w:cantSplit /><w:tblHeader />").into();
    parts.pack(&mut bytes).map_err(Problem::internal)?;
    Ok(bytes.into_inner())
}

fn blank(paper: Paper) -> Docx {
    let margin = (Paper::MARGIN * TWIPS) as i32;
    let style =
        |id: &str, name: &str| Style::new(id, StyleType::Paragraph).name(name).based_on("Normal");
    let spacing = |before, after| LineSpacing::new().before(before).after(after);
    let headings = (1..=6).map(|level| {
        style(&format!("Heading{level}"), &format!("heading {level}"))
            .next("Normal")
            .bold()
            .size(heading_size(level) as usize * 2)
            .outline_lvl(level - 1)
            .line_spacing(spacing(280, 120))
    });
    let others = [
        style("Quote", "Quote").italic().color("555555").indent(Some(INDENT), None, None, None),
        style("Code", "Code").size(19).fonts(fonts("Consolas")),
        style("ListParagraph", "List Paragraph").line_spacing(spacing(0, 80)),
        style("Cell", "Table Contents").size(20).line_spacing(spacing(0, 0)),
        style("Footer", "footer").size(18).color("777777").align(AlignmentType::Center),
        Style::new("Hyperlink", StyleType::Character)
            .name("Hyperlink")
            .color("0B57D0")
            .underline("single"),
    ];
    let page_number = Paragraph::new().style("Footer").add_page_num(PageNum::new());
    let file = Docx::new()
        .page_size((paper.width * TWIPS) as u32, (paper.height * TWIPS) as u32)
        .page_margin(
            PageMargin::new()
                .top(margin)
                .bottom(margin)
                .left(margin)
                .right(margin)
                .footer(margin / 2),
        )
        .default_fonts(fonts("Calibri"))
        .default_size(22)
        .default_line_spacing(spacing(0, 160).line(264))
        .footer(Footer::new().add_paragraph(page_number));
    headings.chain(others).fold(file, Docx::add_style)
}

/// For Latin, Greek and Cyrillic. Word picks the fonts of other scripts.
fn fonts(name: &str) -> RunFonts {
    RunFonts::new().ascii(name).hi_ansi(name)
}

/// The library has a list of its own, with the id 1.
fn numbering_id(list: usize) -> usize {
    list + 1
}

fn add_list(file: Docx, list: usize, first: Option<u64>, depth: usize) -> Docx {
    let level = |level: usize| {
        let (format, text) = match first {
            Some(_) => ("decimal", format!("%{}.", level + 1)),
            None => ("bullet", "•".to_owned()),
        };
        let start = Start::new(first.unwrap_or(1) as usize);
        Level::new(
            level,
            start,
            NumberFormat::new(format),
            LevelText::new(text),
            LevelJc::new("left"),
        )
        .indent(
            Some(INDENT * (level as i32 + 1)),
            Some(SpecialIndentType::Hanging(INDENT)),
            None,
            None,
        )
    };
    let id = numbering_id(list);
    let levels =
        (0..depth).map(level).fold(AbstractNumbering::new(id), AbstractNumbering::add_level);
    file.add_abstract_numbering(levels).add_numbering(Numbering::new(id, id))
}

fn paragraph(kind: Kind, depth: usize, runs: &[Run]) -> Paragraph {
    let paragraph = with_runs(runs, false);
    let paragraph = match kind {
        Kind::Item { list, .. } => {
            let (id, level) = (NumberingId::new(numbering_id(list)), IndentLevel::new(depth - 1));
            return paragraph.style("ListParagraph").numbering(id, level);
        }
        Kind::Heading(level) => paragraph.style(&format!("Heading{level}")).keep_next(true),
        Kind::Quote => paragraph.style("Quote"),
        Kind::Code => paragraph.style("Code"),
        Kind::Body => paragraph,
    };
    if depth == 0 {
        paragraph
    } else {
        paragraph.indent(Some(INDENT * depth as i32), None, None, None)
    }
}

fn with_runs(runs: &[Run], is_bold: bool) -> Paragraph {
    let mut paragraph = Paragraph::new();
    let first_letter = runs.iter().flat_map(|run| run.text.chars()).find(|c| c.is_alphabetic());
    if first_letter.is_some_and(|letter| matches!(letter, '\u{590}'..='\u{8ff}')) {
        paragraph.property = paragraph.property.bidi(true);
    }
    for run in runs {
        let mut own = docx_rs::Run::new();
        for (index, line) in run.text.split('\n').enumerate() {
            own =
                if index > 0 { own.add_break(BreakType::TextWrapping) } else { own }.add_text(line);
        }
        own = if run.is_bold || is_bold { own.bold() } else { own };
        own = if run.is_italic { own.italic() } else { own };
        own = if run.is_struck { own.strike() } else { own };
        own = if run.is_code { own.fonts(fonts("Consolas")) } else { own };
        paragraph = match &run.link {
            Some(target) => paragraph.add_hyperlink(
                Hyperlink::new(target, HyperlinkType::External).add_run(own.style("Hyperlink")),
            ),
            None => paragraph.add_run(own),
        };
    }
    paragraph
}

fn table(table: &Table, paper: Paper) -> docx_rs::Table {
    use TableBorderPosition::{Bottom, InsideH, InsideV, Left, Right, Top};

    // Word lays the text out, so a usual letter's width is close enough.
    let widths = table.widths(paper.text_width(), |text| narrow_letters(text) as f32 * 5.5 + 12.0);
    let widths = Vec::from_iter(widths.iter().map(|width| (width * TWIPS) as usize));
    let alignments =
        Vec::from_iter((0..widths.len()).map(|column| match table.alignment(column) {
            Alignment::Right => AlignmentType::Right,
            Alignment::Center => AlignmentType::Center,
            _ => AlignmentType::Left,
        }));
    let row = |(index, cells): (usize, &Vec<Vec<Run>>)| {
        let cell = |(column, runs): (usize, &Vec<Run>)| {
            let text = with_runs(runs, index == 0)
                .style("Cell")
                .align(alignments[column])
                .keep_next(index == 0);
            let cell = TableCell::new().width(widths[column], WidthType::Dxa).add_paragraph(text);
            if index == 0 { cell.shading(Shading::new().fill("F0F0F0")) } else { cell }
        };
        let row = TableRow::new(cells.iter().enumerate().map(cell).collect());
        if index == 0 { row.cant_split() } else { row }
    };
    let whole = docx_rs::Table::new(table.rows.iter().enumerate().map(row).collect())
        .width(widths.iter().sum(), WidthType::Dxa)
        .set_grid(widths.clone())
        .margins(TableCellMargins::new().margin(60, 100, 60, 100));
    [Top, Left, Bottom, Right, InsideH, InsideV].into_iter().fold(whole, |whole, side| {
        whole.set_border(TableBorder::new(side).size(4).color(LINE_COLOUR))
    })
}
