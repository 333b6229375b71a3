//! A conversation from Claude's export: a list of messages, which in newer exports name their parents.

use std::collections::HashMap;

use errand_agent::{Attachment, Part, Role};
use errand_platform::redact;
use errand_problem::Result;
use serde_json::Value;

use super::{Foreign, Importer, left_out_note, text_part};
use crate::history::export::fenced;

pub(super) fn read(importer: &mut Importer, chat: &Value) -> Result<()> {
    importer.report.source = "Claude";
    let title = text(&chat["name"]);
    let mut foreign = Foreign::new(
        "claude",
        &chat["uuid"]
            .as_str()
            .map_or_else(|| format!("{title} {}", chat["created_at"]), str::to_owned),
        title,
    );
    foreign.0.updated_at = millis(&chat["created_at"]).unwrap_or_default();
    let (mut ids, mut previous, mut left_out) = (HashMap::new(), None, 0);
    for (position, message) in list(&chat["chat_messages"]).iter().enumerate() {
        let attachments = list(&message["attachments"])
            .iter()
            .filter(|file| !text(&file["extracted_content"]).is_empty());
        let attachment = |file: &Value| {
            Part::Attachment(Attachment::text(
                text(&file["file_name"]),
                "text/plain",
                redact(text(&file["extracted_content"])),
            ))
        };
        let mut parts: Vec<Part> = attachments.map(attachment).collect();
        let files = list(&message["files"]).len().saturating_sub(parts.len());
        let blocks = list(&message["content"]);
        for block in if blocks.is_empty() { std::slice::from_ref(message) } else { blocks } {
            match (block["type"].as_str(), block["input"]["content"].as_str()) {
                (None | Some("text"), _) => parts.extend(text_part(text(&block["text"]))),
                (_, Some(artifact)) if block["name"] == "artifacts" => {
                    parts.extend(text_part(&fenced(artifact)))
                }
                _ => left_out += 1,
            }
        }
        left_out += files;
        if parts.is_empty() && files > 0 {
            parts.push(left_out_note());
        }

        let parent = message["parent_message_uuid"]
            .as_str()
            .map_or(previous, |parent| ids.get(parent).copied().flatten());
        let origin =
            message["uuid"].as_str().map_or_else(|| format!("position {position}"), str::to_owned);
        let role = if message["sender"] == "human" { Role::User } else { Role::Assistant };
        previous = foreign.push(&origin, parent, role, parts, millis(&message["created_at"]), None);
        ids.insert(origin, previous);
    }
    foreign.0.leaf = ids.get(text(&chat["current_leaf_message_uuid"])).copied().flatten();
    importer.skip_parts(left_out, title);
    importer.add(foreign.0)
}

fn text(value: &Value) -> &str {
    value.as_str().unwrap_or_default()
}

fn list(value: &Value) -> &[Value] {
    value.as_array().map_or(&[], Vec::as_slice)
}

fn millis(time: &Value) -> Option<i64> {
    time.as_str()?.parse().ok().map(jiff::Timestamp::as_millisecond)
}
