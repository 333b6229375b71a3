//! The native menus. The page acts on our own items, by their ids.

use tauri::AppHandle;
use tauri::menu::{Menu, MenuBuilder, MenuItem, SubmenuBuilder, WINDOW_SUBMENU_ID};

pub(crate) const QUIT: &str = "quit";
pub(crate) const OPEN: &str = "open";
pub(crate) const QUICK_ASK: &str = "open_quick_ask";

/// Each item's id, label and shortcut.
type Items = &'static [(&'static str, &'static str, Option<&'static str>)];

const FILE: Items = &[
    ("new_chat", "New chat", Some("CmdOrCtrl+N")),
    (QUICK_ASK, "Quick ask", None),
    ("import", "Import chats…", None),
    ("export", "Export chats…", None),
];
const SETTINGS: Items = &[("settings", "Settings", Some("CmdOrCtrl+,"))];
/// Not the system's own item, which would end the program before the page has saved.
/// On Windows a menu's keys don't work while the web view has the keyboard, and the page has none for this.
const LEAVE: Items = &[(QUIT, "Quit", if cfg!(windows) { None } else { Some("CmdOrCtrl+Q") })];
const EDIT: Items = &[
    ("search", "Search all chats", Some("CmdOrCtrl+K")),
    ("find", "Find in this chat", Some("CmdOrCtrl+F")),
    ("compose", "Go to the message box", Some("CmdOrCtrl+L")),
];
const VIEW: Items = &[
    ("library", "Library", None),
    ("upcoming", "Upcoming", None),
    ("zoom_in", "Zoom in", Some("CmdOrCtrl+=")),
    ("zoom_out", "Zoom out", Some("CmdOrCtrl+-")),
    ("zoom_reset", "Actual size", Some("CmdOrCtrl+0")),
];
const HELP: Items =
    &[("shortcuts", "Keyboard shortcuts", Some("CmdOrCtrl+/")), ("tour", "Take the tour", None)];

type Builder<'a> = SubmenuBuilder<'a, tauri::Wry, AppHandle>;

pub(crate) fn build(shell: &AppHandle) -> tauri::Result<Menu<tauri::Wry>> {
    let named = |name| SubmenuBuilder::new(shell, name);
    let file = add(shell, named("File"), FILE)?;
    // On macOS the keys for these work only through their items, in every window.
    let editing = named("Edit").undo().redo().cut().copy().paste().select_all().separator();
    let edit = add(shell, editing, EDIT)?;
    let view = add(shell, named("View"), VIEW)?;
    let help = add(shell, named("Help"), HELP)?;
    let menus = if cfg!(target_os = "macos") {
        // There the first menu is the program's own, and Cmd+W and Cmd+M need items too.
        let own = add(shell, named("Errand").about(None).separator(), SETTINGS)?;
        let own = add(shell, own.separator().hide().hide_others().show_all().separator(), LEAVE)?;
        let window = named("Window").id(WINDOW_SUBMENU_ID).minimize().maximize();
        vec![
            own,
            file.separator().close_window(),
            edit,
            view.separator().fullscreen(),
            window,
            help,
        ]
    } else {
        vec![add(shell, add(shell, file, SETTINGS)?, LEAVE)?, edit, view, help]
    };
    let mut bar = MenuBuilder::new(shell);
    for menu in menus {
        bar = bar.item(&menu.build()?);
    }
    bar.build()
}

fn add<'a>(shell: &AppHandle, mut menu: Builder<'a>, items: Items) -> tauri::Result<Builder<'a>> {
    for (id, label, shortcut) in items {
        menu = menu.item(&MenuItem::with_id(shell, *id, label, true, *shortcut)?);
    }
    Ok(menu)
}
