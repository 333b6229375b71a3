//! The tool with which a model reads on in a text that it was sent clipped.

use std::sync::Arc;

use async_trait::async_trait;
use serde_json::{Value, json};

use super::view::Caps;
use crate::clipped::{READ_MORE, id_and_offset, part_id, pointer};
use crate::context::CallContext;
use crate::descriptor::{ToolDescriptor, ToolEffect};
use crate::message::{Attachment, Message, Part};
use crate::result::ToolResult;
use crate::spec::{Arguments, ToolSpec};
use crate::tokens::head;
use crate::tool::Tool;

pub(crate) struct ReadMore {
    spec: ToolSpec,
    history: Arc<[Message]>,
    page_tokens: u64,
}

impl ReadMore {
    pub(crate) fn descriptor() -> ToolDescriptor {
        let schema = json!({ "type": "object", "properties": { "id": { "type": "string" }, "offset": { "type": "integer" } }, "required": ["id"] });
        let spec = ToolSpec::new(READ_MORE, "Read on in a clipped result or attachment.", schema);
        ToolDescriptor::new(spec, ToolEffect::Reads, "book-open")
            .labelled("Read more of a long result")
            .with_subject(&[])
    }

    pub(crate) fn new(history: Arc<[Message]>, context: u64) -> Self {
        let spec = Self::descriptor().spec;
        // A page and its pointer must not be clipped in their turn.
        Self { spec, history, page_tokens: (Caps::for_context(context).result * 3 / 4).max(10) }
    }

    fn text(&self, reply: &Message, id: &str) -> Option<String> {
        self.history.iter().chain([reply]).enumerate().find_map(|(position, message)| {
            message.parts.iter().enumerate().find_map(|(index, part)| match part {
                Part::ToolCall(call) if call.id == id => {
                    call.result.as_ref().map(|_| call.result_text())
                }
                Part::Text { text } | Part::Attachment(Attachment { text, .. })
                    if part_id(position, index) == id =>
                {
                    Some(text.clone())
                }
                _ => None,
            })
        })
    }
}

#[async_trait]
impl Tool for ReadMore {
    fn spec(&self) -> &ToolSpec {
        &self.spec
    }

    async fn call(&self, arguments: Arguments, context: &CallContext) -> ToolResult {
        // The schema leaves this out, since every request carries it.
        if arguments.get("offset").and_then(Value::as_i64).is_some_and(i64::is_negative) {
            return ToolResult::error("The offset is negative. Use 0 for the start of the text.");
        }
        let (id, offset) = id_and_offset(&arguments);
        let Some(text) = context.reply.with_message(|reply| self.text(reply, id)) else {
            return ToolResult::error(format!(
                "Nothing has the id `{id}`. Use the one from the note at the end of the clipped text."
            ));
        };
        let Some((start, _)) = text.char_indices().nth(offset) else {
            return ToolResult::error(format!(
                "The text has only {} characters.",
                text.chars().count()
            ));
        };
        let page = head(&text[start..], self.page_tokens);
        if start + page.len() == text.len() {
            return ToolResult::text(page);
        }
        ToolResult::text(format!(
            "{page}{}",
            pointer(id, offset + page.chars().count(), text.chars().count())
        ))
    }
}
