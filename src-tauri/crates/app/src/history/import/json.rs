//! Reads a JSON export one chat at a time, so that its size doesn't matter.

use std::cell::Cell;
use std::fmt;
use std::io::{BufRead, BufReader, Read};

use errand_platform::{redact_json, text};
use errand_problem::{Problem, Result};
use errand_store::{Folder, Tree};
use serde::de::{DeserializeSeed, Error, MapAccess, SeqAccess, Visitor};
use serde::{Deserialize, Deserializer};
use serde_json::{Map, Value};

use super::{Importer, chatgpt, claude, unknown};
use crate::history::export::{FORMAT, VERSION};

/// UTF-16 has to be converted whole.
const MAX_UTF_16_BYTES: u64 = 512 << 20;

pub(super) fn read(importer: &mut Importer, source: impl Read, size: u64) -> Result<()> {
    let failure = |error| Problem::io("read the file", &error);
    let done = Cell::new(0);
    let mut source = BufReader::new(Counted(source, &done));
    let start = source.fill_buf().map_err(failure)?;
    let (has_mark, is_utf_16) =
        (start.starts_with(b"\xef\xbb\xbf"), start.iter().take(4).any(|byte| *byte == 0));
    source.consume(if has_mark { 3 } else { 0 });

    let mut reader = Reader { importer, done: &done, size, problem: None };
    let outcome = if is_utf_16 {
        let mut bytes = Vec::new();
        source.take(MAX_UTF_16_BYTES).read_to_end(&mut bytes).map_err(failure)?;
        (&mut reader).deserialize(&mut serde_json::Deserializer::from_str(
            &text::decode(&bytes).ok_or_else(unknown)?.0,
        ))
    } else {
        (&mut reader).deserialize(&mut serde_json::Deserializer::from_reader(source))
    };
    match (reader.problem, outcome) {
        (Some(problem), _) => Err(problem),
        (None, Err(error)) if error.line() > 1 || error.column() > 2 => Err(Problem::invalid(
            format!("The file's JSON has an error: {error}."),
            "Export it again.",
        )),
        (None, Ok(())) if !importer.report.source.is_empty() => Ok(()),
        _ => Err(unknown()),
    }
}

struct Counted<'a, R>(R, &'a Cell<u64>);

impl<R: Read> Read for Counted<'_, R> {
    fn read(&mut self, buffer: &mut [u8]) -> std::io::Result<usize> {
        self.0.read(buffer).inspect(|count| self.1.set(self.1.get() + *count as u64))
    }
}

struct Reader<'a, 'b> {
    importer: &'a mut Importer<'b>,
    done: &'a Cell<u64>,
    size: u64,
    /// What ended the reading, if it was not the JSON.
    problem: Option<Problem>,
}

impl Reader<'_, '_> {
    fn chat(&mut self, mut chat: Value) -> Result<()> {
        let importer = &mut *self.importer;
        let what =
            format!("The chat {}", chat.get("title").or(chat.get("name")).unwrap_or(&Value::Null));
        if chat["mapping"].is_object() {
            chatgpt::read(importer, &chat)?;
        } else if chat["chat_messages"].is_array() {
            claude::read(importer, &chat)?;
        } else if chat["messages"].is_array() && chat.get("leaf").is_some() {
            importer.report.source = "Errand";
            redact_json(&mut chat);
            match Tree::deserialize(chat) {
                Ok(tree) => importer.add(tree)?,
                Err(error) => importer.skip(what, format!("It can't be read: {error}.")),
            }
        } else {
            importer.skip(what, "It has no form that Errand knows.");
        }
        importer.progress(self.done.get(), self.size);
        Ok(())
    }

    /// The fields that come before the chats in our own export.
    fn field(&mut self, name: &str, value: &Value) -> Result<()> {
        match name {
            "format" if value == FORMAT => self.importer.report.source = "Errand",
            "version"
                if self.importer.report.source == "Errand"
                    && value.as_u64().is_none_or(|version| version > VERSION) =>
            {
                return Err(Problem::invalid(
                    "The file was written by a newer version of Errand.",
                    "Update Errand to import it.",
                ));
            }
            "folders" if self.importer.report.source == "Errand" => {
                let folders = Vec::<Folder>::deserialize(value).map_err(|error| {
                    Problem::invalid(
                        format!("The file's folders can't be read: {error}."),
                        "Export it again.",
                    )
                })?;
                folders.iter().try_for_each(|folder| self.importer.add_folder(folder))?;
            }
            _ => {}
        }
        Ok(())
    }

    fn or_stop<E: Error>(&mut self, outcome: Result<()>) -> Result<(), E> {
        outcome.map_err(|problem| E::custom(self.problem.insert(problem)))
    }
}

impl<'de> DeserializeSeed<'de> for &mut Reader<'_, '_> {
    type Value = ();

    fn deserialize<D: Deserializer<'de>>(self, deserializer: D) -> Result<(), D::Error> {
        deserializer.deserialize_any(self)
    }
}

impl<'de> Visitor<'de> for &mut Reader<'_, '_> {
    type Value = ();

    fn expecting(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        formatter.write_str("a list of chats")
    }

    fn visit_seq<A: SeqAccess<'de>>(self, mut chats: A) -> Result<(), A::Error> {
        while let Some(chat) = chats.next_element()? {
            let added = self.chat(chat);
            self.or_stop(added)?;
        }
        Ok(())
    }

    /// An export's wrapper, or one chat by itself.
    fn visit_map<A: MapAccess<'de>>(self, mut fields: A) -> Result<(), A::Error> {
        let (mut rest, mut is_wrapper) = (Map::new(), false);
        while let Some(name) = fields.next_key::<String>()? {
            if name == "chats" || name == "conversations" {
                is_wrapper = true;
                fields.next_value_seed(&mut *self)?;
            } else {
                let value = fields.next_value()?;
                let noted = self.field(&name, &value);
                self.or_stop(noted)?;
                rest.insert(name, value);
            }
        }
        let added = if is_wrapper { Ok(()) } else { self.chat(rest.into()) };
        self.or_stop(added)
    }
}
