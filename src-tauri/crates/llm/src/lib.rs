//! A [`Model`](errand_agent::Model) for NVIDIA NIM and every other OpenAI-compatible endpoint.

mod assembler;
mod body;
mod content;
mod endpoint;
mod failure;
mod history;
mod key_check;
mod leaks;
mod mend;
mod model;
mod notebook;
mod ollama;
mod overlap;
mod probe;
mod schema;
mod stream;
#[cfg(test)]
mod tests;
mod think;
mod too_large;
mod trials;
mod walk;

pub use body::Dialect;
pub use endpoint::Endpoint;
pub use key_check::KeyCheck;
pub use model::{OpenAiModel, Patience};
pub use notebook::{Lessons, ModelSettings, Notebook};
pub use walk::Choice;
