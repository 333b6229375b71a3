//! Names from earlier releases, which keep working.

#![allow(deprecated, reason = "these are the deprecated names")]

#[deprecated = "use `errand_documents::text::Format`"]
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq)]
pub struct Format(errand_text::Format);

impl Format {
    pub fn name(&self) -> &'static str {
        self.0.name()
    }

    pub fn encode(&self, text: &str) -> Option<Vec<u8>> {
        self.0.encode(text)
    }
}

#[deprecated = "use `errand_documents::text::decode`"]
pub fn decode(bytes: &[u8]) -> Option<(String, Format)> {
    errand_text::decode(bytes).map(|(text, format)| (text, Format(format)))
}

#[deprecated = "use `errand_documents::text::decode_labelled`"]
pub fn decode_labelled(bytes: &[u8], label: Option<&str>) -> Option<String> {
    errand_text::decode_labelled(bytes, label)
}
