//! Pages as pictures.

use hayro::hayro_syntax::Pdf;
use hayro::vello_cpu::color::palette::css::WHITE;
use hayro::{PixmapSettings, RenderCache};
use image::{DynamicImage, RgbaImage};

use crate::document::Picture;
use crate::unreadable::Unreadable;

/// An A4 page at about 150 dots to the inch.
const PIXELS: f32 = 2_200_000.0;
const MAX_SIDE: f32 = 4_096.0;

pub(super) fn pages(bytes: &[u8], numbers: &[u32]) -> Result<Vec<Picture>, Unreadable> {
    if numbers.is_empty() {
        return Ok(Vec::new());
    }
    let file = Pdf::new(bytes.to_vec()).map_err(|_| Unreadable::damaged())?;
    let cache = RenderCache::new();
    let draw = |&number: &u32| {
        let page = file.pages().get(number as usize - 1)?;
        let (width, height) = page.render_dimensions();
        let scale = (PIXELS / (width * height)).sqrt().min(MAX_SIDE / width.max(height));
        let size = PixmapSettings { x_scale: scale, y_scale: scale, bg_color: WHITE };
        let pixmap = hayro::render(page, &cache, &Default::default(), &Default::default(), &size);
        let pixels = pixmap.data_as_u8_slice().to_vec();
        let image = RgbaImage::from_raw(pixmap.width().into(), pixmap.height().into(), pixels)?;
        let jpeg = crate::image::jpeg(DynamicImage::from(image)).ok()?;
        Some(Picture::new(Some(number), &jpeg))
    };
    numbers.iter().map(draw).collect::<Option<_>>().ok_or_else(Unreadable::damaged)
}
