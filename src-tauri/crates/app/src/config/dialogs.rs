//! Asking the host to confirm a change or to open a link.

use errand_problem::{Code, Problem, Result};
use url::Url;

use super::Config;
use crate::host::Confirmation;

impl Config {
    /// Opens an http, https or mailto link in the system's program for it.
    pub async fn open_link(&self, url: String) -> Result<()> {
        self.open_url(&url)
    }

    /// The one allowlist, for links in the page, a server's links and sign-in pages.
    pub(crate) fn open_url(&self, url: &str) -> Result<()> {
        let allowed = Url::parse(url.trim())
            .ok()
            .filter(|url| matches!(url.scheme(), "http" | "https" | "mailto"));
        let url = allowed.ok_or_else(|| {
            Problem::invalid(
                "Errand opens only web and mail links.",
                "Copy the address if you trust it.",
            )
        })?;
        self.host().open_url(url.as_str())
    }

    pub(crate) async fn confirm(
        &self,
        title: &str,
        text: String,
        action: &'static str,
    ) -> Result<()> {
        if self
            .0
            .host
            .confirm(Confirmation {
                title: format!("Errand: {title}"),
                text,
                action,
                is_requested: true,
            })
            .await
        {
            Ok(())
        } else {
            Err(Problem::new(Code::Declined, "You cancelled the change.", "Nothing was changed."))
        }
    }
}
