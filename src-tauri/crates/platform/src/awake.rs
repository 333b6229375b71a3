//! Timeouts that count only the time in which this program runs. After Ctrl+Z or a closed lid, an ordinary one
//! would fire before the answer that has been waiting is read.

use std::time::Duration;

use tokio::time::Instant;

const TICK: Duration = Duration::from_millis(500);
/// A tick that comes this late has slept through a suspend.
const LATE: Duration = Duration::from_millis(500);
/// The least that is left after one, for reading what came meanwhile.
const CATCHING_UP: Duration = Duration::from_secs(2);

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct TimedOut;

pub async fn sleep(duration: Duration) {
    let mut left = duration;
    while !left.is_zero() {
        let (tick, start) = (left.min(TICK), Instant::now());
        tokio::time::sleep(tick).await;
        left = match start.elapsed() {
            slept if slept > tick + LATE => left.max(CATCHING_UP.min(duration)),
            slept => left.saturating_sub(slept),
        };
    }
}

pub async fn timeout<T>(duration: Duration, work: impl Future<Output = T>) -> Result<T, TimedOut> {
    tokio::select! {
        biased;
        output = work => Ok(output),
        () = sleep(duration) => Err(TimedOut),
    }
}
