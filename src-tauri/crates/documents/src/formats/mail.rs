//! Email as it travels, in `.eml` files.

use mail_parser::{Address, Message, MessageParser, MimeHeaders, PartType};

use super::letter::{Letter, person};
use crate::document::Document;
use crate::source::Source;
use crate::unreadable::Unreadable;

/// Any text may start with "From:", so the name decides.
pub(super) fn claims(source: &Source) -> bool {
    source.has_extension(&["eml"])
}

pub(super) fn read(source: &Source) -> Result<Document, Unreadable> {
    // An editor may have saved it again, with a byte-order mark or as UTF-16.
    let resaved = source.text().ok().filter(|(_, format)| format.guess().is_none());
    let bytes = resaved.as_ref().map_or(source.bytes, |(text, _)| text.as_bytes());
    let message = MessageParser::default().parse(bytes).ok_or_else(Unreadable::damaged)?;
    Ok(letter(&message)?.into_document("message/rfc822"))
}

fn letter(message: &Message) -> Result<Letter, Unreadable> {
    let mut letter = Letter {
        subject: message.subject().unwrap_or_default().to_owned(),
        headers: vec![
            ("From", people(message.from())),
            ("To", people(message.to())),
            ("Cc", people(message.cc())),
            ("Bcc", people(message.bcc())),
            ("Date", message.date().map(|date| date.to_rfc3339()).unwrap_or_default()),
        ],
        ..Letter::default()
    };
    // Where there are both, the HTML has the links and tables, and the text may only point to it.
    for part in message.html_bodies() {
        match &part.body {
            PartType::Html(html) => letter.add_html(html)?,
            PartType::Text(text) => letter.bodies.push(text.to_string()),
            _ => {}
        }
    }
    for part in message.attachments() {
        match part.message() {
            Some(inner) => {
                let inner = self::letter(inner)?.into_document("");
                letter.bodies.push(format!("Attached message:\n\n{}", inner.text()));
            }
            None => {
                let name = part.attachment_name().unwrap_or("unnamed");
                letter.attachments.push((name.to_owned(), part.len()));
            }
        }
    }
    Ok(letter)
}

fn people(address: Option<&Address>) -> String {
    let all = address.into_iter().flat_map(Address::iter);
    let all = all.map(|one| person(one.name().unwrap_or(""), one.address().unwrap_or("")));
    Vec::from_iter(all).join(", ")
}
