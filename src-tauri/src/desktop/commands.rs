//! The page's two commands.

use std::sync::Mutex;
use std::time::Duration;

use errand_app::{App, Event};
use errand_problem::{Problem, Result};
use serde_json::Value;
use tauri::State;
use tauri::async_runtime::JoinHandle;
use tauri::ipc::Channel;

/// Each message to the page is slow, so events travel in batches, one a frame.
const FRAME: Duration = Duration::from_millis(16);

/// The task that feeds the page. A page that reloads replaces it.
#[derive(Default)]
pub(crate) struct Subscription(Mutex<Option<JoinHandle<()>>>);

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
