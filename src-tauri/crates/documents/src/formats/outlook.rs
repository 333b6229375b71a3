//! Email as Outlook saves it, in `.msg` files.

use anydoc::Format;
use msg_parser::{Outlook, Person};

use super::letter::{Letter, person};
use super::prose;
use crate::document::Document;
use crate::source::Source;
use crate::unreadable::Unreadable;

pub(super) fn read(source: &Source) -> Result<Document, Unreadable> {
    let message = Outlook::from_slice(source.bytes).map_err(|_| Unreadable::damaged())?;
    let people = |all: &[Person]| {
        Vec::from_iter(all.iter().map(|one| person(&one.name, &one.email))).join(", ")
    };
    let mut letter = Letter {
        subject: message.subject.clone(),
        headers: vec![
            ("From", person(&message.sender.name, &message.sender.email)),
            ("To", people(&message.to)),
            ("Cc", people(&message.cc)),
            ("Bcc", people(&message.bcc)),
            ("Date", message.client_submit_time.clone()),
        ],
        ..Letter::default()
    };
    if !message.body.trim().is_empty() {
        letter.bodies.push(message.body.clone());
    } else if !message.html.is_empty() {
        letter.add_html(&message.html)?;
    } else if let Some(html) = message.html_from_rtf() {
        letter.add_html(&html)?;
    } else if let Some(rtf) = message.rtf_decompressed() {
        letter.bodies.push(prose::convert(&rtf, Format::Rtf)?.text());
    }
    for file in &message.attachments {
        let names = [&file.long_file_name, &file.file_name, &file.display_name];
        let name = names.into_iter().find(|name| !name.is_empty());
        let name = name.map_or("unnamed", String::as_str).to_owned();
        letter.attachments.push((name, file.payload_bytes.len()));
    }
    let has_no_body = letter.bodies.is_empty();
    let mut document = letter.into_document("application/vnd.ms-outlook");
    document.notes.extend(has_no_body.then(|| "No text was found in this message.".to_owned()));
    Ok(document)
}
