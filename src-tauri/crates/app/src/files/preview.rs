//! A source that a card or an answer names, at one of its pages.

use errand_documents::{Options, Pages, Pictures, Reader, Source};
use errand_platform::text::clip;
use errand_platform::{blocking, redact};
use errand_problem::Result;
use serde::Serialize;
use ts_rs::TS;

use super::{Files, is_document};

const MAX_CHARS: usize = 100_000;
const MAX_ROWS: usize = 500;

#[derive(Serialize, TS)]
pub(crate) struct SourcePreview {
    path: String,
    name: String,
    /// Or the slide.
    page: Option<u32>,
    pages: Option<u32>,
    sheet: Option<String>,
    sheets: Vec<String>,
    /// The page or the photo, as a `data:` address.
    picture: Option<String>,
    text: String,
    is_markdown: bool,
    notes: Vec<String>,
    can_open: bool,
}

impl Files {
    pub(crate) async fn preview_source(
        &self,
        path: String,
        page: Option<u32>,
        sheet: Option<String>,
    ) -> Result<SourcePreview> {
        let (folders, program) = (self.reachable().await?, self.config.program().to_owned());
        blocking(move || {
            let (file, bytes) = folders.read(&path)?;
            let name = file.file_name().unwrap_or_default().to_string_lossy().into_owned();
            let options = Options {
                pages: Some(Pages::from_iter([page.unwrap_or(1)])),
                sheet: sheet.or(Some("1".to_owned())),
                pictures: Pictures::All,
                max_rows: Some(MAX_ROWS),
                ..Options::default()
            };
            let source = Source { name: &name, bytes: &bytes, options: &options };
            let mut document = Reader::new(&program).read(&source).map_err(|why| why.of(&name))?;
            let section = document.sections.first();
            let (mark, text) = section.map_or((None, ""), |it| (it.mark.as_ref(), &it.text));
            if text.chars().nth(MAX_CHARS).is_some() {
                document.notes.push("Only its start is shown.".to_owned());
            }
            Ok(SourcePreview {
                path: file.display().to_string(),
                name,
                page: mark.and_then(|mark| mark.page()),
                pages: document.page_count,
                sheet: mark.and_then(|mark| mark.sheet()).map(str::to_owned),
                picture: document
                    .pictures
                    .first()
                    .map(|it| format!("data:{};base64,{}", it.mime_type, it.base64)),
                text: clip(&redact(text), MAX_CHARS),
                is_markdown: !document.format.is_empty(),
                sheets: document.sheets,
                notes: document.notes,
                can_open: is_document(&file),
            })
        })
        .await
    }
}
