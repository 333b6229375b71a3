//! Cuts the deepest part out of a message that is too deep to parse. What is left is still past the limit, and is
//! refused as such.

use errand_agent::MAX_JSON_DEPTH;

const KEPT_DEPTH: usize = MAX_JSON_DEPTH + 15;

#[derive(Default)]
pub(super) struct Pruner {
    depth: usize,
    is_in_string: bool,
    is_escaped: bool,
}

impl Pruner {
    pub(super) fn prune(&mut self, bytes: &[u8]) -> Vec<u8> {
        bytes.iter().copied().filter(|byte| self.keeps(*byte)).collect()
    }

    /// A list or object at the last depth keeps only its brackets.
    fn keeps(&mut self, byte: u8) -> bool {
        let before = self.depth;
        match byte {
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
