//! How often one operation may be tried again. Retries and reconnections add up, and never multiply.

use std::time::Duration;

use crate::ServerConfig;
use crate::fault::Remedy;

pub(crate) struct Budget<'a> {
    config: &'a ServerConfig,
    retries: u32,
    reconnections: u32,
    /// The connection was lost, and has not been made again.
    is_reconnecting: bool,
}

impl<'a> Budget<'a> {
    pub(crate) fn new(config: &'a ServerConfig) -> Self {
        Self { config, retries: 0, reconnections: 0, is_reconnecting: false }
    }

    pub(crate) fn connected(&mut self) {
        self.is_reconnecting = false;
    }

    /// Spends one more try and tells how long to wait before it, or none if there is to be none.
    pub(crate) fn spend(&mut self, remedy: Remedy) -> Option<Duration> {
        let (is_remote, backoff) = (self.config.transport.is_remote(), self.config.backoff);
        match remedy {
            Remedy::Reconnect if self.reconnections < self.config.reconnect_attempts => {
                (self.reconnections, self.is_reconnecting) = (self.reconnections + 1, true);
                Some(Duration::ZERO)
            }
            Remedy::Retry(after)
                if self.is_reconnecting && self.reconnections < self.config.reconnect_attempts =>
            {
                self.reconnections += 1;
                backoff.pause(self.reconnections - 2, after)
            }
            Remedy::Retry(after)
                if !self.is_reconnecting && is_remote && self.retries < self.config.max_retries =>
            {
                self.retries += 1;
                backoff.pause(self.retries - 1, after)
            }
            _ => None,
        }
    }
}
