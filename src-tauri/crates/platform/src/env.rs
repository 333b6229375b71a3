//! Variables from the process and from `.env` files, held as data.

use std::collections::BTreeMap;
use std::path::Path;

use errand_problem::{Code, Problem, Result};

use crate::{Secret, files};

/// It has no `Debug`, since it holds keys.
#[derive(Clone, Default)]
pub struct Env(BTreeMap<String, String>);

impl Env {
    pub fn from_process() -> Self {
        std::env::vars_os()
            .filter_map(|(name, value)| name.into_string().ok().zip(value.into_string().ok()))
            // Windows ignores the letter case of names, and has `Path`.
            .map(|(name, value)| (if cfg!(windows) { name.to_uppercase() } else { name }, value))
            .collect()
    }

    /// A `.env` file, or none if there is no such file. Names may be in any letter case.
    pub fn read(path: &Path) -> Result<Option<Self>> {
        let Some(text) = files::read_config(path)? else { return Ok(None) };
        let text = text.replace("\r\n", "\n").replace('\r', "\n");
        let mut env = Self::default();
        for entry in dotenvy::from_read_iter(text.as_bytes()) {
            let (name, value) = entry.map_err(|error| unreadable(path, &text, &error))?;
            env.0.insert(name.to_uppercase(), value);
        }
        Ok(Some(env))
    }

    /// A variable's value. An empty one counts as not set.
    pub fn get(&self, name: &str) -> Option<&str> {
        self.0
            .get(name)
            .or_else(|| self.0.get(&name.to_uppercase()).filter(|_| cfg!(windows)))
            .map(|value| value.trim())
            .filter(|value| !value.is_empty())
    }

    pub fn secret(&self, name: &str) -> Option<Secret> {
        self.get(name).map(Secret::new)
    }

    /// A switch. Anything but a plain no is a yes, so that a misspelt `ERRAND_OFFLINE` errs on the safe side.
    pub fn flag(&self, name: &str) -> Option<bool> {
        self.get(name).map(|value| {
            !["0", "false", "no", "off"].iter().any(|no| value.eq_ignore_ascii_case(no))
        })
    }

    /// These variables, with `fallback`'s for those that are not set.
    #[must_use]
    pub fn or(mut self, fallback: Self) -> Self {
        for (name, value) in fallback.0 {
            if self.get(&name).is_none() {
                self.0.insert(name, value);
            }
        }
        self
    }
}

impl<N: Into<String>, V: Into<String>> FromIterator<(N, V)> for Env {
    fn from_iter<I: IntoIterator<Item = (N, V)>>(pairs: I) -> Self {
        Self(pairs.into_iter().map(|(name, value)| (name.into(), value.into())).collect())
    }
}

impl IntoIterator for Env {
    type Item = (String, String);
    type IntoIter = std::collections::btree_map::IntoIter<String, String>;

    fn into_iter(self) -> Self::IntoIter {
        self.0.into_iter()
    }
}

/// Names the line by number, since its text may be a key.
fn unreadable(path: &Path, text: &str, error: &dotenvy::Error) -> Problem {
    let line = match error {
        dotenvy::Error::LineParse(fragment, _) => {
            text.find(fragment.trim_end()).map(|at| text[..at].matches('\n').count() + 1)
        }
        _ => None,
    };
    let place = line.map_or_else(|| "A line".to_owned(), |line| format!("Line {line}"));
    Problem::new(
        Code::Config,
        format!("{place} of {} is not of the form NAME=value.", path.display()),
        "Correct it, and put a value with spaces or backslashes in single quotes.",
    )
}

#[cfg(test)]
mod tests {
    use super::*;

    fn read(bytes: &[u8]) -> Result<Env> {
        let file = tempfile::NamedTempFile::new().unwrap();
        std::fs::write(&file, bytes).unwrap();
        Env::read(file.path()).map(Option::unwrap)
    }

    #[test]
    fn reads_a_file_as_notepad_saves_it() {
        let text = "\u{feff}# keys\r\nexport llm_model = \"acme/m1\" # fast\r\n\r\nOTHER='a b'\r\n";
        let utf16: Vec<u8> = text.encode_utf16().flat_map(u16::to_le_bytes).collect();
        for bytes in [text.as_bytes(), &utf16] {
            let env = read(bytes).unwrap();
            assert_eq!((env.get("LLM_MODEL"), env.get("OTHER")), (Some("acme/m1"), Some("a b")));
        }
    }

    #[test]
    fn a_bad_line_is_named_by_number_and_not_quoted() {
        let problem = read(b"A=1\nNVIDIA_API_KEY nvapi-secret\n").err().unwrap();
        assert!(problem.message.starts_with("Line 2 of"), "{problem}");
        assert!(!problem.to_string().contains("nvapi-secret"));
    }

    #[test]
    fn an_empty_variable_gives_way_to_the_fallback() {
        let env =
            Env::from_iter([("A", ""), ("B", "1")]).or(Env::from_iter([("A", "2"), ("B", "2")]));
        assert_eq!((env.get("A"), env.get("B")), (Some("2"), Some("1")));
    }
}
