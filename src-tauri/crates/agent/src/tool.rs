//! What a tool is, and what it gives back.

use std::sync::Arc;

use async_trait::async_trait;
use errand_problem::Problem;
use serde::{Deserialize, Serialize};
use serde_json::{Map, Value, json};
use sha2::{Digest, Sha256};
use ts_rs::TS;

use crate::context::CallContext;
use crate::script::RunRecord;

const MODEL_IMAGE_TYPES: [&str; 4] = ["image/png", "image/jpeg", "image/webp", "image/gif"];

pub type Arguments = Map<String, Value>;

#[async_trait]
pub trait Tool: Send + Sync {
    fn spec(&self) -> &ToolSpec;

    /// What the model is shown. It may leave out older forms of the arguments, which still work.
    fn spec_for_model(&self) -> ToolSpec {
        self.spec().clone()
    }

    /// A tool with no group is always offered.
    fn group(&self) -> Option<ToolGroup> {
        None
    }

    /// The tool as it is now, if `spec` came from a cache and is out of date.
    async fn refreshed(&self) -> Option<Arc<dyn Tool>> {
        None
    }

    /// Whether this call may run without asking. Only built-in tools are taken at their word.
    async fn is_safe(&self, _arguments: &Arguments, _context: &CallContext) -> bool {
        self.spec().read_only && self.spec().server.is_none()
    }

    /// What the call would change, or the error that it would end in.
    async fn preview(
        &self,
        _arguments: &Arguments,
        _context: &CallContext,
    ) -> Result<Option<Preview>, ToolResult> {
        Ok(None)
    }

    /// Runs the call. Stop drops this future.
    async fn call(&self, arguments: Arguments, context: &CallContext) -> ToolResult;
}

/// Tools that the model is offered together, once the chat has searched for one of them or called one.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct ToolGroup {
    pub name: &'static str,
    /// What they can do, in a few words, since every request carries it.
    pub summary: &'static str,
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, TS)]
#[non_exhaustive]
pub struct ToolSpec {
    /// What the model calls it: 1 to 64 letters, digits, `_` and `-`.
    pub name: String,
    pub title: String,
    pub description: String,
    pub input_schema: Value,
    pub read_only: bool,
    /// Calling it twice does no more than calling it once.
    pub idempotent: bool,
    /// The MCP server, or none for a built-in tool.
    pub server: Option<String>,
}

impl ToolSpec {
    /// A tool that may change things, titled after its name.
    pub fn new(
        name: impl Into<String>,
        description: impl Into<String>,
        input_schema: Value,
    ) -> Self {
        let name = name.into();
        Self {
            title: Self::title_from(&name),
            name,
            description: description.into(),
            input_schema,
            read_only: false,
            idempotent: false,
            server: None,
        }
    }

    #[must_use]
    pub fn read_only(self) -> Self {
        Self { read_only: true, ..self }
    }

    /// `read_file` becomes "Read file".
    pub fn title_from(name: &str) -> String {
        let mut letters = name.chars().map(|c| if matches!(c, '_' | '-') { ' ' } else { c });
        letters.next().into_iter().flat_map(char::to_uppercase).chain(letters).collect()
    }

    /// Changes when the description or the schema does, which ends a standing permission.
    pub fn fingerprint(&self) -> String {
        let mut schema = self.input_schema.clone();
        schema.sort_all_objects();
        format!("{:x}", Sha256::digest(json!([self.description, schema]).to_string()))
    }
}

#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize, TS)]
#[non_exhaustive]
pub struct Preview {
    /// What would change, such as a file's path.
    pub subject: String,
    /// The change as a unified diff.
    pub diff: String,
    /// The subject's state when the diff was made. The call refuses any other.
    pub hash: Option<String>,
}

impl Preview {
    pub fn new(subject: String, diff: String, hash: Option<String>) -> Self {
        Self { subject, diff, hash }
    }
}

#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize, TS)]
#[non_exhaustive]
pub struct ToolResult {
    pub content: Vec<Content>,
    /// What cards are drawn from.
    pub structured: Option<Value>,
    pub is_error: bool,
    /// For a script, whose `structured` is the value that it returned and is no card.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    #[ts(optional)]
    pub run: Option<Box<RunRecord>>,
    /// What handlers and Errand add for the model alone.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    #[ts(skip)]
    pub context: Vec<String>,
    /// The call may have had its effect although no answer came.
    #[serde(skip)]
    pub outcome_unknown: bool,
    /// What to store in this result's place, when it may not be stored itself.
    #[serde(skip)]
    pub stand_in: Option<Box<ToolResult>>,
    /// What the chat shows and keeps of a long result, which only the calling script gets whole.
    #[serde(skip)]
    pub excerpt: Option<Box<ToolResult>>,
}

#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize, TS)]
#[serde(tag = "type", rename_all = "snake_case")]
#[non_exhaustive]
pub enum Content {
    Text {
        text: String,
    },
    /// `data` is base64.
    Image {
        mime_type: String,
        data: String,
    },
    /// `data` is base64.
    Audio {
        mime_type: String,
        data: String,
    },
    /// A resource's text, its bytes as base64, or with neither a link to it.
    Resource {
        uri: String,
        name: Option<String>,
        mime_type: Option<String>,
        text: Option<String>,
        data: Option<String>,
    },
}

impl Content {
    /// The type and the base64 of an image in a format that models take.
    pub fn image(&self) -> Option<(&str, &str)> {
        match self {
            Self::Image { mime_type, data }
            | Self::Resource { mime_type: Some(mime_type), data: Some(data), .. }
                if MODEL_IMAGE_TYPES.contains(&mime_type.as_str()) =>
            {
                Some((mime_type, data))
            }
            _ => None,
        }
    }

    pub(crate) fn to_text(&self) -> String {
        match self {
            Self::Text { text } => text.clone(),
            Self::Image { mime_type, .. } | Self::Audio { mime_type, .. } => {
                format!("[{mime_type}, shown to the user]")
            }
            Self::Resource { uri, text: Some(text), .. } => format!("[{uri}]\n{text}"),
            Self::Resource { uri, .. } => format!("[resource {uri}]"),
        }
    }
}

impl ToolResult {
    pub fn text(text: impl Into<String>) -> Self {
        Self { content: vec![Content::Text { text: text.into() }], ..Self::default() }
    }

    pub fn error(text: impl Into<String>) -> Self {
        Self { is_error: true, ..Self::text(text) }
    }

    #[must_use]
    pub fn with_structured(self, value: Value) -> Self {
        Self { structured: Some(value), ..self }
    }

    /// The problem that an error result was made from.
    pub fn problem(&self) -> Option<Problem> {
        Problem::deserialize(self.structured.as_ref()?.get("error")?).ok()
    }

    /// Its text, and then its context.
    pub fn for_model(&self) -> String {
        self.context.iter().fold(self.to_text(), |text, more| format!("{text}\n{more}"))
    }

    /// The type and the base64 of each image that is there for a model to look at.
    pub fn images(&self) -> impl Iterator<Item = (&str, &str)> {
        self.content.iter().filter_map(Content::image).filter(|(_, data)| !data.is_empty())
    }

    /// The result in words. Binary data is named, never spelled out.
    pub fn to_text(&self) -> String {
        let pieces = self.content.iter().map(Content::to_text);
        let text = pieces.collect::<Vec<_>>().join("\n");
        match &self.structured {
            Some(value) if text.is_empty() => value.to_string(),
            _ => text,
        }
    }
}

impl From<Problem> for ToolResult {
    fn from(problem: Problem) -> Self {
        Self::error(problem.to_string()).with_structured(json!({ "error": problem }))
    }
}
