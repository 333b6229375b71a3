//! Arguments that a tool doesn't have. Ignored, `dry_run: true` would change a file and `text` would be lost.

use errand_problem::Problem;
use serde_json::Value;

use crate::spec::{Arguments, ToolSpec};

/// With one of these a schema may take more arguments than its `properties`.
const OPEN_ENDED: [&str; 8] = [
    "patternProperties",
    "unevaluatedProperties",
    "dependentSchemas",
    "allOf",
    "anyOf",
    "oneOf",
    "if",
    "$ref",
];

#[derive(Debug)]
pub struct UnknownArguments {
    fault: String,
    advice: String,
}

impl UnknownArguments {
    /// `spec` says what is known, and `shown` what to recommend. One of `other_tools` may do what was meant.
    pub fn find<'a>(
        spec: &ToolSpec,
        shown: &ToolSpec,
        arguments: &Arguments,
        mut other_tools: impl Iterator<Item = &'a str>,
    ) -> Option<Self> {
        let known = closed_properties(&spec.input_schema)?;
        let given = |name: &str| arguments.get(name).is_some_and(|value| !value.is_null());
        let unknown: Vec<&str> = arguments
            .keys()
            .map(String::as_str)
            .filter(|name| given(name) && !known.contains_key(*name))
            .collect();
        if unknown.is_empty() {
            return None;
        }
        let required = shown.input_schema["required"].as_array().into_iter().flatten();
        let lacking: Vec<&str> =
            required.filter_map(Value::as_str).filter(|name| !given(name)).collect();
        let is_flag = |word: &str| unknown.contains(&word) && arguments[word] == true;
        let meant = other_tools.find(|name| *name != spec.name && name.split('_').any(is_flag));
        let advice = match (meant, &unknown[..], &lacking[..]) {
            (Some(tool), ..) => format!("Call {tool} instead."),
            (_, [wrong], [right]) => format!("Call it again with `{right}` in place of `{wrong}`."),
            _ => {
                let names = closed_properties(&shown.input_schema).unwrap_or(known).keys();
                format!("Its arguments are {}.", quoted(names.map(String::as_str), ", "))
            }
        };
        let fault = format!("{} has no argument {}", spec.name, quoted(unknown, " or "));
        Some(Self { fault, advice })
    }

    /// For a tool that changes something.
    pub fn refusal(&self) -> Problem {
        Problem::invalid(format!("{}, so nothing was done.", self.fault), &self.advice)
    }

    /// For a tool that only reads, and runs all the same.
    pub(crate) fn warning(&self) -> String {
        format!("[{}, so that had no effect. {}]", self.fault, self.advice)
    }
}

/// A schema that lists no properties says nothing of its arguments.
fn closed_properties(schema: &Value) -> Option<&Arguments> {
    let is_open = schema.get("additionalProperties").is_some_and(|more| *more != false)
        || OPEN_ENDED.iter().any(|keyword| schema.get(keyword).is_some());
    schema["properties"].as_object().filter(|properties| !is_open && !properties.is_empty())
}

fn quoted<'a>(names: impl IntoIterator<Item = &'a str>, separator: &str) -> String {
    names.into_iter().map(|name| format!("`{name}`")).collect::<Vec<_>>().join(separator)
}

#[cfg(test)]
mod tests {
    use serde_json::json;

    use super::*;

    #[test]
    fn a_schema_that_takes_more_than_it_lists_has_no_unknown_arguments() {
        let arguments = json!({ "a": 1, "b": 2, "c": null });
        let fault = |schema| {
            let spec = ToolSpec::new("send", "", schema);
            UnknownArguments::find(&spec, &spec, arguments.as_object().unwrap(), [].into_iter())
                .map(|unknown| unknown.fault)
        };
        let listed = json!({ "a": {} });
        assert_eq!(fault(json!({ "properties": listed })).unwrap(), "send has no argument `b`");
        for open in [
            json!({ "type": "object" }),
            json!({ "properties": {} }),
            json!({ "properties": listed, "additionalProperties": true }),
            json!({ "properties": listed, "additionalProperties": { "type": "integer" } }),
            json!({ "properties": listed, "anyOf": [{ "properties": { "b": {} } }] }),
        ] {
            assert_eq!(fault(open), None);
        }
    }
}
