//! The calls in one whole block of markup, in the forms of DeepSeek, Kimi, Hermes, Qwen and GLM.

use errand_agent::{Arguments, ProposedCall, ToolSpec};
use errand_platform::pattern;
use serde_json::Value;

pub(super) fn calls(block: &str, tools: &[&ToolSpec]) -> Vec<ProposedCall> {
    if let Some(inside) =
        block.strip_prefix("<tool_call>").and_then(|rest| rest.strip_suffix("</tool_call>"))
    {
        return tagged(inside.trim(), tools).into_iter().collect();
    }
    let invokes =
        pattern!(r#"(?s)<[|｜]DSML[|｜]invoke\s+name="([^"]+)"\s*>(.*?)</[|｜]DSML[|｜]invoke>"#)
            .captures_iter(block);
    let sections = pattern!(r"(?s)<[|｜]tool_call_begin[|｜]>\s*(?:functions\.)?([\w-]+)(?::\d+)?\s*<[|｜]tool_call_argument_begin[|｜]>(.*?)<[|｜]tool_call_end[|｜]>").captures_iter(block);
    invokes
        .filter_map(|found| invoke(&found[1], &found[2]))
        .chain(sections.map(|found| call(&found[1], found[2].trim().to_owned())))
        .collect()
}

fn invoke(name: &str, inside: &str) -> Option<ProposedCall> {
    let parameter = pattern!(
        r#"(?s)<[|｜]DSML[|｜]parameter\s+name="([^"]+)"(?:\s+string="(\w+)")?\s*>(.*?)</[|｜]DSML[|｜]parameter>"#
    );
    let arguments = parameter.captures_iter(inside).map(|found| {
        let is_text = found.get(2).is_some_and(|flag| flag.as_str() == "true");
        (found[1].to_owned(), value(&found[3], is_text))
    });
    let is_whole = parameter.replace_all(inside, "").trim().is_empty();
    is_whole.then(|| call(name, Value::Object(arguments.collect()).to_string()))
}

fn tagged(inside: &str, tools: &[&ToolSpec]) -> Option<ProposedCall> {
    if let Ok(json) = serde_json::from_str::<Value>(inside) {
        let arguments = json.get("arguments").unwrap_or(&json["parameters"]);
        return Some(call(
            json["name"].as_str()?,
            arguments.as_str().map_or_else(|| arguments.to_string(), str::to_owned),
        ));
    }
    let whole = pattern!(r"(?s)^(?:<function=([\w-]+)>(.*)</function>|([\w-]+)\s*(<arg_key>.*)?)$")
        .captures(inside)?;
    let (name, rest) = (
        whole.get(1).or(whole.get(3))?.as_str(),
        whole.get(2).or(whole.get(4)).map_or("", |rest| rest.as_str()),
    );
    let tool = tools.iter().find(|tool| tool.name == name);
    let parameter = pattern!(
        r"(?s)<parameter=([^>]+)>\n?(.*?)\n?</parameter>|<arg_key>(.*?)</arg_key>\s*<arg_value>(.*?)</arg_value>"
    );
    let arguments = parameter.captures_iter(rest).map(|found| {
        let (_, [key, text]) = found.extract();
        // These forms don't say which values are text, so the schema has to.
        (
            key.to_owned(),
            value(
                text,
                tool.is_some_and(|tool| tool.input_schema["properties"][key]["type"] == "string"),
            ),
        )
    });
    let arguments: Arguments = arguments.collect();
    let is_call =
        (tool.is_some() || inside != name) && parameter.replace_all(rest, "").trim().is_empty();
    is_call.then(|| call(name, Value::Object(arguments).to_string()))
}

fn value(text: &str, is_text: bool) -> Value {
    serde_json::from_str(text).ok().filter(|_| !is_text).unwrap_or_else(|| text.into())
}

fn call(name: &str, arguments: String) -> ProposedCall {
    ProposedCall::new(name, arguments)
}
