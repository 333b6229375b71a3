//! glibc gives threads heaps of their own, and each keeps what its largest job has left behind.
//! Over 500 turns that came to 16 MiB. This program's threads mostly wait, so they can share one.

pub(crate) fn share_one_heap() {
    #[cfg(all(target_os = "linux", target_env = "gnu"))]
    #[expect(unsafe_code, reason = "it only sets a number, and has no safe wrapper")]
    unsafe {
        libc::mallopt(libc::M_ARENA_MAX, 1);
    }
}
