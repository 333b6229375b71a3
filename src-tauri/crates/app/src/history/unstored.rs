//! Results that may not be written to disk, kept until the program ends.

use std::collections::HashMap;

use errand_agent::{Change, Message, Part, ToolResult};
use parking_lot::Mutex;

/// By call id.
#[derive(Default)]
pub(crate) struct Unstored(Mutex<HashMap<String, ToolResult>>);

impl Unstored {
    /// Keeps the results that the store will replace with their stand-ins.
    pub(crate) fn keep(&self, change: &Change) {
        for (_, part) in &change.parts {
            if let Part::ToolCall(call) = part {
                match call.result.as_ref().filter(|result| result.stand_in.is_some()) {
                    Some(result) => self.0.lock().insert(call.id.clone(), result.clone()),
                    None => self.0.lock().remove(&call.id),
                };
            }
        }
    }

    pub(crate) fn forget(&self, calls: &[String]) {
        let mut results = self.0.lock();
        calls.iter().for_each(|call| drop(results.remove(call)));
    }

    /// Puts them back into messages that came from the store.
    pub(crate) fn restore<'a>(&self, messages: impl IntoIterator<Item = &'a mut Message>) {
        let results = self.0.lock();
        for (_, call) in messages.into_iter().flat_map(Message::calls_mut) {
            if let Some(result) = results.get(&call.id) {
                call.result = Some(result.clone());
            }
        }
    }
}
