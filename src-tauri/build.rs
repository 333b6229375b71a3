//! With the `desktop` feature: builds the page when it is stale, then lets Tauri embed it.

fn main() -> Result<(), Box<dyn std::error::Error>> {
    println!("cargo::rerun-if-changed=src-tauri/build.rs");
    #[cfg(feature = "desktop")]
    desktop::build()?;
    Ok(())
}

#[cfg(feature = "desktop")]
mod desktop {
    use std::error::Error;
    use std::path::Path;
    use std::process::Command;
    use std::time::SystemTime;

    use tauri_build::{AppManifest, Attributes};

    const PAGE_SOURCES: [&str; 4] =
        ["ui/src", "ui/index.html", "ui/package-lock.json", "ui/vite.config.ts"];

    pub(crate) fn build() -> Result<(), Box<dyn Error>> {
        for path in PAGE_SOURCES.into_iter().chain(["src-tauri/capabilities"]) {
            println!("cargo::rerun-if-changed={path}");
        }
        let built = last_change(Path::new("ui/dist/index.html"));
        if PAGE_SOURCES.iter().any(|source| last_change(Path::new(source)) > built) {
            if last_change(Path::new("ui/package-lock.json"))
                > last_change(Path::new("ui/node_modules/.package-lock.json"))
            {
                npm(&["ci"])?;
            }
            npm(&["run", "build"])?;
        }
        // Without the manifest, capabilities would not restrict our own commands.
        let manifest = AppManifest::new()
            .commands(&["request", "subscribe", "quit", "stay"])
            .permissions_path_pattern("src-tauri/permissions/*");
        Ok(tauri_build::try_build(
            Attributes::new()
                .app_manifest(manifest)
                .capabilities_path_pattern("src-tauri/capabilities/*"),
        )?)
    }

    fn last_change(path: &Path) -> Option<SystemTime> {
        let inside = path
            .read_dir()
            .into_iter()
            .flatten()
            .flatten()
            .filter_map(|entry| last_change(&entry.path()));
        inside.chain(path.metadata().and_then(|metadata| metadata.modified())).max()
    }

    fn npm(args: &[&str]) -> Result<(), String> {
        let mut command = Command::new(if cfg!(windows) { "npm.cmd" } else { "npm" });
        // Cargo reads this script's standard output as instructions.
        match command.args(args).current_dir("ui").stdout(std::io::stderr()).status() {
            Ok(status) if status.success() => Ok(()),
            Ok(status) => Err(format!("`npm {}` failed in ui/ ({status})", args.join(" "))),
            Err(error) => Err(format!(
                "could not run npm ({error}): install Node.js, or build with --no-default-features"
            )),
        }
    }
}
