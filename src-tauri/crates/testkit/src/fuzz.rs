//! A seeded mutation fuzzer, which runs inside ordinary tests and so reaches private parsers.
//!
//! `bolero` needs a nightly compiler to be guided by coverage, and otherwise feeds random bytes, which never get past
//! a JSON parser. This one changes real samples, and keeps JSON well formed.

use std::panic::{AssertUnwindSafe, catch_unwind};
use std::time::{Duration, Instant};

use fastrand::Rng;
use serde_json::{Value, json};

use crate::{seeded, soak_setting};

const QUICK_CASES: u64 = 300;
const MOST_BYTES: usize = 8_000;

/// Signs that parsers stop at, and characters whose length changes with their case.
const PIECES: [&str; 40] = [
    "\"",
    "'",
    "`",
    "```",
    "\\",
    "\n",
    "\r\n",
    "\t",
    " ",
    "\0",
    "{",
    "}",
    "[",
    "]",
    "<",
    ">",
    "|",
    "｜",
    "/",
    ":",
    "=",
    ",",
    ".",
    "-",
    "--",
    "$",
    "${",
    "~",
    "#",
    "0",
    "99999999999999999999",
    "\\ud83d",
    "\u{feff}",
    "\u{a0}",
    "\u{301}",
    "İ",
    "ẞ",
    "K",
    "“",
    "🍜",
];

/// Calls `check`, which panics at a fault, with changed copies of `samples`: a few hundred, or as many as fit
/// in `ERRAND_SOAK_FUZZ_SECONDS`.
pub fn fuzz(samples: &[impl AsRef<str>], mut check: impl FnMut(&str, &mut Rng)) {
    let samples: Vec<&str> = samples.iter().map(AsRef::as_ref).collect();
    let end = Instant::now() + Duration::from_secs(soak_setting("FUZZ_SECONDS", 0));
    let (mut random, mut cases) = (seeded(), 0);
    while cases < QUICK_CASES || Instant::now() < end {
        let mut input = pick(&mut random, &samples).to_owned();
        for _ in 0..1 << random.u8(..4) {
            let donor = pick(&mut random, &samples);
            input = match serde_json::from_str(&input) {
                Ok(json) if random.u8(..10) > 0 => change_json(json, donor, &mut random),
                _ => change_text(&input, donor, &mut random),
            };
            input.truncate(input.floor_char_boundary(MOST_BYTES));
        }
        let outcome = catch_unwind(AssertUnwindSafe(|| check(&input, &mut random.fork())));
        assert!(outcome.is_ok(), "case {cases} failed: {input:?}");
        cases += 1;
    }
    println!("{cases} cases");
}

fn pick<'a>(random: &mut Rng, texts: &[&'a str]) -> &'a str {
    texts[random.usize(..texts.len())]
}

/// What comes before a random stretch of `text`, the stretch, and the rest.
fn cut<'a>(text: &'a str, random: &mut Rng) -> (&'a str, &'a str, &'a str) {
    let (before, rest) = text.split_at(text.floor_char_boundary(random.usize(..=text.len())));
    let longest = 1 << random.u8(..7);
    let (stretch, after) = rest.split_at(rest.ceil_char_boundary(random.usize(..=longest)));
    (before, stretch, after)
}

fn change_text(text: &str, donor: &str, random: &mut Rng) -> String {
    let (before, stretch, after) = cut(text, random);
    let new = match random.u8(..9) {
        0 => return before.to_owned(),
        1 => String::new(),
        2 => stretch.repeat(random.usize(2..200)),
        3 => stretch.to_uppercase(),
        4 => pick(random, &PIECES).to_owned(),
        5 => format!("{}{stretch}", pick(random, &PIECES)),
        6 => format!("{donor}{stretch}"),
        _ => format!("{}{stretch}", cut(donor, random).1),
    };
    format!("{before}{new}{after}")
}

fn change_json(mut json: Value, donor: &str, random: &mut Rng) -> String {
    let mut other = serde_json::from_str(donor).unwrap_or_else(|_| json.clone());
    let (graft, node) = (any_node(&mut other, random).take(), any_node(&mut json, random));
    match (random.u8(..4), node) {
        (0, node) => *node = graft,
        (1 | 2, Value::String(text)) => *text = change_text(text, donor, random),
        (1, Value::Array(items)) if !items.is_empty() => {
            drop(items.remove(random.usize(..items.len())))
        }
        (2, Value::Array(items)) => items
            .insert(random.usize(..=items.len()), random.choice(items.clone()).unwrap_or(graft)),
        (1, Value::Object(fields)) => fields.retain(|_, _| random.u8(..4) > 0),
        (2, Value::Object(fields)) => fields.extend(graft.as_object().cloned().unwrap_or_default()),
        (_, node) => {
            let odd = json!([
                null,
                true,
                0,
                -1,
                0.5,
                1e308,
                -1e308,
                i64::MAX,
                i64::MIN,
                u64::MAX,
                "",
                [],
                {},
                [node]
            ]);
            *node = random.choice(odd.as_array().unwrap()).unwrap().clone();
        }
    }
    json.to_string()
}

fn any_node<'a>(node: &'a mut Value, random: &mut Rng) -> &'a mut Value {
    let count = node.as_array().map(Vec::len).or(node.as_object().map(|fields| fields.len()));
    let Some(index) =
        count.filter(|count| *count > 0 && random.u8(..8) > 0).map(|count| random.usize(..count))
    else {
        return node;
    };
    match node {
        Value::Object(fields) => any_node(fields.values_mut().nth(index).unwrap(), random),
        items => any_node(&mut items[index], random),
    }
}
