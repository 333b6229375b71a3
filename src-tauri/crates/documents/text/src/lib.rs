//! Text as people really save it: in Unicode, or in an older encoding that has to be guessed.
//!
//! This is `errand_documents::text`. It is a crate of its own so that `platform`, which `documents` needs, can read
//! the settings files with it.

mod locale;

use chardetng::{EncodingDetector, Iso2022JpDetection, Utf8Detection};
use encoding_rs::{Encoding, UTF_8, UTF_16BE, UTF_16LE};
use errand_problem::{Problem, Result};

use locale::region_of;
pub use locale::{assume_locale, language, locale, region};

/// How a text is written as bytes, so that an edit can write it the same way.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct Format {
    encoding: &'static Encoding,
    byte_order_mark: bool,
    is_guess: bool,
}

impl Default for Format {
    fn default() -> Self {
        Self { encoding: UTF_8, byte_order_mark: false, is_guess: false }
    }
}

impl Format {
    pub fn name(&self) -> &'static str {
        self.encoding.name()
    }

    /// The encoding's name, if it was guessed and so may be wrong.
    pub fn guess(&self) -> Option<&'static str> {
        self.is_guess.then(|| self.name())
    }

    /// The same for text that follows other text, and so has no byte-order mark.
    #[must_use]
    pub fn continued(self) -> Self {
        Self { byte_order_mark: false, ..self }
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
    decode_in(bytes, None, locale())
}

/// The same, for bytes that are said to be in this encoding. A byte-order mark still wins.
pub fn decode_as(bytes: &[u8], name: &str) -> Result<Option<(String, Format)>> {
    Ok(decode_in(bytes, Some(known(name)?), None))
}

/// The same, with U+FFFD for each stray byte.
pub fn decode_with_marks(bytes: &[u8], name: &str) -> Option<(String, Format)> {
    decode_page(bytes, Some(named(name)?.name()))
}

/// Fails unless this names an encoding. Gives its usual name.
pub fn encoding_name(name: &str) -> Result<&'static str> {
    known(name).map(Encoding::name)
}

fn known(name: &str) -> Result<&'static Encoding> {
    named(name).ok_or_else(|| {
        Problem::invalid(
            format!("`{name}` is not a known encoding."),
            "Leave `encoding` out, or give one such as utf-8, windows-1252, gbk or shift_jis.",
        )
    })
}

fn named(name: &str) -> Option<&'static Encoding> {
    // People also write `shift-jis`, `utf_8` and `Windows 1252`.
    let spellings = [name.to_owned(), name.replace(['_', ' '], "-"), name.replace(' ', "_")];
    spellings.iter().find_map(|name| Encoding::for_label_no_replacement(name.as_bytes()))
}

/// The text of a web page that names its encoding, or none if it is not text.
pub fn decode_labelled(bytes: &[u8], label: Option<&str>) -> Option<String> {
    decode_page(bytes, label).map(|(text, _)| text)
}

/// The same, with its format. As in a browser, a stray byte in a labelled page is shown as U+FFFD.
pub fn decode_page(bytes: &[u8], label: Option<&str>) -> Option<(String, Format)> {
    let Some(encoding) = label.and_then(|label| Encoding::for_label(label.as_bytes())) else {
        return decode(bytes);
    };
    let (text, format, _) = to_text(bytes, encoding);
    (!text.contains('\0')).then_some((text, format))
}

/// The encoding that a content type, or the start of a page, names. `text` is in lower case.
pub fn charset(text: &str) -> Option<&str> {
    text.split_once("charset=")?
        .1
        .trim_start_matches(['"', '\''])
        .split(|c: char| !c.is_ascii_alphanumeric() && !matches!(c, '-' | '_'))
        .next()
}

/// The one call that decodes. A byte-order mark wins over `encoding`. It also tells whether any byte was stray.
fn to_text(bytes: &[u8], encoding: &'static Encoding) -> (String, Format, bool) {
    let (text, encoding, has_strays) = encoding.decode(bytes);
    let byte_order_mark = Encoding::for_bom(bytes).is_some();
    (text.into_owned(), Format { encoding, byte_order_mark, is_guess: false }, has_strays)
}

fn decode_in(
    bytes: &[u8],
    told: Option<&'static Encoding>,
    locale: Option<&str>,
) -> Option<(String, Format)> {
    let marked = Encoding::for_bom(bytes).map(|(encoding, _)| encoding);
    let known = marked.or(told).or_else(|| unmarked_unicode(bytes));
    // No older encoding has zeros in its text, and most binary files do.
    let encoding = known.or_else(|| (!bytes.contains(&0)).then(|| guess(bytes, locale)))?;
    let (text, format, has_strays) = to_text(bytes, encoding);
    let controls = text
        .chars()
        .filter(|c| c.is_control() && !matches!(c, '\t' | '\n' | '\r' | '\x0c' | '\x1b'))
        .count();
    let is_binary = text.contains('\0') || controls > 1 && controls * 50 > text.len();
    (!has_strays && !is_binary).then_some((text, Format { is_guess: known.is_none(), ..format }))
}

/// UTF-16 with no mark, which the detector doesn't know, shows as zeros in every other byte.
fn unmarked_unicode(bytes: &[u8]) -> Option<&'static Encoding> {
    let mostly_zero = |offset| {
        bytes.iter().skip(offset).step_by(2).filter(|byte| **byte == 0).count() * 4 > bytes.len()
    };
    match (mostly_zero(0), mostly_zero(1)) {
        (false, true) => Some(UTF_16LE),
        (true, false) => Some(UTF_16BE),
        _ => std::str::from_utf8(bytes).ok().map(|_| UTF_8),
    }
}

/// The detector takes its hint as a country's domain. With none it would read `£3.50` as Polish.
fn guess(bytes: &[u8], locale: Option<&str>) -> &'static Encoding {
    let country = locale.and_then(region_of).unwrap_or("us").to_ascii_lowercase();
    let mut detector = EncodingDetector::new(Iso2022JpDetection::Deny);
    detector.feed(bytes, true);
    detector.guess(Some(country.as_bytes()), Utf8Detection::Deny)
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
    fn an_older_encoding_is_guessed_with_the_locale_as_its_hint() {
        let japanese = "明日の会議は午後三時からです。資料を忘れずに持ってきてください。";
        let chinese = "明天的会议下午三点开始，请不要忘记带上资料和电脑。";
        for (text, encoding, locale) in [
            ("Tea,£3.50\n", encoding_rs::WINDOWS_1252, Some("en-GB")),
            ("Tea,£3.50\n", encoding_rs::WINDOWS_1252, None),
            ("Łódź,3.50\n", encoding_rs::WINDOWS_1250, Some("pl-PL")),
            (japanese, encoding_rs::SHIFT_JIS, Some("en-US")),
            (chinese, encoding_rs::GBK, Some("en-US")),
            ("会议", encoding_rs::GBK, Some("zh-Hans-CN")),
        ] {
            let (decoded, format) = decode_in(&encoding.encode(text).0, None, locale).unwrap();
            assert_eq!((decoded.as_str(), format.guess()), (text, Some(encoding.name())));
        }
        assert_eq!(decode("£3.50".as_bytes()).unwrap().1.guess(), None);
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
