//! Map images for the page.

use errand_problem::{Code, Problem, Result};
use errand_toolbox::{Service, static_map};

use super::WebServices;

pub(super) const TILE_CACHE_BYTES: u64 = 200 << 20;

impl WebServices {
    /// A PNG, for `/tiles/Z/X/Y.png` or `/google?markers=LABEL,LATITUDE,LONGITUDE;…[&view=LATITUDE,LONGITUDE,ZOOM]`.
    pub async fn map_image(&self, path: &str, query: &str) -> Result<Vec<u8>> {
        let parameter = |name| {
            url::form_urlencoded::parse(query.as_bytes())
                .find(|(key, _)| key == name)
                .map(|(_, value)| value.into_owned())
        };
        match (path.strip_prefix("/tiles/"), path, parameter("markers")) {
            (Some(tile), ..) => self.tiles.tile(tile, &self.for_call(&[]).await?).await,
            (_, "/google", Some(markers)) => {
                static_map(
                    &markers,
                    parameter("view").as_deref(),
                    &self.for_call(&[Service::GooglePlaces]).await?,
                )
                .await
            }
            _ => Err(Problem::new(Code::NotFound, "There is no such map.", "Reload the card.")),
        }
    }
}
