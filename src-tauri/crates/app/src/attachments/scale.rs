//! Scales a large image down for a request. Models see no more detail than this, and the history keeps the original.

use base64::Engine;
use base64::prelude::BASE64_STANDARD;
use errand_agent::{Attachment, Content, Part};
use errand_documents::image;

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
    let scaled = image::scale(&BASE64_STANDARD.decode(data).ok()?)
        .inspect_err(|error| tracing::warn!(%error, "an image is sent as it is"))
        .ok()??;
    Some((image::mime_type(&scaled)?, BASE64_STANDARD.encode(scaled)))
}
