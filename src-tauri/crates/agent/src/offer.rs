//! Which tools a request names: a core that is always there, and then what the chat has searched for or called.
//! A tool that is loaded goes to the end of the list, so the instructions and the earlier tools stay cached.

mod search;

use std::collections::HashSet;
use std::sync::{Arc, OnceLock};

use crate::message::{Message, Role};
use crate::spec::{ToolGroup, ToolSpec};
use crate::tokens::{tokens, tool_tokens};
use crate::tool::Tool;
pub(crate) use search::Search;

/// Servers' definitions may take one part in this many of the context.
const CONTEXT_SHARE: u64 = 10;

pub(crate) struct Offer {
    /// A tool that isn't named can still be called.
    pub(crate) tools: Vec<Arc<dyn Tool>>,
    pub(crate) specs: Vec<ToolSpec>,
    /// What servers say about their tools, to follow the instructions.
    pub(crate) guidance: String,
}

/// A tool that is offered only once the chat needs it.
struct Deferred {
    tool: Arc<dyn Tool>,
    /// Most requests need only the name, so the copy for the model is made on demand.
    shown: OnceLock<ToolSpec>,
    /// None for a server's.
    group: Option<ToolGroup>,
}

impl Offer {
    pub(crate) fn new<'a>(
        mut tools: Vec<Arc<dyn Tool>>,
        mut instructions: Vec<(String, String)>,
        context: Option<u64>,
        chat: impl Iterator<Item = &'a Message>,
    ) -> Self {
        instructions.retain(|(server, _)| {
            tools.iter().any(|tool| tool.spec().server.as_ref() == Some(server))
        });
        let mut guidance: String =
            instructions.iter().map(|(server, text)| guidance(server, text)).collect();
        let (mut specs, mut served, mut deferred) = (Vec::new(), Vec::new(), Vec::new());
        for tool in &tools {
            match tool.group() {
                _ if tool.spec().server.is_some() => served.push(Deferred::new(tool, None)),
                None => specs.push(tool.spec_for_model()),
                group => deferred.push(Deferred::new(tool, group)),
            }
        }
        let allowance = context.map_or(u64::MAX, |context| context / CONTEXT_SHARE);
        if served.iter().map(|tool| tool_tokens(tool.spec())).sum::<u64>() + tokens(&guidance)
            > allowance
        {
            deferred.append(&mut served);
            guidance.clear();
        }
        let loaded = loaded(&deferred, allowance, chat);
        if !deferred.is_empty() {
            let search = Search::new(deferred, instructions);
            specs.push(search.spec().clone());
            tools.push(Arc::new(search));
        }
        specs.extend(served.iter().map(|tool| tool.spec().clone()).chain(loaded));
        Self { tools, specs, guidance }
    }
}

impl Deferred {
    fn new(tool: &Arc<dyn Tool>, group: Option<ToolGroup>) -> Self {
        Self { tool: tool.clone(), shown: OnceLock::new(), group }
    }

    fn name(&self) -> &str {
        &self.tool.spec().name
    }

    fn spec(&self) -> &ToolSpec {
        self.shown.get_or_init(|| self.tool.spec_for_model())
    }

    /// It, and the others of its group.
    fn with_group<'a>(&'a self, all: &'a [Self]) -> impl Iterator<Item = &'a Self> {
        let all = if self.group.is_some() { all } else { std::slice::from_ref(self) };
        all.iter().filter(|other| other.group == self.group)
    }
}

fn guidance(server: &str, text: &str) -> String {
    format!("\n\nThe server {server} says this about its own tools:\n{text}")
}

/// The tools that this chat has found, called or given a cue for, in the order in which they first came.
/// A group stays for good. Of servers' tools, the latest that fit are kept.
fn loaded<'a>(
    deferred: &[Deferred],
    allowance: u64,
    chat: impl Iterator<Item = &'a Message>,
) -> Vec<ToolSpec> {
    let cued = |text: &str| {
        let text = text.to_lowercase();
        let is_cued = |group: ToolGroup| group.cues.iter().any(|cue| text.contains(cue));
        let tools = deferred.iter().filter(|tool| tool.group.is_some_and(is_cued));
        Vec::from_iter(tools.map(Deferred::name))
    };
    let mut mentions = Vec::new();
    for message in chat {
        if message.role == Role::User {
            mentions.extend(cued(&message.text()));
        }
        for call in message.calls() {
            mentions.extend(cued(call.arguments["path"].as_str().unwrap_or_default()));
            // The best match comes last, so that it is the last to go.
            mentions.extend(Search::found_by(call).rev().chain([call.name.as_str()]));
        }
    }
    let mentioned: Vec<&Deferred> = mentions
        .into_iter()
        .filter_map(|name| deferred.iter().find(|tool| tool.name() == name))
        .flat_map(|tool| tool.with_group(deferred))
        .collect();
    let (mut kept, mut size) = (HashSet::new(), 0);
    for (spec, group) in mentioned.iter().rev().map(|tool| (tool.spec(), tool.group)) {
        if group.is_none() && !kept.contains(&spec.name) {
            let is_latest = size == 0;
            size += tool_tokens(spec);
            if size > allowance.saturating_mul(2) && !is_latest {
                continue;
            }
        }
        kept.insert(&spec.name);
    }
    let specs = mentioned.iter().map(|tool| tool.spec());
    specs.filter(|spec| kept.remove(&spec.name)).cloned().collect()
}
