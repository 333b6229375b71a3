//! What clients borrow from the program around them.

use std::path::PathBuf;
use std::sync::Arc;

use errand_platform::{Env, Http, Keychain};
use errand_problem::Result;

type Opener = dyn Fn(&str) -> Result<()> + Send + Sync;

/// The default is enough for a server that needs no variables or secrets.
#[derive(Clone, Default)]
#[non_exhaustive]
pub struct Services {
    /// The values of `${NAME}` in a server's settings.
    pub env: Env,
    /// The values of `${keychain:NAME}`.
    pub keychain: Option<Arc<Keychain>>,
    pub http: Http,
    /// A folder in which to remember each server's tools, protocol and log.
    pub cache: Option<PathBuf>,
    /// Called when a server's state or tools change.
    pub on_change: Option<Arc<dyn Fn() + Send + Sync>>,
    /// The folders that servers are told they may work in.
    pub roots: Option<Arc<dyn Fn() -> Vec<PathBuf> + Send + Sync>>,
    /// Opens a sign-in page in the browser.
    pub open_url: Option<Arc<Opener>>,
}

impl Services {
    pub(crate) fn changed(&self) {
        if let Some(on_change) = &self.on_change {
            on_change();
        }
    }
}
