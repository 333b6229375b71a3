//! Which files a model has seen whole, and so can rewrite without losing a part that it doesn't know of.

use std::collections::{HashMap, HashSet};
use std::ops::Range;

use errand_agent::SeenCall;

use crate::{Card, FileAction};

/// The hashes of the contents that these calls show in full.
pub fn files_seen(calls: &[SeenCall]) -> Vec<String> {
    let mut seen = HashSet::new();
    let mut readings: HashMap<(String, Option<String>), Reading> = HashMap::new();
    for SeenCall { call, has_whole_arguments, ranges, .. } in calls {
        // A server or a script could return something shaped like our card.
        let result =
            call.result.as_ref().filter(|result| call.server.is_none() && result.run.is_none());
        let Some(Card::File(card)) = result.and_then(Card::of) else { continue };
        let Some(hash) = card.hash else { continue };
        let is_whole = if card.action == FileAction::Read {
            let offset = call.arguments["offset"].as_u64().unwrap_or(0) as usize;
            let length = card.text.unwrap_or_default().chars().count();
            // Offsets count characters, which differ from one encoding to another.
            let encoding = call.arguments["encoding"].as_str().map(str::to_owned);
            let reading = readings.entry((hash.clone(), encoding)).or_default();
            let in_file =
                |range: &Range<usize>| offset + range.start..offset + range.end.min(length);
            reading.ranges.extend(ranges.iter().map(in_file));
            reading.length =
                reading.length.or(card.next_offset.is_none().then_some(offset + length));
            reading.is_whole()
        } else {
            // The model can tell what its own change made of a text that it knew.
            let before = call.preview.as_ref().map(|preview| preview.hash.as_ref());
            let knew =
                before.is_some_and(|before| before.is_none_or(|before| seen.contains(before)));
            *has_whole_arguments && (knew || call.name == "edit_file")
        };
        seen.extend(is_whole.then_some(hash));
    }
    seen.into_iter().collect()
}

/// The characters seen of one text, and its length once its last page has been read.
#[derive(Default)]
struct Reading {
    ranges: Vec<Range<usize>>,
    length: Option<usize>,
}

impl Reading {
    fn is_whole(&mut self) -> bool {
        self.ranges.sort_by_key(|range| range.start);
        let reach = |end: usize, range: &Range<usize>| {
            if range.start <= end { end.max(range.end) } else { end }
        };
        self.length.is_some_and(|length| self.ranges.iter().fold(0, reach) >= length)
    }
}
