//! Scales a large image down for a request. Models see no more detail than this, and the history keeps the original.

use std::io::Cursor;

use base64::Engine;
use base64::prelude::BASE64_STANDARD;
use errand_agent::{Attachment, Content, Part};
use image::codecs::jpeg::JpegEncoder;
use image::{DynamicImage, ImageDecoder, ImageReader, ImageResult, Limits, Rgb, RgbImage};

use super::image_type;

/// An area and not a side, so that a long screenshot stays readable.
const MAX_PIXELS: f64 = 2_500_000.0;
const MAX_BYTES: usize = 512 << 10;
const MAX_SIDE: u32 = 4_096;
const QUALITY: u8 = 80;

/// An attachment or a call with its large images scaled down. None if it has none.
pub(crate) fn scaled_down(part: &Part) -> Option<Part> {
    match part {
        Part::Attachment(file) => {
            let (mime_type, data) = scale_base64(file.image.as_ref()?)?;
            Some(Part::Attachment(Attachment::image(&file.name, mime_type, data)))
        }
        Part::ToolCall(whole) => {
            let mut call = whole.clone();
            for content in &mut call.result.as_mut()?.content {
                if let Some((mime_type, data)) =
                    content.image().and_then(|(_, data)| scale_base64(data))
                {
                    *content = Content::Image { mime_type: mime_type.to_owned(), data };
                }
            }
            (call != *whole).then_some(Part::ToolCall(call))
        }
        _ => None,
    }
}

/// None if it is small enough, or can't be read: the server may know what to do with it.
fn scale_base64(data: &str) -> Option<(&'static str, String)> {
    let scaled = scale(&BASE64_STANDARD.decode(data).ok()?)
        .inspect_err(|error| tracing::warn!(%error, "an image is sent as it is"))
        .ok()??;
    Some((image_type(&scaled)?, BASE64_STANDARD.encode(scaled)))
}

fn scale(bytes: &[u8]) -> ImageResult<Option<Vec<u8>>> {
    let mut decoder = ImageReader::new(Cursor::new(bytes)).with_guessed_format()?.into_decoder()?;
    let (width, height) = decoder.dimensions();
    let has_usual_sides = width.max(height) <= MAX_SIDE;
    let ratio = (MAX_PIXELS / (f64::from(width) * f64::from(height))).sqrt().min(1.0);
    if (ratio == 1.0 || has_usual_sides) && bytes.len() <= MAX_BYTES {
        return Ok(None);
    }
    Limits::default().reserve(decoder.total_bytes())?;
    let orientation = decoder.orientation()?;
    let side = |side: u32| ((f64::from(side) * ratio) as u32).max(1);
    let mut image = DynamicImage::from_decoder(decoder)?.thumbnail_exact(side(width), side(height));
    image.apply_orientation(orientation);
    let mut jpeg = Vec::new();
    JpegEncoder::new_with_quality(&mut jpeg, QUALITY).encode_image(&on_white(image))?;
    // A screenshot of text is often smaller as it is.
    Ok(Some(if has_usual_sides && jpeg.len() >= bytes.len() { bytes.to_vec() } else { jpeg }))
}

/// JPEG has no transparency, and dark text on none would vanish on black.
fn on_white(image: DynamicImage) -> RgbImage {
    let image = image.into_rgba8();
    RgbImage::from_fn(image.width(), image.height(), |x, y| {
        let [red, green, blue, alpha] = image.get_pixel(x, y).0.map(u32::from);
        Rgb([red, green, blue].map(|colour| (255 - (255 - colour) * alpha / 255) as u8))
    })
}
