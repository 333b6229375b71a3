//! What a long call can tell its client, and learn from it.

use std::panic::{RefUnwindSafe, UnwindSafe};
use std::sync::Arc;

use errand_agent::Progress;
use tokio_util::sync::CancellationToken;

#[derive(Clone, Default)]
pub(crate) struct Client {
    pub(crate) stop: CancellationToken,
    pub(crate) on_progress: Option<Arc<dyn Fn(Progress) + Send + Sync>>,
}

// `Scope` holds one, and was released with these.
impl UnwindSafe for Client {}
impl RefUnwindSafe for Client {}

impl Client {
    pub(crate) fn report(&self, progress: Progress) {
        if let Some(on_progress) = &self.on_progress {
            on_progress(progress);
        }
    }
}
