//! How Errand is set up, gathered from the owners: for a window to draw itself, and for `errand doctor`.

mod doctor;

use errand_problem::{Problem, Result};
use serde::Serialize;
use ts_rs::TS;

use crate::config::Config;
use crate::history::History;
use crate::host::Theme;
use crate::keys::Keys;
use crate::providers::{ProviderView, Providers};
use crate::servers::Servers;
use crate::web::WebServices;
pub use doctor::{Check, Verdict};

#[derive(Debug, Clone, PartialEq, Serialize, TS)]
#[non_exhaustive]
pub struct AppStatus {
    pub version: &'static str,
    /// No model is set up, and the user has not yet chosen to go on without one.
    pub first_run: bool,
    /// The provider for new chats. None only while `problem` is set.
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

#[derive(Clone)]
pub struct Health {
    config: Config,
    keys: Keys,
    history: History,
    providers: Providers,
    servers: Servers,
    web: WebServices,
}

impl Health {
    pub(crate) fn new(
        config: &Config,
        keys: &Keys,
        history: &History,
        providers: &Providers,
        servers: &Servers,
        web: &WebServices,
    ) -> Self {
        Self {
            config: config.clone(),
            keys: keys.clone(),
            history: history.clone(),
            providers: providers.clone(),
            servers: servers.clone(),
            web: web.clone(),
        }
    }

    /// Opens neither the keychain nor the network.
    pub async fn status(&self) -> Result<AppStatus> {
        let read = self.config.settings().and_then(|settings| {
            Ok((self.providers.default_provider(&settings)?, self.config.max_rounds(&settings)?))
        });
        let problem = read.as_ref().err().cloned();
        let (provider, max_rounds) = read.ok().unzip();
        Ok(AppStatus {
            version: env!("CARGO_PKG_VERSION"),
            history_to_import: self
                .history
                .history_to_import()
                .filter(|_| !self.config.state().has_imported_offer)
                .map(|path| path.display().to_string()),
            zoom: self.config.zoom(),
            theme: self.config.theme(),
            first_run: !self.config.state().setup_done
                && provider.as_ref().is_some_and(|provider| !provider.is_set_up),
            provider,
            problem,
            warning: self.config.settings_warning(),
            offline: self.config.http().is_offline(),
            offline_from_env: self.config.variables().flag("ERRAND_OFFLINE").is_some(),
            max_rounds: max_rounds.unwrap_or(errand_agent::DEFAULT_MAX_ROUNDS),
            workspace: self.config.workspace().display().to_string(),
            config_folder: self.config.paths().config.display().to_string(),
            data_folder: self.config.paths().data.display().to_string(),
        })
    }
}
