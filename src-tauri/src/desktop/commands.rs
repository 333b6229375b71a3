//! What the page may ask of the window.

use std::collections::HashMap;
use std::time::Duration;

use errand_app::{App, Event};
use errand_problem::Result;
use parking_lot::Mutex;
use serde_json::Value;
use tauri::async_runtime::JoinHandle;
use tauri::ipc::Channel;
use tauri::webview::{PageLoadEvent, PageLoadPayload};
use tauri::{AppHandle, Manager, State, Webview};

use crate::menu;

/// Each message to the page is slow, so events travel in batches, one a frame.
const FRAME: Duration = Duration::from_millis(16);

/// A page that is stuck must not keep the window open.
const TIME_TO_SAVE: Duration = Duration::from_secs(5);

/// The tasks that send events to the pages, by the label of each page's webview.
#[derive(Default)]
pub(crate) struct Subscriptions(Mutex<HashMap<String, Vec<JoinHandle<()>>>>);

/// The timers that end the program if the page answers no request to quit.
#[derive(Default)]
pub(crate) struct QuitDeadline(Mutex<Vec<JoinHandle<()>>>);

#[tauri::command]
pub(crate) async fn request(app: State<'_, App>, command: String, args: Value) -> Result<Value> {
    app.request(&command, args).await
}

#[tauri::command]
pub(crate) fn subscribe(
    app: State<'_, App>,
    subscriptions: State<'_, Subscriptions>,
    webview: Webview,
    channel: Channel<Vec<Event>>,
) {
    let mut events = app.events().subscribe();
    let feeder = tauri::async_runtime::spawn(async move {
        let mut batch = Vec::new();
        while events.recv_many(&mut batch, usize::MAX).await > 0
            && channel.send(std::mem::take(&mut batch)).is_ok()
        {
            tokio::time::sleep(FRAME).await;
        }
    });
    subscriptions.0.lock().entry(webview.label().to_owned()).or_default().push(feeder);
}

/// Sending to a page that is gone doesn't fail, so its subscriptions would never end by themselves.
pub(crate) fn end_subscriptions_on_reload(webview: &Webview, load: &PageLoadPayload) {
    if load.event() == PageLoadEvent::Started {
        let feeders = webview.state::<Subscriptions>().0.lock().remove(webview.label());
        feeders.into_iter().flatten().for_each(|feeder| feeder.abort());
    }
}

/// Lets the page save its drafts, after which it calls `quit`, or else `stay`.
pub(crate) fn ask_to_quit(shell: AppHandle) {
    if shell.state::<Subscriptions>().0.lock().is_empty() {
        return quit(shell);
    }
    let own = shell.clone();
    shell.state::<QuitDeadline>().0.lock().push(tauri::async_runtime::spawn(async move {
        tokio::time::sleep(TIME_TO_SAVE).await;
        quit(own);
    }));
    shell.state::<App>().events().announce_menu(menu::QUIT);
}

/// The page is not stuck: it is asking the user about text that would be lost.
#[tauri::command]
pub(crate) fn stay(deadline: State<'_, QuitDeadline>) {
    deadline.0.lock().drain(..).for_each(|timer| timer.abort());
}

#[tauri::command]
pub(crate) fn quit(shell: AppHandle) {
    shell.exit(0);
}
