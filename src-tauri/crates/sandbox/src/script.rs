//! A tool, handler or flow, and its file.

use errand_platform::pattern;
use errand_problem::{Problem, Result};
use serde::{Deserialize, Serialize};
use serde_json::{Value, json};
use sha2::{Digest, Sha256};
use ts_rs::TS;

use crate::flow::{self, is_default};
use crate::{Action, Schedule, Step};

const MAX_SCRIPT_BYTES: usize = 256 << 10;
const HEADER_START: &str = "/* errand";
const HEADER_END: &str = "*/";

#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Serialize, Deserialize, TS)]
#[serde(rename_all = "snake_case")]
pub enum ScriptKind {
    #[default]
    Tool,
    Handler,
    Flow,
}

/// What is left out is empty.
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize, TS)]
#[serde(default, deny_unknown_fields)]
#[non_exhaustive]
pub struct Script {
    pub kind: ScriptKind,
    pub name: String,
    pub description: String,
    /// For a tool or a flow.
    #[serde(skip_serializing_if = "is_default")]
    #[ts(as = "Option<Value>", optional)]
    pub input_schema: Value,
    /// The tools that it may call. A review adds a flow's, and those of the saved scripts that it calls.
    #[serde(skip_serializing_if = "is_default")]
    #[ts(as = "Option<Vec<String>>", optional)]
    pub uses: Vec<String>,
    /// The signals that a handler reacts to.
    #[serde(skip_serializing_if = "is_default")]
    #[ts(as = "Option<Vec<String>>", optional)]
    pub on: Vec<String>,
    /// For a tool or a handler: the body of an async JavaScript function.
    #[serde(skip_serializing_if = "is_default")]
    #[ts(as = "Option<String>", optional)]
    pub code: String,
    #[serde(skip_serializing_if = "is_default")]
    #[ts(as = "Option<Vec<Value>>", optional)]
    pub(crate) steps: Vec<Step>,
    /// What a flow returns, in place of its last step's result.
    #[serde(skip_serializing_if = "is_default")]
    #[ts(as = "Option<Value>", optional)]
    pub output: Value,
    #[serde(skip_serializing_if = "is_default")]
    #[ts(optional)]
    pub schedule: Option<Schedule>,
}

impl Script {
    /// Code to be run once.
    pub fn throwaway(code: &str) -> Result<Self> {
        Self::from_json(json!({ "code": code }))
    }

    pub fn from_json(mut json: Value) -> Result<Self> {
        if json.to_string().len() > MAX_SCRIPT_BYTES {
            return Err(Problem::invalid(
                format!("The script is larger than the limit of {} KiB.", MAX_SCRIPT_BYTES >> 10),
                "Split it into several.",
            ));
        }
        let Some(fields) = json.as_object_mut() else { return Err(not_a_script()) };
        *fields = std::mem::take(fields)
            .into_iter()
            .filter(|(_, value)| !value.is_null())
            .map(|(key, value)| (key.to_lowercase(), value))
            .collect();
        let kind = fields.get("kind").and_then(Value::as_str).map(str::to_lowercase);
        let implied = [("steps", "flow"), ("on", "handler")]
            .into_iter()
            .find(|(key, _)| fields.contains_key(*key))
            .map_or("tool", |(_, kind)| kind);
        fields.insert("kind".to_owned(), kind.as_deref().unwrap_or(implied).into());
        if let Some((id, error)) = faulty_step(&json["steps"]) {
            return Err(Problem::invalid(
                format!("The step {id} has an error: {error}."),
                "Correct it. A template shows the form.",
            ));
        }
        let mut script = Self::deserialize(json).map_err(|error| {
            Problem::invalid(
                format!("The script has an error: {error}."),
                "Correct it. A template shows the form.",
            )
        })?;
        // An editor's line endings are no change, and a model's Markdown fence is no code.
        let code = script.code.replace("\r\n", "\n").replace('\r', "\n");
        script.code =
            pattern!(r"(?s)^\s*```\w*\n(.*)```\s*$").replace(&code, "$1").trim_end().to_owned();
        if let Some(schedule) = &mut script.schedule {
            schedule.every = schedule.every.trim().to_lowercase().replace("daily", "day");
        }
        Ok(script)
    }

    /// Reads a script's file: JSON, or JavaScript that starts with its JSON in a comment.
    pub fn parse(text: &str) -> Result<Self> {
        let text = text.trim_start_matches(|c: char| c == '\u{feff}' || c.is_whitespace());
        let (header, code) = match text.strip_prefix(HEADER_START) {
            Some(rest) => rest
                .split_once(HEADER_END)
                .map(|(header, code)| (header, Some(code)))
                .ok_or_else(not_a_script)?,
            None if text.starts_with(['{', '/']) && !text.contains(HEADER_START) => (text, None),
            None => return Err(not_a_script()),
        };
        let wrong = |error| {
            Problem::invalid(format!("The script's JSON has an error: {error}."), "Correct it.")
        };
        let mut json: Value =
            jsonc_parser::parse_to_serde_value(header, &Default::default()).map_err(wrong)?;
        if let (Some(fields), Some(code)) = (json.as_object_mut(), code) {
            let code = pattern!(r"^[ \t]*(?:\r\n|\r|\n)").replace(code, "");
            fields.insert("code".to_owned(), code.as_ref().into());
        }
        Self::from_json(json)
    }

    /// The text of its file.
    pub fn to_text(&self) -> String {
        let header = format!("{:#}", json!(Self { code: String::new(), ..self.clone() }));
        match self.kind {
            ScriptKind::Flow => header + "\n",
            _ => format!(
                "{HEADER_START}\n{}\n{HEADER_END}\n{}\n",
                header.replace(HEADER_END, "*\\/"),
                self.code
            ),
        }
    }

    pub fn file_name(&self) -> String {
        format!("{}.{}", self.name, if self.kind == ScriptKind::Flow { "json" } else { "js" })
    }

    /// Of its code, its permissions and all else about it. An acceptance holds for this alone.
    pub fn hash(&self) -> String {
        format!("{:x}", Sha256::digest(self.to_text()))
    }

    /// The schema of its arguments as a tool.
    pub fn schema(&self) -> Value {
        if self.input_schema.is_null() {
            json!({ "type": "object", "properties": {} })
        } else {
            self.input_schema.clone()
        }
    }

    pub(crate) fn is_legal_name(name: &str) -> bool {
        pattern!(r"^[A-Za-z][A-Za-z0-9_-]{0,63}$").is_match(name) && !name.contains("__")
    }

    /// Its JavaScript, by the id of the step that it is in, or by an empty name.
    pub(crate) fn sources(&self) -> Vec<(String, String)> {
        if self.kind != ScriptKind::Flow {
            return vec![(String::new(), self.code.clone())];
        }
        let source = |step: &Step| match &step.action {
            Action::Transform { code, .. } if !code.is_empty() => {
                Some((step.id.clone(), code.clone()))
            }
            _ => None,
        };
        flow::all(&self.steps).into_iter().filter_map(source).collect()
    }
}

/// The innermost step that can't be read, with the reason.
fn faulty_step(steps: &Value) -> Option<(&Value, serde_json::Error)> {
    steps.as_array()?.iter().find_map(|step| {
        let inner = ["steps", "then", "else"].into_iter().find_map(|list| faulty_step(&step[list]));
        inner.or_else(|| Some((&step["id"], Step::deserialize(step).err()?)))
    })
}

fn not_a_script() -> Problem {
    Problem::invalid(
        "That is not one of Errand's scripts.",
        format!(
            "Give a JSON object, or JavaScript that starts with `{HEADER_START}`. A template shows the form."
        ),
    )
}
