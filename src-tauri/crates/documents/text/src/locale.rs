//! The user's language and region.

use std::sync::OnceLock;

static LOCALE: OnceLock<Option<String>> = OnceLock::new();

/// As a tag such as `en-GB`. None where the system names no language, as with `LANG=C`.
pub fn locale() -> Option<&'static str> {
    let ask_system = || {
        let tags: Vec<String> =
            sys_locale::get_locales().filter(|tag| !matches!(&**tag, "C" | "POSIX")).collect();
        // `LANGUAGE=pl` comes before `LANG=pl_PL`, and says less.
        tags.iter().find(|tag| region_of(tag).is_some()).or(tags.first()).cloned()
    };
    LOCALE.get_or_init(ask_system).as_deref()
}

/// For a child with no environment, which is told its parent's. Call it first.
pub fn assume_locale(tag: Option<String>) {
    LOCALE.get_or_init(|| tag);
}

/// The `GB` of `en-GB`.
pub fn region() -> Option<&'static str> {
    locale().and_then(region_of)
}

/// The `en` of `en-GB`. English where the system names none.
pub fn language() -> &'static str {
    let code = locale().and_then(|tag| tag.split('-').next());
    code.filter(|code| code.bytes().all(|c| c.is_ascii_lowercase())).unwrap_or("en")
}

/// The `TW` of `zh-Hant-TW`.
pub(crate) fn region_of(tag: &str) -> Option<&str> {
    tag.split('-')
        .skip(1)
        .find(|part| part.len() == 2 && part.bytes().all(|c| c.is_ascii_alphabetic()))
}
