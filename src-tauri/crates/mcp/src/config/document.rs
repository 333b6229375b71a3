//! Parsing another app's list, in whichever syntax it comes.

use jsonc_parser::ParseOptions;
use jsonc_parser::cst::CstRootNode;
use serde_json::Value;

/// JSON with comments, a fragment of it without its outer braces, or TOML; fenced too, as a README has it.
pub(super) fn parse(text: &str) -> Result<Value, String> {
    let text = &without_fences(text);
    let json = |text: &str| {
        CstRootNode::parse(text, &ParseOptions::default())
            .map(|root| root.to_serde_value().unwrap_or_default())
    };
    let is_toml = text.lines().any(|line| line.trim_start().starts_with("[mcp_servers"));
    if is_toml {
        return toml_edit::de::from_str(text).map_err(|error| {
            let line = error
                .span()
                .and_then(|span| text.get(..span.start))
                .map_or(1, |before| before.matches('\n').count() + 1);
            format!("has an error on line {line}: {}", error.message())
        });
    }
    let as_fragment = |error| json(&format!("{{{text}\n}}")).map_err(|_| error);
    json(text)
        .or_else(as_fragment)
        .or_else(|error| {
            if text.contains('“') {
                parse(&text.replace(['“', '”'], "\"")).map_err(|_| error)
            } else {
                Err(error)
            }
        })
        .map_err(|error| format!("has an error on line {}: {}", error.line_display(), error.kind()))
}

/// Lines keep their numbers, for errors.
pub(super) fn without_fences(text: &str) -> String {
    let lines: Vec<&str> = text
        .lines()
        .map(|line| if line.trim_start().starts_with("```") { "" } else { line })
        .collect();
    lines.join("\n")
}
