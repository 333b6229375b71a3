//! A conversation from ChatGPT's export, which is a tree of nodes by id.

mod marks;

use std::collections::HashMap;

use errand_agent::{Part, Role};
use errand_platform::json::parse_leniently;
use errand_problem::Result;
use serde_json::Value;

use super::{Foreign, Importer, LeftOut, document_part, left_out_note, list, text, text_part};

pub(super) fn read(importer: &mut Importer, chat: &Value) -> Result<()> {
    importer.report.source = "ChatGPT";
    let (title, nodes) = (chat["title"].as_str().unwrap_or_default(), &chat["mapping"]);
    let id = chat["conversation_id"]
        .as_str()
        .or(chat["id"].as_str())
        .map_or_else(|| format!("{title} {}", chat["create_time"]), str::to_owned);
    let mut foreign = Foreign::new("chatgpt", &id, title);
    foreign.0.updated_at = millis(&chat["create_time"]).unwrap_or_default();
    foreign.0.filing.archived = chat["is_archived"] == true;

    let mut children: HashMap<Option<&str>, Vec<&str>> = HashMap::new();
    for (id, node) in nodes.as_object().into_iter().flatten() {
        children
            .entry(node["parent"].as_str().filter(|parent| nodes.get(parent).is_some()))
            .or_default()
            .push(id);
    }
    // Each node has one parent, so a walk down from the roots meets no cycle.
    let mut unseen: Vec<_> =
        children.remove(&None).into_iter().flatten().map(|id| (id, None, false)).collect();
    let mut left_out = LeftOut::default();
    // A reply goes on, past the steps of tools, until the user speaks or the tree branches.
    while let Some((id, parent, is_in_reply)) = unseen.pop() {
        let message = &nodes[id]["message"];
        let role = if message["author"]["role"] == "user" { Role::User } else { Role::Assistant };
        let model = &message["metadata"]["model_slug"];
        let parts = parts(message, &mut left_out);
        let goes_on = if parts.is_empty() { is_in_reply } else { role == Role::Assistant };
        let own = match foreign.0.messages.last_mut() {
            Some(reply) if is_in_reply && goes_on => {
                reply.parts.extend(parts);
                parent
            }
            _ => foreign.push(
                id,
                parent,
                role,
                parts,
                millis(&message["create_time"]),
                model
                    .as_str()
                    .or(chat["default_model_slug"].as_str())
                    .filter(|_| role == Role::Assistant),
            ),
        };
        if chat["current_node"] == id {
            foreign.0.leaf = own;
        }
        let next = children.remove(&Some(id)).unwrap_or_default();
        unseen.extend(next.iter().rev().map(|child| (*child, own, goes_on && next.len() == 1)));
    }
    importer.skip_parts(&left_out, title);
    importer.add(foreign.0)
}

fn parts(message: &Value, left_out: &mut LeftOut) -> Vec<Part> {
    let (author, content) = (&message["author"]["role"], &message["content"]);
    let pieces =
        content["parts"].as_array().map_or(std::slice::from_ref(&content["text"]), Vec::as_slice);
    let mut texts =
        Vec::from_iter(pieces.iter().filter_map(|piece| piece.as_str().or(piece["text"].as_str())));
    texts.retain(|text| !text.is_empty());
    let words = texts.join("\n\n");
    let is_hidden =
        author == "system" || message["metadata"]["is_visually_hidden_from_conversation"] == true;
    let recipient = message["recipient"].as_str().unwrap_or("all");
    let noun = match text(&content["content_type"]) {
        "user_editable_context" => "custom instruction",
        _ if message.is_null() || is_hidden && words.trim().is_empty() => return Vec::new(),
        _ if recipient.starts_with("canmore.") => return canvas(&words, left_out),
        _ if is_hidden => "hidden message",
        // It only confirms the document, which is imported.
        _ if text(&message["author"]["name"]).starts_with("canmore.") => return Vec::new(),
        "thoughts" | "reasoning_recap" => "reasoning step",
        _ if author == "tool" && pieces.iter().any(is_picture) => "picture",
        _ if author == "tool" || recipient != "all" => "tool step",
        _ if pieces == [Value::Null] => "unknown part",
        "code" => return Vec::from_iter(document_part("", &words, false)),
        _ => return spoken(message, pieces, &words, left_out),
    };
    left_out.add(noun);
    Vec::new()
}

fn spoken(message: &Value, pieces: &[Value], words: &str, left_out: &mut LeftOut) -> Vec<Part> {
    let before = left_out.count();
    let files = Vec::from_iter(
        list(&message["metadata"]["attachments"]).iter().map(|file| text(&file["name"])),
    );
    files.iter().for_each(|name| left_out.add_file(name));
    // An uploaded picture is among the files as well.
    let wordless = pieces.iter().filter(|piece| piece.is_object() && !piece["text"].is_string());
    for piece in wordless.skip(files.len()) {
        left_out.add(if is_picture(piece) { "picture" } else { "recording" });
    }
    let note = (message["author"]["role"] == "user" && left_out.count() > before)
        .then(|| left_out_note(&files));
    Vec::from_iter(text_part(&marks::resolved(words, &message["metadata"], left_out)).or(note))
}

fn is_picture(piece: &Value) -> bool {
    text(&piece["content_type"]).starts_with("image")
}

/// A Canvas document as it was made, or as it was written anew.
fn canvas(json: &str, left_out: &mut LeftOut) -> Vec<Part> {
    let Ok(step) = parse_leniently(json.as_bytes()) else {
        return Vec::from_iter(document_part("", json, false));
    };
    if let Some(content) = step["content"].as_str() {
        return Vec::from_iter(document_part(
            text(&step["name"]),
            content,
            !text(&step["type"]).starts_with("code"),
        ));
    }
    let (whole, partial): (Vec<_>, Vec<_>) =
        list(&step["updates"]).iter().partition(|update| update["pattern"] == ".*");
    partial.iter().for_each(|_| left_out.add("partial edit"));
    list(&step["comments"]).iter().for_each(|_| left_out.add("Canvas comment"));
    whole
        .into_iter()
        .filter_map(|update| document_part("", text(&update["replacement"]), false))
        .collect()
}

fn millis(seconds: &Value) -> Option<i64> {
    seconds.as_f64().map(|seconds| (seconds * 1_000.0) as i64)
}
