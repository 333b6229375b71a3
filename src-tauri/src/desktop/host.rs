//! Native dialogs and the system's openers, which the page can't reach or answer.

use std::path::{Path, PathBuf};
use std::sync::OnceLock;

use async_trait::async_trait;
use errand_app::{Confirmation, Host, Theme};
use errand_platform::{blocking, text::clip};
use errand_problem::{Code, Problem, Result};
use tauri::{AppHandle, Manager};
use tauri_plugin_dialog::{
    DialogExt, MessageDialogButtons, MessageDialogKind, MessageDialogResult,
};
use tauri_plugin_notification::NotificationExt;
use tokio::sync::oneshot;

use crate::login::Login;
use crate::{menu, report, shortcut, windows};

const NOTIFICATION_CHARS: usize = 400;

#[derive(Default)]
pub(crate) struct NativeHost {
    shell: OnceLock<AppHandle>,
    theme: parking_lot::Mutex<Option<tauri::Theme>>,
    shortcut: parking_lot::Mutex<Option<tauri_plugin_global_shortcut::Shortcut>>,
}

impl NativeHost {
    pub(crate) fn attach(&self, shell: AppHandle) {
        let own = shell.clone();
        let clicks = shell.notification().on_action(move |click| {
            let item = click.notification().and_then(|shown| shown.extra().get("item")?.as_str());
            windows::show(&own, windows::MAIN, item.map(str::to_owned));
        });
        report("follow clicks on notifications", clicks);
        self.shell.get_or_init(|| shell);
    }

    fn shell(&self) -> Result<&AppHandle> {
        self.shell.get().ok_or_else(|| Problem::internal("there is no window yet"))
    }

    /// Shows a dialog and waits for its answer. One that can't be shown has none.
    async fn dialog<T: Send + 'static>(
        &self,
        show: impl FnOnce(&AppHandle, Box<dyn FnOnce(T) + Send>),
    ) -> Option<T> {
        let (sender, answer) = oneshot::channel();
        // Whoever asked may have been stopped by the time the user answers.
        show(self.shell.get()?, Box::new(move |answer| drop(sender.send(answer))));
        answer.await.ok()
    }
}

#[async_trait]
impl Host for NativeHost {
    async fn confirm(&self, confirmation: Confirmation) -> bool {
        let Confirmation { title, text, action, is_requested, .. } = confirmation;
        // The first button has the focus, and a dialog that comes unasked may catch a key meant for the composer.
        let buttons = if is_requested {
            MessageDialogButtons::OkCancelCustom(action.into(), "Cancel".into())
        } else {
            MessageDialogButtons::YesNoCancelCustom(
                "Not now".into(),
                action.into(),
                "Cancel".into(),
            )
        };
        let answer = self.dialog(|shell, done| {
            shell
                .dialog()
                .message(text)
                .title(title)
                .kind(MessageDialogKind::Warning)
                .buttons(buttons)
                .show_with_result(done);
        });
        matches!(answer.await, Some(MessageDialogResult::Custom(label)) if label == action)
    }

    fn open_url(&self, url: &str) -> Result<()> {
        tauri_plugin_opener::open_url(url, None::<&str>)
            .map_err(|error| unopened("the link", &error))
    }

    async fn pick_folder(&self) -> Option<PathBuf> {
        let answer = self.dialog(|shell, done| {
            shell.dialog().file().set_title("Errand: choose a folder").pick_folder(done)
        });
        answer.await??.into_path().ok()
    }

    async fn pick_file(&self) -> Option<PathBuf> {
        let answer = self.dialog(|shell, done| {
            shell.dialog().file().set_title("Errand: choose a file").pick_file(done)
        });
        answer.await??.into_path().ok()
    }

    async fn pick_destination(&self, name: &str) -> Option<PathBuf> {
        let answer = self.dialog(|shell, done| {
            shell.dialog().file().set_title("Errand: save as").set_file_name(name).save_file(done)
        });
        answer.await??.into_path().ok()
    }

    fn set_zoom(&self, zoom: f64) -> Result<()> {
        let windows = self.shell.get().map(Manager::webview_windows).unwrap_or_default();
        windows.values().try_for_each(|window| window.set_zoom(zoom)).map_err(Problem::internal)
    }

    fn set_theme(&self, theme: Theme) {
        let theme = match theme {
            Theme::Light => Some(tauri::Theme::Light),
            Theme::Dark => Some(tauri::Theme::Dark),
            _ => None,
        };
        // Asking again for the system's would undo a preference that the toolkit has read for itself.
        if std::mem::replace(&mut *self.theme.lock(), theme) != theme {
            self.shell.get().iter().for_each(|shell| shell.set_theme(theme));
        }
    }

    fn notify(&self, title: &str, text: &str) -> Result<()> {
        self.notify_about(menu::OPEN, title, text)
    }

    fn notify_about(&self, item: &str, title: &str, text: &str) -> Result<()> {
        let text = clip(text, NOTIFICATION_CHARS);
        // Linux desktops read a notification's body as markup.
        let body = if cfg!(target_os = "linux") {
            text.replace('&', "&amp;").replace('<', "&lt;")
        } else {
            text
        };
        let shown = self
            .shell()?
            .notification()
            .builder()
            .title(title)
            .body(body)
            .extra("item", item)
            .show();
        shown.map_err(|error| {
            Problem::new(
                Code::Config,
                format!("Could not show a notification: {error}."),
                "Allow Errand's notifications in the system's settings.",
            )
        })
    }

    fn leave_quick_ask(&self, item: Option<String>) -> Result<()> {
        windows::leave_quick(self.shell()?, item)
    }

    fn set_shortcut(&self, keys: Option<&str>) -> Result<()> {
        shortcut::set(self.shell()?, &mut self.shortcut.lock(), keys)
    }

    fn starts_at_login(&self) -> Result<bool> {
        self.shell()?.state::<Login>().is_on()
    }

    fn set_start_at_login(&self, on: bool) -> Result<()> {
        self.shell()?.state::<Login>().set(on)
    }

    fn open_document(&self, path: &Path) -> Result<()> {
        tauri_plugin_opener::open_path(path, None::<&str>)
            .map_err(|error| unopened("the file", &error))
    }

    async fn reveal(&self, path: &Path) -> Result<()> {
        let path = path.to_owned();
        blocking(move || {
            // Not every file manager can be asked to select a file.
            let open_folder =
                |_| tauri_plugin_opener::open_path(path.parent().unwrap_or(&path), None::<&str>);
            tauri_plugin_opener::reveal_item_in_dir(&path)
                .or_else(open_folder)
                .map_err(|error| unopened("the folder", &error))
        })
        .await
    }
}

fn unopened(what: &str, error: &tauri_plugin_opener::Error) -> Problem {
    Problem::new(
        Code::Config,
        format!("Could not open {what}: {error}."),
        "Set a default program for it in the system's settings.",
    )
}
