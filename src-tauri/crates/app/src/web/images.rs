//! Images that a reply links to. The page can't reach the network, and asks for one only on a click.

use std::time::Duration;

use base64::Engine;
use base64::prelude::BASE64_STANDARD;
use errand_documents::image;
use errand_platform::{Http, read_body};
use errand_problem::{Code, Problem, Result};
use reqwest::Method;
use url::Url;

use super::WebServices;
use crate::attachments::MAX_IMAGE_BYTES;

const SERVICE: &str = "the image's server";
const TIMEOUT: Duration = Duration::from_secs(30);
const MOST_REDIRECTS: usize = 5;

impl WebServices {
    /// Returns it as a `data:` URL.
    pub(crate) async fn load_image(&self, url: String) -> Result<String> {
        self.config.settings()?;
        let failure = |what: &str| {
            Problem::new(
                Code::Service,
                format!("The image {what}."),
                "Open its address in the browser instead.",
            )
        };
        let mut next = Url::parse(url.trim()).ok();
        let is_local = next.as_ref().is_some_and(Http::is_loopback);
        for _ in 0..=MOST_REDIRECTS {
            // A click on a remote image is no consent to a request to this computer.
            let url = next.filter(|url| {
                matches!(url.scheme(), "http" | "https") && (is_local || !Http::is_loopback(url))
            });
            let url = url.ok_or_else(|| failure("is not at a web address"))?;
            let response = self
                .config
                .http()
                .request(Method::GET, &url)?
                .timeout(TIMEOUT)
                .send()
                .await
                .map_err(|error| Http::explain(SERVICE, error))?;
            if response.status().is_redirection() {
                next = response
                    .headers()
                    .get("location")
                    .and_then(|place| url.join(place.to_str().ok()?).ok());
                continue;
            }
            if !response.status().is_success() {
                return Err(failure(&format!(
                    "could not be had (HTTP {})",
                    response.status().as_u16()
                )));
            }
            let bytes = read_body(SERVICE, response, MAX_IMAGE_BYTES).await?;
            let kind =
                image::mime_type(&bytes).ok_or_else(|| failure("is no PNG, JPEG, GIF or WebP"))?;
            return Ok(format!("data:{kind};base64,{}", BASE64_STANDARD.encode(bytes)));
        }
        Err(failure("keeps redirecting"))
    }
}
