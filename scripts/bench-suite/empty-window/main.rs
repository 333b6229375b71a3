//! The benchmarks' baseline: a Tauri window of Errand's size with nothing but a text box.

// It is drawn in the same way, so that the comparison is fair.
#[path = "../../../src-tauri/src/desktop/graphics.rs"]
mod graphics;

fn main() -> tauri::Result<()> {
    graphics::prepare(false);
    tauri::Builder::default()
        .run(tauri::generate_context!("scripts/bench-suite/empty-window/tauri.conf.json"))
}
