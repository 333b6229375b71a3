//! A conversation from ChatGPT's export, which is a tree of nodes by id.

use std::collections::HashMap;

use errand_agent::{Part, Role};
use errand_platform::pattern;
use errand_problem::Result;
use serde_json::Value;

use super::{Foreign, Importer, left_out_note, text_part};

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
    let mut left_out = 0;
    // A reply goes on, past the steps of tools, until the user speaks or the tree branches.
    while let Some((id, parent, is_in_reply)) = unseen.pop() {
        let message = &nodes[id]["message"];
        let role = if message["author"]["role"] == "user" { Role::User } else { Role::Assistant };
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
                message["metadata"]["model_slug"].as_str(),
            ),
        };
        if chat["current_node"] == id {
            foreign.0.leaf = own;
        }
        let next = children.remove(&Some(id)).unwrap_or_default();
        unseen.extend(next.iter().rev().map(|child| (*child, own, goes_on && next.len() == 1)));
    }
    importer.skip_parts(left_out, title);
    importer.add(foreign.0)
}

fn parts(message: &Value, left_out: &mut usize) -> Vec<Part> {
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
    *left_out += pieces.len() - texts.len();
    let note = (author == "user" && pieces.len() > texts.len()).then(left_out_note);
    text_part(&without_marks(&texts.join("\n\n"))).or(note).into_iter().collect()
}

/// Citations and names are marked with characters that only ChatGPT can draw. The names stay.
fn without_marks(text: &str) -> String {
    let marks = pattern!(
        "\u{e200}(?:entity\u{e202}(?<entity>[^\u{e201}]*)|[^\u{e201}]*)\u{e201}|【[^】]*†[^】]*】"
    );
    let name = |mark: &regex::Captures| {
        let entity = mark
            .name("entity")
            .and_then(|entity| serde_json::from_str::<Value>(entity.as_str()).ok());
        entity.and_then(|entity| Some(entity[1].as_str()?.to_owned())).unwrap_or_default()
    };
    marks.replace_all(text, name).into_owned()
}

fn millis(seconds: &Value) -> Option<i64> {
    seconds.as_f64().map(|seconds| (seconds * 1_000.0) as i64)
}
