//! Map images for the page.

use errand_problem::{Code, Problem, Result};
use errand_toolbox::{Service, static_map};

use crate::App;

pub(crate) const TILE_CACHE_BYTES: u64 = 200 << 20;

impl App {
    /// A PNG, for `/tiles/Z/X/Y.png` or `/google?markers=LABEL,LATITUDE,LONGITUDE;…[&view=LATITUDE,LONGITUDE,ZOOM]`.
    pub async fn map_image(&self, path: &str, query: &str) -> Result<Vec<u8>> {
        let parameter = |name| {
            url::form_urlencoded::parse(query.as_bytes())
                .find(|(key, _)| key == name)
                .map(|(_, value)| value.into_owned())
        };
        match (path.strip_prefix("/tiles/"), path, parameter("markers")) {
            (Some(tile), ..) => self.0.tiles.tile(tile, &self.web(&[]).await?).await,
            (_, "/google", Some(markers)) => {
                static_map(
                    &markers,
                    parameter("view").as_deref(),
                    &self.web(&[Service::GooglePlaces]).await?,
                )
                .await
            }
            _ => Err(Problem::new(Code::NotFound, "There is no such map.", "Reload the card.")),
        }
    }
}
