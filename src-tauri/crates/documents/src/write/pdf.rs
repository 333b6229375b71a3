//! A PDF file: the blocks are set in lines, flowed into pages, and drawn.

mod flow;
mod typesetter;

use errand_problem::{Problem, Result};
use krilla::Document;
use krilla::action::{Action, LinkAction};
use krilla::annotation::{Annotation, LinkAnnotation, Target};
use krilla::color::rgb;
use krilla::geom::{PathBuilder, Point, Rect};
use krilla::metadata::Metadata;
use krilla::page::{Page, PageSettings};
use krilla::paint::Fill;
use krilla::surface::Surface;

use super::Paper;
use super::blocks::{self, Block, Kind};
use flow::{Flow, Item};

pub(super) fn write(blocks: &[Block], paper: Paper) -> Result<Vec<u8>> {
    let pages = Flow::pages(blocks, paper)?;
    let mut file = Document::new();
    if let Some(Block::Text { kind: Kind::Heading(_), runs, .. }) = blocks.first() {
        file.set_metadata(Metadata::new().title(blocks::text(runs)));
    }
    for items in pages {
        let size = PageSettings::from_wh(paper.width, paper.height).unwrap_or_default();
        draw(file.start_page_with(size), items);
    }
    file.finish().map_err(|error| {
        Problem::invalid(
            format!("The PDF could not be made: {error:?}."),
            "Make a .docx file instead.",
        )
    })
}

fn draw(mut page: Page, items: Vec<Item>) {
    let (mut surface, mut links) = (page.surface(), Vec::new());
    for item in items {
        let (x, y, piece) = match item {
            Item::Box { x, y, width, height, grey } => {
                set_colour(&mut surface, [grey; 3]);
                fill(&mut surface, Rect::from_xywh(x, y, width, height));
                continue;
            }
            Item::Text { x, y, piece } => (x + piece.x, y, piece),
        };
        let (size, width) = (piece.size, piece.width);
        set_colour(
            &mut surface,
            if piece.link.is_some() { [11, 87, 208] } else { [piece.grey; 3] },
        );
        surface.draw_glyphs(
            Point::from_xy(x, y),
            &piece.glyphs,
            piece.font,
            &piece.text,
            size,
            false,
        );
        if piece.is_struck {
            fill(&mut surface, Rect::from_xywh(x, y - 0.3 * size, width, 0.06 * size));
        }
        links.extend(Rect::from_xywh(x, y - size, width, 1.3 * size).zip(piece.link));
    }
    surface.finish();
    for (area, target) in links {
        let link = LinkAnnotation::new(area, Target::Action(Action::Link(LinkAction::new(target))));
        page.add_annotation(Annotation::new_link(link, None));
    }
}

fn set_colour(surface: &mut Surface, [red, green, blue]: [u8; 3]) {
    surface.set_fill(Some(Fill {
        paint: rgb::Color::new(red, green, blue).into(),
        ..Fill::default()
    }));
}

fn fill(surface: &mut Surface, area: Option<Rect>) {
    let mut path = PathBuilder::new();
    area.into_iter().for_each(|area| path.push_rect(area));
    path.finish().iter().for_each(|path| surface.draw_path(path));
}
