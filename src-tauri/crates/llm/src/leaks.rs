//! Takes out of the answer the tool calls that leak into it as markup, wherever the chunks happen to break.
//! Markup in code is only being talked about, and stays.

mod parse;

use errand_agent::{ProposedCall, ToolSpec};
use errand_platform::pattern;

/// Each opening with its closing. `|` also stands for the full-width bar.
const BLOCKS: [(&str, &str); 6] = [
    ("<|DSML|tool_calls>", "</|DSML|tool_calls>"),
    ("<|DSML|function_calls>", "</|DSML|function_calls>"),
    ("<|DSML|invoke ", "</|DSML|invoke>"),
    ("<|tool_calls_section_begin|>", "<|tool_calls_section_end|>"),
    ("<|tool_call_begin|>", "<|tool_call_end|>"),
    (PLAIN_TAG, "</tool_call>"),
];
/// The one opening that prose may hold too.
const PLAIN_TAG: &str = "<tool_call>";
/// The starts of markers that come with no block around them.
const STRAYS: [&str; 3] = ["<|DSML|", "</|DSML|", "<|tool_call"];
const MOST_MARKER_BYTES: usize = 200;

#[derive(Default)]
pub(crate) struct LeakFilter<'a> {
    /// With none, nothing is taken for a call.
    tools: Vec<&'a ToolSpec>,
    code: CodeTracker,
    /// What may be markup, as it came and with plain bars.
    held: String,
    plain: String,
    closing: Option<&'static str>,
    pub(crate) calls: Vec<ProposedCall>,
}

impl<'a> LeakFilter<'a> {
    pub(crate) fn new(tools: Vec<&'a ToolSpec>) -> Self {
        Self { tools, ..Self::default() }
    }

    /// Returns the text that is now known to be prose.
    pub(crate) fn push(&mut self, text: &str) -> String {
        let mut prose = String::new();
        for character in text.chars() {
            if character == '<' && self.closing.is_none() {
                self.release(&mut prose);
            }
            if self.held.is_empty() && (character != '<' || self.code.is_inside()) {
                self.code.push(character);
                prose.push(character);
                continue;
            }
            self.held.push(character);
            self.plain.push(if character == '｜' { '|' } else { character });
            match self.closing {
                Some(closing) if self.plain.ends_with(closing) => self.end_block(&mut prose),
                // The earlier opening was only a mention.
                Some(_)
                    if self.plain.starts_with(PLAIN_TAG)
                        && self.plain.ends_with(PLAIN_TAG)
                        && !self.plain[PLAIN_TAG.len()..].trim_start().starts_with(['{', '<']) =>
                {
                    self.held.truncate(self.held.len() - PLAIN_TAG.len());
                    self.release(&mut prose);
                    (self.held, self.plain) = (PLAIN_TAG.to_owned(), PLAIN_TAG.to_owned());
                }
                Some(_) => {}
                None => self.examine(&mut prose),
            }
        }
        prose
    }

    /// The text so far was reasoning, in which a call is only a thought. Returns what was being held.
    pub(crate) fn start_over(&mut self) -> String {
        let tools = std::mem::take(&mut self.tools);
        std::mem::replace(self, Self::new(tools)).held
    }

    pub(crate) fn has_torn_call(&self) -> bool {
        !self.tools.is_empty()
            && pattern!(r"^<\|(?s:.*)(?:invoke |tool_call_begin)").is_match(&self.plain)
    }

    /// A block that never closed is no call. Its markers go, and any prose in it stays.
    pub(crate) fn finish(&mut self) -> String {
        let held = std::mem::take(&mut self.held);
        if !STRAYS.iter().any(|stray| self.plain.starts_with(stray)) {
            return held;
        }
        pattern!(r"(?s)<[|｜](?:DSML[|｜]invoke|tool_call_begin).*|</?[|｜][^>]*(?:>|$)")
            .replace_all(&held, "")
            .into_owned()
    }

    fn examine(&mut self, prose: &mut String) {
        let plain = self.plain.as_str();
        self.closing =
            BLOCKS.iter().find(|(opening, _)| *opening == plain).map(|(_, closing)| *closing);
        let is_stray =
            STRAYS.iter().any(|stray| plain.starts_with(stray)) && plain.len() < MOST_MARKER_BYTES;
        if self.closing.is_none() && is_stray && plain.ends_with('>') {
            (self.held, self.plain) = Default::default();
        } else if !is_stray
            && !STRAYS.iter().chain([&PLAIN_TAG]).any(|start| start.starts_with(plain))
        {
            self.release(prose);
        }
    }

    fn end_block(&mut self, prose: &mut String) {
        self.closing = None;
        let calls =
            if self.tools.is_empty() { Vec::new() } else { parse::calls(&self.held, &self.tools) };
        if calls.is_empty() && self.plain.starts_with(PLAIN_TAG) {
            return self.release(prose);
        }
        self.calls.extend(calls);
        (self.held, self.plain) = Default::default();
    }

    fn release(&mut self, prose: &mut String) {
        self.held.chars().for_each(|character| self.code.push(character));
        prose.extend(self.held.drain(..));
        self.plain.clear();
    }
}

/// Knows whether Markdown text has reached a place inside code.
#[derive(Default)]
struct CodeTracker {
    /// The start of the current line.
    line: String,
    /// The marks that opened the current block.
    fence: Option<String>,
    /// The number of backticks that opened the current span, and the number just read.
    span: usize,
    run: usize,
}

impl CodeTracker {
    const LINE_KEPT: usize = 80;

    fn push(&mut self, character: char) {
        if character == '`' {
            self.run += 1;
        } else {
            (self.span, self.run) = (self.span_now(), 0);
        }
        if character != '\n' {
            self.line.extend((self.line.len() < Self::LINE_KEPT).then_some(character));
            return;
        }
        let marks =
            pattern!(r"^[\s>]*(?:(?:[-*+]|\d+[.)])\s+)?(`{3,}|~{3,})([^`]*)$").captures(&self.line);
        match (&self.fence, marks) {
            (None, Some(marks)) => self.fence = Some(marks[1].to_owned()),
            (Some(fence), Some(marks))
                if marks[1].starts_with(fence) && marks[2].trim().is_empty() =>
            {
                self.fence = None
            }
            _ => {}
        }
        self.line.clear();
        self.span = 0;
    }

    fn span_now(&self) -> usize {
        match self.span {
            0 => self.run,
            open if open == self.run => 0,
            open => open,
        }
    }

    fn is_inside(&self) -> bool {
        self.fence.is_some()
            || self.span_now() > 0
            || ["    ", "\t"].iter().any(|indent| self.line.starts_with(indent))
    }
}
