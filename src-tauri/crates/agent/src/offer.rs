//! Which tools a request names. When servers' definitions would crowd the context, the model searches for them instead.

use std::collections::{BTreeMap, HashSet};
use std::sync::Arc;

use async_trait::async_trait;
use serde_json::json;

use crate::budget::{tokens, tool_tokens};
use crate::context::CallContext;
use crate::message::Message;
use crate::tool::{Arguments, Tool, ToolResult, ToolSpec};

const SEARCH: &str = "search_tools";
/// Servers' definitions may take one part in this many of the context.
const CONTEXT_SHARE: u64 = 10;
const MOST_FOUND: usize = 5;
const MOST_SERVERS_NAMED: usize = 50;
const SUMMARY_CHARS: usize = 200;

pub(crate) struct Offer {
    /// A tool that isn't named can still be called.
    pub(crate) tools: Vec<Arc<dyn Tool>>,
    pub(crate) specs: Vec<ToolSpec>,
    /// What servers say about their tools, to follow the instructions.
    pub(crate) guidance: String,
}

impl Offer {
    pub(crate) fn new<'a>(
        mut tools: Vec<Arc<dyn Tool>>,
        mut instructions: Vec<(String, String)>,
        context: Option<u64>,
        chat: impl Iterator<Item = &'a Message>,
    ) -> Self {
        let all = || tools.iter().map(|tool| tool.spec().clone());
        instructions.retain(|(server, _)| {
            tools.iter().any(|tool| tool.spec().server.as_ref() == Some(server))
        });
        let guidance: String =
            instructions.iter().map(|(server, text)| guidance(server, text)).collect();
        let (mut specs, served): (Vec<_>, Vec<_>) = all().partition(|spec| spec.server.is_none());
        let allowance = context.map_or(u64::MAX, |context| context / CONTEXT_SHARE);
        if served.iter().map(tool_tokens).sum::<u64>() + tokens(&guidance) <= allowance {
            specs.extend(served);
            return Self { tools, specs, guidance };
        }
        let loaded = loaded(&served, allowance, chat);
        let search = Search::new(served, instructions);
        specs.extend([search.spec.clone()].into_iter().chain(loaded));
        tools.push(Arc::new(search));
        Self { tools, specs, guidance: String::new() }
    }
}

fn guidance(server: &str, text: &str) -> String {
    format!("\n\nThe server {server} says this about its own tools:\n{text}")
}

/// The tools that this chat has found or called. The latest that fit are kept, in the order in which they first came.
fn loaded<'a>(
    served: &[ToolSpec],
    allowance: u64,
    chat: impl Iterator<Item = &'a Message>,
) -> Vec<ToolSpec> {
    let mentions = chat.flat_map(Message::calls).flat_map(|call| {
        let found = call
            .result
            .iter()
            .filter(|_| call.name == SEARCH)
            .filter_map(|result| result.structured.as_ref()?["loaded"].as_array());
        // The best match comes last, so that it is the last to go.
        found.flatten().rev().filter_map(|name| name.as_str()).chain([call.name.as_str()])
    });
    let mentioned: Vec<&ToolSpec> =
        mentions.filter_map(|name| served.iter().find(|spec| spec.name == name)).collect();
    let (mut kept, mut size) = (HashSet::new(), 0);
    for spec in mentioned.iter().rev() {
        if !kept.contains(&spec.name) {
            size += tool_tokens(spec);
            if size > 2 * allowance && !kept.is_empty() {
                break;
            }
            kept.insert(&spec.name);
        }
    }
    mentioned.iter().filter(|spec| kept.remove(&spec.name)).map(|spec| (*spec).clone()).collect()
}

struct Search {
    spec: ToolSpec,
    served: Vec<ToolSpec>,
    instructions: Vec<(String, String)>,
}

impl Search {
    fn new(served: Vec<ToolSpec>, instructions: Vec<(String, String)>) -> Self {
        let mut counts = BTreeMap::new();
        served
            .iter()
            .filter_map(|spec| spec.server.as_deref())
            .for_each(|server| *counts.entry(server).or_insert(0) += 1);
        let servers: Vec<String> = counts
            .iter()
            .take(MOST_SERVERS_NAMED)
            .map(|(server, count)| format!("{server} ({count})"))
            .collect();
        let description = format!(
            "Find and load more tools, which you can then call. Search by keywords or by exact names. Servers with tools: {}.",
            servers.join(", ")
        );
        let schema = json!({ "type": "object", "properties": { "query": { "type": "string" } }, "required": ["query"] });
        Self { spec: ToolSpec::new(SEARCH, description, schema).read_only(), served, instructions }
    }

    /// Best first. A word counts for more the fewer tools have it, and more in a name than in a description.
    fn find(&self, query: &str) -> Vec<&ToolSpec> {
        let named: Vec<&ToolSpec> = self
            .served
            .iter()
            .filter(|spec| query.split([' ', ',']).any(|word| word == spec.name))
            .collect();
        if !named.is_empty() {
            return named;
        }
        let texts: Vec<[String; 2]> = self
            .served
            .iter()
            .map(|spec| {
                [
                    format!("{} {}", spec.name, spec.title).to_lowercase(),
                    spec.description.to_lowercase(),
                ]
            })
            .collect();
        let mut scores = vec![0.0; texts.len()];
        for word in
            query.to_lowercase().split(|c: char| !c.is_alphanumeric()).filter(|word| word.len() > 1)
        {
            let stem = word.strip_suffix('s').filter(|stem| stem.len() > 2).unwrap_or(word);
            let hits: Vec<f64> = texts
                .iter()
                .map(|[name, description]| {
                    2.0 * f64::from(name.contains(stem)) + f64::from(description.contains(stem))
                })
                .collect();
            let rarity = (1.0
                + texts.len() as f64 / hits.iter().filter(|hit| **hit > 0.0).count().max(1) as f64)
                .ln();
            scores.iter_mut().zip(hits).for_each(|(score, hit)| *score += hit * rarity);
        }
        let mut ranked: Vec<(f64, &ToolSpec)> =
            scores.into_iter().zip(&self.served).filter(|(score, _)| *score > 0.0).collect();
        ranked.sort_by(|a, b| b.0.total_cmp(&a.0));
        ranked.into_iter().take(MOST_FOUND).map(|(_, spec)| spec).collect()
    }
}

#[async_trait]
impl Tool for Search {
    fn spec(&self) -> &ToolSpec {
        &self.spec
    }

    async fn call(&self, arguments: Arguments, _context: &CallContext) -> ToolResult {
        let found =
            self.find(arguments.get("query").and_then(|query| query.as_str()).unwrap_or_default());
        if found.is_empty() {
            return ToolResult::text("No tool matches. Try other words, or a server's name.");
        }
        let lines = found.iter().map(|spec| {
            format!(
                "\n- {}: {}",
                spec.name,
                String::from_iter(spec.description.chars().take(SUMMARY_CHARS))
            )
        });
        let theirs = self
            .instructions
            .iter()
            .filter(|(server, _)| found.iter().any(|spec| spec.server.as_ref() == Some(server)));
        let text: String =
            lines.chain(theirs.map(|(server, text)| guidance(server, text))).collect();
        let names: Vec<&str> = found.iter().map(|spec| spec.name.as_str()).collect();
        ToolResult::text(format!("Loaded:{text}")).with_structured(json!({ "loaded": names }))
    }
}
