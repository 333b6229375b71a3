//! What a window needs to know to draw itself.

use errand_problem::{Problem, Result};
use serde::{Deserialize, Serialize};
use ts_rs::TS;

use crate::settings::in_range;
use crate::{App, Event, ProviderView};

const ZOOM: std::ops::RangeInclusive<f64> = 0.5..=3.0;

#[derive(Debug, Clone, PartialEq, Serialize, TS)]
#[non_exhaustive]
pub struct AppStatus {
    pub version: &'static str,
    /// No model is set up, and the user has not yet chosen to go on without one.
    pub first_run: bool,
    /// The provider for new messages. None only while `problem` is set.
    pub provider: Option<ProviderView>,
    /// Why the settings can't be read. History still opens.
    pub problem: Option<Problem>,
    /// What is wrong with settings that can be read all the same.
    pub warning: Option<Problem>,
    pub offline: bool,
    /// `ERRAND_OFFLINE` decides, and the switch has no effect.
    pub offline_from_env: bool,
    pub max_rounds: u32,
    pub workspace: String,
    /// The folder of `settings.toml`, `mcp.json` and `.env`.
    pub config_folder: String,
    /// The folder of the history and the logs.
    pub data_folder: String,
    /// Another app's history that `DATABASE_URL` names, until it has been imported.
    pub history_to_import: Option<String>,
    pub zoom: f64,
    pub theme: Theme,
}

#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Serialize, Deserialize, TS)]
#[serde(rename_all = "snake_case")]
#[non_exhaustive]
pub enum Theme {
    #[default]
    System,
    Light,
    Dark,
}

impl App {
    /// Opens neither the keychain nor the network.
    pub async fn status(&self) -> Result<AppStatus> {
        let read = self.settings().and_then(|settings| {
            Ok((self.active_provider(&settings)?, self.max_rounds(&settings)?))
        });
        let problem = read.as_ref().err().cloned();
        let (provider, max_rounds) = read.ok().unzip();
        Ok(AppStatus {
            version: env!("CARGO_PKG_VERSION"),
            history_to_import: self
                .history_to_import()
                .filter(|_| !self.state().has_imported_offer)
                .map(|path| path.display().to_string()),
            zoom: self.zoom(),
            theme: self.theme(),
            first_run: !self.state().setup_done
                && provider.as_ref().is_some_and(|provider| !provider.is_set_up),
            provider,
            problem,
            warning: self.settings_warning(),
            offline: self.0.http.is_offline(),
            offline_from_env: self.0.env.flag("ERRAND_OFFLINE").is_some(),
            max_rounds: max_rounds.unwrap_or(errand_agent::DEFAULT_MAX_ROUNDS),
            workspace: self.workspace().display().to_string(),
            config_folder: self.0.paths.config.display().to_string(),
            data_folder: self.0.paths.data.display().to_string(),
        })
    }

    /// The window's scale, as it was last set.
    pub fn zoom(&self) -> f64 {
        self.state().zoom.filter(|zoom| ZOOM.contains(zoom)).unwrap_or(1.0)
    }

    pub async fn set_zoom(&self, zoom: f64) -> Result<()> {
        self.0.host.set_zoom(in_range("zoom", zoom, ZOOM)?)?;
        self.edit_state(|state| state.zoom = Some(zoom))
    }

    /// With damaged settings it is the system's.
    pub fn theme(&self) -> Theme {
        self.settings().map(|settings| settings.theme).unwrap_or_default()
    }

    pub(crate) async fn set_theme(&self, theme: Theme) -> Result<()> {
        let name = serde_json::json!(theme);
        self.set_setting(&["theme"], name.as_str().filter(|_| theme != Theme::System))?;
        self.0.host.set_theme(theme);
        Ok(())
    }

    /// The first-run screen is not shown again.
    pub(crate) async fn finish_setup(&self) -> Result<()> {
        self.edit_state(|state| state.setup_done = true)?;
        self.0.events.emit(Event::SettingsChanged);
        Ok(())
    }
}
