//! The web services behind the built-in tools, and the user's choices about them.

use std::time::Duration;

use errand_problem::{Code, Problem, Result};
use errand_toolbox::{Service, Source, Units, Web};
use serde::{Deserialize, Serialize};
use ts_rs::TS;
use url::Url;

use crate::App;
use crate::keys::{self, Key};
use crate::settings::Settings;

static KEYS: [(Service, Key); 4] = [
    (Service::Serper, keys::SERPER),
    (Service::Tavily, keys::TAVILY),
    (Service::WeatherApi, keys::WEATHER_API),
    (Service::GooglePlaces, keys::GOOGLE_MAPS),
];
const TOOLS: [&str; 3] = ["find_locations", "get_weather", "web_search"];
/// Under the timeout of the call that carries it, even for a tool that makes three requests.
const TIMEOUT_SECONDS: std::ops::RangeInclusive<f64> = 0.1..=19.0;
const MAX_PLACE_CHARS: usize = 200;

/// Google's terms restrict storing the details of places.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Serialize, Deserialize, TS)]
#[serde(rename_all = "snake_case")]
#[non_exhaustive]
pub enum GooglePlaces {
    /// Store only the query and the places' ids.
    #[default]
    Ids,
    /// Store everything, for a user whose agreement allows it.
    Details,
    /// Stay with OpenStreetMap.
    Off,
}

#[derive(Debug, Clone, PartialEq, Eq, Serialize, TS)]
#[non_exhaustive]
pub struct Preferences {
    /// What "near me" means.
    pub home_location: Option<String>,
    /// Those in force, which cards should use.
    pub units: Units,
    pub units_follow_locale: bool,
    pub searxng_url: Option<String>,
    pub google_places: GooglePlaces,
    /// Besides the workspace.
    pub granted_folders: Vec<String>,
}

#[derive(Debug, Clone, PartialEq, Eq, Serialize, TS)]
#[non_exhaustive]
pub struct ToolService {
    pub tool: &'static str,
    pub in_use: Source,
    pub terms: &'static str,
    /// The names of the keys that this tool can use, the preferred one first.
    pub keys: Vec<&'static str>,
}

impl App {
    pub async fn preferences(&self) -> Result<Preferences> {
        let settings = self.settings()?;
        let units = self.units(&settings);
        let Settings { home_location, searxng_url, google_places, granted_folders, .. } = settings;
        Ok(Preferences {
            home_location,
            units,
            units_follow_locale: settings.units.is_none(),
            searxng_url,
            google_places,
            granted_folders,
        })
    }

    /// An address, a town or `latitude,longitude`. An empty one clears it.
    pub async fn set_home_location(&self, place: String) -> Result<()> {
        if place.chars().count() > MAX_PLACE_CHARS {
            return Err(Problem::invalid(
                format!("The place is longer than {MAX_PLACE_CHARS} characters."),
                "Shorten it.",
            ));
        }
        Web::check_coordinates(&place)?;
        self.set_setting(&["home_location"], Some(place.trim()).filter(|place| !place.is_empty()))
    }

    /// None follows the locale.
    pub(crate) async fn set_units(&self, units: Option<Units>) -> Result<()> {
        self.set_setting(&["units"], serde_json::json!(units).as_str())
    }

    /// An empty URL clears it.
    pub(crate) async fn set_searxng_url(&self, url: String) -> Result<()> {
        let url = url.trim().trim_end_matches('/').trim_end_matches("/search");
        let is_plain = |url: Url| {
            matches!(url.scheme(), "http" | "https")
                && url.query().is_none()
                && url.password().is_none()
        };
        if !url.is_empty() && !Url::parse(url).is_ok_and(is_plain) {
            return Err(Problem::invalid(
                "That is not the address of a SearXNG instance.",
                "Write it like http://localhost:8080.",
            ));
        }
        self.set_setting(&["searxng_url"], Some(url).filter(|url| !url.is_empty()))
    }

    pub async fn set_google_places(&self, choice: GooglePlaces) -> Result<()> {
        self.set_setting(&["google_places"], serde_json::json!(choice).as_str())
    }

    /// Which service each tool uses now. It opens neither the keychain nor the network.
    pub async fn list_services(&self) -> Result<Vec<ToolService>> {
        let settings = self.settings()?;
        let mut web = self.web(&[]).await?;
        web.keys = self
            .keys_in_use(Service::ALL, &settings)
            .map(|(service, _)| (*service, String::new()))
            .collect();
        let view = |tool| {
            let service = web.service_for(tool)?;
            let keys = KEYS
                .iter()
                .filter(|(service, _)| Service::for_tool(tool).contains(service))
                .map(|(_, key)| &*key.name)
                .collect();
            Some(ToolService { tool, in_use: service.source(), terms: service.terms(), keys })
        };
        Ok(TOOLS.into_iter().filter_map(view).collect())
    }

    /// Makes a small real call to the service that this tool uses.
    pub async fn test_service(&self, tool: String) -> Result<()> {
        let web = self.web(Service::for_tool(&tool)).await?;
        let service = web.service_for(&tool).ok_or_else(|| {
            Problem::invalid(format!("`{tool}` uses no service."), "Choose a tool that does.")
        })?;
        web.probe(service).await?;
        if service == Service::GooglePlaces { web.probe(Service::GoogleMaps).await } else { Ok(()) }
    }

    /// The settings for a call, with the keys of these services only.
    pub(crate) async fn web(&self, services: &[Service]) -> Result<Web> {
        let settings = self.settings()?;
        let mut web = Web::default();
        for (service, key) in self.keys_in_use(services, &settings).collect::<Vec<_>>() {
            web.keys
                .extend(self.key(key).await?.map(|secret| (*service, secret.expose().to_owned())));
        }
        web.addresses.extend(settings.searxng_url.clone().map(|url| (Service::Searxng, url)));
        web.addresses.extend(Service::ALL.iter().filter_map(|service| {
            Some((*service, self.0.env.get(&service.variable())?.to_owned()))
        }));
        web.timeout = settings.service_timeout_seconds.map(timeout).transpose()?;
        (web.offline, web.units, web.home_location) =
            (self.0.http.is_offline(), self.units(&settings), settings.home_location);
        Ok(web)
    }

    fn keys_in_use(
        &self,
        services: &[Service],
        settings: &Settings,
    ) -> impl Iterator<Item = &'static (Service, Key)> {
        let is_declined = |service: &Service| {
            *service == Service::GooglePlaces && settings.google_places == GooglePlaces::Off
        };
        KEYS.iter().filter(move |(service, key)| {
            services.contains(service) && !is_declined(service) && self.key_source(key).is_some()
        })
    }

    pub(crate) fn units(&self, settings: &Settings) -> Units {
        settings.units.unwrap_or_else(|| {
            let variable = ["LC_ALL", "LC_MEASUREMENT", "LANG"]
                .into_iter()
                .find_map(|name| self.0.env.get(name));
            let locale = variable.or(errand_platform::locale()).unwrap_or_default();
            let is_imperial =
                locale.split(['_', '-', '.', '@']).any(|part| ["US", "LR", "MM"].contains(&part));
            if is_imperial { Units::Imperial } else { Units::Metric }
        })
    }
}

fn timeout(seconds: f64) -> Result<Duration> {
    let fix = format!(
        "Choose a number from {} to {} in settings.toml.",
        TIMEOUT_SECONDS.start(),
        TIMEOUT_SECONDS.end()
    );
    let refusal =
        || Problem::new(Code::Config, format!("service_timeout_seconds can't be {seconds}."), fix);
    TIMEOUT_SECONDS.contains(&seconds).then(|| Duration::from_secs_f64(seconds)).ok_or_else(refusal)
}
