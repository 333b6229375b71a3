//! Page numbers as people write them: `3`, `3-5`, `1, 4-`.

use std::fmt;
use std::ops::RangeInclusive;
use std::str::FromStr;

use errand_problem::Problem;
use serde::{Deserialize, Serialize};

#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
pub struct Pages(Vec<RangeInclusive<u32>>);

impl Pages {
    pub(crate) fn contains(&self, page: u32) -> bool {
        self.0.iter().any(|range| range.contains(&page))
    }
}

/// From numbers in rising order.
impl FromIterator<u32> for Pages {
    fn from_iter<T: IntoIterator<Item = u32>>(pages: T) -> Self {
        let mut ranges: Vec<RangeInclusive<u32>> = Vec::new();
        for page in pages {
            match ranges.last_mut().filter(|last| *last.end() + 1 == page) {
                Some(last) => *last = *last.start()..=page,
                None => ranges.push(page..=page),
            }
        }
        Self(ranges)
    }
}

impl FromStr for Pages {
    type Err = Problem;

    fn from_str(text: &str) -> Result<Self, Problem> {
        let range = |part: &str| {
            let (first, last) = part.split_once(['-', '–']).unwrap_or((part, part));
            let first = first.trim().parse().ok().filter(|first| *first > 0)?;
            let last = if last.trim().is_empty() { u32::MAX } else { last.trim().parse().ok()? };
            (first <= last).then_some(first..=last)
        };
        text.split(',').map(range).collect::<Option<_>>().map(Self).ok_or_else(|| {
            Problem::invalid(
                format!("`{text}` does not name pages."),
                "Write them as 3, 3-5 or 1,4-6. The first page is 1.",
            )
        })
    }
}

impl fmt::Display for Pages {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let range = |range: &RangeInclusive<u32>| match (range.start(), range.end()) {
            (first, last) if first == last => first.to_string(),
            (first, last) => format!("{first}-{last}"),
        };
        f.write_str(&Vec::from_iter(self.0.iter().map(range)).join(", "))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn reads_and_writes_ranges() {
        let pages: Pages = " 1, 3–4,9- ".parse().unwrap();
        let chosen = Pages::from_iter((1..=10).filter(|page| pages.contains(*page)));
        assert_eq!(chosen.to_string(), "1, 3-4, 9-10");
        for wrong in ["", "0", "5-3", "-2", "first", "1,,2"] {
            assert!(wrong.parse::<Pages>().is_err(), "{wrong}");
        }
    }
}
