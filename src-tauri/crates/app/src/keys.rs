//! API keys. They go in and are used, and no command gives one back.

use std::borrow::Cow;
use std::path::Path;

use errand_platform::{Env, Secret, pattern};
use errand_problem::{Code, Problem, Result};
use serde::{Deserialize, Serialize};
use ts_rs::TS;

use crate::{App, Event};

const MAX_KEY_BYTES: usize = 16 << 10;

#[derive(Clone)]
pub(crate) struct Key {
    /// Also its environment variable.
    pub(crate) name: Cow<'static, str>,
    alias: Cow<'static, str>,
    service: Cow<'static, str>,
    /// Where to get one. It is empty for a server of the user's own.
    pub(crate) url: &'static str,
}

impl Key {
    pub(crate) const fn new(
        name: &'static str,
        alias: &'static str,
        service: &'static str,
        url: &'static str,
    ) -> Self {
        Self {
            name: Cow::Borrowed(name),
            alias: Cow::Borrowed(alias),
            service: Cow::Borrowed(service),
            url,
        }
    }

    pub(crate) fn of_own_provider(id: &str, name: &str) -> Self {
        Self {
            name: format!("ERRAND_KEY_{}", id.to_uppercase().replace(['-', ' '], "_")).into(),
            alias: id.to_owned().into(),
            service: name.to_owned().into(),
            url: "",
        }
    }
}

pub(crate) const NVIDIA: Key = Key::new(
    "NVIDIA_API_KEY",
    "nvidia",
    "NVIDIA NIM",
    "https://build.nvidia.com/settings/api-keys",
);
pub(crate) const OPENAI: Key =
    Key::new("OPENAI_API_KEY", "openai", "OpenAI", "https://platform.openai.com/api-keys");
pub(crate) const OPENROUTER: Key =
    Key::new("OPENROUTER_API_KEY", "openrouter", "OpenRouter", "https://openrouter.ai/keys");
pub(crate) const SERPER: Key =
    Key::new("GOOGLE_SERPER_API_KEY", "serper", "Serper", "https://serper.dev");
pub(crate) const TAVILY: Key =
    Key::new("TAVILY_API_KEY", "tavily", "Tavily", "https://app.tavily.com");
pub(crate) const WEATHER_API: Key = Key::new(
    "WEATHER_API_KEY",
    "weather",
    "WeatherAPI.com",
    "https://www.weatherapi.com/signup.aspx",
);
pub(crate) const GOOGLE_MAPS: Key = Key::new(
    "GOOGLE_MAPS_API_KEY",
    "google-maps",
    "Google Maps",
    "https://console.cloud.google.com/google/maps-apis/credentials",
);

const HOSTED: [Key; 7] = [NVIDIA, OPENAI, OPENROUTER, SERPER, TAVILY, WEATHER_API, GOOGLE_MAPS];

#[derive(Debug, Clone, PartialEq, Eq, Serialize, TS)]
#[non_exhaustive]
pub struct KeyList {
    pub keys: Vec<KeyStatus>,
    /// Why the keychain can't be used, if it can't.
    pub keychain_problem: Option<Problem>,
}

#[derive(Debug, Clone, PartialEq, Eq, Serialize, TS)]
#[non_exhaustive]
pub struct KeyStatus {
    /// Also the environment variable that can give it.
    pub name: String,
    pub service: String,
    /// Where to get one. It is empty for a server of the user's own.
    pub url: &'static str,
    /// None if it is not set.
    pub source: Option<KeySource>,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, TS)]
#[serde(rename_all = "snake_case")]
#[non_exhaustive]
pub enum KeySource {
    /// A variable or a `.env` file, which wins over the others and can't be changed from here.
    Environment,
    Keychain,
    UntilQuit,
}

#[derive(Debug, Clone, PartialEq, Eq, Serialize, TS)]
#[non_exhaustive]
pub struct ImportedKey {
    pub name: String,
    /// None if it is now in the keychain.
    pub why_not: Option<String>,
}

/// Where a new secret goes.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Deserialize, TS)]
#[serde(rename_all = "snake_case")]
#[non_exhaustive]
pub enum Keep {
    Keychain,
    /// In memory only, for when there is no keychain.
    UntilQuit,
}

impl App {
    /// Which keys are set, and where. This opens the keychain.
    pub async fn list_keys(&self) -> Result<KeyList> {
        self.env()?;
        self.0.keychain.try_again().await;
        let mut keychain_problem = None;
        let all = self.keys(true);
        for key in all.iter().filter(|key| !self.0.keychain.is_held(&key.name)) {
            match self.0.keychain.get(&key.name).await {
                Ok(secret) => self.note_stored(key, secret.is_some())?,
                Err(problem) => keychain_problem = Some(problem),
            }
        }
        let status = |key: &Key| KeyStatus {
            name: key.name.to_string(),
            service: key.service.to_string(),
            url: key.url,
            source: self.key_source(key),
        };
        Ok(KeyList { keys: all.iter().map(status).collect(), keychain_problem })
    }

    /// Fails with the code `keychain` where there is none: offer `until_quit` then.
    pub async fn set_key(&self, name: String, value: String, keep: Keep) -> Result<()> {
        let key = &self.find_key(&name)?;
        let value = value.trim_start_matches('\u{feff}').trim().trim_matches(['"', '\'']);
        let value = value.strip_prefix("Bearer ").unwrap_or(value);
        if value.is_empty()
            || value.len() > MAX_KEY_BYTES
            || !value.chars().all(|c| c.is_ascii_graphic())
        {
            return Err(Problem::invalid(
                "That is not a key: it is empty, too long, or has spaces or unusual characters.",
                "Copy it again, with nothing around it.",
            ));
        }
        self.keeping_provider(async {
            self.keep_secret(&key.name, Secret::new(value), keep).await?;
            if keep == Keep::Keychain { self.note_stored(key, true) } else { Ok(()) }
        })
        .await?;
        self.0.events.emit(Event::SettingsChanged);
        Ok(())
    }

    /// Takes the keys in a `.env` file into the keychain, and reports on each variable. A key that is stored already stays.
    pub async fn import_keys_from(&self, path: &Path) -> Result<Vec<ImportedKey>> {
        let missing = || Problem::no_file(path);
        let variables = Env::read(path)?.ok_or_else(missing)?;
        self.list_keys().await?.keychain_problem.map_or(Ok(()), Err)?;
        let mut report = Vec::new();
        for (name, value) in variables {
            let is_placeholder =
                pattern!(r"(?i)^$|^<|^your[_ -]|[_-]here$|xxxxx|\.\.\.$").is_match(value.trim());
            let why_not = match self
                .keys(false)
                .into_iter()
                .find(|key| key.name.eq_ignore_ascii_case(&name))
            {
                None => Some("It is not one of Errand's keys.".to_owned()),
                Some(_) if is_placeholder => Some("It is empty, or only a placeholder.".to_owned()),
                Some(key) if self.state().stored_keys.contains(&*key.name) => {
                    Some("The keychain has one already.".to_owned())
                }
                Some(_) => self
                    .set_key(name.clone(), value, Keep::Keychain)
                    .await
                    .err()
                    .map(|problem| problem.message),
            };
            report.push(ImportedKey { name, why_not });
        }
        Ok(report)
    }

    /// The same, for a file that the user picks. None if they cancel.
    pub(crate) async fn import_keys(&self) -> Result<Option<Vec<ImportedKey>>> {
        match self.0.host.pick_file().await {
            Some(path) => self.import_keys_from(&path).await.map(Some),
            None => Ok(None),
        }
    }

    pub async fn remove_key(&self, name: String) -> Result<()> {
        let key = &self.find_key(&name)?;
        self.keeping_provider(async {
            self.0.keychain.remove(&key.name).await?;
            self.note_stored(key, false)
        })
        .await?;
        self.0.events.emit(Event::SettingsChanged);
        Ok(())
    }

    pub(crate) async fn keep_secret(&self, entry: &str, secret: Secret, keep: Keep) -> Result<()> {
        match keep {
            Keep::Keychain => self.0.keychain.set(entry, &secret).await?,
            Keep::UntilQuit => self.0.keychain.hold(entry, secret),
        }
        Ok(())
    }

    /// Tells without opening the keychain.
    pub(crate) fn key_source(&self, key: &Key) -> Option<KeySource> {
        if self.0.env.get(&key.name).is_some() {
            Some(KeySource::Environment)
        } else if self.0.keychain.is_held(&key.name) {
            Some(KeySource::UntilQuit)
        } else {
            self.state().stored_keys.contains(&*key.name).then_some(KeySource::Keychain)
        }
    }

    pub(crate) async fn key(&self, key: &Key) -> Result<Option<Secret>> {
        match self.key_source(key) {
            Some(KeySource::Environment) => Ok(self.0.env.secret(&key.name)),
            Some(_) => self.0.keychain.get(&key.name).await,
            None => Ok(None),
        }
    }

    /// Makes the keys in the environment known to redaction before any text can carry one.
    pub(crate) fn guard_keys(&self) {
        self.keys(false).iter().for_each(|key| drop(self.0.env.secret(&key.name)));
    }

    fn keys(&self, in_use_only: bool) -> Vec<Key> {
        HOSTED.into_iter().chain(self.optional_keys(in_use_only)).collect()
    }

    /// What was typed stays out of the message, in case it was the key itself.
    fn find_key(&self, name: &str) -> Result<Key> {
        let all = self.keys(false);
        all.iter()
            .find(|key| key.name.eq_ignore_ascii_case(name) || key.alias.eq_ignore_ascii_case(name))
            .cloned()
            .ok_or_else(|| {
                let names: Vec<&str> = all.iter().map(|key| &*key.name).collect();
                Problem::new(
                    Code::NotFound,
                    "Errand has no key of that name.",
                    format!("Use one of {}.", names.join(", ")),
                )
            })
    }

    fn note_stored(&self, key: &Key, is_stored: bool) -> Result<()> {
        self.edit_state(|state| {
            state.stored_keys.remove(&*key.name);
            state.stored_keys.extend(is_stored.then(|| key.name.to_string()));
        })
    }
}
