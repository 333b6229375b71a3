//! The endpoints that can answer, and which of them does.

mod models;
mod presets;

use std::time::Duration;

use errand_llm::{Dialect, Endpoint};
use errand_mcp::config::variable_name;
use errand_platform::{Http, text::clip};
use errand_problem::{Code, Problem, Result};
use futures::future::join_all;
use serde::Serialize;
use ts_rs::TS;
use url::Url;

use crate::keys::Key;
use crate::settings::Settings;
use crate::{App, KeySource};
pub use models::ModelView;
pub(crate) use models::{Learnt, ModelLessons};
use presets::{OLD_LLAMA_CPP_BASE, PRESETS, Preset};

const LOCAL_PATIENCE: Duration = Duration::from_secs(2);
const OLLAMA_PORT: u16 = 11_434;
const MAX_NAME_CHARS: usize = 60;

#[derive(Debug, Clone, PartialEq, Eq, Serialize, TS)]
#[non_exhaustive]
pub struct ProviderView {
    pub id: String,
    pub name: String,
    pub base_url: String,
    /// Empty for a provider that the user added under a name of their own.
    pub default_base_url: String,
    /// The variable that sets the base URL, if one does. The setting then has no effect.
    pub base_url_variable: Option<&'static str>,
    /// The name of its key, for `set_key`.
    pub key: String,
    pub key_source: Option<KeySource>,
    /// It is a hosted service that does nothing without its key.
    pub needs_key: bool,
    /// None lets Errand find one that works.
    pub model: Option<String>,
    /// The variable that sets the model, if one does.
    pub model_variable: Option<&'static str>,
    /// The model that Errand found last.
    pub working_model: Option<String>,
    /// The models that are tried, in order, when none is chosen.
    pub preferred: Vec<String>,
    /// It has a key, or was added or given an address that may need none.
    pub is_set_up: bool,
}

impl ProviderView {
    /// What worked is remembered for this address and this list, so that a new list is walked afresh.
    fn walk_key(&self) -> String {
        format!("{} {}", self.base_url, self.preferred.join(" "))
    }
}

/// A model server that answered on this computer.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, TS)]
#[non_exhaustive]
pub struct LocalServer {
    /// The preset to add it as.
    pub provider: String,
    pub name: String,
    pub base_url: String,
    pub models: Vec<String>,
}

impl App {
    /// The presets, whether set up or not, and then the user's own.
    pub async fn list_providers(&self) -> Result<Vec<ProviderView>> {
        Ok(self.providers(&self.settings()?))
    }

    /// Sets up a preset if `name` is its id, and otherwise a new provider of that name. Returns its id.
    /// An empty URL is the preset's own.
    pub async fn add_provider(&self, name: String, url: String) -> Result<String> {
        self.keeping_provider(self.set_up_provider(name, url)).await
    }

    async fn set_up_provider(&self, name: String, url: String) -> Result<String> {
        if let Some(preset) = preset(name.trim()) {
            self.set_base_url(preset.id.to_owned(), url).await?;
            return self
                .set_setting(&["providers", preset.id, "added"], Some(true))
                .map(|()| preset.id.to_owned());
        }
        let base = Endpoint::parse_base(&url)?;
        let name = clip(
            Some(name.trim()).filter(|name| !name.is_empty()).unwrap_or(base.authority()),
            MAX_NAME_CHARS,
        );
        let stem = Some(variable_name(&name).trim_matches('_').to_lowercase())
            .filter(|stem| !stem.is_empty())
            .unwrap_or_else(|| "custom".to_owned());
        let taken = self.list_providers().await?;
        let mut ids =
            [stem.clone()].into_iter().chain((2..).map(|number| format!("{stem}_{number}")));
        let id = ids.find(|id| taken.iter().all(|provider| provider.id != *id)).unwrap_or_default();
        self.confirm_origin(&name, &base).await?;
        self.set_setting(&["providers", &id, "base_url"], Some(base.as_str()))?;
        self.set_setting(&["providers", &id, "name"], Some(name)).map(|()| id)
    }

    /// Forgets a provider's settings and its stored key.
    pub async fn remove_provider(&self, provider: String) -> Result<()> {
        let view = self.provider(&provider)?;
        if matches!(view.key_source, Some(KeySource::Keychain | KeySource::UntilQuit)) {
            self.remove_key(view.key).await?;
        }
        if self.settings()?.provider.is_some_and(|chosen| chosen.eq_ignore_ascii_case(&view.id)) {
            self.set_setting(&["provider"], None::<bool>)?;
        }
        self.set_setting(&["providers", &view.id], None::<bool>)
    }

    /// An empty URL restores the default. Another origin is confirmed natively, since the key and the chats go there.
    pub async fn set_base_url(&self, provider: String, url: String) -> Result<()> {
        let view = self.provider(&provider)?;
        let new = Endpoint::parse_base(if url.trim().is_empty() {
            &view.default_base_url
        } else {
            &url
        })?;
        let old = self.settings()?.providers.remove(&view.id).and_then(|own| own.base_url);
        if !Endpoint::parse_base(old.as_ref().unwrap_or(&view.default_base_url))
            .is_ok_and(|old| old.origin() == new.origin())
        {
            self.confirm_origin(&view.name, &new).await?;
        }
        let url = Some(new.as_str()).filter(|new| *new != view.default_base_url);
        self.keeping_provider(async { self.set_setting(&["providers", &view.id, "base_url"], url) })
            .await
    }

    /// Asks for a list of models at each local preset's address. No key is sent.
    pub async fn find_local_servers(&self) -> Result<Vec<LocalServer>> {
        let mut places: Vec<(ProviderView, Url)> = Vec::new();
        for view in self.list_providers().await?.into_iter().filter(|view| {
            Url::parse(&view.default_base_url).is_ok_and(|base| Http::is_loopback(&base))
        }) {
            let old = (view.id == "llamacpp" && view.base_url == view.default_base_url)
                .then_some(OLD_LLAMA_CPP_BASE);
            for base in [view.base_url.as_str()]
                .into_iter()
                .chain(old)
                .filter_map(|base| Endpoint::parse_base(base).ok())
                .filter(Http::is_loopback)
            {
                match places.iter_mut().find(|(_, known)| *known == base) {
                    Some((first, _)) => first.name += &format!(" or {}", view.name),
                    None => places.push((view.clone(), base)),
                }
            }
        }
        let look = async |(view, base): (ProviderView, Url)| {
            let endpoint = Endpoint::new(&view.name, base, None, self.0.http.clone());
            let models = errand_platform::awake::timeout(LOCAL_PATIENCE, endpoint.models())
                .await
                .ok()?
                .ok()?;
            Some(LocalServer {
                provider: view.id,
                name: view.name,
                base_url: endpoint.base.into(),
                models,
            })
        };
        Ok(join_all(places.into_iter().map(look)).await.into_iter().flatten().collect())
    }

    pub(crate) fn active_provider(&self, settings: &Settings) -> Result<ProviderView> {
        let all = self.providers(settings);
        if let Some(id) = &self.0.options.provider {
            return find(all, id).map(|view| ProviderView { is_set_up: true, ..view });
        }
        let first_set_up = all.iter().find(|view| view.is_set_up).map(|view| view.id.clone());
        let id = settings.provider.clone().or(first_set_up);
        find(all, id.as_deref().unwrap_or(PRESETS[0].id))
    }

    /// Makes a change that may set a provider up or take its key away. Chats stay with the one that they had.
    pub(crate) async fn keeping_provider<T>(
        &self,
        change: impl Future<Output = Result<T>>,
    ) -> Result<T> {
        let unchosen = || {
            let settings = self.settings().ok().filter(|settings| settings.provider.is_none())?;
            self.providers(&settings).into_iter().find(|view| view.is_set_up).map(|view| view.id)
        };
        let before = unchosen();
        let outcome = change.await;
        if let (Some(before), Some(after)) = (before, unchosen())
            && before != after
        {
            self.set_setting(&["provider"], Some(before))?;
        }
        outcome
    }

    /// The keys of the providers that need none by nature, and may have one.
    pub(crate) fn optional_keys(&self, set_up_only: bool) -> Vec<Key> {
        let providers = self.providers(&self.settings().unwrap_or_default());
        providers
            .iter()
            .filter(|view| view.is_set_up || !set_up_only)
            .map(|view| key_of(&view.id, &view.name))
            .filter(|key| key.url.is_empty())
            .collect()
    }

    pub(crate) fn provider(&self, id: &str) -> Result<ProviderView> {
        find(self.providers(&self.settings()?), id)
    }

    fn providers(&self, settings: &Settings) -> Vec<ProviderView> {
        let own = settings.providers.keys().map(String::as_str).filter(|id| preset(id).is_none());
        let state = self.state();
        let view = |id| {
            let view = self.provider_view(id, settings);
            ProviderView {
                working_model: state.working_models.get(&view.walk_key()).cloned(),
                ..view
            }
        };
        PRESETS.iter().map(|preset| preset.id).chain(own).map(view).collect()
    }

    fn provider_view(&self, id: &str, settings: &Settings) -> ProviderView {
        let (env, own, preset) =
            (&self.0.env, settings.providers.get(id).cloned().unwrap_or_default(), preset(id));
        let is_set = |variable: &&'static str| env.get(variable).is_some();
        let base_url_variable = preset.and_then(|preset| preset.base_variable).filter(is_set);
        let default_base_url = preset.map(|preset| preset.base).unwrap_or_default().to_owned();
        let base_url = base_url_variable
            .and_then(|variable| env.get(variable))
            .map(str::to_owned)
            .or(own.base_url)
            .unwrap_or_else(|| default_base_url.clone());
        let name = own.name.unwrap_or_else(|| preset.map_or(id, |preset| preset.name).to_owned());
        let key = key_of(id, &name);
        let key_source = self.key_source(&key);
        let is_moved =
            !Endpoint::parse_base(&base_url).is_ok_and(|base| base.as_str() == default_base_url);
        let needs_key = !key.url.is_empty() && !is_moved;
        let is_wanted = own.added
            || settings.provider.as_deref().is_some_and(|chosen| chosen.eq_ignore_ascii_case(id));
        ProviderView {
            id: id.to_owned(),
            is_set_up: if needs_key { key_source.is_some() } else { is_moved || is_wanted },
            key: key.name.into_owned(),
            model: self
                .0
                .options
                .model
                .as_deref()
                .or(env.get("LLM_MODEL"))
                .map(str::to_owned)
                .or(own.model),
            model_variable: Some("LLM_MODEL").filter(is_set),
            working_model: None,
            preferred: own.preferred.unwrap_or_else(|| {
                preset
                    .iter()
                    .flat_map(|preset| preset.preferred)
                    .map(|model| (*model).to_owned())
                    .collect()
            }),
            name,
            base_url,
            default_base_url,
            base_url_variable,
            key_source,
            needs_key,
        }
    }

    async fn endpoint(&self, view: &ProviderView) -> Result<(Endpoint, Dialect)> {
        let base = Endpoint::parse_base(&view.base_url)?;
        let preset = preset(&view.id);
        // A hosted preset that points elsewhere is some other kind of server.
        let is_borrowed = preset.is_some_and(|preset| {
            preset.base_variable.is_some()
                && !Url::parse(preset.base).is_ok_and(|default| default.origin() == base.origin())
        });
        let dialect = match preset.filter(|_| !is_borrowed) {
            Some(preset) => preset.dialect,
            None if base.port() == Some(OLLAMA_PORT) => Dialect::Ollama,
            None => Dialect::default(),
        };
        let name = if is_borrowed { base.authority() } else { &view.name }.to_owned();
        let key = self.key(&key_of(&view.id, &view.name)).await?;
        Ok((Endpoint::new(name, base, key, self.0.http.clone()), dialect))
    }

    async fn confirm_origin(&self, name: &str, base: &Url) -> Result<()> {
        let text = format!(
            "Your chats, and your key for {}, will be sent to:\n\n{}",
            name.escape_debug(),
            base.origin().ascii_serialization()
        );
        self.confirm("use another model server?", text, "Use this server").await
    }
}

fn preset(id: &str) -> Option<&'static Preset> {
    PRESETS.iter().find(|preset| preset.id.eq_ignore_ascii_case(id))
}

fn key_of(id: &str, name: &str) -> Key {
    preset(id).map_or_else(|| Key::of_own_provider(id, name), |preset| preset.key.clone())
}

fn find(providers: Vec<ProviderView>, id: &str) -> Result<ProviderView> {
    let ids: Vec<String> = providers.iter().map(|view| view.id.clone()).collect();
    providers.into_iter().find(|view| view.id.eq_ignore_ascii_case(id)).ok_or_else(|| {
        Problem::new(
            Code::Config,
            format!("There is no provider `{id}`."),
            format!("Use one of {}.", ids.join(", ")),
        )
    })
}
