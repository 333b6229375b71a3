//! Short scripts to start from, for a model and for a person alike.

use errand_problem::Result;
use serde::Serialize;
use ts_rs::TS;

use crate::{Script, ScriptKind};

const FILES: [(&str, &str); 5] = [
    ("text_analysis", include_str!("../templates/text_analysis.js")),
    ("entity_extraction", include_str!("../templates/entity_extraction.js")),
    ("fan_out", include_str!("../templates/fan_out.js")),
    ("guard", include_str!("../templates/guard.js")),
    ("research_flow", include_str!("../templates/research_flow.json")),
];

#[derive(Debug, Clone, PartialEq, Serialize, TS)]
#[non_exhaustive]
pub struct Template {
    pub id: &'static str,
    pub script: Script,
    /// How to write a script of its kind.
    pub guide: &'static str,
}

pub fn templates() -> Result<Vec<Template>> {
    let template = |(id, text): (&'static str, &str)| {
        let script = Script::parse(text)?;
        let guide = match script.kind {
            ScriptKind::Tool => include_str!("../templates/tool.txt"),
            ScriptKind::Handler => include_str!("../templates/handler.txt"),
            ScriptKind::Flow => include_str!("../templates/flow.txt"),
        };
        Ok(Template { id, script, guide })
    };
    FILES.into_iter().map(template).collect()
}
