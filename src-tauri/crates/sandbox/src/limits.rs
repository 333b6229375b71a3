//! What one run may use.

use errand_problem::{Code, Problem, Result};
use serde::{Deserialize, Serialize};
use ts_rs::TS;

#[derive(Debug, Clone, Copy, PartialEq, Serialize, Deserialize, TS)]
#[serde(default)]
#[non_exhaustive]
pub struct ScriptLimits {
    pub cpu_seconds: f64,
    pub memory_mib: u32,
    /// Waiting for the user is not counted.
    pub total_seconds: f64,
    pub calls: u32,
    /// For the logs and the returned value together, and again for what is stored.
    pub output_kib: u32,
    /// Of scripts that call scripts.
    pub depth: u32,
}

impl Default for ScriptLimits {
    fn default() -> Self {
        Self {
            cpu_seconds: 5.0,
            memory_mib: 64,
            total_seconds: 120.0,
            calls: 100,
            output_kib: 1_024,
            depth: 8,
        }
    }
}

#[derive(Debug, Clone, Copy, Serialize, Deserialize)]
pub(crate) enum Limit {
    Cpu,
    Memory,
    Time,
    Calls,
    Output,
    Stored,
    Depth,
}

impl ScriptLimits {
    pub fn check(&self) -> Result<()> {
        let ranges = [
            ("cpu_seconds", self.cpu_seconds, 0.1, 3_600.0),
            ("memory_mib", self.memory_mib.into(), 2.0, 4_096.0),
            ("total_seconds", self.total_seconds, 0.1, 86_400.0),
            ("calls", self.calls.into(), 0.0, 10_000.0),
            ("output_kib", self.output_kib.into(), 1.0, 16_384.0),
            ("depth", self.depth.into(), 1.0, 32.0),
        ];
        match ranges.into_iter().find(|(_, value, least, most)| !(least..=most).contains(&value)) {
            Some((name, value, least, most)) => Err(Problem::new(
                Code::Config,
                format!("The scripts' limit {name} can't be {value}."),
                format!("Choose a number from {least} to {most}."),
            )),
            None => Ok(()),
        }
    }

    pub(crate) fn output_bytes(&self) -> usize {
        (self.output_kib as usize) << 10
    }

    pub(crate) fn explain(&self, limit: Limit) -> String {
        let size = if self.output_kib.is_multiple_of(1_024) {
            format!("{} MiB", self.output_kib >> 10)
        } else {
            format!("{} KiB", self.output_kib)
        };
        let passed = match limit {
            Limit::Cpu => format!("CPU time limit of {} s", self.cpu_seconds),
            Limit::Memory => format!("memory limit of {} MiB", self.memory_mib),
            Limit::Time => format!("total time limit of {} s", self.total_seconds),
            Limit::Calls => format!("limit of {} tool calls", self.calls),
            Limit::Output => format!("output limit of {size}"),
            Limit::Stored => format!("storage limit of {size}"),
            Limit::Depth => format!("nesting limit of {} scripts deep", self.depth),
        };
        format!("The script passed its {passed}, and was ended.")
    }
}
