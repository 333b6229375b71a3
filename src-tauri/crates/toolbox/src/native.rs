//! Tools that touch nothing, and so run in the agent's own process.

use errand_agent::ToolRegistry;

use crate::tools;
pub use crate::tools::{Calculation, LocalTime};

/// Adds `calculator` and `current_time`.
pub fn register(registry: &mut ToolRegistry) {
    tools::native().into_iter().for_each(|tool| registry.register(tool));
}
