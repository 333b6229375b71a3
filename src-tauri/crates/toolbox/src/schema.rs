//! JSON schemas from Rust types, in the plain form that every model and client takes.

use errand_agent::Arguments;
use errand_problem::{Problem, Result};
use schemars::generate::SchemaSettings;
use schemars::transform::RecursiveTransform;
use schemars::{JsonSchema, Schema};
use serde::de::DeserializeOwned;
use serde_json::Value;

/// With no `$ref` and no unions: an optional argument is simply not required.
pub(crate) fn input<T: JsonSchema>() -> Arguments {
    generate::<T>(settings().with_transform(RecursiveTransform(drop_null)))
}

pub(crate) fn output<T: JsonSchema>() -> Arguments {
    generate::<T>(settings().for_serialize())
}

pub(crate) fn parse<T: DeserializeOwned>(arguments: Arguments) -> Result<T> {
    serde_json::from_value(Value::Object(arguments)).map_err(|error| {
        Problem::invalid(
            format!("The arguments are wrong: {error}."),
            "Correct them and call again.",
        )
    })
}

fn settings() -> SchemaSettings {
    let settings = SchemaSettings::draft2020_12().with(|settings| {
        settings.inline_subschemas = true;
        settings.meta_schema = None;
    });
    // Formats such as `uint32` are unknown to other validators.
    settings.with_transform(RecursiveTransform(|schema: &mut Schema| drop(schema.remove("format"))))
}

fn generate<T: JsonSchema>(settings: SchemaSettings) -> Arguments {
    let mut schema = settings.into_generator().into_root_schema_for::<T>();
    schema.remove("title");
    schema.remove("description");
    std::mem::take(schema.ensure_object())
}

fn drop_null(schema: &mut Schema) {
    if let Some(Value::Array(values)) = schema.get_mut("enum") {
        values.retain(|value| !value.is_null());
    }
    if let Some(kind) = schema
        .get("type")
        .and_then(Value::as_array)
        .and_then(|kinds| kinds.iter().find(|kind| *kind != "null"))
    {
        schema.insert("type".to_owned(), kind.clone());
    }
}
