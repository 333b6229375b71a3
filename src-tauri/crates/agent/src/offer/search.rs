//! `search_tools`, with which the model loads the tools that it is not offered yet.

use std::collections::{BTreeMap, HashSet};

use async_trait::async_trait;
use serde_json::json;

use super::{Deferred, guidance};
use crate::context::CallContext;
use crate::descriptor::{ToolDescriptor, ToolEffect};
use crate::message::ToolCall;
use crate::result::ToolResult;
use crate::spec::{Arguments, ToolGroup, ToolSpec};
use crate::tool::Tool;

const NAME: &str = "search_tools";
const MOST_FOUND: usize = 5;
const MOST_SERVERS_NAMED: usize = 50;
/// Every description has these, so they would load tools that have nothing to do with the query.
const COMMON_WORDS: &str = "an and are as at be by can for from how in is it me my of on or that the this to what when where with you";
const SUMMARY_CHARS: usize = 200;

pub(crate) struct Search {
    spec: ToolSpec,
    deferred: Vec<Deferred>,
    instructions: Vec<(String, String)>,
}

impl Search {
    pub(crate) fn descriptor(description: String) -> ToolDescriptor {
        let schema = json!({ "type": "object", "properties": { "query": { "type": "string" } }, "required": ["query"] });
        ToolDescriptor::new(ToolSpec::new(NAME, description, schema), ToolEffect::Reads, "search")
            .labelled("Look for a tool")
    }

    pub(super) fn new(deferred: Vec<Deferred>, instructions: Vec<(String, String)>) -> Self {
        let (mut groups, mut counts) = (BTreeMap::new(), BTreeMap::new());
        for Deferred { tool, group, .. } in &deferred {
            groups.extend(group.map(|group| (group.name, group.summary)));
            if let Some(server) = &tool.spec().server {
                *counts.entry(server).or_insert(0) += 1;
            }
        }
        let groups = groups.into_iter().map(|(name, summary)| match summary {
            "" => name.to_owned(),
            _ => format!("{name} ({summary})"),
        });
        let servers = counts
            .iter()
            .take(MOST_SERVERS_NAMED)
            .map(|(server, count)| format!("{server} ({count} from that server)"));
        let description = format!(
            "Load tools by keyword: {}.",
            groups.chain(servers).collect::<Vec<_>>().join(", ")
        );
        Self { spec: Self::descriptor(description).spec, deferred, instructions }
    }

    /// The names of the tools that a call of this tool loaded.
    pub(super) fn found_by(call: &ToolCall) -> impl DoubleEndedIterator<Item = &str> {
        let result = call.result.as_ref().filter(|_| call.name == NAME);
        let names = result.and_then(|result| result.structured.as_ref()?["loaded"].as_array());
        names.into_iter().flatten().filter_map(|name| name.as_str())
    }

    /// Best first. A word counts for more the fewer tools have it, and more in a name than in a description.
    fn find(&self, query: &str) -> Vec<&Deferred> {
        let named: Vec<&Deferred> = self
            .deferred
            .iter()
            .filter(|tool| query.split([' ', ',']).any(|word| word == tool.name()))
            .collect();
        if !named.is_empty() {
            return named;
        }
        let texts: Vec<[String; 2]> = self
            .deferred
            .iter()
            .map(|tool| {
                let spec = tool.spec();
                let (group, summary) = tool
                    .group
                    .map(|ToolGroup { name, summary, .. }| (name, summary))
                    .unwrap_or_default();
                [
                    format!("{} {} {group}", spec.name, spec.title).to_lowercase(),
                    format!("{} {summary}", spec.description).to_lowercase(),
                ]
            })
            .collect();
        let mut scores = vec![0.0; texts.len()];
        let query = query.to_lowercase();
        let words = query.split(|c: char| !c.is_alphanumeric());
        for word in
            words.filter(|word| word.len() > 1 && !COMMON_WORDS.split(' ').any(|own| own == *word))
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
        let mut ranked: Vec<(f64, &Deferred)> =
            scores.into_iter().zip(&self.deferred).filter(|(score, _)| *score > 0.0).collect();
        ranked.sort_by(|a, b| b.0.total_cmp(&a.0));
        ranked.into_iter().take(MOST_FOUND).map(|(_, tool)| tool).collect()
    }
}

#[async_trait]
impl Tool for Search {
    fn spec(&self) -> &ToolSpec {
        &self.spec
    }

    async fn call(&self, arguments: Arguments, _context: &CallContext) -> ToolResult {
        let query = arguments.get("query").and_then(|query| query.as_str()).unwrap_or_default();
        let mut names = HashSet::new();
        let found: Vec<&ToolSpec> = self
            .find(query)
            .into_iter()
            .flat_map(|tool| tool.with_group(&self.deferred))
            .map(Deferred::spec)
            .filter(|spec| names.insert(&spec.name))
            .collect();
        if found.is_empty() {
            return ToolResult::text(
                "No other tool matches. Use one that you have, or call search_tools with other words.",
            );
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
