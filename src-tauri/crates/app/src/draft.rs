//! A message before it is sent.

use errand_agent::{Attachment, Message, Part, Role};
use errand_platform::redact;
use errand_problem::{Problem, Result};
use errand_store::ChatOptions;
use serde::{Deserialize, Serialize};
use ts_rs::TS;

use crate::attachments;

const MAX_MESSAGE_BYTES: usize = 2 << 20;
const MAX_ATTACHMENTS: usize = 20;

#[derive(Debug, Clone, Default, PartialEq, Eq, Serialize, Deserialize, TS)]
#[serde(default)]
#[non_exhaustive]
pub struct Draft {
    pub text: String,
    pub attachments: Vec<Attachment>,
    /// If set, they become the chat's.
    pub options: Option<ChatOptions>,
}

impl From<String> for Draft {
    fn from(text: String) -> Self {
        Self { text, ..Self::default() }
    }
}

impl Draft {
    /// The message to store, if it is within the limits. Keys are blanked.
    pub(crate) fn into_message(self) -> Result<Message> {
        if self.text.trim().is_empty() && self.attachments.is_empty() {
            return Err(Problem::invalid("The message is empty.", "Type something to send."));
        }
        if self.text.len() > MAX_MESSAGE_BYTES {
            return Err(Problem::invalid(
                format!("The message is larger than the limit of {} MiB.", MAX_MESSAGE_BYTES >> 20),
                "Put the text in a file in the workspace, and ask about the file.",
            ));
        }
        if self.attachments.len() > MAX_ATTACHMENTS {
            return Err(Problem::invalid(
                format!("The message has more than the limit of {MAX_ATTACHMENTS} attachments."),
                "Send them in several messages.",
            ));
        }
        let attachments = self
            .attachments
            .into_iter()
            .map(|attachment| attachments::checked(attachment).map(Part::Attachment));
        let text =
            (!self.text.trim().is_empty()).then(|| Ok(Part::Text { text: redact(&self.text) }));
        Ok(Message::new(Role::User, attachments.chain(text).collect::<Result<_>>()?))
    }
}
