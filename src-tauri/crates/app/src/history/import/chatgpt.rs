//! A conversation from ChatGPT's export, which is a tree of nodes by id.

use std::collections::HashMap;

use errand_agent::{Part, Role};
use errand_platform::pattern;
use errand_problem::Result;
use serde_json::Value;

use super::{Foreign, Importer, text_part};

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
        children.remove(&None).into_iter().flatten().map(|id| (id, None)).collect();
    let mut left_out = 0;
    while let Some((id, parent)) = unseen.pop() {
        let message = &nodes[id]["message"];
        let role = if message["author"]["role"] == "user" { Role::User } else { Role::Assistant };
        let parts = parts(message, &mut left_out);
        let own = foreign.push(
            id,
            parent,
            role,
            parts,
            millis(&message["create_time"]),
            message["metadata"]["model_slug"].as_str(),
        );
        if chat["current_node"] == id {
            foreign.0.leaf = own;
        }
        unseen.extend(
            children.remove(&Some(id)).into_iter().flatten().rev().map(|child| (child, own)),
        );
    }
    if left_out > 0 {
        importer.skip(
            format!("{left_out} parts of the chat “{title}”"),
            "They are pictures, files, reasoning or the steps of ChatGPT's own tools.",
        );
    }
    importer.add(foreign.0)
}

fn parts(message: &Value, left_out: &mut u32) -> Vec<Part> {
    let (author, content) = (&message["author"]["role"], &message["content"]);
    if message.is_null()
        || author == "system"
        || message["metadata"]["is_visually_hidden_from_conversation"] == true
    {
        return Vec::new();
    }
    let is_spoken = author != "tool"
        && message["recipient"].as_str().is_none_or(|recipient| recipient == "all");
    let Some(pieces) = content["parts"].as_array().filter(|_| is_spoken) else {
        *left_out += 1;
        return Vec::new();
    };
    let texts: Vec<&str> =
        pieces.iter().filter_map(|piece| piece.as_str().or(piece["text"].as_str())).collect();
    *left_out += (pieces.len() - texts.len()) as u32;
    // Citations are marked with characters that only ChatGPT can draw.
    text_part(&pattern!("\u{e200}[^\u{e201}]*\u{e201}").replace_all(&texts.join("\n\n"), ""))
        .into_iter()
        .collect()
}

fn millis(seconds: &Value) -> Option<i64> {
    seconds.as_f64().map(|seconds| (seconds * 1_000.0) as i64)
}
