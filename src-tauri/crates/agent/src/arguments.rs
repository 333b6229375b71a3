//! Checks a call's arguments, in words that let a model correct them.

use serde_json::{Map, Value};

use crate::tool::{Arguments, ToolSpec};

const MOST_FAULTS_LISTED: usize = 5;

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
    let instance = Value::Object(object.clone());
    let faults: Vec<String> = validator
        .iter_errors(&instance)
        .take(MOST_FAULTS_LISTED)
        .map(|error| match error.instance_path().as_str() {
            "" => error.masked_with("the object").to_string(),
            path => error.masked_with(format!("`{}`", &path[1..])).to_string(),
        })
        .collect();
    if faults.is_empty() { Ok(object) } else { Err(faults.join("; ")) }
}

#[cfg(test)]
mod tests {
    use serde_json::json;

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
