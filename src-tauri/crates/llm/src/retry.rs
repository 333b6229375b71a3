//! When a failed request is tried again.

use std::time::Duration;

use errand_platform::retry::Backoff;

/// How long a request is waited for, and how often it is tried again.
#[derive(Debug, Clone, Copy, PartialEq)]
#[non_exhaustive]
pub struct RetryPolicy {
    pub retries: u32,
    pub backoff: Backoff,
    /// Replies that succeed can sit in a queue for minutes first.
    pub silence: Duration,
}

impl Default for RetryPolicy {
    fn default() -> Self {
        let backoff = Backoff {
            first: Duration::from_millis(500),
            factor: 2.0,
            longest: Duration::from_secs(30),
        };
        Self { retries: 10, backoff, silence: Duration::from_secs(300) }
    }
}

impl RetryPolicy {
    /// The pause before the retry with this number, from 1. None if the server asks for too long a one.
    pub(crate) fn pause(&self, number: u32, retry_after: Option<Duration>) -> Option<Duration> {
        // Jitter keeps chats that failed together from coming back together.
        let jittered = |pause: Duration| pause.mul_f64(0.75 + fastrand::f64() / 2.0);
        let Backoff { first, longest, .. } = self.backoff;
        Backoff { first: jittered(first), longest: jittered(longest), ..self.backoff }
            .pause(number - 1, retry_after)
    }
}
