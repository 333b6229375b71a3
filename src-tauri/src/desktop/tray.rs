//! Errand with no window: an icon in the tray.

use errand_app::{App, Event, JobView};
use errand_platform::text::clip;
use jiff::tz::TimeZone;
use tauri::menu::{Menu, MenuBuilder};
use tauri::tray::TrayIconBuilder;
use tauri::{AppHandle, Manager};

use crate::login::Login;
use crate::{menu, report};

const ID: &str = "errand";
const ITEM_CHARS: usize = 40;

/// Something is scheduled, or the user wants Errand running from login on.
pub(crate) async fn has_reason_to_stay(shell: &AppHandle) -> bool {
    next_item(shell).await.is_some() || shell.state::<Login>().is_on().unwrap_or(false)
}

/// On a desktop with no tray nothing shows, and launching Errand again brings the window back.
pub(crate) async fn enter(shell: &AppHandle) {
    let app = shell.state::<App>();
    app.jobs().set_in_background(true);
    report("show a notification", app.config().tell_of_tray().await);
    if shell.tray_by_id(ID).is_some() {
        return;
    }
    let mut changes = app
        .events()
        .subscribe_to(|event| matches!(event, Event::AgendaChanged | Event::ScriptsChanged));
    let mut shown = next_item(shell).await;
    let plain = TrayIconBuilder::with_id(ID);
    let icon = if cfg!(target_os = "macos") {
        // The menu bar takes only the shape, and colours it to suit itself.
        plain.icon_templated(tauri::include_image!("icons/menu-bar.png"))
    } else {
        shell.default_window_icon().cloned().into_iter().fold(plain, TrayIconBuilder::icon)
    };
    let tray = match build_menu(shell, shown.as_deref())
        .and_then(|menu| icon.tooltip("Errand").menu(&menu).build(shell))
    {
        Ok(tray) => tray,
        failed => return report("show an icon in the tray", failed),
    };
    let shell = shell.clone();
    tauri::async_runtime::spawn(async move {
        while changes.recv().await.is_some() {
            let next = next_item(&shell).await;
            if std::mem::replace(&mut shown, next) != shown {
                let menu = build_menu(&shell, shown.as_deref());
                report("update the tray", menu.and_then(|menu| tray.set_menu(Some(menu))));
            }
        }
    });
}

async fn next_item(shell: &AppHandle) -> Option<String> {
    let upcoming = shell.state::<App>().jobs().upcoming().await;
    let upcoming = upcoming.inspect_err(|problem| eprintln!("errand: {problem}")).ok()?;
    let (next, JobView { text, .. }) =
        upcoming.iter().filter_map(|job| Some((job.next()?, job))).min_by_key(|(next, _)| *next)?;
    // A menu takes a single & for the mark of a shortcut.
    let text = clip(&text.replace(char::is_control, " "), ITEM_CHARS).replace('&', "&&");
    Some(format!(
        "{}: {text}",
        next.to_zoned_datetime(TimeZone::system()).strftime("%a %-d %b, %R")
    ))
}

fn build_menu(shell: &AppHandle, next: Option<&str>) -> tauri::Result<Menu<tauri::Wry>> {
    MenuBuilder::new(shell)
        .text(menu::OPEN, "Open Errand")
        .text("new_chat", "New chat")
        .text(menu::QUICK_ASK, "Quick ask")
        .separator()
        .text("upcoming", next.unwrap_or("Nothing is scheduled"))
        .separator()
        .text(menu::QUIT, "Quit")
        .build()
}
