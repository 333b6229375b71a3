//! Recognising images, and scaling large ones down.

use std::io::Cursor;

use image::codecs::jpeg::JpegEncoder;
use image::metadata::Orientation;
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

/// In any format, whether or not Errand can read it.
pub fn is_picture(bytes: &[u8]) -> bool {
    let is_bitmap = bytes.starts_with(b"BM") && bytes.get(6..10) == Some(&[0; 4]);
    mime_type(bytes).is_some() || is_heif(bytes) || is_tiff(bytes) || is_bitmap
}

pub(crate) fn is_heif(bytes: &[u8]) -> bool {
    let brands: [&[u8]; 7] = [b"heic", b"heix", b"hevc", b"heim", b"mif1", b"msf1", b"avif"];
    bytes.get(4..8) == Some(b"ftyp") && bytes.get(8..12).is_some_and(|own| brands.contains(&own))
}

pub(crate) fn is_tiff(bytes: &[u8]) -> bool {
    bytes.starts_with(b"II*\0") || bytes.starts_with(b"MM\0*")
}

/// An upright, smaller copy with all the detail that a model can see. None if the image will do as it is.
pub fn scale(bytes: &[u8]) -> ImageResult<Option<Vec<u8>>> {
    let mut decoder = ImageReader::new(Cursor::new(bytes)).with_guessed_format()?.into_decoder()?;
    let (width, height) = decoder.dimensions();
    let has_usual_sides = width.max(height) <= MAX_SIDE;
    let ratio = (MAX_PIXELS / (f64::from(width) * f64::from(height))).sqrt().min(1.0);
    let orientation = decoder.orientation()?;
    // Models ignore a photo's EXIF, and would see it on its side.
    let is_usable = orientation == Orientation::NoTransforms && mime_type(bytes).is_some();
    if is_usable && (ratio == 1.0 || has_usual_sides) && bytes.len() <= MAX_BYTES {
        return Ok(None);
    }
    Limits::default().reserve(decoder.total_bytes())?;
    let side = |side: u32| ((f64::from(side) * ratio) as u32).max(1);
    let mut image = DynamicImage::from_decoder(decoder)?.thumbnail_exact(side(width), side(height));
    image.apply_orientation(orientation);
    let jpeg = jpeg(image)?;
    // A screenshot of text is often smaller as it is.
    let is_no_gain = is_usable && has_usual_sides && jpeg.len() >= bytes.len();
    Ok(Some(if is_no_gain { bytes.to_vec() } else { jpeg }))
}

pub(crate) fn jpeg(image: DynamicImage) -> ImageResult<Vec<u8>> {
    let mut jpeg = Vec::new();
    JpegEncoder::new_with_quality(&mut jpeg, QUALITY).encode_image(&on_white(image))?;
    Ok(jpeg)
}

/// JPEG has no transparency, and dark text on none would vanish on black.
fn on_white(image: DynamicImage) -> RgbImage {
    let image = image.into_rgba8();
    RgbImage::from_fn(image.width(), image.height(), |x, y| {
        let [red, green, blue, alpha] = image.get_pixel(x, y).0.map(u32::from);
        Rgb([red, green, blue].map(|colour| (255 - (255 - colour) * alpha / 255) as u8))
    })
}
