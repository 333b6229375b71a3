//! Conversions between units.

use super::numbers::{self, NUMBER};
use crate::direct::patterns::regex;

/// The calculator's name for each, and what people call it.
#[rustfmt::skip]
const UNITS: &[(&str, &str)] = &[
    ("mph", "mph|miles (?:per|an) hour"), ("km/h", "km/h|kph|kmh|(?:km|kilomet(?:er|re)s) (?:per|an) hour"), ("knots", "knots?"),
    ("°F", r"(?:°\s?|degrees? )?(?:fahrenheit|f)"), ("°C", r"(?:°\s?|degrees? )?(?:celsius|centigrade|c)"), ("kelvin", "kelvin"),
    ("ft^2", r"(?:square |sq\.? ?)(?:feet|foot|ft)"), ("m^2", r"(?:square |sq\.? ?)(?:met(?:er|re)s?|m)"), ("acres", "acres?"), ("hectares", "hectares?"),
    ("miles", "miles?|mi"), ("km", "kilomet(?:er|re)s?|kms?"), ("cm", "centimet(?:er|re)s?|cms?"), ("mm", "millimet(?:er|re)s?|mm"),
    ("m", "met(?:er|re)s?|m"), ("yards", "yards?|yds?"), ("feet", "feet|foot|ft"), ("inches", "inch(?:es)?"),
    ("floz", r"fl(?:uid|\.)? ?(?:ounces?|oz)"), ("ml", "millilit(?:er|re)s?|mls?"), ("litres", "lit(?:er|re)s?|l"), ("gallons", "gallons?"),
    ("quarts", "quarts?"), ("pints", "pints?"), ("cups", "cups?"), ("tablespoons", "tablespoons?|tbsp"), ("teaspoons", "teaspoons?|tsp"),
    ("kg", "kilo(?:gram(?:me)?)?s?|kgs?"), ("grams", "gram(?:me)?s?|g"), ("lb", "pounds?|lbs?"), ("oz", "ounces?|oz"), ("stone", "stones?|st"), ("tonnes", "tonnes?"),
    ("seconds", "seconds?|secs?"), ("minutes", "minutes?|mins?"), ("hours", "hours?|hrs?"), ("days", "days?"), ("weeks", "weeks?"), ("months", "months?"), ("years", "years?"),
];

pub(super) fn conversion(text: &str) -> Option<String> {
    let unit = Vec::from_iter(UNITS.iter().map(|(_, names)| *names)).join("|");
    // "5 foot 10" and "11 stone 4" go on in the next smaller unit.
    let amount = format!(
        r"(?<amount>(?:-|minus )?(?:{NUMBER})(?:/\d+)?|\ban?\b|\bhalf an?\b)\s?(?<from>{unit})\b(?:,?\s?(?:and )?(?<more>{NUMBER})\s?(?<smaller>{unit})?\b)?"
    );
    let forms = [
        format!(
            r"{amount}\W+(?:(?:\w+'?\w*\W+){{0,5}}?)(?:to|in|into|as|how many)\s+(?<to>{unit})\b"
        ),
        format!(r"\b(?:many|what|number of|^)\s?(?<to>{unit})\W+(?:\w+\W+){{0,4}}?{amount}"),
    ];
    let Some(found) = forms.iter().find_map(|form| regex(form).captures(text)) else {
        // The calculator knows many more units than these.
        let plain = r"^(?:(?:what(?:'?s| is)|how much is|convert) )?(-?[\d.,]+\s?°?[a-z/]+)\s(?:to|in|into)\s(°?[a-z/]+)$";
        return regex(plain).captures(text).map(|found| format!("{} to {}", &found[1], &found[2]));
    };
    let used = ["amount", "more"].into_iter().filter_map(|name| found.name(name));
    if numbers::all_in(text).len() > used.map(|own| numbers::all_in(own.as_str()).len()).sum() {
        return None;
    }
    let name = |said: &str| {
        UNITS
            .iter()
            .find(|(_, names)| regex(&format!("^(?:{names})$")).is_match(said))
            .map(|(name, _)| *name)
    };
    let (from, to) = (name(&found["from"])?, name(&found["to"])?);
    let amount = match found["amount"].to_lowercase().as_str() {
        "a" | "an" => "1".to_owned(),
        "half a" | "half an" => "0.5".to_owned(),
        number => number.replace("minus ", "-"),
    };
    let Some(more) = found.name("more") else { return Some(format!("{amount} {from} to {to}")) };
    let usual = [("feet", "inches"), ("stone", "lb"), ("lb", "oz"), ("hours", "minutes")]
        .into_iter()
        .find(|(larger, _)| *larger == from);
    let smaller = found
        .name("smaller")
        .and_then(|unit| name(unit.as_str()))
        .or(usual.map(|(_, smaller)| smaller))?;
    Some(format!("({amount} {from} + {} {smaller}) to {to}", more.as_str()))
}
