//! Ctrl+C, and the system's request to end.

use std::sync::atomic::{AtomicBool, Ordering};

static WAS_INTERRUPTED: AtomicBool = AtomicBool::new(false);
static WAS_TOLD_TO_END: AtomicBool = AtomicBool::new(false);

/// Waits for Ctrl+C, or for the system's request to end.
pub(crate) async fn interrupted() {
    signal().await;
    WAS_INTERRUPTED.store(true, Ordering::Relaxed);
}

pub(crate) fn was_interrupted() -> bool {
    WAS_INTERRUPTED.load(Ordering::Relaxed)
}

/// Ctrl+C stops only a reply.
pub(crate) fn was_told_to_end() -> bool {
    WAS_TOLD_TO_END.load(Ordering::Relaxed)
}

async fn signal() {
    #[cfg(unix)]
    if let Ok(mut terminate) =
        tokio::signal::unix::signal(tokio::signal::unix::SignalKind::terminate())
    {
        return tokio::select! {
            Ok(()) = tokio::signal::ctrl_c() => {}
            _ = terminate.recv() => WAS_TOLD_TO_END.store(true, Ordering::Relaxed),
        };
    }
    if tokio::signal::ctrl_c().await.is_err() {
        std::future::pending::<()>().await;
    }
}
