//! Left alone, WebKitGTK's JavaScript engine lets its heap grow to many times what the page uses, and keeps it.

/// An engine that no longer knows one of these ignores it.
const SMALL_HEAP: [(&str, &str); 3] = [
    // Each collection is a full one, and what it frees goes back to the system.
    ("JSC_forceMiniVMMode", "1"),
    // The least that is allocated between two collections, in place of 32 MiB.
    ("JSC_largeHeapSize", "4194304"),
    // The optimising compilers take memory. The price is a lower frame rate under a very fast reply.
    ("JSC_useDFGJIT", "0"),
];

/// Call it before any thread has started. What the user has set stays.
pub(crate) fn prepare() {
    for (name, value) in SMALL_HEAP {
        if cfg!(target_os = "linux") && std::env::var_os(name).is_none() {
            #[expect(
                unsafe_code,
                reason = "there is only one thread, and WebKit has no other switch"
            )]
            unsafe {
                std::env::set_var(name, value);
            }
        }
    }
}
