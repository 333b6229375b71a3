//! How far a running call has come.

use serde::Serialize;
use ts_rs::TS;

#[derive(Debug, Clone, PartialEq, Serialize, TS)]
#[non_exhaustive]
pub struct Progress {
    pub done: f64,
    pub total: Option<f64>,
    pub message: Option<String>,
}

impl Progress {
    pub fn new(done: f64, total: Option<f64>, message: Option<String>) -> Self {
        Self { done, total, message }
    }
}
