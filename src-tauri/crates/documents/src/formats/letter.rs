//! An email, from either of its two formats, as Markdown.

use super::html;
use crate::document::Document;
use crate::unreadable::Unreadable;

#[derive(Default)]
pub(super) struct Letter {
    pub(super) subject: String,
    /// From, To, Date and the like. Empty ones are left out.
    pub(super) headers: Vec<(&'static str, String)>,
    pub(super) bodies: Vec<String>,
    /// Each name, and its size in bytes.
    pub(super) attachments: Vec<(String, usize)>,
}

impl Letter {
    pub(super) fn add_html(&mut self, html: &str) -> Result<(), Unreadable> {
        self.bodies.push(html::convert(html, None)?.1);
        Ok(())
    }

    pub(super) fn into_document(self, mime_type: &str) -> Document {
        let headers = self.headers.iter().filter(|(_, value)| !value.is_empty());
        let headers = Vec::from_iter(headers.map(|(name, value)| format!("- {name}: {value}")));
        let subject = Some(self.subject).filter(|subject| !subject.is_empty());
        let mut parts = Vec::from_iter(subject.map(|subject| format!("# {subject}")));
        parts.push(headers.join("\n"));
        parts.extend(self.bodies.iter().map(|body| body.trim().replace("\r\n", "\n")));
        let mut document = Document::new("email", mime_type);
        if !self.attachments.is_empty() {
            let list =
                self.attachments.iter().map(|(name, size)| format!("- {name} ({size} bytes)"));
            parts.push(format!("Attachments:\n\n{}", Vec::from_iter(list).join("\n")));
            document.notes.push("Its attachments are listed, but were not read.".to_owned());
        }
        document.with_text(parts.join("\n\n"))
    }
}

pub(super) fn person(name: &str, address: &str) -> String {
    match (name, address) {
        ("", only) | (only, "") => only.to_owned(),
        _ if name == address => address.to_owned(),
        _ => format!("{name} <{address}>"),
    }
}
