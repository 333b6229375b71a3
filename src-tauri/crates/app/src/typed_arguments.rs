//! The arguments of a slash command, as people type them.

use std::collections::BTreeMap;

use errand_agent::{Arguments, ToolSpec};
use serde_json::Value;

/// `name=value` pairs or values in order, quoted as in a shell. Where one argument would do, it takes the whole text.
/// A fault completes "The command …".
pub(crate) fn named_values(
    names: &[&str],
    required: &[&str],
    text: &str,
) -> Result<BTreeMap<String, String>, String> {
    let named = |word: &str| {
        word.split_once('=')
            .filter(|(name, _)| names.contains(name))
            .map(|(name, value)| (name.to_owned(), value.to_owned()))
    };
    let words = if names.len() == 1 && !text.is_empty() && named(text).is_none() {
        vec![text.to_owned()]
    } else {
        // On Windows a backslash parts folders, and escapes nothing.
        shlex::split(&text.replace('\\', if cfg!(windows) { r"\\" } else { r"\" }))
            .ok_or("has a quotation mark that is never closed")?
    };
    let mut values: BTreeMap<String, String> =
        words.iter().filter_map(|word| named(word)).collect();
    for word in words.iter().filter(|word| named(word).is_none()) {
        let next = names
            .iter()
            .find(|name| !values.contains_key(**name))
            .ok_or("has too many arguments")?;
        values.insert((*next).to_owned(), word.clone());
    }
    required
        .iter()
        .find(|name| !values.contains_key(**name))
        .map_or(Ok(values), |missing| Err(format!("needs `{missing}`")))
}

/// The same for a tool, with each value of the type that its schema wants. A JSON object is taken as it is.
pub(crate) fn tool_arguments(tool: &ToolSpec, text: &str) -> Result<Arguments, String> {
    if let Ok(arguments) = serde_json::from_str(text) {
        return Ok(arguments);
    }
    let required: Vec<&str> = tool.input_schema["required"]
        .as_array()
        .into_iter()
        .flatten()
        .filter_map(Value::as_str)
        .collect();
    let values = named_values(&argument_names(tool), &required, text)?.into_iter();
    Ok(values
        .map(|(name, text)| (name.clone(), typed(&text, &tool.input_schema["properties"][name])))
        .collect())
}

pub(crate) fn argument_names(tool: &ToolSpec) -> Vec<&str> {
    tool.input_schema["properties"]
        .as_object()
        .into_iter()
        .flat_map(|fields| fields.keys())
        .map(String::as_str)
        .collect()
}

pub(crate) fn usage(names: &[&str]) -> String {
    names.iter().map(|name| format!("{name}=…")).collect::<Vec<_>>().join(" ")
}

/// What doesn't fit the schema's type stays text, for validation to explain.
pub fn typed(text: &str, schema: &Value) -> Value {
    match (schema["type"].as_str(), text.to_lowercase().as_str()) {
        (Some("string"), _) => text.into(),
        (Some("boolean"), "y" | "yes" | "true") => true.into(),
        (Some("boolean"), "n" | "no" | "false") => false.into(),
        (Some("array"), _) if !text.starts_with('[') => {
            text.split(',').map(|item| typed(item.trim(), &schema["items"])).collect()
        }
        _ => serde_json::from_str(text).unwrap_or_else(|_| text.into()),
    }
}
