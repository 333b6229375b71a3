//! Variables from the process and from `.env` files, held as data.

use std::collections::BTreeMap;
use std::path::Path;

use errand_problem::{Code, Problem, Result};

use crate::{Secret, files, pattern};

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

    /// A `.env` file, or none if there is no such file. Names may be in any letter case. Values are literal, where the
    /// usual libraries would take the `$` of a password for a variable and the `\` of a path for an escape.
    pub fn read(path: &Path) -> Result<Option<Self>> {
        let Some(text) = files::read_config(path)? else { return Ok(None) };
        let text = text.replace("\r\n", "\n").replace('\r', "\n");
        let (mut env, mut rest) = (Self::default(), text.as_str());
        while !rest.is_empty() {
            let (variable, length) = first_entry(rest)
                .ok_or_else(|| unreadable(path, &text[..text.len() - rest.len()]))?;
            env.0.extend(variable);
            rest = &rest[length..];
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

/// The variable that the text starts with, unless that is a blank line or a comment, and the entry's length.
fn first_entry(text: &str) -> Option<(Option<(String, String)>, usize)> {
    let entry = pattern!(
        r#"(?x) ^[\ \t]*
        (?: (?:(?:export|set)[\ \t]+)? (?<name>[\w.-]+) [\ \t]* =
            (?: [\ \t]* '(?<single>[^']*)' | [\ \t]* "(?<double>(?:[^"]|\\")*?)" | (?<bare>.*?) )
            (?:[\ \t]+\#.*|[\ \t]*)
          | \#.* )?
        (?:\n|$)"#
    );
    let mut found = entry.captures(text)?;
    // A quote that is never closed must not swallow the next variable.
    if let Some(next) = pattern!(r"\n(?:export )?[A-Z_][A-Z0-9_]*=[^=\n]").find(&found[0]) {
        found = entry.captures(&text[..=next.start()])?;
    }
    let value = match found.name("double") {
        Some(quoted) => unescaped(quoted.as_str()),
        None => found
            .name("single")
            .or(found.name("bare"))
            .map_or("", |value| value.as_str().trim())
            .to_owned(),
    };
    Some((found.name("name").map(|name| (name.as_str().to_uppercase(), value)), found[0].len()))
}

/// A value in double quotes was written with escapes only if each of its backslashes is one.
fn unescaped(value: &str) -> String {
    let escape = pattern!(r#"\\([\\"$])"#);
    let is_network_path = pattern!(r"^\\\\\w").is_match(value);
    let is_literal = is_network_path || escape.replace_all(value, "").contains('\\');
    if is_literal { value.to_owned() } else { escape.replace_all(value, "$1").into_owned() }
}

/// Names the line by number, since its text may be a key.
fn unreadable(path: &Path, before: &str) -> Problem {
    Problem::new(
        Code::Config,
        format!(
            "Line {} of {} is not of the form NAME=value.",
            before.matches('\n').count() + 1,
            path.display()
        ),
        "Correct it, or put # before it.",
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
    fn a_value_is_taken_literally() {
        for (written, value) in [
            ("ab$cd9", "ab$cd9"),
            ("\"ab${cd}9\"", "ab${cd}9"),
            (r"C:\Users\me\new notes\", r"C:\Users\me\new notes\"),
            (r#""C:\new\" # a folder"#, r"C:\new\"),
            (r#""C:\\new \"one\"""#, r#"C:\new "one""#),
            (" two words  # and a comment", "two words"),
            ("#1it's=\"so\"", "#1it's=\"so\""),
            ("'tis", "'tis"),
            ("'tis\nC=kids'", "'tis"),
            (r#""\\nas""#, r"\\nas"),
            ("'two\nlines'", "two\nlines"),
        ] {
            let env = read(format!("A={written}\nB=\"next\"").as_bytes()).unwrap();
            assert_eq!((env.get("A"), env.get("B")), (Some(value), Some("next")), "{written}");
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
