//! The tools that change a file. Each only plans its [`Change`].

use errand_platform::REDACTED;
use errand_platform::text::Format;
use errand_problem::{Problem, Result};
use schemars::JsonSchema;
use serde::Deserialize;

use super::Change;
use super::folders::{MAX_FILE_BYTES, Place};
use super::read::{Named, candidates, missing};
use crate::Scope;

#[derive(Deserialize, JsonSchema)]
pub(crate) struct Create {
    #[serde(flatten)]
    file: Named,
    /// Such as `md`; empty for none.
    extension: String,
    content: Option<String>,
}

#[derive(Deserialize, JsonSchema)]
pub(crate) struct Edit {
    #[serde(flatten)]
    file: Named,
    /// All of the new content.
    content: String,
    extension: Option<String>,
}

#[derive(Deserialize, JsonSchema)]
pub(crate) struct Replace {
    #[serde(flatten)]
    file: Named,
    /// The exact text to replace. It must occur once, unless `all` is set.
    old_text: String,
    new_text: String,
    /// Replace every occurrence.
    all: Option<bool>,
}

pub(crate) fn create(arguments: Create, scope: &Scope) -> Result<Change> {
    let place = arguments.file.place(&arguments.extension, scope)?;
    if place.root.exists(&place.relative) {
        return Err(Problem::invalid(
            format!("{} already exists.", place.name),
            "Choose another name, or change it with edit_file.",
        ));
    }
    // This finds nothing, but refuses a path that runs through a file.
    place.load()?;
    Ok(Change {
        place,
        before: None,
        after: Some(arguments.content.unwrap_or_default().into_bytes()),
    })
}

pub(crate) fn edit(arguments: Edit, scope: &Scope) -> Result<Change> {
    let place = match arguments.extension.filter(|extension| !extension.trim().is_empty()) {
        Some(extension) => arguments.file.place(&extension, scope)?,
        None => arguments.file.find(scope)?,
    };
    let before = place.load()?;
    let after = match &before {
        Some((bytes, _)) => {
            let (old, format) = place.decode(bytes)?;
            // Whoever read the file saw its keys blanked, and would write the blanks back.
            if arguments.content.matches(REDACTED).count() > old.matches(REDACTED).count() {
                let message = format!(
                    "The new content has {REDACTED}, which stands for a key that was hidden when the file was read."
                );
                return Err(Problem::invalid(
                    message,
                    "Change the other parts with replace_in_file.",
                ));
            }
            encode(&place, format, &with_line_ends_of(&old, &arguments.content))?
        }
        None => arguments.content.into_bytes(),
    };
    Ok(Change { place, before, after: Some(after) })
}

pub(crate) fn replace(arguments: Replace, scope: &Scope) -> Result<Change> {
    let place = arguments.file.find(scope)?;
    let before = place.load()?.ok_or_else(|| missing(&place, &[]))?;
    let (text, format) = place.decode(&before.0)?;
    let old = Some(with_line_ends_of(&text, &arguments.old_text))
        .filter(|old| text.contains(old))
        .unwrap_or(arguments.old_text);
    let new = with_line_ends_of(&text, &arguments.new_text);
    let refusal = match text.matches(&old).count() {
        _ if old.is_empty() => {
            Some(("`old_text` is empty".to_owned(), "Give the text to replace."))
        }
        0 => Some((
            format!("That text is not in {}", place.name),
            "Read the file and copy the text exactly.",
        )),
        count @ 2.. if arguments.all != Some(true) => Some((
            format!("That text is in {} {count} times", place.name),
            "Give more of the text around it, or set `all`.",
        )),
        count if count.saturating_mul(new.len()) as u64 > MAX_FILE_BYTES => Some((
            format!("That would add more than {} MiB", MAX_FILE_BYTES >> 20),
            "Replace less.",
        )),
        _ => None,
    };
    if let Some((message, fix)) = refusal {
        return Err(Problem::invalid(message + ".", fix));
    }
    let after = encode(&place, format, &text.replace(&old, &new))?;
    Ok(Change { place, before: Some(before), after: Some(after) })
}

pub(crate) fn delete(file: Named, scope: &Scope) -> Result<Change> {
    let place = file.place("", scope)?;
    if place.is_link {
        return Err(Problem::invalid(
            format!("{} is a link to {}.", file.filename, place.name),
            "Name the file itself to delete it.",
        ));
    }
    let before = place.load()?.ok_or_else(|| missing(&place, &candidates(&place, scope)))?;
    Ok(Change { place, before: Some(before), after: None })
}

/// `text` with the line ends that `model` mostly has.
fn with_line_ends_of(model: &str, text: &str) -> String {
    let plain = text.replace("\r\n", "\n");
    match model.matches('\n').count() {
        0 if model.contains('\r') => plain.replace('\n', "\r"),
        0 => text.to_owned(),
        lines if model.matches("\r\n").count() * 2 > lines => plain.replace('\n', "\r\n"),
        _ => plain,
    }
}

fn encode(place: &Place, format: Format, text: &str) -> Result<Vec<u8>> {
    format.encode(text).ok_or_else(|| {
        let message = format!(
            "{} is in {}, which lacks some of the new characters.",
            place.name,
            format.name()
        );
        Problem::invalid(message, "Leave them out, or create a new file, which will be UTF-8.")
    })
}
