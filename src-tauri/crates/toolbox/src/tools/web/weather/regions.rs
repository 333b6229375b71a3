//! Regions as people write them after a town: in full, shortened, or by their postal letters.

use serde_json::Value;

/// The shortest start of a name that stands for it, as in "Springfield, Ill".
const MIN_PREFIX_BYTES: usize = 3;

/// Those of the United States, Canada and Australia, and then other names for countries.
const SHORT_NAMES: &str = "al alabama, ak alaska, az arizona, ar arkansas, ca california, co colorado, ct connecticut, \
    de delaware, dc district of columbia, dc washington dc, fl florida, ga georgia, hi hawaii, id idaho, il illinois, \
    in indiana, ia iowa, ks kansas, ky kentucky, la louisiana, me maine, md maryland, ma massachusetts, mi michigan, \
    mn minnesota, ms mississippi, mo missouri, mt montana, ne nebraska, nv nevada, nh new hampshire, nj new jersey, \
    nm new mexico, ny new york, nc north carolina, nd north dakota, oh ohio, ok oklahoma, or oregon, pa pennsylvania, \
    ri rhode island, sc south carolina, sd south dakota, tn tennessee, tx texas, ut utah, vt vermont, va virginia, \
    wa washington, wv west virginia, wi wisconsin, wy wyoming, \
    ab alberta, bc british columbia, mb manitoba, nb new brunswick, nl newfoundland and labrador, ns nova scotia, \
    on ontario, pe prince edward island, qc quebec, sk saskatchewan, yt yukon, \
    act australian capital territory, nsw new south wales, nt northern territory, qld queensland, sa south australia, \
    wa western australia, \
    usa us, america us, uk gb, britain gb, uae ae, holland nl";

/// Whether every word of `region` is part of a name for somewhere that holds this town. Postcodes are passed over.
pub(super) fn holds(region: &str, town: &Value) -> bool {
    let levels = ["admin1", "admin2", "admin3", "admin4", "country", "country_code"];
    let mut names = Vec::from_iter(
        levels.iter().filter_map(|level| town[level].as_str()).map(|name| words(name).join(" ")),
    );
    let pairs = SHORT_NAMES.split(", ").filter_map(|pair| pair.split_once(' '));
    let short = Vec::from_iter(pairs.filter(|(_, long)| names.iter().any(|name| name == long)));
    names.extend(short.into_iter().map(|(short, _)| short.to_owned()));
    are_all_in(&words(region), &names)
}

fn are_all_in(words: &[String], names: &[String]) -> bool {
    let is_name = |phrase: String| {
        // "Virginia" is a state of its own, and not short for West Virginia.
        let is_whole =
            SHORT_NAMES.split(", ").any(|pair| pair.split_once(' ').unzip().1 == Some(&phrase));
        let is_part = |name: &String| {
            name.starts_with(&phrase) || !is_whole && name.ends_with(&format!(" {phrase}"))
        };
        names.contains(&phrase) || phrase.len() >= MIN_PREFIX_BYTES && names.iter().any(is_part)
    };
    let longest = (1..=words.len()).rev().find(|length| is_name(words[..*length].join(" ")));
    words.is_empty() || longest.is_some_and(|length| are_all_in(&words[length..], names))
}

fn words(text: &str) -> Vec<String> {
    let text = text.to_lowercase().replace('.', "");
    let words = text.split(|c: char| !c.is_alphanumeric()).filter(|word| !word.is_empty());
    words
        .filter(|word| *word != "the" && !word.contains(|c: char| c.is_ascii_digit()))
        .map(str::to_owned)
        .collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_state_is_not_taken_for_another_that_ends_like_it() {
        let town = serde_json::json!({ "admin1": "West Virginia", "admin2": "County of Mercer" });
        assert_eq!(
            ["Virginia", "west virginia", "WV", "Mercer"].map(|region| holds(region, &town)),
            [false, true, true, true]
        );
    }
}
