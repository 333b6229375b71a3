//! Adds what the Word library would drop to a file's own text, before the library reads it: the marks of footnotes,
//! and the shape of equations. Without this, ten to the minus four would read as 10-4.

use std::error::Error;
use std::io::{Cursor, Read, Write};

use quick_xml::Reader;
use quick_xml::events::{BytesStart, Event};
use zip::write::SimpleFileOptions;
use zip::{CompressionMethod, ZipArchive, ZipWriter};

type Result<T> = std::result::Result<T, Box<dyn Error>>;

/// Characters that no text has. They stand for a note's brackets, which the library would escape.
const OPEN: char = '\u{fdd0}';
const CLOSE: char = '\u{fdd1}';

/// Turns the notes' marks in the library's Markdown into `[^1]`.
pub(super) fn restore(markdown: &str) -> String {
    let mut pieces = markdown.split(OPEN);
    let mut text = pieces.next().unwrap_or_default().to_owned();
    for piece in pieces {
        let (label, rest) = piece.split_once(CLOSE).unwrap_or(("", piece));
        let is_raised = text.ends_with("<sup>");
        text.truncate(text.trim_end_matches("<sup>").len());
        text += &format!("[^{label}]{}", rest.replacen("</sup>", "", is_raised.into()));
    }
    text
}

pub(super) fn spell_out(docx: &[u8]) -> Result<Vec<u8>> {
    let mut archive = ZipArchive::new(Cursor::new(docx))?;
    let mut copy = ZipWriter::new(Cursor::new(Vec::new()));
    let stored = SimpleFileOptions::default().compression_method(CompressionMethod::Stored);
    for index in 0..archive.len() {
        let mut part = archive.by_index(index)?;
        let (name, mut markup) = (part.name()?.into_owned(), String::new());
        let is_text = name.starts_with("word/") && name.ends_with(".xml");
        let has_marks = is_text
            && part.read_to_string(&mut markup).is_ok()
            && (markup.contains("oMath") || markup.contains("noteRef"));
        drop(part);
        if has_marks {
            copy.start_file(name, stored)?;
            copy.write_all(with_marks(&markup)?.as_bytes())?;
        } else {
            copy.raw_copy_file(archive.by_index_raw(index)?)?;
        }
    }
    Ok(copy.finish()?.into_inner())
}

/// An open element, with what its properties say if it is part of an equation.
#[derive(Default)]
struct Element {
    name: String,
    /// Brackets' opening sign, or the operator of a sum or an integral.
    sign: Option<String>,
    separator: Option<String>,
    closing: Option<String>,
    operands: usize,
}

fn with_marks(markup: &str) -> Result<String> {
    let mut reader = Reader::from_str(markup);
    let (mut marked, mut copied, mut open) = (String::new(), 0, Vec::<Element>::new());
    let mut note = String::new();
    loop {
        let before = reader.buffer_position() as usize;
        let event = reader.read_event()?;
        let after = reader.buffer_position() as usize;
        let (position, tag, text) = match event {
            Event::Start(tag) => {
                let name = tag.name().as_ref().to_owned();
                if matches!(&*name, "w:footnote" | "w:endnote") {
                    note = label(&tag)?;
                }
                let text = open.last_mut().map(|parent| opening(&name, parent));
                open.push(Element { name, ..Element::default() });
                (after, "m:t", text.unwrap_or_default())
            }
            Event::End(_) => (before, "m:t", open.pop().map(closing).unwrap_or_default()),
            Event::Empty(tag) => match tag.name().as_ref() {
                "w:footnoteReference" | "w:endnoteReference" => (after, "w:t", label(&tag)?),
                "w:footnoteRef" | "w:endnoteRef" => (after, "w:t", format!("{note}:")),
                name => {
                    if let [.., owner, _properties] = open.as_mut_slice() {
                        match name {
                            "m:begChr" | "m:chr" => owner.sign = value(&tag, "m:val")?,
                            "m:sepChr" => owner.separator = value(&tag, "m:val")?,
                            "m:endChr" => owner.closing = value(&tag, "m:val")?,
                            _ => {}
                        }
                    }
                    continue;
                }
            },
            Event::Eof => return Ok(marked + &markup[copied..]),
            _ => continue,
        };
        if !text.is_empty() {
            marked += &format!("{}<{tag}>{text}</{tag}>", &markup[copied..position]);
            copied = position;
        }
    }
}

fn opening(name: &str, parent: &mut Element) -> String {
    if !name.starts_with("m:") || name.ends_with("Pr") {
        return String::new();
    }
    parent.operands += 1;
    let is_first = parent.operands == 1;
    let sign = |usual| parent.sign.as_deref().unwrap_or(usual);
    let lead = match &*parent.name {
        "m:d" if is_first => sign("("),
        "m:d" => parent.separator.as_deref().unwrap_or("|"),
        "m:nary" if is_first => sign("∫"),
        "m:m" if is_first => "[",
        "m:mr" if !is_first => ", ",
        "m:m" | "m:eqArr" | "m:oMathPara" if !is_first => "; ",
        _ => "",
    };
    let own = match (name, &*parent.name) {
        ("m:num", _) => "(",
        ("m:den", _) => "/(",
        ("m:sup", _) => "^(",
        ("m:sub" | "m:lim", _) => "_(",
        ("m:deg", _) => "root(",
        ("m:e", "m:rad") => "√(",
        ("m:e", "m:func" | "m:nary") => "(",
        _ => "",
    };
    format!("{lead}{own}")
}

fn closing(element: Element) -> String {
    match &*element.name {
        "m:num" | "m:den" | "m:sup" | "m:sub" | "m:lim" | "m:deg" => ")".to_owned(),
        "m:rad" | "m:func" | "m:nary" => ")".to_owned(),
        "m:m" => "]".to_owned(),
        "m:d" => element.closing.unwrap_or_else(|| ")".to_owned()),
        "m:acc" => element.sign.unwrap_or_else(|| "\u{302}".to_owned()),
        "m:bar" => "\u{305}".to_owned(),
        _ => String::new(),
    }
}

/// Footnotes and endnotes are numbered apart.
fn label(tag: &BytesStart) -> Result<String> {
    let kind = if tag.name().as_ref().starts_with("w:end") { "e" } else { "" };
    Ok(format!("{OPEN}{kind}{}{CLOSE}", value(tag, "w:id")?.unwrap_or_default()))
}

/// Still escaped, as it goes back into XML.
fn value(tag: &BytesStart, name: &str) -> Result<Option<String>> {
    Ok(tag.try_get_attribute(name)?.map(|attribute| attribute.value.into_owned()))
}
