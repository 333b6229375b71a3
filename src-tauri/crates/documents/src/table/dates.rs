//! Dates as people write them: `2026-04-03`, `3.4.26`, `Fri, 3 April 2026 5:30 pm`.

use std::fmt;

use jiff::civil::Date;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

/// How each month's name starts in English, German, French, Spanish, Italian, Portuguese and Dutch.
const MONTHS: [&str; 12] = [
    "jan jän ene gen",
    "feb fév fev",
    "mar mär mrz mrt maa",
    "apr avr abr",
    "may mai mag mei",
    "jun juin giu",
    "jul juil lug",
    "aug aoû aou ago",
    "sep set",
    "oct okt ott out",
    "nov",
    "dec dez déc dic",
];
const WEEKDAYS: [&str; 7] = ["mon", "tue", "wed", "thu", "fri", "sat", "sun"];
/// "den 30. September 2026, 12:30:00.000 PM +01:00" is shorter.
const MAX_LENGTH: usize = 50;

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
pub enum DateOrder {
    DayFirst,
    MonthFirst,
    YearFirst,
}

/// What it means in either order. At least one is there.
pub(super) struct Written {
    pub(super) day_first: Option<Date>,
    pub(super) month_first: Option<Date>,
    /// For a date such as 26-01-15.
    pub(super) year_first: Option<Date>,
    /// Few who write points put the month first.
    pub(super) has_points: bool,
    time: Option<(String, bool)>,
}

/// It prints as ISO 8601, which sorts and which SQLite's functions take.
pub(crate) struct Moment {
    pub(crate) date: Date,
    /// As the clock read there. With its offset, SQLite would move it to UTC, and perhaps into another month.
    pub(crate) time: Option<String>,
    /// An offset, or parts of a second, followed the time.
    pub(crate) had_more: bool,
}

impl Written {
    pub(super) fn value(self, order: DateOrder) -> Option<Moment> {
        let date = match order {
            DateOrder::DayFirst => self.day_first.or(self.month_first),
            DateOrder::MonthFirst => self.month_first.or(self.day_first),
            DateOrder::YearFirst => self.year_first.or(self.day_first).or(self.month_first),
        };
        let (time, had_more) = self.time.unzip();
        Some(Moment { date: date?, time, had_more: had_more == Some(true) })
    }
}

impl fmt::Display for Moment {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}", self.date)?;
        self.time.iter().try_for_each(|time| write!(f, " {time}"))
    }
}

pub(super) fn parse(text: &str) -> Option<Written> {
    if !(6..=MAX_LENGTH).contains(&text.len()) || !text.bytes().any(|c| c.is_ascii_digit()) {
        return None;
    }
    let (day, time) = match text.split_once(':') {
        Some((before, _)) => {
            let day = before.trim_end_matches(|c: char| c.is_ascii_digit());
            (day.trim_end_matches('T'), Some(time(&text[day.len()..])?))
        }
        None => (text, None),
    };
    let is_filler = |word: &str| {
        let starts = |name: &&str| word.get(..3).is_some_and(|it| it.eq_ignore_ascii_case(name));
        matches!(word, "" | "of" | "de" | "at") || WEEKDAYS.iter().any(starts)
    };
    let mut words =
        day.split([' ', '-', '/', '.', ',', '年', '月', '日']).filter(|it| !is_filler(it));
    let (a, b, c, None) = (words.next()?, words.next()?, words.next()?, words.next()) else {
        return None;
    };
    let (day_first, month_first) =
        if a.len() == 4 && a.starts_with(['1', '2']) && number(a).is_some_and(|it| it > 31) {
            [date(a, b, c); 2].into()
        } else if month_name(b).is_some() {
            [date(c, b, a); 2].into()
        } else if month_name(a).is_some() {
            [date(c, a, b); 2].into()
        } else {
            (date(c, b, a), date(c, a, b))
        };
    let year_first = (day.contains('-') && [a, b, c].iter().all(|it| it.len() == 2))
        .then(|| date(a, b, c))
        .flatten();
    let day_first = day_first.or(year_first.filter(|_| month_first.is_none()));
    day_first.or(month_first).map(|_| Written {
        day_first,
        month_first,
        year_first,
        has_points: day.contains('.'),
        time,
    })
}

/// 20260403, which only its column's name tells from a number.
pub(super) fn parse_digits(text: &str) -> Option<Written> {
    let is_one =
        text.len() == 8 && text.is_ascii() && (text.starts_with("19") || text.starts_with("20"));
    is_one.then(|| parse(&format!("{}-{}-{}", &text[..4], &text[4..6], &text[6..]))).flatten()
}

fn date(year: &str, month: &str, day: &str) -> Option<Date> {
    let year = match (year.len(), year.parse().ok()?) {
        (4, year @ 1000..) => year,
        // Spreadsheets draw the line at about the same year.
        (2, year @ ..50) => 2000 + year,
        (2, year) => 1900 + year,
        _ => return None,
    };
    let month = month.parse().ok().or_else(|| month_name(month))?;
    Date::new(year, month, number(day)?.try_into().ok()?).ok()
}

/// The 3 of "3" and "3rd".
fn number(word: &str) -> Option<u16> {
    let digits = ["st", "nd", "rd", "th", "er"].iter().find_map(|ending| word.strip_suffix(ending));
    digits.unwrap_or(word).parse().ok()
}

fn month_name(word: &str) -> Option<i8> {
    let word = word.starts_with(char::is_alphabetic).then(|| word.to_lowercase())?;
    let is_named = |names: &&str| names.split(' ').any(|name| word.starts_with(name));
    MONTHS.iter().position(is_named).map(|index| index as i8 + 1)
}

/// On the 24-hour clock, with its seconds. Also whether more follows them.
fn time(text: &str) -> Option<(String, bool)> {
    let end = text.find(|c: char| !c.is_ascii_digit() && c != ':').unwrap_or(text.len());
    let mut parts = text[..end].split(':').map(str::parse::<u8>);
    let (hour, minute) = (parts.next()?.ok()?, parts.next()?.ok()?);
    let second = parts.next().unwrap_or(Ok(0)).ok()?;
    let (hour, rest) = match &*text[end..].trim().to_lowercase() {
        "am" | "a.m." => (hour % 12, ""),
        "pm" | "p.m." => (hour % 12 + 12, ""),
        "utc" | "gmt" => (hour, "Z"),
        "uhr" => (hour, ""),
        rest if rest.chars().all(|c| c.is_ascii_digit() || ".:+- z".contains(c)) => {
            (hour, &text[end..])
        }
        _ => return None,
    };
    (hour < 24 && minute < 60 && second < 60)
        .then(|| (format!("{hour:02}:{minute:02}:{second:02}"), !rest.is_empty()))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn reads_dates_as_they_are_written() {
        let read = |text| {
            let written = parse(text)?;
            let order =
                if written.has_points { DateOrder::DayFirst } else { DateOrder::MonthFirst };
            written.value(order).map(|it| it.to_string())
        };
        for text in [
            "2026-04-03",
            "2026/4/3",
            "3.4.26",
            "03.04.2026",
            "4/3/2026",
            "03-Apr-26",
            "April 3rd, 2026",
            "Apr. 3, 2026",
            "Fri, 3 APRIL 2026",
            "3 de abril de 2026",
            "3. April 2026",
            "2026年4月3日",
        ] {
            assert_eq!(read(text).as_deref(), Some("2026-04-03"), "{text}");
        }
        assert_eq!(read("13/4/2026 5:30 pm").unwrap(), "2026-04-13 17:30:00");
        assert_eq!(read("2026-04-03T00:10:05+02:00").unwrap(), "2026-04-03 00:10:05");
        for text in
            ["30/02/2026", "1.2.3", "555-123-4567", "12:30:00", "Room 3 4 26", "2026-04-03 25:00"]
        {
            assert!(read(text).is_none(), "{text}");
        }
    }
}
