//! A conversation from Claude's export: a list of messages, which in newer exports name their parents.

use std::collections::{BTreeSet, HashMap};

use errand_agent::{Attachment, Part, Role};
use errand_platform::redact;
use errand_problem::{Problem, Result};
use serde_json::Value;

use super::{
    Foreign, Importer, LeftOut, document_part, left_out_note, link, list, text, text_part,
};
use crate::user_text::{MAX_TITLE_CHARS, one_line};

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
    let (mut ids, mut previous, mut left_out) = (HashMap::new(), None, LeftOut::default());
    for (position, message) in list(&chat["chat_messages"]).iter().enumerate() {
        let parts = parts(message, &mut left_out);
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
    importer.skip_parts(&left_out, title);
    importer.add(foreign.0)
}

fn parts(message: &Value, left_out: &mut LeftOut) -> Vec<Part> {
    let (mut parts, mut read, mut missing) = (Vec::new(), Vec::new(), Vec::new());
    // A file may be in more than one of the lists.
    for file in ["attachments", "files", "files_v2"].iter().flat_map(|field| list(&message[field]))
    {
        let (name, content) = (text(&file["file_name"]), text(&file["extracted_content"]));
        if !content.is_empty() {
            parts.push(Part::Attachment(Attachment::text(name, "text/plain", redact(content))));
            read.push(name);
        } else if !read.contains(&name) && !missing.contains(&name) {
            left_out.add_file(name);
            missing.push(name);
        }
    }
    let blocks = list(&message["content"]);
    parts.extend(blocks.iter().filter_map(|block| part(block, left_out)));
    // `text` repeats the blocks, unless they are missing or empty.
    if blocks.iter().all(|block| block["type"] == "text" && text(&block["text"]).trim().is_empty())
    {
        parts.extend(part(message, left_out));
    }
    if parts.is_empty() && !missing.is_empty() {
        missing.retain(|name| !name.is_empty());
        parts.push(left_out_note(&missing));
    }
    parts
}

fn part(block: &Value, left_out: &mut LeftOut) -> Option<Part> {
    let input = &block["input"];
    let noun = match (text(&block["type"]), text(&block["name"])) {
        ("tool_use", "create_file") if let Some(content) = input["file_text"].as_str() => {
            return document_part(text(&input["path"]), content, false);
        }
        ("tool_use", "artifacts") if let Some(content) = input["content"].as_str() => {
            return document_part(text(&input["title"]), content, false);
        }
        // These hold nothing of the chat.
        ("tool_result", "create_file" | "artifacts") | ("token_budget", _) => return None,
        ("tool_use", "artifacts" | "str_replace") => "partial edit",
        ("tool_use" | "tool_result", _) => "tool step",
        ("thinking", _) => "reasoning step",
        ("" | "text" | "voice_note", _) => return text_part(&with_sources(block)),
        ("image", _) => "picture",
        _ => "unknown part",
    };
    left_out.add(noun);
    None
}

fn with_sources(block: &Value) -> String {
    let source = |citation: &Value| {
        link(
            text(&citation["title"]),
            citation["url"].as_str().or(citation["details"]["url"].as_str())?,
        )
    };
    let links = BTreeSet::from_iter(list(&block["citations"]).iter().filter_map(source));
    let words = text(&block["text"]);
    if links.is_empty() {
        words.to_owned()
    } else {
        format!("{words}\n\nSources: {}", Vec::from_iter(links).join(", "))
    }
}

/// The export begins as a list of zips to download. Each link in it works once, so none is followed or shown.
pub(super) fn refuse_manifest(json: &Value) -> Option<Problem> {
    let files = json["data_files"].as_array()?.iter();
    let has_chats = |file: &&Value| {
        file["category"] == "conversations" || text(&file["filename"]).starts_with("conversations")
    };
    let names = Vec::from_iter(
        files.filter(has_chats).map(|file| one_line(text(&file["filename"]), MAX_TITLE_CHARS)),
    );
    let names =
        if names.is_empty() { "conversations-000.zip".to_owned() } else { names.join(" and ") };
    Some(Problem::invalid(
        "This is the manifest of Claude's export, which only lists the zips to download.",
        format!("Download {names} with the link for each in the manifest, and import that."),
    ))
}

fn millis(time: &Value) -> Option<i64> {
    time.as_str()?.parse().ok().map(jiff::Timestamp::as_millisecond)
}
