//! What can be told from JavaScript by reading it. It informs the review; the sandbox doesn't rely on it.

use std::collections::HashSet;

use errand_platform::pattern;
use regex::Regex;

pub(crate) struct Source<'a> {
    text: &'a str,
    /// The same bytes, with comments and what is inside literals blanked.
    bare: String,
}

impl<'a> Source<'a> {
    pub(crate) fn new(text: &'a str) -> Self {
        Self { text, bare: blanked(text) }
    }

    /// Each forbidden operation, with its line.
    pub(crate) fn forbidden(&self) -> Vec<(usize, &str)> {
        let mut found = self.find(pattern!(r"(?:^|[^.\w$])(?:(import)\b\s*[^:\s]|(eval|require|Function|fetch)\s*\(|(export)\s+[\w{])"));
        let declared = self.declared();
        found.retain(|(_, word)| !declared.contains(word));
        found
    }

    /// Each tool that is named, with its line.
    pub(crate) fn tools(&self) -> Vec<(usize, &str)> {
        if self.declared().contains("tools") {
            return Vec::new();
        }
        let named = self.find(pattern!(
            r#"(?:^|[^.\w$]|\.\.\.)tools\s*(?:\??\.\s*([\w$]+)|\[\s*["'`]( *)["'`]\s*\])"#
        ));
        let unpacked = self
            .find(pattern!(r"\{([\w\s,:]+)\}\s*=\s*tools\s*(?:;|\n|$)"))
            .into_iter()
            .flat_map(|(line, names)| {
                names
                    .split(',')
                    .filter_map(|name| name.split(':').next())
                    .map(move |name| (line, name.trim()))
            });
        named.into_iter().chain(unpacked.filter(|(_, name)| !name.is_empty())).collect()
    }

    /// It defines a function where it should have been that function's body.
    pub(crate) fn is_a_definition(&self) -> bool {
        let mut depth = 0;
        let outside = self
            .bare
            .chars()
            .filter(|character| {
                depth += i32::from(*character == '{') - i32::from(*character == '}');
                depth == 0
            })
            .collect::<String>();
        pattern!(r"^\s*(?:async\s+)?(?:function\s*\w*\s*\([^)]*\)?|\([^)]*\)\s*=>)[\s};)]*$")
            .is_match(&outside)
    }

    fn declared(&self) -> HashSet<&str> {
        pattern!(r"\b(?:const|let|var|function)\s+([\w$]+)")
            .captures_iter(&self.bare)
            .map(|found| found.extract::<1>().1[0])
            .collect()
    }

    /// The line on which a tool's name is first worked out as the script runs.
    pub(crate) fn computed_tool(&self) -> Option<usize> {
        self.find(pattern!(r#"\b(tools)\s*\[\s*[^"'`\s]|[=(,]\s*(tools)\s*[;),\n]"#))
            .first()
            .map(|(line, _)| *line)
    }

    /// The line of the first loop that has no end of its own.
    pub(crate) fn endless_loop(&self) -> Option<usize> {
        self.find(pattern!(r"\b(while)\s*\(\s*(?:true|1)\s*\)|\b(for)\s*\([^;()]*;\s*;"))
            .first()
            .map(|(line, _)| *line)
    }

    pub(crate) fn has_loop(&self) -> bool {
        pattern!(r"\b(?:for|while)\b|\.(?:map|flatMap|forEach|reduce|from)\s*\(")
            .is_match(&self.bare)
    }

    /// The line and the real text of each match's one group.
    fn find(&self, pattern: &Regex) -> Vec<(usize, &str)> {
        let groups = pattern
            .captures_iter(&self.bare)
            .filter_map(|found| found.iter().skip(1).flatten().next());
        let (mut line, mut counted) = (1, 0);
        groups
            .filter_map(|group| {
                line += self.bare[counted..group.start()].matches('\n').count();
                counted = group.start();
                Some((line, self.text.get(group.range())?))
            })
            .collect()
    }
}

fn blanked(text: &str) -> String {
    let literal =
        pattern!(r#"(?s)^(?://[^\n]*|/\*.*?(?:\*/|$)|"(?:\\.|[^"\\\n])*"|'(?:\\.|[^'\\\n])*')"#);
    let expression = pattern!(r"^/(?:\\.|\[(?:\\.|[^\]\\\n])*\]|[^/\\\n\[])+/");
    let template = pattern!(r"(?s)^.(?:\\.|[^`\\])*?(?:`|\$\{)");
    // For each open brace, whether a template goes on after it closes.
    let (mut bare, mut braces) = (String::new(), Vec::new());
    while let Some(next) = text[bare.len()..].chars().next() {
        let rest = &text[bare.len()..];
        let follows_a_value = || {
            bare.trim_end().ends_with(|c: char| c.is_alphanumeric() || ")]_$".contains(c))
                && !bare.trim_end().ends_with("return")
        };
        let found = match next {
            '"' | '\'' => literal.find(rest),
            '/' => {
                literal.find(rest).or_else(|| expression.find(rest).filter(|_| !follows_a_value()))
            }
            '`' => template.find(rest),
            '}' if braces.pop() == Some(true) => template.find(rest),
            _ => None,
        };
        let Some(found) = found.map(|found| found.as_str()) else {
            braces.extend((next == '{').then_some(false));
            bare.push(next);
            continue;
        };
        braces.extend(("`}".contains(next) && found.ends_with("${")).then_some(true));
        let is_kept = |index: usize, byte: u8| {
            byte == b'\n'
                || b"\"'`".contains(&byte)
                    && (index == 0 || index + 1 == found.len())
                    && next != '/'
        };
        bare.extend(
            found
                .bytes()
                .enumerate()
                .map(|(index, byte)| if is_kept(index, byte) { char::from(byte) } else { ' ' }),
        );
    }
    bare
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_code_counts_and_not_what_is_said_in_it() {
        let source = Source::new(
            "// eval(x) and tools.no\nconst é = 'import x; tools.no', r = /['`]tools.no/g, n = a / tools.one({}) / 2;\n\
             return `eval(${await tools['two-2']({ import: 1 })}) tools.no ${ `${eval('1')}` }`;",
        );
        assert_eq!(source.tools(), [(2, "one"), (3, "two-2")]);
        assert_eq!(source.forbidden(), [(3, "eval")]);
        assert_eq!(source.computed_tool(), None);
    }
}
