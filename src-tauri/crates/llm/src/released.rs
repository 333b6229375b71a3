//! Names from earlier releases, which keep working.

#![allow(deprecated, reason = "these are the deprecated names")]

use std::sync::Arc;

use async_trait::async_trait;
use errand_agent::{Chunk, Completion, Limits, Model, Request};
use errand_problem::Result;

/// The earlier name of [`KnownQuirks`]. Rust can't mark a trait's alias as deprecated.
pub use crate::KnownQuirks as Notebook;
use crate::{Choice, Dialect, Endpoint, KeyCheck, KnownQuirks, ProviderModel, RetryPolicy};

#[deprecated = "use `RetryPolicy`"]
pub type Patience = RetryPolicy;

#[deprecated = "use `ProviderModel`"]
pub struct OpenAiModel {
    pub dialect: Dialect,
    pub patience: RetryPolicy,
    pub notebook: Arc<dyn KnownQuirks>,
    model: ProviderModel,
}

impl OpenAiModel {
    pub fn new(endpoint: Endpoint, choice: Choice) -> Self {
        let model = ProviderModel::new(endpoint, choice);
        let notebook = model.quirks.clone();
        Self { dialect: model.dialect, patience: model.retry_policy, notebook, model }
    }

    pub async fn check_key(&self) -> KeyCheck {
        self.current().check_key().await
    }

    fn current(&self) -> ProviderModel {
        let mut model = self.model.clone();
        (model.dialect, model.retry_policy, model.quirks) =
            (self.dialect, self.patience, self.notebook.clone());
        model
    }
}

#[async_trait]
impl Model for OpenAiModel {
    async fn complete(
        &self,
        request: Request<'_>,
        emit: &(dyn Fn(Chunk) + Sync),
    ) -> Result<Completion> {
        self.current().complete(request, emit).await
    }

    async fn limits(&self) -> Option<Limits> {
        self.current().limits().await
    }
}
