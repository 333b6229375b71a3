//! The gaps that READMEs leave for the reader to fill.

use std::sync::LazyLock;

use errand_platform::Env;
use regex::{Captures, Regex};
use serde::Serialize;
use ts_rs::TS;

use super::secrets::is_secret;
use super::{Transport, variable_name};

#[expect(clippy::unwrap_used, reason = "the pattern is a constant")]
static GAP: LazyLock<Regex> = LazyLock::new(|| {
    Regex::new(
        r"(?xi)
        \$\{ (?:env:)? (?<variable>[a-z_]\w*) \} | (?<filled>\$\{[^}]*\})
        | (?<path> (?:[a-z]:)? (?:[/\\]?(?:absolute|full))? [/\\]?\bpath[/\\]to[/\\] [^\s,:]*
            | (?:[a-z]:)? [/\\](?:users|home)[/\\] (?:user_?name|your[\w-]*) \b [^\s,:]* )
        | < [a-z][\w\ .-]* > | \{\{ [\w\ .-]+ \}\} | \[ your[\w\ -]* \]
        | (?:^|(?<before>[\s=:])) (?<words> [\w-]*?(?:your[_-][\w-]+ | [_-]here | x{5,}) | [\w-]*\.\.\. ) $",
    )
    .unwrap()
});

#[derive(Debug, Clone, PartialEq, Eq, Serialize, TS)]
#[non_exhaustive]
pub struct Placeholder {
    /// Tells it from the others, and is the variable that stands for it if it is left empty.
    pub variable: String,
    /// The variable, header or field that it is in.
    pub place: String,
    /// What stands there now.
    pub text: String,
    pub is_secret: bool,
    pub is_path: bool,
}

impl Transport {
    /// The gaps to fill, among them variables that `env` doesn't have.
    pub fn placeholders(&self, server: &str, env: &Env) -> Vec<Placeholder> {
        let mut found: Vec<Placeholder> = Vec::new();
        self.clone().fill(server, env, |placeholder| {
            if found.iter().all(|known| known.variable != placeholder.variable) {
                found.push(placeholder.clone());
            }
            String::new()
        });
        found
    }

    /// Puts what `value` gives in each gap.
    pub fn fill(&mut self, server: &str, env: &Env, mut value: impl FnMut(&Placeholder) -> String) {
        let mut option = String::new();
        for (place, text) in self.texts_mut() {
            let is_named = !["command", "args", "cwd", "url"].contains(&place);
            let gap = |text: &str, variable: Option<&str>, is_path: bool| {
                let own_name = if is_named { place.to_owned() } else { text.to_owned() };
                let hints = [place, &option, &variable_name(text)];
                Placeholder {
                    variable: variable.map_or_else(
                        || variable_name(&format!("{server} {own_name}")),
                        str::to_owned,
                    ),
                    place: if place == "args" && !option.is_empty() {
                        option.clone()
                    } else {
                        place.to_owned()
                    },
                    text: text.to_owned(),
                    is_secret: !is_path && hints.iter().any(|hint| is_secret(hint, "value")),
                    is_path,
                }
            };
            let filled = GAP.replace_all(text, |found: &Captures| {
                let variable = found.name("variable").map(|name| name.as_str());
                if found.name("filled").is_some()
                    || variable.is_some_and(|name| name == "userHome" || env.get(name).is_some())
                {
                    return found[0].to_owned();
                }
                let before = found.name("before").map_or("", |before| before.as_str());
                format!(
                    "{before}{}",
                    value(&gap(&found[0][before.len()..], variable, found.name("path").is_some()))
                )
            });
            let filled = if text.is_empty() && is_secret(place, "value") {
                value(&gap("", None, false))
            } else {
                filled.into_owned()
            };
            option = if text.starts_with("--") && !text.contains('=') {
                text.clone()
            } else {
                String::new()
            };
            *text = filled;
        }
    }
}
