//! rmcp drops a message that is too deep to parse, and its call would wait out the timeout. So the deepest part is cut
//! out first. What is left is still past the limit, and is refused as such.

use std::io::Cursor;

use errand_agent::MAX_JSON_DEPTH;
use futures::TryStreamExt;
use tokio::io::AsyncRead;
use tokio_util::io::{ReaderStream, StreamReader};

const KEPT_DEPTH: usize = MAX_JSON_DEPTH + 15;

pub(crate) fn pruned(json: &[u8]) -> Vec<u8> {
    Pruner::default().prune(json)
}

pub(crate) fn pruned_lines(lines: impl AsyncRead) -> impl AsyncRead {
    let mut pruner = Pruner::default();
    StreamReader::new(
        ReaderStream::with_capacity(lines, 16 << 10)
            .map_ok(move |bytes| Cursor::new(pruner.prune(&bytes))),
    )
}

/// Takes lines of JSON, in pieces of any size.
#[derive(Default)]
struct Pruner {
    depth: usize,
    is_in_string: bool,
    is_escaped: bool,
}

impl Pruner {
    fn prune(&mut self, bytes: &[u8]) -> Vec<u8> {
        bytes.iter().copied().filter(|byte| self.keeps(*byte)).collect()
    }

    /// A list or object at the last depth keeps only its brackets.
    fn keeps(&mut self, byte: u8) -> bool {
        let before = self.depth;
        match byte {
            b'\n' => *self = Self::default(),
            _ if self.is_escaped => self.is_escaped = false,
            b'\\' => self.is_escaped = self.is_in_string,
            b'"' => self.is_in_string = !self.is_in_string,
            _ if self.is_in_string => {}
            b'{' | b'[' => self.depth += 1,
            b'}' | b']' => self.depth = self.depth.saturating_sub(1),
            _ => {}
        }
        before.min(self.depth) < KEPT_DEPTH
    }
}
