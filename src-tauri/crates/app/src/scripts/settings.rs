//! How far models are trusted with code, and what a run may use.

use std::collections::BTreeMap;

use errand_problem::{Problem, Result};
use errand_sandbox::{Sandbox, ScriptLimits};
use serde::{Deserialize, Serialize};
use toml_edit::ser::ValueSerializer;
use ts_rs::TS;

use crate::App;

#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize, TS)]
#[serde(default)]
#[non_exhaustive]
pub struct ScriptSettings {
    pub trust: Trust,
    /// The exceptions, by the model's name in lower case.
    pub models: BTreeMap<String, Trust>,
    pub limits: ScriptLimits,
}

#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Serialize, Deserialize, TS)]
#[serde(rename_all = "snake_case")]
#[non_exhaustive]
pub enum Trust {
    /// The model can neither run nor write code. Scripts that are saved still work.
    Off,
    #[default]
    Review,
    /// Code that is run once doesn't ask, though its calls do. What is to be kept is still reviewed.
    Unasked,
}

impl App {
    pub(crate) async fn script_settings(&self) -> Result<ScriptSettings> {
        Ok(self.settings()?.scripts)
    }

    pub(crate) async fn set_script_settings(&self, settings: ScriptSettings) -> Result<()> {
        settings.limits.check()?;
        let value = settings.serialize(ValueSerializer::new()).map_err(Problem::internal)?;
        self.set_setting(&["scripts"], (settings != ScriptSettings::default()).then_some(value))
    }

    pub(super) fn sandbox(&self) -> Result<Sandbox> {
        let limits = self.settings()?.scripts.limits;
        limits.check().map(|()| Sandbox::new(self.0.program.clone(), limits))
    }

    /// For the model that is answering in this chat, or that would.
    pub(super) fn trust(&self, chat: &str) -> Trust {
        let Ok(settings) = self.settings() else { return Trust::Off };
        if settings.scripts.models.is_empty() {
            return settings.scripts.trust;
        }
        let expected = || {
            let provider = self.active_provider(&settings).ok()?;
            provider.model.or(provider.working_model).or(provider.preferred.into_iter().next())
        };
        let model =
            self.live(chat).and_then(|live| live.reply.snapshot().0.model).or_else(expected);
        model
            .and_then(|model| settings.scripts.models.get(&model.to_lowercase()).copied())
            .unwrap_or(settings.scripts.trust)
    }
}
