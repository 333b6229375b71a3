//! The user's language and region.

use std::sync::LazyLock;

/// As a tag such as `en-GB`. None where the system names no language, as with `LANG=C`.
pub fn locale() -> Option<&'static str> {
    static LOCALE: LazyLock<Option<String>> = LazyLock::new(|| {
        let tags: Vec<String> =
            sys_locale::get_locales().filter(|tag| !matches!(&**tag, "C" | "POSIX")).collect();
        // `LANGUAGE=pl` comes before `LANG=pl_PL`, and says less.
        tags.iter().find(|tag| region(tag).is_some()).or(tags.first()).cloned()
    });
    LOCALE.as_deref()
}

/// The `en` of `en-GB`. English where the system names none.
pub fn language() -> &'static str {
    let code = locale().and_then(|tag| tag.split('-').next());
    code.filter(|code| code.bytes().all(|c| c.is_ascii_lowercase())).unwrap_or("en")
}

/// The `TW` of `zh-Hant-TW`.
pub(crate) fn region(tag: &str) -> Option<&str> {
    tag.split('-')
        .skip(1)
        .find(|part| part.len() == 2 && part.bytes().all(|c| c.is_ascii_alphabetic()))
}
