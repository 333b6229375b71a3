//! `errand-desktop`: the window. It is the only part of Errand that knows Tauri.

#![cfg_attr(not(debug_assertions), windows_subsystem = "windows")]

mod allocator;
mod attention;
mod commands;
mod graphics;
mod host;
mod instance;
mod login;
mod maps;
mod menu;
mod restart;
mod shortcut;
mod tray;
mod views;
mod windows;

use std::error::Error;
use std::path::PathBuf;
use std::process::ExitCode;
use std::sync::Arc;

use clap::Parser;
use errand_app::{App, Host, Options};
use tauri::{AppHandle, DragDropEvent, Manager, RunEvent, WindowEvent};

use host::NativeHost;
use instance::Instance;
use windows::{MAIN, QUICK};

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
    /// Open quick ask, and not the window
    #[arg(long)]
    quick: bool,
    /// Start in the tray, with no window
    #[arg(long, conflicts_with = "quick")]
    background: bool,
}

fn main() -> ExitCode {
    let flags = Flags::parse();
    #[cfg(unix)]
    restart::reap_earlier_children();
    allocator::share_one_heap();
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
    let window = Some(if flags.quick { QUICK } else { MAIN }).filter(|_| !flags.background);
    let instance = match Instance::claim(app.config().data_folder(), window) {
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
                .with_state_flags(windows::REMEMBERED)
                .with_denylist(&[QUICK])
                .build(),
        )
        .menu(menu::build)
        .manage(app.clone())
        .manage(commands::Subscriptions::default())
        .on_page_load(commands::end_subscriptions_on_reload)
        .manage(commands::Leaving::default())
        .manage(windows::Windows::default())
        .manage(restart::Restart::new())
        .manage(login::Login::new()?)
        .register_asynchronous_uri_scheme_protocol(maps::SCHEME, maps::respond)
        .register_uri_scheme_protocol(views::SCHEME, views::respond)
        .invoke_handler(tauri::generate_handler![
            commands::request,
            commands::subscribe,
            commands::stay,
            commands::quit
        ])
        .build(tauri::generate_context!())?;
    host.attach(shell.handle().clone());
    host.set_theme(app.config().theme());
    let handle = shell.handle().clone();
    match window {
        Some(label) => drop(windows::open(&handle, label, None)?),
        None => drop(tauri::async_runtime::spawn({
            let shell = handle.clone();
            async move { tray::enter(&shell).await }
        })),
    }
    let knocks =
        instance.as_ref().map(|instance| instance.answer_knocks(handle.clone())).transpose();
    report("listen for another launch", knocks.as_ref());
    tauri::async_runtime::spawn(attention::call_when_away(app.clone(), host, handle));

    let watcher = tauri::async_runtime::spawn({
        let app = app.clone();
        async move { app.jobs().watch().await }
    });
    shell.run(move |shell, event| match event {
        RunEvent::Exit => {
            watcher.abort();
            tauri::async_runtime::block_on(app.close());
            report("go on in the tray", shell.state::<restart::Restart>().carry_out());
        }
        event => respond(shell, event),
    });
    Ok(())
}

fn respond(shell: &AppHandle, event: RunEvent) {
    match event {
        RunEvent::MenuEvent(item) => match item.id().as_ref() {
            menu::QUIT => commands::ask_to_leave(shell.clone(), true),
            menu::QUICK_ASK => windows::show(shell, QUICK, None),
            item => windows::show(shell, MAIN, Some(item.to_owned())),
        },
        RunEvent::WindowEvent { label, event: WindowEvent::CloseRequested { api, .. }, .. } => {
            api.prevent_close();
            if label == QUICK {
                report("put quick ask away", windows::leave_quick(shell, None));
            } else {
                commands::ask_to_leave(shell.clone(), false);
            }
        }
        RunEvent::WindowEvent {
            event: WindowEvent::DragDrop(DragDropEvent::Drop { paths, .. }),
            ..
        } => {
            let app = shell.state::<App>().inner().clone();
            tauri::async_runtime::spawn(async move { app.files().announce_dropped(paths).await });
        }
        // The last window has closed, and Errand has chosen to stay.
        RunEvent::ExitRequested { code: None, api, .. } => api.prevent_exit(),
        #[cfg(target_os = "macos")]
        RunEvent::Reopen { .. } => windows::show(shell, MAIN, None),
        _ => {}
    }
}

/// For a failure that no window may be there to show.
fn report<T>(what: &str, outcome: Result<T, impl std::fmt::Display>) {
    if let Err(error) = outcome {
        eprintln!("errand: could not {what}: {error}");
    }
}
