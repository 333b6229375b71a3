//! A [`Model`](errand_agent::Model) for NVIDIA NIM and every other OpenAI-compatible endpoint.

mod assembler;
mod endpoint;
mod failure;
mod history;
mod model;
mod stream;
#[cfg(test)]
mod tests;
mod think;

pub use endpoint::Endpoint;
pub use model::{Choice, KeyCheck, OpenAiModel};
