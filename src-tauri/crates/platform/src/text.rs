//! Text as people really save it: UTF-8, UTF-16 or Windows-1252, with or without a byte-order mark.

use encoding_rs::{Encoding, UTF_8, UTF_16BE, UTF_16LE, WINDOWS_1252};
use errand_problem::{Problem, Result};

/// How a text is written as bytes, so that an edit can write it the same way.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct Format {
    encoding: &'static Encoding,
    byte_order_mark: bool,
}

impl Default for Format {
    fn default() -> Self {
        Self { encoding: UTF_8, byte_order_mark: false }
    }
}

impl Format {
    pub fn name(&self) -> &'static str {
        self.encoding.name()
    }

    /// The bytes of `text`, or none if this encoding lacks one of its characters.
    pub fn encode(&self, text: &str) -> Option<Vec<u8>> {
        let text = if self.byte_order_mark { format!("\u{feff}{text}") } else { text.to_owned() };
        if self.encoding == UTF_16LE {
            Some(text.encode_utf16().flat_map(u16::to_le_bytes).collect())
        } else if self.encoding == UTF_16BE {
            Some(text.encode_utf16().flat_map(u16::to_be_bytes).collect())
        } else {
            let (bytes, _, lossy) = self.encoding.encode(&text);
            (!lossy).then(|| bytes.into_owned())
        }
    }
}

/// The text in `bytes` with its line ends untouched, or none if they are not text.
pub fn decode(bytes: &[u8]) -> Option<(String, Format)> {
    let (encoding, mark_length) = Encoding::for_bom(bytes).unwrap_or_else(|| (guess(bytes), 0));
    let text =
        encoding.decode_without_bom_handling_and_without_replacement(&bytes[mark_length..])?;
    let controls = text
        .chars()
        .filter(|c| c.is_control() && !matches!(c, '\t' | '\n' | '\r' | '\x0c' | '\x1b'))
        .count();
    let is_binary = text.contains('\0') || controls > 1 && controls * 50 > text.len();
    (!is_binary).then(|| (text.into_owned(), Format { encoding, byte_order_mark: mark_length > 0 }))
}

/// The text of a web page that names its encoding, or none if it is not text.
pub fn decode_labelled(bytes: &[u8], label: Option<&str>) -> Option<String> {
    match label.and_then(|label| Encoding::for_label(label.as_bytes())) {
        Some(encoding) => {
            Some(encoding.decode(bytes).0.into_owned()).filter(|text| !text.contains('\0'))
        }
        None => decode(bytes).map(|(text, _)| text),
    }
}

/// UTF-16 with no mark shows as zeros in every other byte.
fn guess(bytes: &[u8]) -> &'static Encoding {
    let mostly_zero = |offset| {
        bytes.iter().skip(offset).step_by(2).filter(|byte| **byte == 0).count() * 4 > bytes.len()
    };
    match (mostly_zero(0), mostly_zero(1)) {
        (false, true) => UTF_16LE,
        (true, false) => UTF_16BE,
        _ if std::str::from_utf8(bytes).is_ok() => UTF_8,
        _ => WINDOWS_1252,
    }
}

/// At most `limit` characters of `text`, with an ellipsis where it was cut.
pub fn clip(text: &str, limit: usize) -> String {
    match text.char_indices().nth(limit) {
        Some((end, _)) => format!("{}…", text[..end].trim_end()),
        None => text.to_owned(),
    }
}

/// Up to `length` characters from the character at `offset`, and the offset of the rest if there is more.
pub fn page(text: &str, offset: usize, length: usize) -> Result<(&str, Option<usize>)> {
    let byte = |text: &str, characters| text.char_indices().nth(characters).map(|(index, _)| index);
    let Some(start) = byte(text, offset).or((offset == 0).then_some(0)) else {
        let message = format!(
            "Offset {offset} is past the end: there are {} characters.",
            text.chars().count()
        );
        return Err(Problem::invalid(message, "Use a smaller one."));
    };
    let rest = &text[start..];
    Ok(byte(rest, length).map_or((rest, None), |end| (&rest[..end], Some(offset + length))))
}

/// "1 chat", "2 chats".
pub fn counted(count: impl std::fmt::Display, noun: &str) -> String {
    let count = count.to_string();
    format!("{count} {noun}{}", if count == "1" { "" } else { "s" })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_encoding_reads_alike_and_is_written_back_unchanged() {
        let text = "café – 5 €\r\n";
        let marked = format!("\u{feff}{text}");
        let files: [Vec<u8>; 6] = [
            text.into(),
            marked.clone().into(),
            marked.encode_utf16().flat_map(u16::to_le_bytes).collect(),
            marked.encode_utf16().flat_map(u16::to_be_bytes).collect(),
            text.encode_utf16().flat_map(u16::to_le_bytes).collect(),
            b"caf\xe9 \x96 5 \x80\r\n".into(),
        ];
        for bytes in files {
            let (decoded, format) = decode(&bytes).unwrap();
            assert_eq!(decoded, text, "{}", format.name());
            assert_eq!(format.encode(text).unwrap(), bytes);
        }
    }

    #[test]
    fn binaries_are_not_text() {
        for bytes in [&b"\x89PNG\r\n\x1a\n\0\0\0\rIHDR"[..], b"\x7fELF\x02\x01\x01", &[0; 16]] {
            assert_eq!(decode(bytes), None);
        }
    }

    #[test]
    fn windows_1252_refuses_what_it_cannot_hold() {
        let (_, format) = decode(b"caf\xe9").unwrap();
        assert_eq!(format.encode("日本"), None);
    }
}
