//! Requests for a sum. Each number in one has to find its place, so that no part of it is passed over.

mod numbers;
mod units;

use regex::Captures;
use serde_json::json;

use super::patterns::{has, regex};
use super::request::{Call, Request};
use super::words::{GRAMMAR, Words};
use numbers::NUMBER;

#[rustfmt::skip]
const SPOKEN_SIGNS: &[(&str, &str)] = &[
    ("(?:raised )?to the power(?: of)?|raised to", "^"), ("square root(?: of)?", "sqrt"), ("cube root(?: of)?", "cbrt"), ("divided by|over", "/"),
    ("multiplied by|times", "*"), ("plus", "+"), ("minus|take away", "-"), ("per ?cent", "%"), ("squared", "^2"), ("cubed", "^3"),
    ("factorial", "!"), ("into", "to"),
];
const SUM_WORDS: &str = "calculate calc compute evaluate work solve figure equal equals answer result make makes come comes when \
    math maths sum value total question help";

/// For a request with just these numbers (`n`) and percentages (`p`), in any order: the words that tell what to do, and
/// the sum. `a` and `b` are the plain numbers in the order given, and `L` and `S` the larger and the smaller.
#[rustfmt::skip]
const STORIES: &[(&str, &str, &str)] = &[
    ("nnp", "(?:split|share|divide|each|between|among|ways|per person).*(?:tip|service|gratuity|vat|tax)|(?:tip|service|gratuity|vat|tax).*(?:split|share|divide|each|between|among|ways|per person)", "L * (100 + P) / 100 / S"),
    ("np", r"(?:how much|what) (?:\w+ ){0,3}sav\w+|what(?:'?s| is) the discount", "P% of a"),
    ("np", "off|discount(?:ed)?|reduced?|decreased?|less|minus|cut|sale|(?:down|knock|drop)\\w*", "a - P%"),
    ("np", "add(?:ing|ed)?|plus|increased?|raise|rise|up|including|with|total|on top|mark ?up", "a + P%"),
    ("np", "tip|gratuity|vat|tax|interest|commission|deposit|of|on", "P% of a"),
    ("nn", r"what %(?:age)? of [\d$€£.,]+ (?:is|does)", "b / a * 100"),
    ("nn", r"%(?:age)? (?:increase|change|rise|decrease|drop)", "(b - a) / a * 100"),
    ("nn", r"what %(?:age)?|(?:as|in|to) (?:an? )?%(?:age)?", "a / b * 100"),
    ("nn", r"(?:go|goes|fit|fits) (?:in|into)|how many \d+'?s", "b / a"),
    ("nn", r"(?:divide|split|share)d? (?:\w+ ){0,3}[\d$€£.,]+ (?:\w+ ){0,3}(?:by|between|among|amongst|into|across|with)", "a / b"),
    ("nn", r"split\w*|shared?|sharing|between \d+ (?:people|of|friends)|ways|per (?:person|head)|each (?:pay|owe|get)|(?:pay|owe|much|that) each", "L / S"),
    ("nn", "(?:subtract|take|deduct|knock).*(?:from|off)|less than", "b - a"),
    ("nn", r"difference between [\d$€£.,]+ and", "L - S"),
    ("nn", r"multiply|product|lots of|at [\d$€£.,]+ (?:each|an?|per)", "a * b"),
    ("nn", "remainder", "a mod b"),
    ("n", "(?:half|halve)(?: of)?", "a / 2"),
    ("n", "(?:2|two)[ -]thirds of", "a * 2 / 3"),
    ("n", "(?:3|three)[ -]quarters of", "a * 3 / 4"),
    ("n", "third of", "a / 3"),
    ("n", "quarter of", "a / 4"),
    ("n", "fifth of", "a / 5"),
    ("n", "doubled?|twice", "a * 2"),
    ("n", "tripled?|treble", "a * 3"),
    ("n", "square of|^square", "a^2"),
];

/// Negative numbers, ranges, repeats, and percentages that are worked backwards. No story above has room for these.
const BEYOND_A_STORY: &str = r"(?:^|[\s(])(?:-|minus |negative )[$€£]?\d[\d.,]*(?:$|[^\d.,%])|\b(?:sum|total|average|mean|product) (?:\w+ ){0,3}\d+ to \d|%.*\b(?:twice|original\w*|before|(?:over|for|after) \d+ (?:years?|months?))\b|\b(?:original\w*|before|after)\b.*%|\binclud\w+ .*%.*\b(?:what|how much)\b";

pub(super) fn read(request: &Request) -> Option<Call> {
    // After a lone number the mark is a factorial.
    let is_factorial = regex(r"^\D*\d+![\s?]*$").is_match(request.whole);
    let text = format!("{}{}", request.trimmed, if is_factorial { "!" } else { "" });
    let digits = numbers::in_digits(&text);
    let text = digits.clone().unwrap_or(text);
    let explicit = || {
        Some(with_signs(
            regex(r"^(?:calculate|calc|compute|evaluate)\W+(.+)").captures(&text)?.get(1)?.as_str(),
        ))
    };
    let in_words = |text: &str| {
        let is_plain = !regex(BEYOND_A_STORY).is_match(text);
        units::conversion(text)
            .or_else(|| written(text))
            .or_else(|| is_plain.then(|| listed(text).or_else(|| story(text)))?)
    };
    let expression = digits.as_deref().and_then(in_words).or_else(explicit)?;
    Some(("calculator", json!({ "expression": expression })))
}

pub(super) fn with_signs(spoken: &str) -> String {
    let signs = SPOKEN_SIGNS.iter().fold(spoken.to_owned(), |sum, (words, sign)| {
        regex(&format!(r"\b(?:{words})\b")).replace_all(&sum, *sign).into_owned()
    });
    regex(r"([1-9)]\d*|\s)x(\s*[\d(])")
        .replace_all(&signs, "$1*$2")
        .replace(" %", "%")
        .replace(" !", "!")
}

/// A sum in signs, or in words that stand for signs, with nothing around it but the asking.
fn written(text: &str) -> Option<String> {
    let text = with_signs(text);
    let sum = regex(
        r"(?:[-(.$€£\d]|\b(?:sqrt|cbrt|pi|sin|cos|tan|log|ln)\b)(?:[-+*/×÷^%!().,\d\s$€£]|\de|\b(?:off?|mod|e|pi|sqrt|cbrt|sin|cos|tan|log|ln)\b)*",
    );
    let found = sum.find_iter(&text).max_by_key(|found| found.len())?;
    let expression = regex(r"(?:[\s,.]|\boff?)+$").replace(found.as_str(), "");
    let around = format!("{} {}", &text[..found.start()], &text[found.end()..]).replace('=', " ");
    let is_alone = Words::new(&around, &format!("{GRAMMAR} {SUM_WORDS}")).unknown_count() == 0;
    let has_sign = regex(r".[-+*/×÷^]|!|%.*\d|\b(?:mod|pi|sqrt|cbrt|sin|cos|tan|log|ln)\b")
        .is_match(&expression);
    (is_alone && has_sign).then(|| expression.into_owned())
}

/// "The average of 14, 22 and 39"
fn listed(text: &str) -> Option<String> {
    let list = format!(
        r"[$€£]?(?:{NUMBER})(?:(?:,\s*|,?\s+(?:and|to|with|plus)\s+|\s+)[$€£]?(?:{NUMBER}))+"
    );
    let found = regex(&list).find(text)?;
    let (numbers, around) = (numbers::all_in(found.as_str()), text.replace(found.as_str(), ""));
    let sum = numbers.join(" + ");
    match () {
        () if around.contains(|c: char| c.is_ascii_digit() || c == '%') => None,
        () if has(&around, "average|mean") => Some(format!("({sum}) / {}", numbers.len())),
        () if has(&around, "add|sum|total|together|altogether") => Some(sum),
        () if has(&around, "multiply|product") => Some(numbers.join(" * ")),
        () => None,
    }
}

fn story(text: &str) -> Option<String> {
    let text = regex(r"\s?\bper ?cent").replace_all(text, " %");
    let text = regex(r"(\d) %").replace_all(&text, "$1%");
    let percentage = regex(&format!("({NUMBER})%"));
    let percentages =
        Vec::from_iter(percentage.captures_iter(&text).map(|found| found[1].to_owned()));
    let plain = numbers::all_in(&percentage.replace_all(&text, ""));
    let shape = "n".repeat(plain.len()) + &"p".repeat(percentages.len());
    let fits = |words: &str| regex(&format!(r"(?:^|\W)(?:{words})(?:$|\W)")).is_match(&text);
    let (_, _, sum) = STORIES.iter().find(|(wanted, words, _)| *wanted == shape && fits(words))?;
    let mut by_size = plain.clone();
    by_size.sort_by(|a, b| f64::total_cmp(&a.parse().unwrap_or(0.0), &b.parse().unwrap_or(0.0)));
    // With one number, a stray "half" or "double" could make a sum of any sentence.
    if plain.len() + percentages.len() == 1
        && Words::new(&text, &format!("{GRAMMAR} {SUM_WORDS}")).unknown_count() > 3
    {
        return None;
    }
    let value = |name: &Captures| {
        let number = match &name[0] {
            "a" => plain.first(),
            "b" => plain.get(1),
            "L" => by_size.last(),
            "S" => by_size.first(),
            _ => percentages.first(),
        };
        number.cloned().unwrap_or_default()
    };
    Some(regex(r"\b[abLSP]\b").replace_all(sum, value).into_owned())
}
