//! The child that serves the built-in tools.

use std::time::Duration;

use errand_mcp::{McpClient, ServerConfig, ServerState, Services, Transport};

use super::Servers;
use crate::config::Config;

impl Servers {
    pub(crate) fn toolbox(&self) -> McpClient {
        self.toolbox.lock().clone()
    }

    /// Ends the child once its calls have ended. It keeps nothing between them, and the next one starts another.
    pub(crate) fn release_toolbox(&self) {
        let mut toolbox = self.toolbox.lock();
        if matches!(toolbox.state(), ServerState::Ready { .. }) {
            *toolbox = client(&self.config);
        }
    }
}

pub(super) fn client(config: &Config) -> McpClient {
    let (program, paths) = (config.program(), config.paths());
    // A new build has new tools, so its time is part of what the cached list is good for.
    let built = program.metadata().and_then(|metadata| metadata.modified()).ok();
    // It starts no programs, so the login shell needn't be asked for a PATH.
    let env =
        [("ERRAND_BUILD".to_owned(), format!("{built:?}")), ("PATH".to_owned(), String::new())]
            .into();
    let args = vec!["mcp".to_owned(), "--managed".to_owned()];
    let mut config = ServerConfig::new(Transport::Stdio {
        command: program.to_string_lossy().into_owned(),
        args,
        env,
        cwd: None,
    });
    // Longer than a document may take to read, so that its own message comes first.
    config.timeout = Duration::from_secs(90);
    let mut services = Services::default();
    services.cache = Some(paths.cache.join("toolbox"));
    McpClient::new("errand", config, services)
}
