//! Brings a server's answer into the protocol's shape. A field that has the wrong shape goes, and the rest stays.

use rmcp::model::{
    ContentBlock, Implementation, Prompt, Resource, ResourceContents, ResourceTemplate,
    ServerCapabilities, Tool,
};
use serde::de::DeserializeOwned;
use serde_json::{Map, Value, json};

use crate::log::{Log, LogSource};

/// JSON-RPC's code for it.
const INTERNAL_ERROR: i32 = -32603;
const MAX_QUOTED_BYTES: usize = 64 << 10;

pub(super) fn repair(message: &mut Value, log: &Log) {
    let Some(fields) = message
        .as_object_mut()
        .filter(|fields| fields.contains_key("id") && !fields.contains_key("method"))
    else {
        return;
    };
    match (
        fields.get("error").filter(|error| !error.is_null()).cloned(),
        fields.contains_key("result"),
    ) {
        (Some(error), _) => {
            fields.remove("result");
            fields.insert("error".to_owned(), error_in_shape(error));
        }
        (None, true) => {
            fields.remove("error");
            repair_result(&mut fields["result"], log);
        }
        (None, false) => return,
    }
    message["jsonrpc"] = "2.0".into();
}

fn error_in_shape(error: Value) -> Value {
    let code =
        error["code"].as_i64().and_then(|code| i32::try_from(code).ok()).unwrap_or(INTERNAL_ERROR);
    let message = error["message"]
        .as_str()
        .or(error.as_str())
        .map_or_else(|| error.to_string(), str::to_owned);
    json!({ "code": code, "message": message, "data": error["data"] })
}

fn repair_result(result: &mut Value, log: &Log) {
    let Value::Object(fields) = result else {
        let content = Vec::from_iter((!result.is_null()).then(|| as_text(result)));
        return *result = json!({ "content": content });
    };
    fields.retain(|name, value| match name.as_str() {
        "nextCursor" => value.as_str().is_some_and(|cursor| !cursor.is_empty()),
        "_meta" => value.is_object(),
        "instructions" => value.is_string(),
        _ => true,
    });
    if fields.contains_key("protocolVersion") {
        fields.entry("serverInfo").or_insert(Value::Null);
        fields.entry("capabilities").or_insert(Value::Null);
    }
    for (name, value) in fields {
        match name.as_str() {
            "content" if !value.is_null() => {
                if !value.is_array() {
                    *value = json!([value.take()]);
                }
                items(value).for_each(repair_block);
            }
            "messages" => {
                items(value).filter_map(|message| message.get_mut("content")).for_each(repair_block)
            }
            "isError" if !value.is_null() => {
                *value = (*value == true || *value == "true" || *value == 1).into()
            }
            "tools" => {
                items(value).for_each(repair_schema);
                keep_usable::<Tool>(value, &["name", "inputSchema"], "tool", log);
            }
            "resources" => {
                items(value).for_each(|resource| name_after(resource, "uri"));
                keep_usable::<Resource>(value, &["uri", "name"], "resource", log);
            }
            "resourceTemplates" => {
                items(value).for_each(|template| name_after(template, "uriTemplate"));
                keep_usable::<ResourceTemplate>(
                    value,
                    &["uriTemplate", "name"],
                    "resource template",
                    log,
                );
            }
            "prompts" => keep_usable::<Prompt>(value, &["name"], "prompt", log),
            "contents" => items(value).for_each(repair_contents),
            "serverInfo" => {
                ["name", "version"].into_iter().for_each(|field| make_text(value, field));
                salvage::<Implementation>(value, &["name", "version"]);
            }
            "capabilities" => repair_capabilities(value),
            _ => {}
        }
    }
}

fn repair_schema(tool: &mut Value) {
    let Some(tool) =
        tool.as_object_mut().filter(|tool| !tool.get("inputSchema").is_some_and(Value::is_object))
    else {
        return;
    };
    let given = ["inputSchema", "input_schema", "parameters"]
        .into_iter()
        .filter_map(|field| tool.get(field));
    let mut schemas = given.map(|schema| {
        schema.as_str().and_then(|text| text.parse().ok()).unwrap_or_else(|| schema.clone())
    });
    let schema = schemas.find(Value::is_object).unwrap_or_else(|| json!({ "type": "object" }));
    tool.insert("inputSchema".to_owned(), schema);
}

/// A block that can't be saved is shown as the text or the JSON that it is.
fn repair_block(block: &mut Value) {
    match block["type"].as_str() {
        Some("resource_link") => name_after(block, "uri"),
        Some("resource") => repair_contents(&mut block["resource"]),
        Some("image" | "audio") if !block["mimeType"].is_string() => {
            let usual = if block["type"] == "image" { "image/png" } else { "audio/wav" };
            block["mimeType"] = block["mime_type"].as_str().unwrap_or(usual).into();
        }
        _ => {}
    }
    if !salvage::<ContentBlock>(
        block,
        &["type", "text", "data", "mimeType", "resource", "uri", "name"],
    ) {
        *block = as_text(block.get("text").unwrap_or(block));
    }
}

fn repair_contents(contents: &mut Value) {
    make_text(contents, "uri");
    if !contents["blob"].is_string() {
        make_text(contents, "text");
    }
    salvage::<ResourceContents>(contents, &["uri", "text", "blob"]);
}

fn repair_capabilities(capabilities: &mut Value) {
    let mut fields = capabilities.as_object().cloned().unwrap_or_default();
    fields.retain(|_, value| !value.is_null() && *value != false);
    for (name, value) in &mut fields {
        if !fits::<ServerCapabilities>(&json!({ name: value })) {
            *value = json!({});
        }
    }
    *capabilities = fields.into();
}

fn as_text(value: &Value) -> Value {
    let text = match value {
        Value::String(text) => text.clone(),
        // It may be a picture under another name, which is of no use as text.
        other if other["data"].as_str().is_some_and(|data| data.len() > MAX_QUOTED_BYTES) => {
            format!("[content of the type {}, which Errand can't show]", other["type"])
        }
        other => other.to_string(),
    };
    json!({ "type": "text", "text": text })
}

fn keep_usable<T: DeserializeOwned>(list: &mut Value, needed: &[&str], noun: &str, log: &Log) {
    let mut entries = if let Value::Array(entries) = list.take() { entries } else { Vec::new() };
    let count = entries.len();
    entries.retain_mut(|entry| salvage::<T>(entry, needed));
    if entries.len() < count {
        let left_out = errand_platform::text::counted(count - entries.len(), noun);
        log.push(LogSource::Protocol, &format!("Left out {left_out} with no {}", needed[0]));
    }
    *list = entries.into();
}

/// Drops each field, beyond the `needed` ones, that keeps `item` from being a `T`. Tells whether it then is one.
fn salvage<T: DeserializeOwned>(item: &mut Value, needed: &[&str]) -> bool {
    if fits::<T>(item) {
        return true;
    }
    let Value::Object(fields) = item else { return false };
    let is_needed = |(name, _): &(String, Value)| needed.contains(&name.as_str());
    let (core, others): (Map<_, _>, Map<_, _>) = fields.clone().into_iter().partition(is_needed);
    let mut kept = Value::Object(core);
    if !fits::<T>(&kept) {
        return false;
    }
    for (name, value) in others {
        kept[&name] = value;
        if !fits::<T>(&kept) {
            kept.as_object_mut().map(|fields| fields.remove(&name));
        }
    }
    *item = kept;
    true
}

fn fits<T: DeserializeOwned>(value: &Value) -> bool {
    T::deserialize(value).is_ok()
}

fn name_after(item: &mut Value, field: &str) {
    if item.is_object() && !item["name"].is_string() {
        item["name"] = item[field].clone();
    }
}

/// A field that is missing becomes empty.
fn make_text(item: &mut Value, field: &str) {
    if !item.is_object() {
        *item = json!({});
    }
    match &mut item[field] {
        Value::String(_) => {}
        value @ Value::Null => *value = "".into(),
        value => *value = value.to_string().into(),
    }
}

fn items(list: &mut Value) -> impl Iterator<Item = &mut Value> {
    list.as_array_mut().into_iter().flatten()
}
