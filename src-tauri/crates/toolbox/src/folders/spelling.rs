//! Names and words that look alike but differ in their characters, as what people type and what programs write do.

use std::ffi::{OsStr, OsString};
use std::path::Path;

use errand_problem::{Problem, Result};
use unicode_normalization::UnicodeNormalization;

/// As it would be typed: with composed accents, plain spaces and straight apostrophes.
pub(crate) fn plain(text: &str) -> String {
    if text.is_ascii() {
        return text.to_owned();
    }
    let typed = |c| match c {
        '\u{a0}' | '\u{2000}'..='\u{200a}' | '\u{202f}' => ' ',
        '‘' | '’' => '\'',
        other => other,
    };
    text.nfc().map(typed).collect()
}

/// The same in lower case, for searching.
pub(crate) fn folded(text: &str) -> String {
    plain(text).to_lowercase()
}

/// The entry of `folder` that looks like `name`, which is not there itself.
pub(crate) fn lookalike(folder: &Path, name: &OsStr) -> Result<Option<OsString>> {
    let Some(wanted) = name.to_str().map(plain) else { return Ok(None) };
    if wanted.bytes().all(|byte| byte.is_ascii() && !matches!(byte, b' ' | b'\'')) {
        return Ok(None);
    }
    let names = folder.read_dir().into_iter().flatten().flatten().map(|entry| entry.file_name());
    let mut alike = names.filter(|own| own.to_str().is_some_and(|own| plain(own) == wanted));
    match (alike.next(), alike.next()) {
        (Some(_), Some(_)) => Err(Problem::invalid(
            format!(
                "Several names look like {wanted}, and differ only in their spaces, apostrophes or accents."
            ),
            "Call list_files, and copy the name exactly.",
        )),
        (only, _) => Ok(only),
    }
}
