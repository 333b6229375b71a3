//! What a tool's server may ask the user in the middle of a call.

use errand_problem::{Problem, Result};
use serde::{Deserialize, Serialize};
use serde_json::Value;
use ts_rs::TS;

use crate::arguments;
use crate::spec::Arguments;

#[derive(Debug, Clone, PartialEq, Serialize, TS)]
#[non_exhaustive]
pub struct InputRequest {
    pub server: String,
    /// The server's own words.
    pub message: String,
    #[serde(flatten)]
    pub kind: InputKind,
}

#[derive(Debug, Clone, PartialEq, Serialize, TS)]
#[serde(tag = "mode", rename_all = "snake_case")]
#[non_exhaustive]
pub enum InputKind {
    /// `schema` is that of a flat object.
    Form { schema: Value },
    /// Accepting opens the address in the browser.
    Link { url: String },
    /// Accepting signs in through the browser, and the call then goes on.
    SignIn,
}

#[derive(Debug, Clone, PartialEq, Deserialize, TS)]
#[serde(tag = "action", rename_all = "snake_case")]
pub enum InputAnswer {
    /// `values` are a form's fields.
    Accept {
        values: Arguments,
    },
    Decline,
    /// Nobody chose either.
    Cancel,
}

impl InputRequest {
    pub fn new(server: impl Into<String>, message: impl Into<String>, kind: InputKind) -> Self {
        Self { server: server.into(), message: message.into(), kind }
    }

    /// A form's values with its defaults added, or what is wrong with them.
    pub fn complete(&self, mut values: Arguments) -> Result<Arguments> {
        let InputKind::Form { schema } = &self.kind else { return Ok(Arguments::new()) };
        for (name, field) in schema["properties"].as_object().into_iter().flatten() {
            if let Some(default) = field.get("default") {
                values.entry(name).or_insert_with(|| default.clone());
            }
        }
        arguments::validate(schema, &values).map_err(|faults| {
            Problem::invalid(
                format!("The form is not complete: {faults}."),
                "Correct it and send it again.",
            )
        })
    }
}
