//! All that is known of a built-in tool before it runs. The page's table of tools is generated from these.

use serde::Serialize;

use crate::spec::ToolSpec;

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize)]
#[serde(rename_all = "snake_case")]
#[non_exhaustive]
pub enum ToolEffect {
    /// It changes nothing, and stays on this computer.
    Reads,
    /// It changes nothing, and asks a web service.
    Online,
    /// It adds something, and destroys nothing.
    Adds,
    /// It may replace or delete what was there.
    Destroys,
}

#[derive(Debug, Clone, PartialEq)]
#[non_exhaustive]
pub struct ToolDescriptor {
    /// Its name, description and schema.
    pub spec: ToolSpec,
    pub effect: ToolEffect,
    /// What a call's line says. By default it is the title in `spec`.
    pub label: String,
    /// The name of a Lucide icon.
    pub icon: &'static str,
    /// The kind of card that its result is drawn as.
    pub card: Option<&'static str>,
    /// The arguments that follow the label on a call's line. With none, the page picks the most telling one.
    pub subject: Option<&'static [&'static str]>,
    /// The argument that holds JavaScript.
    pub code: Option<&'static str>,
    /// A sentence for the user who is asked to approve a call.
    pub approval_hint: Option<&'static str>,
}

impl ToolDescriptor {
    pub fn new(mut spec: ToolSpec, effect: ToolEffect, icon: &'static str) -> Self {
        spec.read_only = matches!(effect, ToolEffect::Reads | ToolEffect::Online);
        let label = spec.title.clone();
        Self {
            spec,
            effect,
            label,
            icon,
            card: None,
            subject: None,
            code: None,
            approval_hint: None,
        }
    }

    #[must_use]
    pub fn labelled(self, label: &str) -> Self {
        Self { label: label.to_owned(), ..self }
    }

    #[must_use]
    pub fn with_card(self, kind: &'static str) -> Self {
        Self { card: Some(kind), ..self }
    }

    #[must_use]
    pub fn with_subject(self, arguments: &'static [&'static str]) -> Self {
        Self { subject: Some(arguments), ..self }
    }

    #[must_use]
    pub fn with_code(self, argument: &'static str) -> Self {
        Self { code: Some(argument), ..self }
    }

    #[must_use]
    pub fn with_approval_hint(self, hint: &'static str) -> Self {
        Self { approval_hint: Some(hint), ..self }
    }
}
