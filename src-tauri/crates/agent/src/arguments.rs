//! Checks a call's arguments, in words that let a model correct them.

use jsonschema::error::ValidationErrorKind as Kind;
use jsonschema::{ValidationError, Validator};
use serde_json::{Map, Value, json};

use crate::spec::{Arguments, ToolSpec};

const MOST_FAULTS_LISTED: usize = 5;
/// A list in quotes may hold numbers in quotes.
const MOST_QUOTE_LAYERS: usize = 3;

/// JSON is read back to a depth of 127, and the history and its export wrap each value in a few levels more.
pub const MAX_JSON_DEPTH: usize = 100;

pub fn is_too_deep(value: &Value) -> bool {
    fn passes(value: &Value, room: usize) -> bool {
        match value {
            Value::Array(items) => room == 0 || items.iter().any(|item| passes(item, room - 1)),
            Value::Object(fields) => {
                room == 0 || fields.values().any(|field| passes(field, room - 1))
            }
            _ => false,
        }
    }
    passes(value, MAX_JSON_DEPTH)
}

/// The model's text as an object, or as a string if it isn't one.
pub(crate) fn parse(text: &str) -> Value {
    match serde_json::from_str(text) {
        Ok(object @ Value::Object(_)) if !is_too_deep(&object) => object,
        Ok(Value::Null) => Value::Object(Map::new()),
        _ if text.trim().is_empty() => Value::Object(Map::new()),
        _ => Value::String(text.to_owned()),
    }
}

pub(crate) fn check(spec: &ToolSpec, arguments: &Value) -> Result<Arguments, String> {
    let Value::Object(object) = arguments else {
        let too_deep = || format!(" of at most {MAX_JSON_DEPTH} levels");
        let cause = match arguments.as_str().map(serde_json::from_str::<Value>) {
            // serde_json gives this fault no kind of its own.
            Some(Err(error)) if error.to_string().starts_with("recursion limit") => too_deep(),
            Some(Err(error)) => format!(" ({error})"),
            Some(Ok(value)) if is_too_deep(&value) => too_deep(),
            _ => String::new(),
        };
        return Err(format!(
            "The arguments of {} are not a JSON object{cause}. Send them again as one.",
            spec.name
        ));
    };
    validate(&spec.input_schema, object).map_err(|faults| {
        format!("Invalid arguments for {}: {faults}. Correct them and call it again.", spec.name)
    })
}

/// The object as it may be sent, or a list of its faults.
pub(crate) fn validate(schema: &Value, object: &Arguments) -> Result<Arguments, String> {
    let mut object = object.clone();
    // A schema that doesn't compile is its server's to enforce: refusing would make the tool unusable.
    let Ok(validator) = jsonschema::validator_for(schema) else { return Ok(object) };
    if validator.is_valid(&Value::Object(object.clone())) {
        return Ok(object);
    }
    // Models often spell "left out" as null.
    object.retain(|_, value| !value.is_null());
    let mut instance = Value::Object(object);
    unquote(&validator, &mut instance);
    let faults: Vec<String> = validator
        .iter_errors(&instance)
        .take(MOST_FAULTS_LISTED)
        .map(|error| match error.instance_path().as_str() {
            "" => error.masked_with("the object").to_string(),
            path => error.masked_with(format!("`{}`", &path[1..])).to_string(),
        })
        .collect();
    match instance {
        Value::Object(object) if faults.is_empty() => Ok(object),
        _ => Err(faults.join("; ")),
    }
}

/// Models put numbers, booleans and lists in quotes. A text is converted only where the schema takes no such text.
fn unquote(validator: &Validator, instance: &mut Value) {
    for _ in 0..MOST_QUOTE_LAYERS {
        let mut changes = Vec::new();
        validator.iter_errors(instance).for_each(|error| find_quoted(&error, &mut changes));
        for (path, value) in changes {
            if let Some(place) = instance.pointer_mut(&path) {
                *place = value;
            }
        }
    }
}

fn find_quoted(error: &ValidationError, changes: &mut Vec<(String, Value)>) {
    match error.kind() {
        Kind::AnyOf { context } | Kind::OneOfNotValid { context } => {
            context.iter().flatten().for_each(|fault| find_quoted(fault, changes));
        }
        Kind::Type { .. } | Kind::Enum { .. } | Kind::Constant { .. } => {
            let value = error.instance().as_str().and_then(unquoted);
            changes.extend(value.map(|value| (error.instance_path().as_str().to_owned(), value)));
        }
        _ => {}
    }
}

fn unquoted(text: &str) -> Option<Value> {
    let text = text.trim();
    let value = text
        .to_lowercase()
        .parse()
        .map(Value::Bool)
        .ok()
        .or_else(|| serde_json::from_str(text).ok())?;
    let loses_digits = value.is_f64() && !text.contains(['.', 'e', 'E']);
    Some(value)
        .filter(|value| !value.is_string() && !loses_digits && !is_too_deep(&json!([[[value]]])))
}

#[cfg(test)]
mod tests {
    use super::*;

    fn spec() -> ToolSpec {
        let properties = json!({ "city": { "type": "string" }, "days": { "type": "integer" } });
        ToolSpec::new(
            "forecast",
            "",
            json!({ "type": "object", "properties": properties, "required": ["city"] }),
        )
    }

    #[test]
    fn names_each_fault() {
        let error = check(&spec(), &json!({ "days": "two" })).unwrap_err();
        assert!(error.contains("\"city\" is a required property"), "{error}");
        assert!(error.contains("`days` is not of type \"integer\""), "{error}");
    }

    #[test]
    fn null_stands_for_an_optional_argument_left_out() {
        let checked = check(&spec(), &json!({ "city": "Oslo", "days": null })).unwrap();
        assert_eq!(Value::Object(checked), json!({ "city": "Oslo" }));
    }

    #[test]
    fn a_value_in_quotes_is_converted_where_the_schema_leaves_no_doubt() {
        let either = |a: Value, b: Value| json!({ "anyOf": [a, b] });
        let of = |kind: &str| json!({ "type": kind });
        let holding = |kind: &str, name: &str| json!({ "type": "object", "properties": { "n": of(kind) }, "required": [name] });
        for (schema, given, expected) in [
            (of("integer"), json!(" 5"), Some(json!(5))),
            (of("number"), json!("-2.5"), Some(json!(-2.5))),
            (of("boolean"), json!("False"), Some(json!(false))),
            (json!({ "enum": [1, 2] }), json!("2"), Some(json!(2))),
            (
                json!({ "type": "array", "items": of("integer") }),
                json!(r#"["1", 2]"#),
                Some(json!([1, 2])),
            ),
            (either(of("integer"), of("null")), json!("5"), Some(json!(5))),
            (
                either(holding("integer", "n"), of("null")),
                json!({ "n": "5" }),
                Some(json!({ "n": 5 })),
            ),
            (of("string"), json!("5"), Some(json!("5"))),
            (either(of("integer"), of("string")), json!("5"), Some(json!("5"))),
            (of("integer"), json!("2.5"), None),
            (of("number"), json!("1,000"), None),
            (of("integer"), json!("123456789012345678901234567890"), None),
            (of("boolean"), json!("1"), None),
            (of("array"), json!("a, b"), None),
        ] {
            let spec = ToolSpec::new("t", "", json!({ "properties": { "x": schema } }));
            let checked = check(&spec, &json!({ "x": given })).ok();
            assert_eq!(
                checked.map(|mut object| object["x"].take()),
                expected,
                "{given} for {schema}"
            );
        }
    }

    #[test]
    fn broken_json_is_explained() {
        let error = check(&spec(), &parse(r#"{"city": "Os"#)).unwrap_err();
        assert!(error.contains("not a JSON object (EOF while parsing"), "{error}");
    }

    #[test]
    fn a_schema_that_refers_elsewhere_is_left_to_its_server() {
        let spec = ToolSpec::new("remote", "", json!({ "$ref": "http://127.0.0.1:1/schema.json" }));
        assert!(check(&spec, &json!({ "any": 1 })).is_ok());
    }
}
