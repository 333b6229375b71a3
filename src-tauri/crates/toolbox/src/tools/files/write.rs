//! The tools that change a file. Each only plans its [`Change`].

use errand_documents::write::{Format, Written};
use errand_platform::REDACTED;
use errand_problem::{Problem, Result};
use schemars::JsonSchema;
use serde::Deserialize;
use serde_json::json;

use super::named::{Named, missing, similar};
use super::{Change, hash, line_ends};
use crate::folders::place::{MAX_FILE_BYTES, Place};
use crate::{Caller, Scope};

/// Plain text under one of these endings makes a file that its program calls damaged.
#[rustfmt::skip]
const NOT_TEXT: &[&str] = &[
    "pdf", "doc", "docx", "docm", "xls", "xlsx", "xlsm", "xlsb", "ppt", "pptx", "odt", "ods", "odp", "pages", "numbers", "epub",
    "png", "jpg", "jpeg", "gif", "webp", "heic", "mp3", "mp4", "zip", "gz",
];

#[derive(Deserialize, JsonSchema)]
pub(crate) struct Create {
    #[serde(flatten)]
    file: Named,
    /// Everything to write in it.
    content: Option<String>,
    /// In an .xlsx file, make each cell that starts with = a formula. Otherwise it stays text.
    formulas: Option<bool>,
}

#[derive(Deserialize, JsonSchema)]
pub(crate) struct Edit {
    #[serde(flatten)]
    file: Named,
    content: String,
    /// The file's encoding, such as `windows-1252`. It is guessed if left out.
    encoding: Option<String>,
}

#[derive(Deserialize, JsonSchema)]
pub(crate) struct Append {
    #[serde(flatten)]
    file: Named,
    /// The new item or line, such as: apples
    text: String,
    /// The file's encoding, such as `windows-1252`. It is guessed if left out.
    encoding: Option<String>,
}

#[derive(Deserialize, JsonSchema)]
pub(crate) struct Replace {
    #[serde(flatten)]
    file: Named,
    old_text: String,
    new_text: String,
    all: Option<bool>,
    /// The file's encoding, such as `windows-1252`. It is guessed if left out.
    encoding: Option<String>,
}

pub(crate) fn create(arguments: Create, scope: &Scope) -> Result<Change> {
    let (place, content) = (arguments.file.place(scope)?, arguments.content.unwrap_or_default());
    let format = Format::of_extension(&extension(&place), arguments.formulas == Some(true));
    let mut change = if format.is_some() { Change::begin(place)? } else { begin_text(place)? };
    if change.before.is_some() {
        let fix = match format {
            Some(_) => "Choose another name, or call delete_file first.",
            None => {
                "Call append_to_file to add to it or replace_in_file to change it, or choose another name."
            }
        };
        return Err(Problem::invalid(format!("{} already exists.", change.place.name), fix));
    }
    change.after = Some(match format {
        Some(format) => {
            let Written { bytes, markdown, mut notes, .. } = format.write(&content)?;
            let has_formula = content
                .split([',', ';', '|', '\t', '\n'])
                .any(|cell| cell.trim_start_matches([' ', '"']).starts_with('='));
            if has_formula && format == (Format::Excel { formulas: false }) {
                notes.push("Cells that start with = were kept as text. `formulas: true` makes them formulas.".to_owned());
            }
            change.document = Some((format.name(), markdown, notes));
            bytes
        }
        None => content.into_bytes(),
    });
    Ok(change)
}

pub(crate) fn edit(arguments: Edit, scope: &Scope) -> Result<Change> {
    let Edit { file, content, encoding } = arguments;
    let mut change =
        begin_text(if file.has_extension() { file.place(scope)? } else { file.find(scope)? })?;
    let old = change.read(encoding.as_deref())?.unwrap_or_default();
    if let (Caller::Model { seen, .. }, Some(bytes)) = (&scope.caller, change.old_bytes())
        && !old.trim().is_empty()
        && !seen.contains(&hash(bytes))
    {
        let name = &change.place.name;
        return Err(Problem::invalid(
            format!(
                "Nothing was changed: edit_file erases all of {name}, and you have not seen all of it as it now is."
            ),
            format!(
                "To add to it, call append_to_file. To change a part, call replace_in_file. To rewrite it, first call read_file with {} and read to its end.",
                json!({ "path": name })
            ),
        ));
    }
    // Whoever read the file saw its keys blanked, and would write the blanks back.
    if change.before.is_some() && content.matches(REDACTED).count() > old.matches(REDACTED).count()
    {
        let message = format!(
            "The new content has {REDACTED}, which stands for a key that was hidden when the file was read."
        );
        return Err(Problem::invalid(message, "Change the other parts with replace_in_file."));
    }
    change.after = Some(change.encode(&line_ends::kept(&old, &content, line_ends::usual(&old)))?);
    Ok(change)
}

pub(crate) fn append(arguments: Append, scope: &Scope) -> Result<Change> {
    if arguments.text.is_empty() {
        return Err(Problem::invalid("`text` is empty.", "Call again with the text to add."));
    }
    let place = match arguments.file.existing(scope)? {
        Ok(place) => place,
        // A model that is near the name would start a second list beside the real one.
        Err(place)
            if matches!(scope.caller, Caller::Model { .. })
                && !similar(&place, scope).is_empty() =>
        {
            let mut problem = missing(&place, scope);
            problem.fix += " For a new file, call create_file.";
            return Err(problem);
        }
        Err(place) => place,
    };
    let mut change = begin_text(place)?;
    let old = change.read(arguments.encoding.as_deref())?.unwrap_or_default();
    let (usual, breaks) = (line_ends::usual(&old), ['\r', '\n']);
    let (text, end) = (line_ends::kept("", &arguments.text, usual), usual.unwrap_or("\n"));
    // It starts on a line of its own, and the file ends as it did before: with a line end, or without.
    let added = match old.is_empty() || old.ends_with(breaks) {
        true if !old.is_empty() && !text.ends_with(breaks) => format!("{text}{end}"),
        false if !text.starts_with(breaks) => format!("{end}{text}"),
        _ => text.clone(),
    };
    // The old bytes stay as they are, even if their encoding was guessed wrong.
    change.format = change.format.map(|format| format.continued());
    change.after = Some([change.old_bytes().unwrap_or_default(), &change.encode(&added)?].concat());
    change.appended = Some(text);
    Ok(change)
}

pub(crate) fn replace(arguments: Replace, scope: &Scope) -> Result<Change> {
    let Replace { file, old_text, new_text, all, encoding } = arguments;
    if old_text.is_empty() {
        let fix = "Give the text to replace, or call append_to_file to add text.";
        return Err(Problem::invalid("`old_text` is empty.", fix));
    }
    let mut change = begin_text(file.find(scope)?)?;
    let text = change.read(encoding.as_deref())?.ok_or_else(|| missing(&change.place, scope))?;
    let (found, name) = (line_ends::find(&text, &old_text), &change.place.name);
    let refusal = match found.len() {
        0 => Some((
            format!("That text is not in {name}"),
            format!(
                "Call read_file with {}, and copy the text exactly.{}",
                json!({ "path": name }),
                change.encoding_advice()
            ),
        )),
        count @ 2.. if all != Some(true) => Some((
            format!("That text is in {name} {count} times"),
            "Call again with more of the text around it, or with `all` set to replace each."
                .to_owned(),
        )),
        count if count.saturating_mul(new_text.len()) as u64 > MAX_FILE_BYTES => Some((
            format!("That would add more than {} MiB", MAX_FILE_BYTES >> 20),
            "Replace less.".to_owned(),
        )),
        _ => None,
    };
    if let Some((message, fix)) = refusal {
        return Err(Problem::invalid(message + ".", fix));
    }
    let (usual, mut new, mut done) = (line_ends::usual(&text), String::new(), 0);
    for range in found {
        new += &text[done..range.start];
        done = range.end;
        new += &line_ends::kept(&text[range], &new_text, usual);
    }
    change.after = Some(change.encode(&(new + &text[done..]))?);
    Ok(change)
}

pub(crate) fn delete(file: Named, scope: &Scope) -> Result<Change> {
    let place = file.place(scope)?;
    if place.is_link {
        return Err(Problem::invalid(
            format!("{} is a link to {}.", file.name(), place.name),
            "Name the file itself to delete it.",
        ));
    }
    let change = Change::begin(place)?;
    if let Some(bytes) = change.old_bytes() {
        return match &scope.caller {
            Caller::Model { request, .. } => {
                refuse_if_a_line_is_meant(&change.place, bytes, request).map(|()| change)
            }
            _ => Ok(change),
        };
    }
    // A file with a similar name is no reason to delete it.
    let mut problem = missing(&change.place, scope);
    let others = similar(&change.place, scope).join(", ");
    if !others.is_empty() {
        problem.fix =
            format!("Check whether one of these is meant, and name it in full: {others}.");
    }
    Err(problem)
}

/// Asked to take one item off a list, a model may delete the list. The sign is that the user named one of its lines.
fn refuse_if_a_line_is_meant(place: &Place, bytes: &[u8], request: &str) -> Result<()> {
    let words = |text: &str| {
        let words = text.split(|c: char| !c.is_alphanumeric()).filter(|word| !word.is_empty());
        format!(" {} ", words.collect::<Vec<_>>().join(" ").to_lowercase())
    };
    let Ok((text, _)) = place.decode(bytes, None) else { return Ok(()) };
    let (name, request) = (words(&place.name), words(request));
    let is_named = |line: &&str| {
        let line = words(line);
        line.trim().chars().count() > 2 && request.contains(&line) && !name.contains(&line)
    };
    let Some(line) = text.split_inclusive('\n').find(is_named).filter(|line| *line != text) else {
        return Ok(());
    };
    Err(Problem::invalid(
        format!(
            "Nothing was deleted: delete_file erases all of {}, and the user named only one of its lines.",
            place.name
        ),
        format!(
            "Call replace_in_file with {} to remove that line. If the whole file is meant, ask the user to say so.",
            json!({ "path": place.name, "old_text": line, "new_text": "" })
        ),
    ))
}

fn extension(place: &Place) -> String {
    // Windows drops the dots and spaces at the end of a name.
    let name = place.name.trim_end_matches(['.', ' ']);
    name.rsplit_once('.').unwrap_or_default().1.to_lowercase()
}

fn begin_text(place: Place) -> Result<Change> {
    let (name, extension) = (&place.name, extension(&place));
    if !NOT_TEXT.contains(&&*extension) {
        return Change::begin(place);
    }
    Err(match Format::of_extension(&extension, false) {
        Some(_) => Problem::invalid(
            format!("A .{extension} file can't be edited in place, so {name} was not changed."),
            "Call create_file with a new name and the whole content, and tell the user.",
        ),
        None => Problem::invalid(
            format!("Errand can't write a .{extension} file, so {name} was not written."),
            "Call create_file with a name that ends in .docx, .pdf, .xlsx, .csv, .md or .txt, and tell the user.",
        ),
    })
}

impl Change {
    /// The text that is there now, in whose format the new one will be written.
    fn read(&mut self, encoding: Option<&str>) -> Result<Option<String>> {
        // A new file is UTF-8, unless another encoding is named.
        let (text, format) = self.place.decode(self.old_bytes().unwrap_or_default(), encoding)?;
        self.format = Some(format);
        Ok(self.before.is_some().then_some(text))
    }

    fn encode(&self, text: &str) -> Result<Vec<u8>> {
        let format = self.format.unwrap_or_default();
        format.encode(text).ok_or_else(|| {
            let message = format!(
                "{} {} in {}, which lacks some of the new characters.",
                self.place.name,
                if format.guess().is_some() { "seems to be" } else { "is" },
                format.name()
            );
            Problem::invalid(
                message,
                format!(
                    "Leave them out, or call create_file for a new file, which will be UTF-8.{}",
                    self.encoding_advice()
                ),
            )
        })
    }

    fn encoding_advice(&self) -> String {
        let guess = self.format.and_then(|format| format.guess());
        guess.map(|name| format!(" If the file is not in {name}, which is a guess, call again with `encoding` too.")).unwrap_or_default()
    }
}
