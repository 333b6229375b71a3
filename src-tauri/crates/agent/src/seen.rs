//! How much of each earlier call the model had before it when it answered. Clipping and summaries hide the rest.

use std::collections::HashMap;
use std::ops::Range;
use std::sync::Arc;

use crate::clipped::page_of;
use crate::message::{Message, Part, ToolCall};
use crate::result::ToolResult;

#[derive(Debug, Clone, PartialEq)]
#[non_exhaustive]
pub struct SeenCall {
    /// As it is stored.
    pub call: ToolCall,
    pub has_whole_arguments: bool,
    /// The characters of the result's text that were sent, with the call itself or by `read_more`.
    pub ranges: Vec<Range<usize>>,
}

/// The calls in one request, as they were sent.
pub(crate) struct Sent {
    history: Arc<[Message]>,
    calls: Vec<ToolCall>,
}

impl Sent {
    pub(crate) fn new(history: Arc<[Message]>, request: impl Iterator<Item = Message>) -> Self {
        let calls = request.flat_map(|message| message.parts).filter_map(|part| match part {
            Part::ToolCall(call) if call.parent.is_none() => Some(*call),
            _ => None,
        });
        Self { history, calls: calls.collect() }
    }

    pub(crate) fn request(&self) -> String {
        self.history.last().map(Message::text).unwrap_or_default()
    }

    pub(crate) fn seen(&self, reply: &Message) -> Vec<SeenCall> {
        let stored: HashMap<&str, &ToolCall> = self
            .history
            .iter()
            .chain([reply])
            .flat_map(Message::calls)
            .map(|call| (call.id.as_str(), call))
            .collect();
        let pages: Vec<_> =
            self.calls.iter().filter_map(|call| Some((page_of(call)?, call))).collect();
        let seen = self.calls.iter().filter_map(|sent| {
            let call = *stored.get(sent.id.as_str())?;
            let whole = result_text(call);
            let more = pages.iter().filter(|((id, _), _)| *id == call.id);
            let pieces = more.map(|((_, offset), page)| (*offset, *page));
            let ranges = [(0, sent)].into_iter().chain(pieces).map(|(offset, piece)| {
                let piece = result_text(piece);
                let pairs = whole.chars().skip(offset).zip(piece.chars());
                offset..offset + pairs.take_while(|(own, sent)| own == sent).count()
            });
            Some(SeenCall {
                call: call.clone(),
                has_whole_arguments: sent.arguments == call.arguments,
                ranges: ranges.collect(),
            })
        });
        // The model wrote the calls of its latest round, but has seen none of their results.
        let latest = reply.calls().rfind(|call| call.parent.is_none()).map(|call| call.round);
        let unsent = reply.calls().filter(|call| {
            Some(call.round) == latest
                && call.parent.is_none()
                && self.calls.iter().all(|sent| sent.id != call.id)
        });
        let written = |call: &ToolCall| SeenCall {
            call: call.clone(),
            has_whole_arguments: true,
            ranges: Vec::new(),
        };
        seen.chain(unsent.map(written)).collect()
    }
}

fn result_text(call: &ToolCall) -> String {
    call.result.as_ref().map(ToolResult::to_text).unwrap_or_default()
}
