//! The time in any zone.

use std::fmt;

use errand_problem::{Problem, Result};
use jiff::tz::{self, Offset, TimeZone};
use jiff::{Timestamp, ZonedDateTime};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use ts_rs::TS;

/// People who write EST in July mean the time in New York, so these follow daylight saving.
const ALIASES: &[(&str, &[&str])] = &[
    ("America/New_York", &["est", "edt", "et", "eastern", "nyc", "boston", "miami", "atlanta"]),
    ("America/Chicago", &["cst", "cdt", "ct", "central", "dallas", "houston", "austin"]),
    ("America/Denver", &["mst", "mdt", "mt", "mountain"]),
    ("America/Los_Angeles", &["pst", "pdt", "pt", "la", "san francisco", "seattle", "california"]),
    ("America/Sao_Paulo", &["são paulo", "rio de janeiro"]),
    ("Asia/Kolkata", &["india", "delhi", "new delhi", "mumbai", "bangalore", "bengaluru"]),
    ("Asia/Shanghai", &["china", "beijing", "shenzhen"]),
    ("Asia/Tokyo", &["jst", "osaka", "kyoto"]),
    ("Europe/Berlin", &["cest", "germany", "munich", "frankfurt", "hamburg"]),
    ("Europe/London", &["bst", "uk", "england", "edinburgh", "manchester"]),
    ("Europe/Paris", &["france"]),
];

#[derive(Deserialize, JsonSchema)]
pub(super) struct Arguments {
    /// The city or zone asked about.
    timezone: Option<String>,
}

#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize, TS)]
#[non_exhaustive]
pub struct LocalTime {
    pub timezone: String,
    /// RFC 3339, with the zone's offset.
    pub datetime: String,
    pub weekday: String,
    pub abbreviation: String,
}

impl fmt::Display for LocalTime {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let (date, time) = self.datetime.split_once('T').unwrap_or_default();
        let (clock, offset) = time.split_at_checked(8).unwrap_or_default();
        write!(
            f,
            "{} {date}, {clock} in {} ({}, UTC{offset})",
            self.weekday, self.timezone, self.abbreviation
        )
    }
}

pub(super) fn now(arguments: Arguments) -> Result<LocalTime> {
    at(Timestamp::now(), arguments.timezone.as_deref().unwrap_or_default().trim())
}

fn at(moment: Timestamp, name: &str) -> Result<LocalTime> {
    let unknown = || {
        Problem::invalid(
            format!("`{name}` is not a known time zone."),
            "Use an IANA name such as Europe/Oslo, or UTC, EST, CST or PST.",
        )
    };
    let time = ZonedDateTime::new(moment, zone(&name.to_lowercase()).ok_or_else(unknown)?);
    let format = |pattern| time.strftime(pattern).to_string();
    Ok(LocalTime {
        timezone: time.time_zone().iana_name().map_or_else(|| format("UTC%:z"), str::to_owned),
        datetime: format("%Y-%m-%dT%H:%M:%S%:z"),
        weekday: format("%A"),
        abbreviation: format("%Z"),
    })
}

fn zone(name: &str) -> Option<TimeZone> {
    if matches!(name, "" | "local") {
        return Some(TimeZone::system());
    }
    if let Some((zone, _)) = ALIASES.iter().find(|(_, aliases)| aliases.contains(&name)) {
        return TimeZone::get(zone).ok();
    }
    let name = name.replace(' ', "_");
    let city = format!("/{name}");
    let by_city = || {
        tz::db()
            .available()
            .find(|zone| zone.as_str().to_lowercase().ends_with(&city))
            .and_then(|zone| TimeZone::get(zone.as_str()).ok())
    };
    offset(&name).map(TimeZone::fixed).or_else(|| TimeZone::get(&name).ok()).or_else(by_city)
}

/// `UTC+5:30` and the like.
fn offset(name: &str) -> Option<Offset> {
    let signed = name.trim_start_matches("utc").trim_start_matches("gmt");
    let sign = [("+", 1), ("-", -1)].into_iter().find(|(symbol, _)| signed.starts_with(symbol))?.1;
    let (hours, minutes) = signed[1..].split_once(':').unwrap_or((&signed[1..], "0"));
    let (hours, minutes) =
        (hours.parse::<u8>().ok()?, minutes.parse::<u8>().ok().filter(|minutes| *minutes < 60)?);
    Offset::from_seconds(sign * (i32::from(hours) * 3_600 + i32::from(minutes) * 60)).ok()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn knows_zones_by_name_abbreviation_city_and_offset() {
        let july = "2026-07-01T12:00:00Z".parse().unwrap();
        for (name, expected) in [
            ("UTC", "12:00:00+00:00"),
            ("EST", "08:00:00-04:00"),
            ("cst", "07:00:00-05:00"),
            ("PST", "05:00:00-07:00"),
            ("asia/tokyo", "21:00:00+09:00"),
            ("Buenos Aires", "09:00:00-03:00"),
            ("UTC+5:30", "17:30:00+05:30"),
        ] {
            assert_eq!(
                at(july, name).unwrap().datetime,
                format!("2026-07-01T{expected}"),
                "{name}"
            );
        }
        assert!(at(july, "Mars/Olympus").unwrap_err().fix.contains("IANA"));
    }
}
