//! How long to wait before trying again.

use std::time::Duration;

use jiff::Timestamp;
use reqwest::header::{HeaderMap, RETRY_AFTER};

/// A server that asks for a longer pause than this is reported instead.
const LONGEST_RETRY_AFTER: Duration = Duration::from_secs(300);

#[derive(Debug, Clone, Copy, PartialEq)]
pub struct Backoff {
    pub first: Duration,
    pub factor: f64,
    pub longest: Duration,
}

impl Backoff {
    /// The pause after `earlier` pauses, and no shorter than the server asked. None if it asked for too much.
    pub fn pause(&self, earlier: u32, retry_after: Option<Duration>) -> Option<Duration> {
        let own = (self.first.as_secs_f64() * self.factor.powf(earlier.into()))
            .min(self.longest.as_secs_f64());
        let asked = retry_after.unwrap_or_default();
        (asked <= LONGEST_RETRY_AFTER).then(|| Duration::from_secs_f64(own).max(asked))
    }
}

/// The `Retry-After` header, whether it is seconds or a date.
pub fn retry_after(headers: &HeaderMap) -> Option<Duration> {
    let text = headers.get(RETRY_AFTER)?.to_str().ok()?.trim();
    let seconds = text.parse().ok().or_else(|| {
        let date = jiff::fmt::rfc2822::parse(text).ok()?;
        Some(date.timestamp().duration_since(Timestamp::now()).as_secs_f64().max(0.0))
    });
    Duration::try_from_secs_f64(seconds?).ok()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn pauses_grow_to_their_cap_and_honour_the_server() {
        let backoff = Backoff {
            first: Duration::from_millis(500),
            factor: 2.0,
            longest: Duration::from_secs(3),
        };
        let millis = |earlier, asked: Option<u64>| {
            backoff.pause(earlier, asked.map(Duration::from_secs)).map(|pause| pause.as_millis())
        };
        assert_eq!(
            [0, 1, 2, 3, 9_999].map(|earlier| millis(earlier, None).unwrap()),
            [500, 1_000, 2_000, 3_000, 3_000]
        );
        assert_eq!((millis(0, Some(10)), millis(0, Some(3_600))), (Some(10_000), None));
    }

    #[test]
    fn retry_after_is_seconds_or_a_date() {
        let read =
            |text: &str| retry_after(&HeaderMap::from_iter([(RETRY_AFTER, text.parse().unwrap())]));
        assert_eq!(
            (read("7"), read("Sun, 06 Nov 1994 08:49:37 GMT")),
            (Some(Duration::from_secs(7)), Some(Duration::ZERO))
        );
        assert_eq!((read("soon"), read("-1")), (None, None));
    }
}
