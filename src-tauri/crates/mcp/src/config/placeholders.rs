//! The gaps that READMEs leave for the reader to fill. Finding them is a guess, so each can be left as it is.

use errand_platform::{Env, pattern};
use regex::Captures;
use serde::Serialize;
use ts_rs::TS;

use super::looks_secret::is_secret;
use super::{Transport, variable_name};

#[derive(Debug, Clone, PartialEq, Eq, Serialize, TS)]
#[non_exhaustive]
pub struct Placeholder {
    /// Tells it from the others. If `text` refers to a variable, it is that variable's name.
    pub variable: String,
    /// The variable, header, option or field that it is in.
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
            placeholder.text.clone()
        });
        found
    }

    /// Puts what `value` gives in each gap.
    pub fn fill(&mut self, server: &str, env: &Env, mut value: impl FnMut(&Placeholder) -> String) {
        let gaps = pattern!(
            r"(?xi)
            \$\{ (?:env:)? (?<variable>[a-z_]\w*) \} | (?<filled>\$\{[^}]*\})
            | (?<path> (?:[a-z]:)? (?:[/\\]?(?:absolute|full))? [/\\]?\bpath[/\\]to[/\\] [^\s,:]*
                | (?:[a-z]:)? [/\\](?:users|home)[/\\] (?:user_?name|your[_-]?(?:user_?)?(?:name|user)) \b [^\s,:]*
                | \$\(pwd\) )
            | \B< [a-z][\w\ .-]* > | \{\{ [\w\ .-]+ \}\} | (?-i: \{ [A-Z_]{4,} \} | \[ [A-Z][A-Z_-]{3,} \] ) | \[ your[\w\ -]* \]
            | (?:^|(?<before>[\s=:/]))
              (?<words> (?:(?:sk|pk|[a-z]+_)-?)? (?: your (?:[_-]|(?-i:[A-Z])) [\w-]+ | x{5,} | \*{3,} | \.\.\. )
                | your\ [\w\ ]+ | [\w-]*(?:key|token|secret|password|id)[_-]here | (?:replace|change)_?me )"
        );
        let own: Vec<String> = match self {
            Self::Stdio { env, .. } => env
                .iter()
                .filter(|(name, value)| !value.contains(name.as_str()))
                .map(|(name, _)| name.clone())
                .collect(),
            Self::Remote { .. } => Vec::new(),
        };
        let is_set = |name: &str| {
            name == "userHome" || env.get(name).is_some() || own.iter().any(|own| own == name)
        };
        let mut option = String::new();
        for (field, text) in self.texts_mut() {
            let place = if field == "args" && !option.is_empty() { &option } else { field };
            // `lead` is the word before it, such as a parameter's name.
            let gap = |lead: &str, text: &str, variable: Option<&str>, is_path: bool| {
                let is_named = !["command", "args", "cwd", "url"].contains(&place);
                let own_name = [server, if is_named { place } else { lead }, text].join(" ");
                Placeholder {
                    variable: variable.map_or_else(|| variable_name(&own_name), str::to_owned),
                    place: place.to_owned(),
                    text: text.to_owned(),
                    is_secret: !is_path
                        && [place, lead, &variable_name(text)]
                            .iter()
                            .any(|hint| is_secret(hint, "value")),
                    is_path,
                }
            };
            let filled = gaps.replace_all(text, |found: &Captures| {
                let variable = found.name("variable").map(|name| name.as_str());
                if found.name("filled").is_some() || variable.is_some_and(is_set) {
                    return found[0].to_owned();
                }
                let own = found.name("words").unwrap_or(found.get_match());
                let lead = text[..own.start()]
                    .strip_suffix('=')
                    .and_then(|before| before.rsplit(['?', '&', ' ']).next())
                    .unwrap_or_default();
                let before = found.name("before").map_or("", |before| before.as_str());
                format!(
                    "{before}{}",
                    value(&gap(lead, own.as_str(), variable, found.name("path").is_some()))
                )
            });
            let filled = if text.is_empty() && is_secret(field, "value") {
                value(&gap("", "", None, false))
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
