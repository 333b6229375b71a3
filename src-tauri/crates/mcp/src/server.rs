//! What lasts of one server from one connection to the next.

use std::sync::{Arc, OnceLock};
use std::time::Instant;

use parking_lot::Mutex;
use tokio_util::sync::CancellationToken;

use crate::log::Log;
use crate::memory::Memory;
use crate::oauth::Authorizer;
use crate::{ServerConfig, Services, Transport};

pub(crate) struct Server {
    pub(crate) name: String,
    pub(crate) config: ServerConfig,
    pub(crate) services: Services,
    pub(crate) log: Log,
    pub(crate) memory: Mutex<Memory>,
    pub(crate) closing: CancellationToken,
    /// None for a command.
    pub(crate) authorizer: Option<Arc<Authorizer>>,
    /// Until when chats wait for its first list of tools.
    pub(crate) first_wait_ends: OnceLock<Instant>,
}

impl Server {
    pub(crate) fn new(name: &str, config: ServerConfig, services: Services) -> Self {
        let mut memory = Memory::load(name, &config.transport, &services);
        let authorizer = match &config.transport {
            Transport::Remote { url, .. } => {
                Some(Arc::new(Authorizer::new(name, url, services.clone())))
            }
            Transport::Stdio { .. } => None,
        };
        Self {
            authorizer,
            name: name.to_owned(),
            config,
            services,
            log: Log::from_lines(std::mem::take(&mut memory.log)),
            memory: Mutex::new(memory),
            closing: CancellationToken::new(),
            first_wait_ends: OnceLock::new(),
        }
    }

    pub(crate) async fn remember(&self) {
        let mut memory = self.memory.lock().clone();
        memory.log = self.log.lines();
        memory.save(&self.name, &self.services).await;
    }
}
