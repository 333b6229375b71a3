//! Servers' settings, and the `mcp.json` that holds them.

mod entry;
mod file;
mod variables;

use std::collections::BTreeMap;
use std::time::Duration;

use serde::{Deserialize, Serialize};
use ts_rs::TS;

pub use file::{Entry, ServerFile};
pub(crate) use variables::expand;
pub use variables::{SecretReference, looks_secret};

const DEFAULT_TIMEOUT: Duration = Duration::from_secs(60);

#[derive(Debug, Clone, PartialEq)]
#[non_exhaustive]
pub struct ServerConfig {
    pub transport: Transport,
    pub disabled: bool,
    /// If set, only these tools are offered.
    pub include_tools: Option<Vec<String>>,
    pub exclude_tools: Vec<String>,
    /// For starting and for each request. Progress resets it.
    pub timeout: Duration,
}

/// How to reach a server. Its strings may hold `${…}` references, which are filled in when it starts.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize, TS)]
#[serde(tag = "type", rename_all = "snake_case")]
#[ts(rename = "ServerTransport")]
pub enum Transport {
    Stdio { command: String, args: Vec<String>, env: BTreeMap<String, String>, cwd: Option<String> },
}

impl ServerConfig {
    pub fn new(transport: Transport) -> Self {
        Self {
            transport,
            disabled: false,
            include_tools: None,
            exclude_tools: Vec::new(),
            timeout: DEFAULT_TIMEOUT,
        }
    }

    pub fn stdio(
        command: impl Into<String>,
        args: impl IntoIterator<Item = impl Into<String>>,
    ) -> Self {
        let args = args.into_iter().map(Into::into).collect();
        Self::new(Transport::Stdio {
            command: command.into(),
            args,
            env: BTreeMap::new(),
            cwd: None,
        })
    }

    pub(crate) fn offers(&self, tool: &str) -> bool {
        let is_in = |names: &Vec<String>| names.iter().any(|name| name == tool);
        self.include_tools.as_ref().is_none_or(is_in) && !is_in(&self.exclude_tools)
    }
}

impl Transport {
    /// The named values that may be secrets: a command's environment.
    pub fn values_mut(&mut self) -> &mut BTreeMap<String, String> {
        match self {
            Self::Stdio { env, .. } => env,
        }
    }
}
