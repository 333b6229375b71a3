//! Native dialogs and the system's openers, which the page can't reach or answer.

use std::sync::OnceLock;

use async_trait::async_trait;
use errand_app::{Confirmation, Host};
use errand_problem::{Code, Problem, Result};
use tauri::AppHandle;
use tauri_plugin_dialog::{DialogExt, MessageDialogButtons, MessageDialogKind};
use tokio::sync::oneshot;

#[derive(Default)]
pub(crate) struct NativeHost(OnceLock<AppHandle>);

impl NativeHost {
    pub(crate) fn attach(&self, shell: AppHandle) {
        self.0.get_or_init(|| shell);
    }

    /// Shows a dialog and waits for its answer. One that can't be shown has none.
    async fn dialog<T: Send + 'static>(
        &self,
        show: impl FnOnce(&AppHandle, Box<dyn FnOnce(T) + Send>),
    ) -> Option<T> {
        let (sender, answer) = oneshot::channel();
        // Whoever asked may have been stopped by the time the user answers.
        show(self.0.get()?, Box::new(move |answer| drop(sender.send(answer))));
        answer.await.ok()
    }
}

#[async_trait]
impl Host for NativeHost {
    async fn confirm(&self, confirmation: Confirmation) -> bool {
        let buttons = MessageDialogButtons::OkCancelCustom(
            confirmation.action.to_owned(),
            "Cancel".to_owned(),
        );
        let answer = self.dialog(|shell, done| {
            shell
                .dialog()
                .message(confirmation.text)
                .title(confirmation.title)
                .kind(MessageDialogKind::Warning)
                .buttons(buttons)
                .show(done);
        });
        answer.await.unwrap_or(false)
    }

    fn open_url(&self, url: &str) -> Result<()> {
        tauri_plugin_opener::open_url(url, None::<&str>).map_err(|error| {
            Problem::new(
                Code::Config,
                format!("Could not open the link: {error}."),
                "Set a default browser, or copy the address.",
            )
        })
    }
}
