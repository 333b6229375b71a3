//! Numbers as people write them.

use regex::Captures;

use crate::direct::patterns::regex;

pub(super) const NUMBER: &str = r"(?:\d{1,3}(?:,\d{3})+|\d+)(?:\.\d+)?|\.\d+";

const SMALL: &str = "one|two|three|four|five|six|seven|eight|nine|ten|eleven|twelve|thirteen|fourteen|fifteen|sixteen|seventeen|eighteen|nineteen";
const TENS: &str = "twenty|thirty|forty|fifty|sixty|seventy|eighty|ninety";
const SCALES: [(&str, f64); 6] = [
    ("dozen", 12.0),
    ("hundred", 1e2),
    ("k", 1e3),
    ("thousand", 1e3),
    ("million", 1e6),
    ("billion", 1e9),
];

/// The text with its numbers in digits. None if one of them can't be read for certain.
pub(super) fn in_digits(text: &str) -> Option<String> {
    let value = |words: &str, word: Option<regex::Match>, first: usize| {
        let is_it = |own: &str| word.is_some_and(|word| own.eq_ignore_ascii_case(word.as_str()));
        words.split('|').position(is_it).map_or(0, |position| position + first)
    };
    let spelled = regex(&format!(
        r"\b(?:(?<tens>{TENS})(?:[ -](?<ones>{SMALL}))?|(?<small>{SMALL}))\b(?<fraction>[ -](?:thirds?|quarters?|fifths?))?"
    ));
    let text = spelled.replace_all(text, |found: &Captures| {
        let small = value(SMALL, found.name("small").or(found.name("ones")), 1);
        let number = 10 * value(TENS, found.name("tens"), 2) + small;
        if found.name("fraction").is_some() { found[0].to_owned() } else { number.to_string() }
    });
    let scales = SCALES.map(|(name, _)| name).join("|");
    // "3 hundred and 5" would pass for two numbers, as would "1,5".
    if regex(r"(?:hundred|thousand)\s(?:and\s)?\d|(?:^|[^,\d])\d+,\d\d?(?:$|[^,\d])")
        .is_match(&text)
    {
        return None;
    }
    let text =
        regex(&format!(r"({NUMBER})\s?({scales})\b")).replace_all(&text, |found: &Captures| {
            let scale = SCALES.iter().find(|(name, _)| name.eq_ignore_ascii_case(&found[2]));
            let number = found[1].replace(',', "").parse::<f64>().ok().zip(scale);
            number.map_or(found[0].to_owned(), |(number, (_, scale))| {
                ((number * scale * 1e3).round() / 1e3).to_string()
            })
        });
    (!regex(r"\b(?:dozen|hundred|thousand|million|billion)\b").is_match(&text))
        .then(|| text.into_owned())
}

pub(super) fn all_in(text: &str) -> Vec<String> {
    regex(NUMBER).find_iter(text).map(|number| number.as_str().replace(',', "")).collect()
}
