//! Tools that touch nothing, and so run in the agent's own process.

mod calculator;
mod clock;

use async_trait::async_trait;
use errand_agent::{Arguments, CallContext, Tool, ToolRegistry, ToolResult, ToolSpec};
use errand_platform::blocking;
use errand_problem::Result;
use schemars::JsonSchema;
use serde::de::DeserializeOwned;

pub use calculator::Calculation;
pub use clock::LocalTime;

use crate::{Card, schema};

/// Adds `calculator` and `current_time`.
pub fn register(registry: &mut ToolRegistry) {
    registry.register(Native::new(
        "calculator",
        "Calculate a math expression.",
        calculator::calculate,
    ));
    registry.register(Native::new(
        "current_time",
        "Get the current time in a time zone.",
        clock::now,
    ));
}

struct Native<A, C> {
    spec: ToolSpec,
    run: fn(A) -> Result<C>,
}

impl<A: JsonSchema, C> Native<A, C> {
    fn new(name: &str, description: &str, run: fn(A) -> Result<C>) -> Self {
        Self {
            spec: ToolSpec::new(name, description, schema::input::<A>().into()).read_only(),
            run,
        }
    }
}

#[async_trait]
impl<A: DeserializeOwned + 'static, C: Into<Card> + 'static> Tool for Native<A, C> {
    fn spec(&self) -> &ToolSpec {
        &self.spec
    }

    fn spec_for_model(&self) -> ToolSpec {
        schema::spec_for_model(&self.spec)
    }

    async fn call(&self, arguments: Arguments, _context: &CallContext) -> ToolResult {
        let run = self.run;
        let card = blocking(move || run(schema::parse(arguments)?).map(Into::<Card>::into)).await;
        card.map_or_else(ToolResult::from, ToolResult::from)
    }
}
