//! Finding model servers on this computer.

use std::time::Duration;

use errand_llm::Endpoint;
use errand_platform::Http;
use errand_problem::Result;
use futures::future::join_all;
use serde::Serialize;
use ts_rs::TS;
use url::Url;

use super::{ProviderView, Providers};
use crate::config::OLD_LLAMA_CPP_BASE;

const TIMEOUT: Duration = Duration::from_secs(2);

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

impl Providers {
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
            let endpoint = Endpoint::new(&view.name, base, None, self.config.http().clone());
            let models =
                errand_platform::awake::timeout(TIMEOUT, endpoint.models()).await.ok()?.ok()?;
            Some(LocalServer {
                provider: view.id,
                name: view.name,
                base_url: endpoint.base.into(),
                models,
            })
        };
        Ok(join_all(places.into_iter().map(look)).await.into_iter().flatten().collect())
    }
}
