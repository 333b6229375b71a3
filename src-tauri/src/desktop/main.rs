//! `errand-desktop`: the window. It is the only part of Errand that knows Tauri.

#![cfg_attr(not(debug_assertions), windows_subsystem = "windows")]

mod attention;
mod commands;
mod graphics;
mod host;
mod instance;
mod maps;
mod menu;

use std::error::Error;
use std::path::PathBuf;
use std::process::ExitCode;
use std::sync::Arc;

use clap::Parser;
use errand_app::{App, Host, Options};
use tauri::{
    AppHandle, DragDropEvent, Manager, RunEvent, Url, WebviewWindow, WebviewWindowBuilder,
    WindowEvent,
};
use tauri_plugin_window_state::StateFlags;

use host::NativeHost;
use instance::Instance;

/// Errand's window.
#[derive(Parser)]
#[command(name = "errand-desktop", version)]
struct Flags {
    /// Read variables from this file too
    #[arg(long, value_name = "FILE")]
    env_file: Option<PathBuf>,
    /// The folder that the file tools work in
    #[arg(long, value_name = "DIR")]
    workspace: Option<PathBuf>,
    /// Draw without the GPU, if the window comes up blank
    #[arg(long)]
    safe_graphics: bool,
}

fn main() -> ExitCode {
    let flags = Flags::parse();
    graphics::prepare(flags.safe_graphics);
    match run(flags) {
        Ok(()) => ExitCode::SUCCESS,
        Err(error) => {
            eprintln!("errand: {error}");
            ExitCode::FAILURE
        }
    }
}

fn run(flags: Flags) -> Result<(), Box<dyn Error>> {
    if cfg!(target_os = "linux")
        && ["DISPLAY", "WAYLAND_DISPLAY"].iter().all(|name| std::env::var_os(name).is_none())
    {
        return Err(
            "There is no display to open a window on. Use `errand chat` in a terminal.".into()
        );
    }
    let host = Arc::new(NativeHost::default());
    let mut options = Options::default();
    (options.env_file, options.workspace, options.model_titles) =
        (flags.env_file, flags.workspace, true);
    let app = App::new(options, host.clone())?;
    let instance = match Instance::claim(app.config().data_folder()) {
        Ok(None) => return Ok(()),
        // In a folder that can't be written to, the history can still be read, and the page tells of the rest.
        claimed => {
            claimed.inspect_err(|problem| eprintln!("errand: {problem}")).unwrap_or_default()
        }
    };
    app.config().start_logging();
    let size_file = app.config().data_folder().join("window.json").display().to_string();

    let shell = tauri::Builder::default()
        .plugin(tauri_plugin_dialog::init())
        .plugin(tauri_plugin_notification::init())
        .plugin(
            tauri_plugin_window_state::Builder::new()
                .with_filename(size_file)
                .with_state_flags(StateFlags::SIZE | StateFlags::POSITION | StateFlags::MAXIMIZED)
                .build(),
        )
        .menu(menu::build)
        .manage(app.clone())
        .manage(commands::Subscriptions::default())
        .on_page_load(commands::end_subscriptions_on_reload)
        .manage(commands::QuitDeadline::default())
        .register_asynchronous_uri_scheme_protocol(maps::SCHEME, maps::respond)
        .invoke_handler(tauri::generate_handler![
            commands::request,
            commands::subscribe,
            commands::stay,
            commands::quit
        ])
        .build(tauri::generate_context!())?;
    host.attach(shell.handle().clone());
    host.set_theme(app.config().theme());
    let window = open_window(shell.handle())?;
    window.set_zoom(app.config().zoom())?;
    if let Some(instance) = instance {
        tauri::async_runtime::spawn(instance.answer_knocks(window.clone()));
    }
    tauri::async_runtime::spawn(attention::call_when_away(app.clone(), host, window));

    let watcher = tauri::async_runtime::spawn({
        let app = app.clone();
        async move { app.jobs().watch().await }
    });
    shell.run(move |shell, event| match event {
        RunEvent::MenuEvent(item) if item.id() == menu::QUIT => {
            commands::ask_to_quit(shell.clone())
        }
        RunEvent::WindowEvent { event: WindowEvent::CloseRequested { api, .. }, .. } => {
            api.prevent_close();
            commands::ask_to_quit(shell.clone());
        }
        RunEvent::MenuEvent(item) => app.events().announce_menu(item.id().as_ref()),
        RunEvent::WindowEvent {
            event: WindowEvent::DragDrop(DragDropEvent::Drop { paths, .. }),
            ..
        } => {
            let app = app.clone();
            tauri::async_runtime::spawn(async move { app.files().announce_dropped(paths).await });
        }
        RunEvent::Exit => {
            watcher.abort();
            tauri::async_runtime::block_on(app.close());
        }
        _ => {}
    });
    Ok(())
}

fn open_window(shell: &AppHandle) -> Result<WebviewWindow, Box<dyn Error>> {
    let config = shell.config();
    let window = config.app.windows.first().ok_or("tauri.conf.json has no window")?;
    // A build for working on the page loads it from a local server.
    let served = config
        .build
        .frontend_dist
        .as_ref()
        .and_then(|page| Url::parse(&page.to_string()).ok())
        .map(|url| url.origin());
    let is_ours = move |url: &Url| {
        url.scheme() == "tauri"
            || url.host_str() == Some("tauri.localhost")
            || Some(url.origin()) == served
    };
    let (builder, folder) = (
        WebviewWindowBuilder::from_config(shell, window)?,
        shell.state::<App>().config().webview_folder(),
    );
    let builder = match errand_platform::files::create_private_folder(&folder) {
        Ok(()) => builder.data_directory(folder),
        Err(_) => builder.incognito(true),
    };
    Ok(builder.on_navigation(is_ours).build()?)
}
