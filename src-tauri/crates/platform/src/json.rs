//! JSON as other programs really write it.

use regex::Captures;
use serde_json::Value;

use crate::pattern;

/// Reads what strict JSON forbids and common libraries write all the same. A byte that is not UTF-8, or half of an
/// emoji, becomes U+FFFD. `NaN` and `Infinity` become null, and a control character in a string is kept.
pub fn parse_leniently(bytes: &[u8]) -> serde_json::Result<Value> {
    serde_json::from_slice(bytes).or_else(|_| {
        let text = String::from_utf8_lossy(bytes);
        let tokens = pattern!(r#"(?s)"(?:[^"\\]|\\.)*"|(?<number>NaN|-?Infinity)"#);
        let repair = |token: &Captures| match token.name("number") {
            Some(_) => "null".to_owned(),
            None => repair_string(&token[0]),
        };
        serde_json::from_str(&tokens.replace_all(text.trim_start_matches('\u{feff}'), repair))
    })
}

fn repair_string(string: &str) -> String {
    let escapes = pattern!(
        r"(?i)\\\\|\\ud[89ab][[:xdigit:]]{2}\\ud[c-f][[:xdigit:]]{2}|(?<half>\\ud[89a-f][[:xdigit:]]{2})|(?<control>[\x00-\x1f])"
    );
    let repair = |escape: &Captures| match (escape.name("half"), escape.name("control")) {
        (Some(_), _) => r"\ufffd".to_owned(),
        (_, Some(control)) => format!(r"\u{:04x}", control.as_str().as_bytes()[0]),
        _ => escape[0].to_owned(),
    };
    escapes.replace_all(string, repair).into_owned()
}

#[cfg(test)]
mod tests {
    use serde_json::json;

    use super::*;

    #[test]
    fn a_blemish_costs_only_itself() {
        let bytes = b"[\"\\ud83c\\udf5c \\\\ud83d \\ud83d\", \"caf\xe9\tNaN\", NaN, -Infinity]";
        assert_eq!(
            parse_leniently(bytes).unwrap(),
            json!(["\u{1f35c} \\ud83d \u{fffd}", "caf\u{fffd}\tNaN", null, null])
        );
        assert!(parse_leniently(b"{\"a\": ").is_err());
    }
}
