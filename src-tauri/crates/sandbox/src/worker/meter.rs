//! Counts a worker's memory and processor time, and ends it at their limits.

use std::sync::atomic::{AtomicUsize, Ordering};
use std::time::Duration;

use rquickjs::allocator::{Allocator, RustAllocator};

use super::pass;
use crate::limits::Limit;
use crate::protocol::Report;

const CHECK_EVERY: Duration = Duration::from_millis(20);

static PEAK_BYTES: AtomicUsize = AtomicUsize::new(0);

pub(super) fn used() -> Report {
    Report::Used {
        cpu_ms: cpu_time().as_millis() as u64,
        peak_memory_bytes: PEAK_BYTES.load(Ordering::Relaxed) as u64,
    }
}

/// A thread does it, since QuickJS can't be interrupted inside all of its own functions.
pub(super) fn watch_cpu(limit: Duration) -> std::io::Result<()> {
    let watch = move || {
        while cpu_time() <= limit {
            std::thread::sleep(CHECK_EVERY);
        }
        pass(Limit::Cpu)
    };
    std::thread::Builder::new().spawn(watch).map(drop)
}

#[cfg(unix)]
fn cpu_time() -> Duration {
    rustix::time::clock_gettime(rustix::time::ClockId::ProcessCPUTime)
        .try_into()
        .unwrap_or_default()
}

#[cfg(windows)]
fn cpu_time() -> Duration {
    cpu_time::ProcessTime::try_now().map(|time| time.as_duration()).unwrap_or_default()
}

/// QuickJS's own limit only throws, which a script could catch, and it keeps no peak.
pub(super) struct Memory {
    held: usize,
    limit: usize,
}

impl Memory {
    pub(super) fn new(limit: usize) -> Self {
        Self { held: 0, limit }
    }

    fn admit(&self, more: usize) {
        let wanted = self.held.saturating_add(more);
        if wanted > self.limit {
            pass(Limit::Memory);
        }
        PEAK_BYTES.fetch_max(wanted, Ordering::Relaxed);
    }
}

// SAFETY: every block comes from `RustAllocator` and goes back to it unchanged, so its guarantees are ours.
#[expect(unsafe_code, reason = "an allocator is the only way to meter QuickJS")]
unsafe impl Allocator for Memory {
    fn alloc(&mut self, size: usize) -> *mut u8 {
        self.admit(size);
        let block = RustAllocator.alloc(size);
        self.held += unsafe { Self::usable_size(block) };
        block
    }

    fn calloc(&mut self, count: usize, size: usize) -> *mut u8 {
        self.admit(count.saturating_mul(size));
        let block = RustAllocator.calloc(count, size);
        self.held += unsafe { Self::usable_size(block) };
        block
    }

    unsafe fn dealloc(&mut self, block: *mut u8) {
        self.held -= unsafe { Self::usable_size(block) };
        unsafe { RustAllocator.dealloc(block) }
    }

    unsafe fn realloc(&mut self, old: *mut u8, size: usize) -> *mut u8 {
        let old_size = unsafe { Self::usable_size(old) };
        self.admit(size.saturating_sub(old_size));
        let block = unsafe { RustAllocator.realloc(old, size) };
        if !block.is_null() {
            self.held = self.held - old_size + unsafe { Self::usable_size(block) };
        }
        block
    }

    unsafe fn usable_size(block: *mut u8) -> usize {
        if block.is_null() { 0 } else { unsafe { RustAllocator::usable_size(block) } }
    }
}
