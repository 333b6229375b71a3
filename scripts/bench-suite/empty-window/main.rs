//! The benchmarks' baseline: a Tauri window of Errand's size with nothing but a text box.

fn main() -> tauri::Result<()> {
    tauri::Builder::default()
        .run(tauri::generate_context!("scripts/bench-suite/empty-window/tauri.conf.json"))
}
