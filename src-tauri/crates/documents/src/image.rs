//! Recognising images, and scaling large ones down.

use std::io::Cursor;

use image::codecs::jpeg::JpegEncoder;
use image::{DynamicImage, ImageDecoder, ImageReader, ImageResult, Limits, Rgb, RgbImage};

const IMAGES: [(&[u8], &str); 4] = [
    (b"\x89PNG\r\n", "image/png"),
    (b"\xff\xd8\xff", "image/jpeg"),
    (b"GIF87a", "image/gif"),
    (b"GIF89a", "image/gif"),
];

/// An area and not a side, so that a long screenshot stays readable.
const MAX_PIXELS: f64 = 2_500_000.0;
const MAX_BYTES: usize = 512 << 10;
const MAX_SIDE: u32 = 4_096;
const QUALITY: u8 = 80;

/// None unless it is in a format that models take.
pub fn mime_type(bytes: &[u8]) -> Option<&'static str> {
    let is_webp = bytes.starts_with(b"RIFF") && bytes.get(8..12) == Some(b"WEBP");
    IMAGES
        .iter()
        .find(|(start, _)| bytes.starts_with(start))
        .map(|(_, kind)| *kind)
        .or(is_webp.then_some("image/webp"))
}

/// A smaller copy with all the detail that a model can see. None if the image is small enough.
pub fn scale(bytes: &[u8]) -> ImageResult<Option<Vec<u8>>> {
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
