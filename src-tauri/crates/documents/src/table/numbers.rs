//! Numbers as people and banks write them: `1.234,50 €`, `($12.00)`, `7,20-`.

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

const CURRENCY_SIGNS: &str = "$€£¥₹₽₩₪₺₴₫฿₦₱￥円元";
const UNITS: &str = "% EUR USD GBP CHF JPY CNY CAD AUD NZD SEK NOK DKK PLN CZK HUF RON INR BRL MXN ZAR SGD HKD TRY \
    kr kr. Kr zł Kč Ft Fr. Rs Rs. R$ US$ C$ A$ CA$ AU$ NZ$ HK$";
const MINUS_SIGNS: [char; 3] = ['-', '−', '–'];
/// A number with more would lose its last digits, and is an account's or a card's anyway.
const MAX_DIGITS: usize = 15;

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
pub enum DecimalMark {
    Point,
    Comma,
}

/// What it means with either decimal mark. At least one is there.
pub(super) struct Number<'a> {
    pub(super) with_point: Option<f64>,
    pub(super) with_comma: Option<f64>,
    /// A currency or a per cent sign.
    pub(super) unit: &'a str,
    /// If it is marked DR or CR.
    pub(super) is_debit: Option<bool>,
}

impl Number<'_> {
    pub(super) fn value(&self, mark: DecimalMark) -> Option<f64> {
        match mark {
            DecimalMark::Point => self.with_point.or(self.with_comma),
            DecimalMark::Comma => self.with_comma.or(self.with_point),
        }
    }
}

/// Digits that name something, such as a postcode or a phone number, and would be spoiled as a number.
pub(super) fn is_code(text: &str) -> bool {
    let digits = text.strip_prefix('+').unwrap_or(text);
    if digits.len() < text.len()
        && digits.len() > 10
        && digits.bytes().all(|c| c.is_ascii_digit() || c == b' ')
    {
        return true;
    }
    let most = if digits.len() < text.len() { 8 } else { MAX_DIGITS };
    (digits.len() > most || digits.len() > 1 && digits.starts_with('0'))
        && digits.bytes().all(|c| c.is_ascii_digit())
}

pub(super) fn parse(text: &str) -> Option<Number<'_>> {
    let bracketed = text.strip_prefix('(').and_then(|rest| rest.strip_suffix(')'));
    let marked = |marks: [&str; 2]| marks.into_iter().find_map(|mark| text.strip_suffix(mark));
    let (debit, credit) = (marked(["DR", "Dr"]), marked(["CR", "Cr"]));
    let inner = bracketed.or(debit).or(credit).unwrap_or(text);
    let inner = inner.strip_suffix(",-").or(inner.strip_suffix(".-")).unwrap_or(inner);
    let first = inner.bytes().position(|c| c.is_ascii_digit())?;
    let last = inner.bytes().rposition(|c| c.is_ascii_digit())?;
    // ".5" has no digit before its mark, but the point of "Fr.5" is no such mark.
    let lead =
        inner[..first].strip_suffix(['.', ',']).filter(|it| !it.ends_with(char::is_alphabetic));
    let start = lead.map_or(first, str::len);
    let (before, digits, after) = (&inner[..start], &inner[start..=last], &inner[last + 1..]);
    let is_sign = |c: char| c.is_whitespace() || c == '+' || MINUS_SIGNS.contains(&c);
    let unit = match (before.trim_matches(is_sign), after.trim_matches(is_sign)) {
        ("", "") => "",
        ("", unit) | (unit, "") if is_unit(unit) => unit,
        _ => return None,
    };
    let has_minus = before.contains(MINUS_SIGNS) || after.contains(MINUS_SIGNS);
    let sign = if has_minus || bracketed.is_some() || debit.is_some() { -1.0 } else { 1.0 };
    let [with_point, with_comma] = ['.', ','].map(|mark| Some(sign * value(digits, mark)?));
    with_point.or(with_comma).map(|_| Number {
        with_point,
        with_comma,
        unit,
        is_debit: debit.or(credit).map(|_| debit.is_some()),
    })
}

fn is_unit(text: &str) -> bool {
    text.chars().count() == 1 && CURRENCY_SIGNS.contains(text)
        || text.len() <= 3 && UNITS.split(' ').any(|unit| unit == text)
}

fn value(digits: &str, mark: char) -> Option<f64> {
    if digits.contains("E+")
        || digits.contains("E-")
        || digits.contains("e-")
        || digits.contains("e+")
    {
        return digits.replace(mark, ".").parse().ok().filter(|number: &f64| number.is_finite());
    }
    let is_digits = |text: &str| text.bytes().all(|c| c.is_ascii_digit());
    let (whole, fraction) = digits.split_once(mark).unwrap_or((digits, ""));
    if !is_digits(fraction) {
        return None;
    } else if is_digits(whole) && (mark == '.' || fraction.is_empty()) {
        return digits.parse().ok();
    }
    let groups = Vec::from_iter(whole.split(['.', ',', ' ', '\u{a0}', '\u{202f}', '\'', '’']));
    let is_grouped = match groups.as_slice() {
        // In India the middle groups have two digits.
        [first, middle @ .., last] => {
            (1..=3).contains(&first.len())
                && !first.starts_with('0')
                && middle.iter().all(|group| matches!(group.len(), 2 | 3))
                && last.len() == 3
        }
        _ => true,
    };
    (is_grouped && groups.iter().all(|group| is_digits(group)))
        .then(|| format!("0{}.{fraction}", groups.concat()).parse().ok())?
}

/// With 15 digits, as spreadsheets show it. Those after that are only the noise of binary fractions.
pub(crate) fn spell(number: f64) -> String {
    if number.fract() == 0.0 && number.abs() < 1e15 {
        return (number as i64).to_string();
    }
    format!("{number:.14e}").parse().unwrap_or(number).to_string()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn reads_numbers_as_they_are_written() {
        for (text, expected) in [
            ("1.234,50 €", 1234.5),
            ("-$1,234.50", -1234.5),
            ("$-3", -3.0),
            ("(12.00)", -12.0),
            ("7,20-", -7.2),
            ("−1\u{202f}000,5", -1000.5),
            ("CHF 1'250.-", 1250.0),
            ("£ 100000,30", 100_000.3),
            ("1,23,456.78", 123_456.78),
            ("12.50 DR", -12.5),
            ("+.5", 0.5),
            ("0,125", 0.125),
            ("1.5E+3", 1500.0),
            ("19 %", 19.0),
        ] {
            assert_eq!(
                parse(text).and_then(|it| it.value(DecimalMark::Point)),
                Some(expected),
                "{text}"
            );
        }
        for text in ["", "-", "12a", "A4", "1-2", "03.04.2026", "1,2,3", "12E3", "10.0.0.1", "5 kg"]
        {
            assert!(parse(text).is_none(), "{text}");
        }
    }
}
