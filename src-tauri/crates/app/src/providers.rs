//! Which endpoint and model answer.

use errand_llm::{Choice, Endpoint, KeyCheck, OpenAiModel};
use errand_problem::{Code, Problem, Result};
use serde::Serialize;
use ts_rs::TS;
use url::Url;

use crate::keys::{self, Key};
use crate::settings::Settings;
use crate::{App, KeySource};

pub(crate) struct Preset {
    id: &'static str,
    name: &'static str,
    base: &'static str,
    base_variable: &'static str,
    key: Key,
    /// Tried in order when no model is chosen.
    preferred: &'static [&'static str],
}

/// With none chosen, the first that is set up is used.
const PRESETS: &[Preset] = &[
    Preset {
        id: "nvidia",
        name: "NVIDIA NIM",
        base: "https://integrate.api.nvidia.com/v1",
        base_variable: "NVIDIA_API_BASE",
        key: keys::NVIDIA,
        preferred: &[
            "deepseek-ai/deepseek-v4-pro",
            "nvidia/nemotron-3-ultra-550b-a55b",
            "minimaxai/minimax-m3.1-flash",
            "nvidia/nemotron-3.5-lightning-30b-a3b",
            "nvidia/nemotron-3.5-super-vl-120b-a12b",
            "meta/muse-glimmer-30b",
        ],
    },
    Preset {
        id: "openai",
        name: "OpenAI",
        base: "https://api.openai.com/v1",
        base_variable: "OPENAI_BASE_URL",
        key: keys::OPENAI,
        preferred: &["gpt-5-mini", "gpt-4.1-mini"],
    },
];

#[derive(Debug, Clone, PartialEq, Eq, Serialize, TS)]
#[non_exhaustive]
pub struct ProviderView {
    pub id: String,
    pub name: String,
    pub base_url: String,
    pub default_base_url: String,
    /// The variable that sets the base URL, if one does. The setting then has no effect.
    pub base_url_variable: Option<&'static str>,
    /// The name of its key, for `set_key`.
    pub key: String,
    pub key_source: Option<KeySource>,
    /// None lets Errand find one that works.
    pub model: Option<String>,
    /// The variable that sets the model, if one does.
    pub model_variable: Option<&'static str>,
    /// The model that Errand found last.
    pub working_model: Option<String>,
    /// It has a key, or an address of its own that may need none.
    pub is_set_up: bool,
}

impl App {
    pub async fn list_providers(&self) -> Result<Vec<ProviderView>> {
        let settings = self.settings()?;
        Ok(PRESETS.iter().map(|preset| self.provider_view(preset, &settings)).collect())
    }

    /// Makes this the provider and model for new messages.
    pub async fn choose_model(&self, provider: String, model: Option<String>) -> Result<()> {
        let id = preset(&provider)?.id;
        self.set_setting(
            &["providers", id, "model"],
            model.as_deref().map(str::trim).filter(|model| !model.is_empty()),
        )?;
        self.set_setting(&["provider"], Some(id))
    }

    /// An empty URL restores the default. Another origin is confirmed natively, since the key and the chats go there.
    pub async fn set_base_url(&self, provider: String, url: String) -> Result<()> {
        let preset = preset(&provider)?;
        let new = Endpoint::parse_base(if url.trim().is_empty() { preset.base } else { &url })?;
        let settings = self.settings()?;
        let old = settings
            .providers
            .get(preset.id)
            .and_then(|own| own.base_url.as_deref())
            .unwrap_or(preset.base);
        if !Endpoint::parse_base(old).is_ok_and(|old| old.origin() == new.origin()) {
            let text = format!(
                "Your chats, and your key for {}, will be sent to:\n\n{}",
                preset.name,
                new.origin().ascii_serialization()
            );
            self.confirm("use another model server?", text, "Use this server").await?;
        }
        self.set_setting(
            &["providers", preset.id, "base_url"],
            Some(new.as_str()).filter(|new| *new != preset.base),
        )
    }

    /// The provider's chat models, from its live list.
    pub async fn list_models(&self, provider: String) -> Result<Vec<String>> {
        let preset = preset(&provider)?;
        self.endpoint(preset, &self.provider_view(preset, &self.settings()?)).await?.models().await
    }

    /// Tries the provider's key with a one-token chat.
    pub async fn check_key(&self, provider: String) -> Result<KeyCheck> {
        let preset = preset(&provider)?;
        let view = self.provider_view(preset, &self.settings()?);
        let endpoint = self.endpoint(preset, &view).await?;
        // The question is about the key, so any model will do.
        let models = view.model.iter().cloned().chain(candidates(preset, &view)).collect();
        let check = OpenAiModel::new(endpoint, Choice::FirstOf(models)).check_key().await;
        if let KeyCheck::Good { model } = &check {
            self.note_working_model(&view, model);
        }
        Ok(check)
    }

    pub(crate) fn active_provider(&self, settings: &Settings) -> Result<ProviderView> {
        let chosen = settings.provider.as_deref().map(preset).transpose()?;
        let view = |preset| self.provider_view(preset, settings);
        Ok(chosen
            .into_iter()
            .chain(PRESETS)
            .map(view)
            .find(|view| view.is_set_up)
            .unwrap_or_else(|| view(chosen.unwrap_or(&PRESETS[0]))))
    }

    pub(crate) async fn model(&self, provider: &ProviderView) -> Result<OpenAiModel> {
        let preset = preset(&provider.id)?;
        let choice = provider
            .model
            .clone()
            .map_or_else(|| Choice::FirstOf(candidates(preset, provider).collect()), Choice::Only);
        Ok(OpenAiModel::new(self.endpoint(preset, provider).await?, choice))
    }

    pub(crate) fn note_working_model(&self, provider: &ProviderView, model: &str) {
        if provider.model.is_none()
            && let Err(problem) = self.edit_state(|state| {
                drop(state.working_models.insert(provider.base_url.clone(), model.to_owned()))
            })
        {
            tracing::warn!(%problem, "could not remember the model that works");
        }
    }

    async fn endpoint(&self, preset: &Preset, view: &ProviderView) -> Result<Endpoint> {
        let base = Endpoint::parse_base(&view.base_url)?;
        let is_hosted =
            Url::parse(preset.base).is_ok_and(|default| default.origin() == base.origin());
        let name = if is_hosted { preset.name } else { base.authority() }.to_owned();
        Ok(Endpoint { name, base, key: self.key(&preset.key).await?, http: self.0.http.clone() })
    }

    fn provider_view(&self, preset: &Preset, settings: &Settings) -> ProviderView {
        let (env, own) =
            (&self.0.env, settings.providers.get(preset.id).cloned().unwrap_or_default());
        let is_set = |variable: &'static str| env.get(variable).map(|_| variable);
        let base_url = env
            .get(preset.base_variable)
            .map(str::to_owned)
            .or(own.base_url)
            .unwrap_or_else(|| preset.base.to_owned());
        let key_source = self.key_source(&preset.key);
        ProviderView {
            id: preset.id.to_owned(),
            name: preset.name.to_owned(),
            default_base_url: preset.base.to_owned(),
            base_url_variable: is_set(preset.base_variable),
            key: preset.key.name.to_owned(),
            key_source,
            model: self
                .0
                .options
                .model
                .as_deref()
                .or(env.get("LLM_MODEL"))
                .map(str::to_owned)
                .or(own.model),
            model_variable: is_set("LLM_MODEL"),
            working_model: self.state().working_models.remove(&base_url),
            is_set_up: key_source.is_some()
                || !Endpoint::parse_base(&base_url).is_ok_and(|base| base.as_str() == preset.base),
            base_url,
        }
    }
}

fn candidates(preset: &Preset, view: &ProviderView) -> impl Iterator<Item = String> {
    let others = preset
        .preferred
        .iter()
        .map(|model| (*model).to_owned())
        .filter(|model| view.working_model.as_ref() != Some(model));
    view.working_model.clone().into_iter().chain(others)
}

fn preset(id: &str) -> Result<&'static Preset> {
    PRESETS.iter().find(|preset| preset.id.eq_ignore_ascii_case(id)).ok_or_else(|| {
        let ids: Vec<&str> = PRESETS.iter().map(|preset| preset.id).collect();
        Problem::new(
            Code::Config,
            format!("There is no provider `{id}`."),
            format!("Use one of {}.", ids.join(", ")),
        )
    })
}
