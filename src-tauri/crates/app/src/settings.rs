//! `settings.toml`. It is read at each use, so edits by hand apply at once, and a change keeps their comments.

use std::collections::BTreeMap;
use std::fmt::Display;
use std::num::NonZeroU32;
use std::ops::RangeInclusive;
use std::path::{Path, PathBuf};
use std::time::Duration;

use errand_llm::{ModelSettings, Patience};
use errand_platform::{files, pattern, redact, text::clip};
use errand_problem::{Code, Problem, Result};
use errand_toolbox::Units;
use serde::Deserialize;
use toml_edit::{DocumentMut, Item, Table, TableLike, Value};

use crate::{App, Event, GooglePlaces, ScriptSettings, Theme};

const CHOICES: [&str; 3] = ["units", "theme", "google_places"];
const MAX_KEY_CHARS: usize = 100;
const MAX_ROUNDS: RangeInclusive<u32> = 1..=10_000;

#[derive(Debug, Clone, Default, Deserialize)]
#[serde(default)]
pub(crate) struct Settings {
    pub(crate) provider: Option<String>,
    pub(crate) providers: BTreeMap<String, ProviderSettings>,
    pub(crate) offline: bool,
    pub(crate) theme: Theme,
    pub(crate) max_rounds: Option<u32>,
    pub(crate) home_location: Option<String>,
    pub(crate) units: Option<Units>,
    pub(crate) searxng_url: Option<String>,
    pub(crate) google_places: GooglePlaces,
    pub(crate) service_timeout_seconds: Option<f64>,
    pub(crate) granted_folders: Vec<String>,
    pub(crate) instructions: String,
    pub(crate) recent_messages: Option<RecentMessages>,
    pub(crate) model_titles: Option<bool>,
    pub(crate) retry: RetrySettings,
    pub(crate) backup_folder: Option<String>,
    pub(crate) scripts: ScriptSettings,
    /// Those in the file that mean nothing to this version. They stay there.
    #[serde(skip)]
    unknown_keys: Vec<String>,
}

#[derive(Debug, Clone, Copy, Deserialize)]
#[serde(untagged, expecting = "expected true, false or a number of messages")]
pub(crate) enum RecentMessages {
    Switch(bool),
    Count(NonZeroU32),
}

#[derive(Debug, Clone, Default, Deserialize)]
#[serde(default)]
pub(crate) struct RetrySettings {
    times: Option<u32>,
    first_pause_seconds: Option<f64>,
    silence_seconds: Option<f64>,
}

impl RetrySettings {
    pub(crate) fn patience(&self) -> Result<Patience> {
        let mut patience = Patience::default();
        let seconds = |name, value: Option<f64>, default: Duration| match value {
            Some(value) => in_range(name, value, 0.0..=3_600.0).map(Duration::from_secs_f64),
            None => Ok(default),
        };
        patience.retries = in_range("retry.times", self.times.unwrap_or(patience.retries), 0..=10)?;
        patience.backoff.first =
            seconds("retry.first_pause_seconds", self.first_pause_seconds, patience.backoff.first)?;
        patience.silence =
            seconds("retry.silence_seconds", self.silence_seconds, patience.silence)?;
        Ok(patience)
    }
}

pub(crate) fn in_range<T: PartialOrd + Display>(
    name: &str,
    value: T,
    range: RangeInclusive<T>,
) -> Result<T> {
    if range.contains(&value) {
        return Ok(value);
    }
    Err(Problem::new(
        Code::Config,
        format!("The setting {name} can't be {value}."),
        format!("Choose a number from {} to {}.", range.start(), range.end()),
    ))
}

#[derive(Debug, Clone, Default, Deserialize)]
#[serde(default)]
pub(crate) struct ProviderSettings {
    pub(crate) base_url: Option<String>,
    pub(crate) model: Option<String>,
    pub(crate) name: Option<String>,
    /// The user wants this local preset, though nothing else about it is set.
    pub(crate) added: bool,
    pub(crate) preferred: Option<Vec<String>>,
    pub(crate) models: BTreeMap<String, ModelSettings>,
}

impl App {
    pub async fn set_offline(&self, offline: bool) -> Result<()> {
        self.set_setting(&["offline"], offline.then_some(true))
    }

    /// Sets how many tool rounds a turn may take before it asks to go on.
    pub(crate) async fn set_max_rounds(&self, rounds: u32) -> Result<()> {
        self.set_setting(&["max_rounds"], Some(i64::from(check_rounds(rounds)?)))
    }

    pub(crate) fn max_rounds(&self, settings: &Settings) -> Result<u32> {
        check_rounds(
            self.0
                .options
                .max_rounds
                .or(settings.max_rounds)
                .unwrap_or(errand_agent::DEFAULT_MAX_ROUNDS),
        )
    }

    /// A damaged file is an error and not the defaults, which could send a key or a chat to the wrong place.
    pub(crate) fn settings(&self) -> Result<Settings> {
        let path = self.settings_path();
        let settings = parse(&files::read_config(&path)?.unwrap_or_default(), &path)?;
        self.0.http.set_offline(self.env()?.flag("ERRAND_OFFLINE").unwrap_or(settings.offline));
        Ok(settings)
    }

    /// Names the keys in the settings that have no effect, since one may be misspelt.
    pub fn settings_warning(&self) -> Option<Problem> {
        let keys = self.settings().ok()?.unknown_keys;
        let what = match &keys[..] {
            [] => return None,
            [key] => format!("the setting `{key}`, so it has"),
            keys => format!("the settings `{}`, so they have", keys.join("`, `")),
        };
        let fix = format!("Check the spelling in {}.", self.settings_path().display());
        Some(Problem::new(Code::Config, format!("Errand doesn't know {what} no effect."), fix))
    }

    /// None removes the setting.
    pub(crate) fn set_setting(&self, keys: &[&str], value: Option<impl Into<Value>>) -> Result<()> {
        let path = self.settings_path();
        files::edit_config(&path, |text| {
            parse(text, &path)?;
            let mut document: DocumentMut = text.parse().map_err(Problem::internal)?;
            set(document.as_table_mut(), keys, value.map(Into::into));
            let text = document.to_string();
            parse(&text, &path).map(|_| text)
        })?;
        // The watcher need not announce this change a second time.
        self.have_settings_changed();
        self.settings()?;
        self.0.events.emit(Event::SettingsChanged);
        Ok(())
    }

    /// Whether the file has changed since this was last asked.
    pub(crate) fn have_settings_changed(&self) -> bool {
        let now = self.settings_path().metadata().and_then(|file| file.modified()).ok();
        std::mem::replace(&mut *self.0.settings_seen.lock(), now) != now
    }

    fn settings_path(&self) -> PathBuf {
        self.0.paths.config.join("settings.toml")
    }
}

fn check_rounds(rounds: u32) -> Result<u32> {
    let fix = format!("Choose a number from {} to {}.", MAX_ROUNDS.start(), MAX_ROUNDS.end());
    if MAX_ROUNDS.contains(&rounds) {
        Ok(rounds)
    } else {
        Err(Problem::new(
            Code::Config,
            format!("A turn can't be limited to {rounds} tool rounds."),
            fix,
        ))
    }
}

fn parse(text: &str, path: &Path) -> Result<Settings> {
    let fault = |message: &str, span: Option<std::ops::Range<usize>>| {
        let line = span
            .and_then(|span| text.get(..span.start))
            .map(|before| format!(" on line {}", before.matches('\n').count() + 1));
        let message = format!(
            "The settings have an error{}: {}.",
            line.unwrap_or_default(),
            // A value in the wrong place may be a key.
            redact(&pattern!(r#"string ".*""#).replace(message.trim(), "text"))
        );
        Problem::new(Code::Config, message, format!("Correct it in {}.", path.display()))
    };
    let mut document =
        text.parse::<DocumentMut>().map_err(|error| fault(error.message(), error.span()))?;
    normalize(document.as_table_mut());
    let mut unknown_keys = Vec::new();
    let note_unknown = |key: serde_ignored::Path| {
        unknown_keys.push(clip(&redact(&key.to_string()), MAX_KEY_CHARS))
    };
    let read =
        serde_ignored::deserialize(toml_edit::de::Deserializer::from(document), note_unknown);
    let settings: Settings = read.map_err(|error| {
        // Only the text as it was written knows its lines.
        let as_written = toml_edit::de::from_str::<Settings>(text)
            .err()
            .filter(|written| written.message() == error.message());
        fault(error.message(), as_written.and_then(|written| written.span()))
    })?;
    for (model, own) in settings.providers.values().flat_map(|provider| &provider.models) {
        own.check().map_err(|problem| {
            fault(
                &format!("for {model}: {} {}", problem.message, problem.fix.trim_end_matches('.')),
                None,
            )
        })?;
    }
    Ok(Settings { unknown_keys, ..settings })
}

/// Lower-cases the keys, except those of a model's extra fields, and the values that are one of a few words.
fn normalize(table: &mut dyn TableLike) {
    let keys: Vec<String> = table.iter().map(|(key, _)| key.to_owned()).collect();
    for key in keys {
        if let Some(mut item) = table.remove(&key) {
            if let Some(inner) =
                item.as_table_like_mut().filter(|_| !key.eq_ignore_ascii_case("extra"))
            {
                normalize(inner);
            }
            if let Some(word) =
                item.as_str().filter(|_| CHOICES.contains(&key.to_lowercase().as_str()))
            {
                item = toml_edit::value(word.trim().to_lowercase());
            }
            table.insert(&key.to_lowercase(), item);
        }
    }
}

fn set(table: &mut dyn TableLike, keys: &[&str], value: Option<Value>) {
    let Some((wanted, rest)) = keys.split_first() else { return };
    let key = table
        .iter()
        .map(|(key, _)| key)
        .find(|key| key.eq_ignore_ascii_case(wanted))
        .unwrap_or(wanted)
        .to_owned();
    match (rest.is_empty(), value) {
        (true, None) => drop(table.remove(&key)),
        (true, Some(mut value)) => {
            let item = table.entry(&key).or_insert(Item::None);
            if let Some(old) = item.as_value() {
                *value.decor_mut() = old.decor().clone();
            }
            *item = Item::Value(value);
        }
        (false, value) => {
            let mut section = Table::new();
            section.set_implicit(true);
            if let Some(inner) =
                table.entry(&key).or_insert(Item::Table(section)).as_table_like_mut()
            {
                set(inner, rest, value);
            }
        }
    }
}
