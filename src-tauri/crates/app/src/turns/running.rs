//! The turns that this program is running.

use std::collections::HashMap;
use std::path::PathBuf;
use std::sync::{Arc, OnceLock};

use errand_agent::{CancellationToken, Reply};
use parking_lot::Mutex;

use super::questions::Questions;
use crate::providers::ProviderView;

pub(super) struct RunningTurn {
    pub(super) reply: Arc<Reply>,
    pub(super) questions: Arc<Questions>,
    /// It belongs to a chat in the history, and is no lone call.
    pub(super) is_stored: bool,
    /// Set once it is known who answers.
    pub(super) provider: OnceLock<ProviderView>,
    /// Folders that the user would not grant, and is not asked about again in this turn.
    pub(super) refused_folders: Mutex<Vec<PathBuf>>,
    pub(super) cancel: CancellationToken,
    pub(super) ended: CancellationToken,
}

impl RunningTurn {
    pub(super) fn new(reply: Reply, questions: Questions, is_stored: bool) -> Self {
        Self {
            reply: Arc::new(reply),
            questions: Arc::new(questions),
            is_stored,
            provider: OnceLock::new(),
            refused_folders: Mutex::default(),
            cancel: CancellationToken::new(),
            ended: CancellationToken::new(),
        }
    }

    pub(super) async fn stop(&self) {
        self.cancel.cancel();
        self.ended.cancelled().await;
    }
}

/// By chat.
#[derive(Clone, Default)]
pub(super) struct RunningTurns(Arc<Mutex<HashMap<String, Arc<RunningTurn>>>>);

impl RunningTurns {
    pub(super) fn get(&self, chat: &str) -> Option<Arc<RunningTurn>> {
        self.0.lock().get(chat).cloned()
    }

    pub(super) fn all(&self) -> Vec<Arc<RunningTurn>> {
        self.0.lock().values().cloned().collect()
    }

    pub(super) fn insert(&self, chat: String, turn: Arc<RunningTurn>) {
        self.0.lock().insert(chat, turn);
    }

    /// No other turn begins before `announce` has returned, so a later one's events can't come first.
    pub(super) fn remove(&self, chat: &str, announce: impl FnOnce()) {
        let mut turns = self.0.lock();
        turns.remove(chat);
        announce();
    }
}
