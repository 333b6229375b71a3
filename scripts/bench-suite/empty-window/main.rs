//! The benchmarks' baseline: a Tauri window of Errand's size with nothing but a text box.

// It allocates and draws in the same way, so that the comparison is fair.
#[path = "../../../src-tauri/src/desktop/allocator.rs"]
mod allocator;
#[path = "../../../src-tauri/src/desktop/graphics.rs"]
mod graphics;

fn main() -> tauri::Result<()> {
    allocator::share_one_heap();
    graphics::prepare(false);
    tauri::Builder::default()
        .run(tauri::generate_context!("scripts/bench-suite/empty-window/tauri.conf.json"))
}
