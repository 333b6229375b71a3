//! What the page may ask of the window.

use std::sync::Mutex;
use std::time::Duration;

use errand_app::{App, Event};
use errand_problem::{Problem, Result};
use serde_json::Value;
use tauri::async_runtime::JoinHandle;
use tauri::ipc::Channel;
use tauri::{AppHandle, Manager, State};

use crate::menu;

/// Each message to the page is slow, so events travel in batches, one a frame.
const FRAME: Duration = Duration::from_millis(16);

/// A page that is stuck must not keep the window open.
const TIME_TO_SAVE: Duration = Duration::from_secs(5);

/// The task that feeds the page. A page that reloads replaces it.
#[derive(Default)]
pub(crate) struct Subscription(Mutex<Option<JoinHandle<()>>>);

/// The timers that end the program if the page answers no request to quit.
#[derive(Default)]
pub(crate) struct QuitDeadline(parking_lot::Mutex<Vec<JoinHandle<()>>>);

#[tauri::command]
pub(crate) async fn request(app: State<'_, App>, command: String, args: Value) -> Result<Value> {
    app.request(&command, args).await
}

#[tauri::command]
pub(crate) fn subscribe(
    app: State<'_, App>,
    subscription: State<'_, Subscription>,
    channel: Channel<Vec<Event>>,
) -> Result<()> {
    let mut events = app.subscribe();
    let feeder = tauri::async_runtime::spawn(async move {
        let mut batch = Vec::new();
        while events.recv_many(&mut batch, usize::MAX).await > 0
            && channel.send(std::mem::take(&mut batch)).is_ok()
        {
            tokio::time::sleep(FRAME).await;
        }
    });
    if let Some(earlier) = subscription.0.lock().map_err(Problem::internal)?.replace(feeder) {
        earlier.abort();
    }
    Ok(())
}

/// Lets the page save its drafts, after which it calls `quit`, or else `stay`.
pub(crate) fn ask_to_quit(shell: AppHandle) {
    let is_heard = shell.state::<Subscription>().0.lock().is_ok_and(|feeder| feeder.is_some());
    if !is_heard {
        return quit(shell);
    }
    let own = shell.clone();
    shell.state::<QuitDeadline>().0.lock().push(tauri::async_runtime::spawn(async move {
        tokio::time::sleep(TIME_TO_SAVE).await;
        quit(own);
    }));
    shell.state::<App>().announce_menu(menu::QUIT);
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
