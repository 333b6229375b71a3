//! Sets text in lines with this computer's fonts. The library shapes each script, and finds a font that has it.

use std::collections::{BTreeSet, HashMap};
use std::rc::Rc;

use cosmic_text::fontdb::ID;
use cosmic_text::{
    Align, Attrs, Buffer, Family, FontSystem, LayoutGlyph, Metrics, Shaping, Style, Weight,
};
use errand_problem::{Problem, Result};
use krilla::text::{Font, GlyphId, KrillaGlyph, Tag};

use crate::write::blocks::Run;

const LEADING: f32 = 1.4;
/// The first that is installed is used.
const SANS: [&str; 6] =
    ["Calibri", "Helvetica Neue", "Noto Sans", "Liberation Sans", "Arial", "DejaVu Sans"];
const MONO: [&str; 5] =
    ["Consolas", "Menlo", "Noto Sans Mono", "Liberation Mono", "DejaVu Sans Mono"];

#[derive(Clone, Copy)]
pub(super) struct Look {
    pub(super) size: f32,
    pub(super) is_bold: bool,
    /// From black at 0.
    pub(super) grey: u8,
    /// With none, a line starts where its script does.
    pub(super) align: Option<Align>,
}

#[derive(Clone)]
pub(super) struct Line {
    pub(super) pieces: Vec<Piece>,
    pub(super) height: f32,
    /// From its top.
    pub(super) baseline: f32,
    pub(super) is_right_to_left: bool,
}

/// Glyphs of one font and style.
#[derive(Clone)]
pub(super) struct Piece {
    pub(super) x: f32,
    pub(super) width: f32,
    pub(super) font: Font,
    pub(super) size: f32,
    pub(super) grey: u8,
    pub(super) glyphs: Vec<KrillaGlyph>,
    /// The paragraph that the glyphs point into, so that the text can be copied and searched.
    pub(super) text: Rc<str>,
    pub(super) is_struck: bool,
    pub(super) link: Option<String>,
}

pub(super) struct Typesetter {
    system: FontSystem,
    fonts: HashMap<(ID, Weight), Option<Font>>,
    missing: BTreeSet<char>,
}

impl Typesetter {
    pub(super) fn new() -> Result<Self> {
        let mut system = FontSystem::new();
        let fonts = system.db_mut();
        let families =
            Vec::from_iter(fonts.faces().flat_map(|face| &face.families).map(|it| it.0.clone()));
        let any = families.first().ok_or_else(|| {
            Problem::invalid(
                "This computer has no fonts to make a PDF with.",
                "Install one, or make a .docx file.",
            )
        })?;
        let first = |names: &[&'static str]| {
            names.iter().copied().find(|it| families.iter().any(|own| own == it))
        };
        fonts.set_sans_serif_family(first(&SANS).unwrap_or(any));
        fonts.set_monospace_family(first(&MONO).unwrap_or(any));
        Ok(Self { system, fonts: HashMap::new(), missing: BTreeSet::new() })
    }

    pub(super) fn lines(&mut self, runs: &[Run], look: Look, width: Option<f32>) -> Vec<Line> {
        let mut buffer = Buffer::new_empty(Metrics::relative(look.size, LEADING));
        buffer.set_size(width, None);
        let spans = runs.iter().enumerate().map(|(index, run)| {
            let attributes = Attrs::new()
                .family(if run.is_code { Family::Monospace } else { Family::SansSerif })
                .weight(if run.is_bold || look.is_bold { Weight::BOLD } else { Weight::NORMAL })
                .style(if run.is_italic { Style::Italic } else { Style::Normal });
            (run.text.as_str(), attributes.metadata(index))
        });
        buffer.set_rich_text(spans, &Attrs::new(), Shaping::Advanced, look.align);
        buffer.shape_until_scroll(&mut self.system, false);
        let paragraphs =
            Vec::from_iter(buffer.lines.iter().map(|line| Rc::<str>::from(line.text())));
        let line = |line: cosmic_text::LayoutRun| {
            let mut glyphs = Vec::from_iter(line.glyphs);
            glyphs.sort_by(|one, other| one.x.total_cmp(&other.x));
            let pieces = glyphs
                .chunk_by(|one, other| {
                    (one.font_id, one.metadata) == (other.font_id, other.metadata)
                })
                .filter_map(|glyphs| self.piece(glyphs, &paragraphs[line.line_i], runs, look));
            let (height, is_right_to_left) = (line.line_height, line.rtl);
            // One baseline for all lines, whichever fonts they have.
            Line { pieces: pieces.collect(), height, baseline: look.size * 1.05, is_right_to_left }
        };
        buffer.layout_runs().map(line).collect()
    }

    /// Fails if any character had no glyph, which would print as a box.
    pub(super) fn finish(self) -> Result<()> {
        if self.missing.is_empty() {
            return Ok(());
        }
        let some = Vec::from_iter(self.missing.iter().take(10).map(char::to_string)).join(" ");
        Err(Problem::invalid(
            format!(
                "No font on this computer has these characters, so the PDF was not made: {some}"
            ),
            "Install a font for them, such as Noto, or make a .docx file.",
        ))
    }

    fn piece(
        &mut self,
        glyphs: &[&LayoutGlyph],
        text: &Rc<str>,
        runs: &[Run],
        look: Look,
    ) -> Option<Piece> {
        let first = glyphs.first()?;
        let font = self.font(first.font_id, first.font_weight);
        let (mut pen, mut placed) = (first.x, Vec::new());
        for glyph in glyphs {
            let range = glyph.start..glyph.end;
            if glyph.glyph_id == 0 || font.is_none() {
                self.missing.extend(text[range.clone()].chars().filter(|c| !c.is_whitespace()));
            }
            let offset = (glyph.x - pen) / look.size + glyph.x_offset;
            let id = GlyphId::new(glyph.glyph_id.into());
            placed.push(KrillaGlyph::new(
                id,
                glyph.w / look.size,
                offset,
                glyph.y_offset,
                0.0,
                range,
                None,
            ));
            pen += glyph.w;
        }
        let run = runs.get(first.metadata)?;
        Some(Piece {
            x: first.x,
            width: pen - first.x,
            font: font?,
            size: look.size,
            grey: look.grey,
            glyphs: placed,
            text: text.clone(),
            is_struck: run.is_struck,
            link: run.link.clone(),
        })
    }

    fn font(&mut self, id: ID, weight: Weight) -> Option<Font> {
        let axes = [(Tag::new(b"wght"), f32::from(weight.0))];
        let load = |data: &[u8], index| Font::new_variable(data.to_vec().into(), index, &axes);
        self.fonts
            .entry((id, weight))
            .or_insert_with(|| self.system.db().with_face_data(id, load)?)
            .clone()
    }
}
