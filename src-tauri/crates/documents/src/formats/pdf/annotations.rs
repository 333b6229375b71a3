//! What lies on top of a page: a form's values, links and comments.

use std::ops::Range;

use pdf_oxide::PdfDocument;
use pdf_oxide::extractors::forms::{FieldValue, FormExtractor};
use pdf_oxide::object::Object;
use pdf_oxide::optional_content::decode_pdf_text_string;

use super::lines::{Link, Placed};
use crate::document::{Document, Section};

const MAX_ANCESTORS: usize = 16;

#[derive(Default)]
pub(super) struct Annotations {
    pub(super) fields: Vec<Placed>,
    pub(super) links: Vec<Link>,
    comments: Vec<String>,
}

impl Annotations {
    pub(super) fn of(file: &PdfDocument, page: usize) -> pdf_oxide::Result<Self> {
        let mut all = Self::default();
        let list = Entries { file, object: file.get_page(page)? }.get("Annots");
        for object in list.as_ref().and_then(Object::as_array).into_iter().flatten() {
            let Ok(object) = file.resolve_object(object) else { continue };
            let annotation = Entries { file, object };
            let (across, down) = annotation.area().unwrap_or_default();
            match annotation.text("Subtype").as_deref() {
                Some("Widget") => {
                    all.fields.extend(annotation.field().map(|text| Placed { across, down, text }))
                }
                Some("Link") => {
                    let target =
                        annotation.get("A").and_then(|object| Entries { file, object }.text("URI"));
                    all.links.extend(target.map(|target| Link {
                        across,
                        down,
                        target,
                        is_used: false,
                    }));
                }
                Some("Popup") => {}
                _ => all.comments.extend(annotation.comment()),
            }
        }
        Ok(all)
    }

    /// All that has found no place in the page's text.
    pub(super) fn rest(self) -> String {
        let unused = self.links.iter().filter(|link| !link.is_used);
        let mut links = Vec::from_iter(unused.map(|link| format!("Link: <{}>", link.target)));
        links.dedup();
        let fields = self.fields.into_iter().map(|field| field.text);
        Vec::from_iter(fields.chain(self.comments).chain(links)).join("\n")
    }
}

/// A dictionary of the file. The library's own type for annotations neither inherits nor decodes their entries.
struct Entries<'a> {
    file: &'a PdfDocument,
    object: Object,
}

impl Entries<'_> {
    fn field(&self) -> Option<String> {
        if self.text("FT")? == "Btn" {
            let state = self.text("AS").or_else(|| self.text("V"))?;
            return Some(if state == "Off" { "[ ]" } else { "[x]" }.to_owned());
        }
        Some(format!("[{}: {}]", self.text("T").unwrap_or_default(), self.text("V")?))
    }

    fn comment(&self) -> Option<String> {
        let author = self.text("T").map(|author| format!(" ({author})"));
        Some(format!("**Comment{}:** {}", author.unwrap_or_default(), self.text("Contents")?))
    }

    fn area(&self) -> Option<(Range<f32>, Range<f32>)> {
        let number = |side: &Object| side.as_real().or(side.as_integer().map(|it| it as f64));
        let sides = Vec::from_iter(self.get("Rect")?.as_array()?.iter().filter_map(number));
        let [x1, y1, x2, y2] = <[f64; 4]>::try_from(sides).ok()?.map(|side| side as f32);
        Some((x1.min(x2)..x1.max(x2), y1.min(y2)..y1.max(y2)))
    }

    /// Its own, or one that it inherits.
    fn text(&self, key: &str) -> Option<String> {
        let parent = |own: &Self| own.get("Parent").map(|object| Self { object, ..*own });
        let mut ancestors = std::iter::successors(parent(self), parent).take(MAX_ANCESTORS);
        let text = match self.get(key).or_else(|| ancestors.find_map(|it| it.get(key)))? {
            Object::Name(name) => name,
            Object::String(bytes) => decode_pdf_text_string(&bytes),
            _ => return None,
        };
        Some(text.trim().replace('\r', "\n")).filter(|text| !text.is_empty())
    }

    fn get(&self, key: &str) -> Option<Object> {
        self.file.resolve_object(self.object.as_dict()?.get(key)?).ok()
    }
}

/// A form may hold a value that no page's field names.
pub(super) fn add_other_fields(file: &PdfDocument, document: &mut Document) {
    let Ok(fields) = FormExtractor::extract_fields(file) else {
        return document.notes.push("Not read: its form, which is damaged.".to_owned());
    };
    let is_shown = |value: &str| document.sections.iter().any(|page| page.text.contains(value));
    let others = Vec::from_iter(fields.into_iter().filter_map(|field| {
        let value = match field.value {
            FieldValue::Text(text) => text,
            FieldValue::Array(texts) => texts.join(", "),
            _ => return None,
        };
        (!is_shown(value.trim())).then(|| format!("[{}: {}]", field.full_name, value.trim()))
    }));
    if !others.is_empty() {
        let text = format!("Other fields of the form:\n{}", others.join("\n"));
        document.sections.push(Section { mark: None, text });
    }
}
