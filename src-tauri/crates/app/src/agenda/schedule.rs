//! When a job falls due. A time of day follows the user from zone to zone.

use std::fmt;

use croner::Cron;
use errand_platform::{pattern, when};
use errand_problem::{Problem, Result};
use jiff::civil::{Date, DateTime, Time, Weekday};
use jiff::tz::TimeZone;
use jiff::{SignedDuration, Span, Timestamp, ZonedDateTime};
use serde::{Deserialize, Serialize};

/// A time that was right when the model wrote it is not refused for the seconds since.
const GRACE: SignedDuration = SignedDuration::from_secs(20);
const MAX_CHARS: usize = 200;
const DAY_NAMES: [&str; 7] =
    ["Monday", "Tuesday", "Wednesday", "Thursday", "Friday", "Saturday", "Sunday"];
const DAY: &str =
    r"\b(mon|tue|wed|thu|fri|sat|sun)(?:days?|s|sdays?|nesdays?|rs?|rsdays?|urdays?)?\b";

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub(crate) enum Due {
    /// By the clock on the wall, wherever that is.
    Local(DateTime),
    /// For "in 20 minutes", and a time with an offset.
    Exact(Timestamp),
}

#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub(crate) enum Repeat {
    Never,
    Daily,
    Weekdays,
    Weekly,
    /// A month that is too short for its day gets its last.
    Monthly,
    Yearly,
    Cron(String),
}

#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
pub(crate) struct Schedule {
    pub(crate) first: Due,
    pub(crate) repeat: Repeat,
}

impl Due {
    /// An hour that the clocks skip is moved on by the gap, and of one that comes twice the first counts.
    pub(crate) fn moment(self, zone: &TimeZone) -> ZonedDateTime {
        match self {
            Self::Local(time) => time.to_zoned_datetime(zone.clone()).unwrap_or_default(),
            Self::Exact(moment) => moment.to_zoned_datetime(zone.clone()),
        }
    }
}

impl Repeat {
    /// As `Schedule::at` takes it.
    pub(crate) fn name(&self) -> &str {
        match self {
            Self::Never => "never",
            Self::Daily => "daily",
            Self::Weekdays => "weekdays",
            Self::Weekly => "weekly",
            Self::Monthly => "monthly",
            Self::Yearly => "yearly",
            Self::Cron(pattern) => pattern,
        }
    }

    /// With the words that are left.
    fn take(text: &str) -> Option<(Self, String)> {
        let rows = [
            (
                pattern!(
                    r"\b(?:(?:every|each) (?:week|work(?:ing)?) ?day|(?:on )?(?:week|work)days|mon(?:day)?(?: to |-)fri(?:day)?)\b"
                ),
                Self::Weekdays,
            ),
            (pattern!(r"\b(?:(?:every|each) day|everyday|daily|^day$)\b"), Self::Daily),
            (pattern!(r"\b(?:(?:every|each) week|weekly|^week$)\b"), Self::Weekly),
            (pattern!(r"\b(?:(?:every|each) month|monthly|^month$)\b"), Self::Monthly),
            (pattern!(r"\b(?:(?:every|each) year|yearly|annually|^year$)\b"), Self::Yearly),
        ];
        let (pattern, repeat) = rows.into_iter().find(|(pattern, _)| pattern.is_match(text))?;
        Some((repeat, pattern.replace(text, " ").into_owned()))
    }
}

impl Schedule {
    /// A first time, and a word for how it repeats.
    pub(crate) fn at(at: &str, repeat: &str, now: &ZonedDateTime) -> Result<Self> {
        let (at, word) = (at.trim().to_lowercase(), repeat.trim().to_lowercase());
        let repeat = match word.as_str() {
            "" | "never" | "none" | "no" | "once" if at.is_empty() => {
                return Err(Problem::invalid(
                    "No time was given.",
                    "Say when, like tomorrow 9:00.",
                ));
            }
            "" if Repeat::take(&at).is_some() || at.contains("every ") => {
                return Self::every(&at, now);
            }
            "" | "never" | "none" | "no" | "once" => Repeat::Never,
            _ if word.parse::<Cron>().is_ok() => Repeat::Cron(word),
            _ => Repeat::take(&word)
                .filter(|(_, rest)| rest.trim().is_empty())
                .map(|(repeat, _)| repeat)
                .ok_or_else(|| {
                    Problem::invalid(
                        "That is no way to repeat.",
                        "Use daily, weekdays, weekly, monthly, yearly or never.",
                    )
                })?,
        };
        let first = when::parse(&at, now, GRACE)?;
        if repeat == Repeat::Never && first.timestamp() < now.timestamp() - GRACE {
            return Err(Problem::invalid(
                format!("{} is in the past.", first.strftime("%A %-d %B %Y at %R")),
                format!("Give a later time. It is now {}.", now.strftime("%A %F %R")),
            ));
        }
        let is_exact = at.parse::<Timestamp>().is_ok()
            || pattern!(r"\d ?(?:s|secs?|m|mins?|h|hrs?)\b|second|minute|hour").is_match(&at);
        let first = if is_exact && repeat == Repeat::Never {
            Due::Exact(first.timestamp())
        } else {
            Due::Local(first.datetime())
        };
        Ok(Self { first, repeat })
    }

    /// "Every weekday at 7:30", "Mondays and Thursdays at 9", "monthly on the 31st", or a cron pattern.
    pub(crate) fn every(text: &str, now: &ZonedDateTime) -> Result<Self> {
        let schedule = Some(text.trim().to_lowercase())
            .filter(|text| text.len() <= MAX_CHARS)
            .and_then(|text| Self::read(&text, now));
        schedule.filter(|schedule| schedule.upcoming(now).is_some()).ok_or_else(|| {
            Problem::invalid(
                "That is not a schedule that Errand can read.",
                "Write it like: every day at 8:00, weekdays at 7:30, every Monday at 9, monthly on the 1st at 9, or as a cron pattern.",
            )
        })
    }

    fn read(text: &str, now: &ZonedDateTime) -> Option<Self> {
        let cron = |pattern: String| {
            Some(Self { first: Due::Local(now.datetime()), repeat: Repeat::Cron(pattern) })
        };
        if text.split_whitespace().count() == 5 && text.parse::<Cron>().is_ok() {
            return cron(text.to_owned());
        } else if let Some(found) =
            pattern!(r"^(?:hourly|every (?:([2346]|8|12) hours|hour))$").captures(text)
        {
            return cron(format!(
                "0 *{} * * *",
                found.get(1).map_or(String::new(), |step| format!("/{}", step.as_str()))
            ));
        }
        let text = pattern!(r"\b(?:every|each) (morning|afternoon|evening|night)\b")
            .replace(text, "daily $1");
        let text = pattern!(r"\bweekends?\b")
            .replace(&text, "sat sun")
            .replace("last day", "31st")
            .replace("first day", "1st");
        let taken = Repeat::take(&text);
        let rest = taken.as_ref().map_or(&text, |(_, rest)| rest);
        let days = Vec::from_iter(pattern!(DAY).captures_iter(rest).map(|day| day[1].to_owned()));
        let rest = pattern!(r"\b(?:every|each|and)\b").replace_all(rest, " ");
        // From the start of the day, so that a bare hour is read the same at any time of asking.
        let first = |rest: &str| {
            let rest = if rest.trim().is_empty() { "9" } else { rest };
            when::parse(rest, &now.start_of_day().ok()?, SignedDuration::ZERO).ok().filter(|_| {
                !pattern!(r"second|minute|hour|days|weeks|months|years")
                    .is_match(&pattern!(DAY).replace_all(rest, ""))
            })
        };
        if days.len() > 1 {
            let time = first(&pattern!(DAY).replace_all(&rest, " "))?;
            return cron(format!("{} {} * * {}", time.minute(), time.hour(), days.join(",")));
        }
        let repeat = taken
            .as_ref()
            .map(|(repeat, _)| repeat.clone())
            .or((days.len() == 1).then_some(Repeat::Weekly))?;
        let first = first(&pattern!(DAY).replace_all(&rest, "$1"))?.datetime();
        // "On the 31st", asked in April, must still come on the 30th.
        let earlier = (1..=2)
            .filter_map(|months| first.checked_sub(Span::new().months(months)).ok())
            .find(|it| it.day() == first.day());
        Some(Self {
            first: Due::Local(earlier.filter(|_| repeat == Repeat::Monthly).unwrap_or(first)),
            repeat,
        })
    }

    pub(crate) fn repeats(&self) -> bool {
        self.repeat != Repeat::Never
    }

    pub(super) fn upcoming(&self, now: &ZonedDateTime) -> Option<Due> {
        if self.repeats() { self.after(now.datetime()) } else { Some(self.first) }
    }

    /// The first repetition after this local time.
    pub(super) fn after(&self, time: DateTime) -> Option<Due> {
        let Due::Local(first) = self.first else { return None };
        let is_its_day = |day: &Date| day.day() == first.day().min(day.days_in_month());
        let fits = |day: &Date| match self.repeat {
            Repeat::Weekdays => !matches!(day.weekday(), Weekday::Saturday | Weekday::Sunday),
            Repeat::Weekly => day.weekday() == first.weekday(),
            Repeat::Monthly => is_its_day(day),
            Repeat::Yearly => is_its_day(day) && day.month() == first.month(),
            _ => true,
        };
        let next = match &self.repeat {
            Repeat::Never => None,
            Repeat::Cron(pattern) => {
                pattern.parse::<Cron>().ok()?.find_next_occurrence(&time, false).ok()
            }
            _ => {
                let days = time.date().max(first.date()).series(Span::new().days(1));
                days.filter(fits).map(|day| day.to_datetime(first.time())).find(|next| *next > time)
            }
        };
        next.map(Due::Local)
    }

    /// As `every` reads it back.
    pub(super) fn words(&self) -> String {
        match &self.repeat {
            Repeat::Cron(pattern) => plain_words(pattern).unwrap_or_else(|| pattern.clone()),
            _ => self.to_string(),
        }
    }

    /// For a calendar file.
    pub(crate) fn rule(&self) -> Option<String> {
        let day = self.first.moment(&TimeZone::system()).day();
        let short_months = Vec::from_iter((28..=day).map(|day| day.to_string())).join(",");
        Some(match self.repeat {
            Repeat::Never | Repeat::Cron(_) => return None,
            Repeat::Weekdays => "FREQ=WEEKLY;BYDAY=MO,TU,WE,TH,FR".to_owned(),
            Repeat::Monthly if day > 28 => {
                format!("FREQ=MONTHLY;BYMONTHDAY={short_months};BYSETPOS=-1")
            }
            _ => format!("FREQ={}", self.repeat.name().to_uppercase()),
        })
    }
}

impl fmt::Display for Schedule {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let first = self.first.moment(&TimeZone::system());
        let ending = match first.day() {
            1 | 21 | 31 => "st",
            2 | 22 => "nd",
            3 | 23 => "rd",
            _ => "th",
        };
        let days = match &self.repeat {
            Repeat::Never => "%A %-d %B %Y",
            Repeat::Daily => "Every day",
            Repeat::Weekdays => "Every weekday",
            Repeat::Weekly => "Every %A",
            Repeat::Monthly => &format!("Every month on the %-d{ending}"),
            Repeat::Yearly => "Every year on %-d %B",
            Repeat::Cron(pattern) => {
                let words =
                    plain_words(pattern).or_else(|| Some(pattern.parse::<Cron>().ok()?.describe()));
                return f.write_str(words.as_ref().unwrap_or(pattern).trim_end_matches('.'));
            }
        };
        write!(f, "{} at {}", first.strftime(days), first.strftime("%R"))
    }
}

/// For the cron patterns that `Schedule::every` makes from words.
fn plain_words(cron: &str) -> Option<String> {
    let on_days = |minute: &str, hour: &str, days: &str| {
        let time = Time::new(hour.parse().ok()?, minute.parse().ok()?, 0, 0).ok()?;
        let name =
            |day: &str| DAY_NAMES.into_iter().find(|name| name[..3].eq_ignore_ascii_case(day));
        let names: Vec<_> = days.split(',').map(name).collect::<Option<_>>()?;
        let (last, others) = names.split_last().filter(|(_, others)| !others.is_empty())?;
        Some(format!("Every {} and {last} at {}", others.join(", "), time.strftime("%R")))
    };
    match Vec::from_iter(cron.split_whitespace())[..] {
        ["0", "*", "*", "*", "*"] => Some("Every hour".to_owned()),
        ["0", step @ ("*/2" | "*/3" | "*/4" | "*/6" | "*/8" | "*/12"), "*", "*", "*"] => {
            Some(format!("Every {} hours", &step[2..]))
        }
        [minute, hour, "*", "*", days] => on_days(minute, hour, days),
        _ => None,
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn april() -> ZonedDateTime {
        jiff::civil::date(2027, 4, 8).at(10, 15, 0, 0).in_tz("Europe/Oslo").unwrap()
    }

    fn next_three(schedule: &Schedule) -> String {
        let local = |due: &Due| due.moment(april().time_zone()).datetime();
        let times =
            std::iter::successors(schedule.upcoming(&april()), |due| schedule.after(local(due)));
        Vec::from_iter(times.take(3).map(|due| local(&due).strftime("%y-%m-%d %R").to_string()))
            .join(", ")
    }

    #[test]
    fn reads_schedules_and_its_own_words_for_them() {
        for (text, expected) in [
            ("Every weekday at 7:30", "27-04-09 07:30, 27-04-12 07:30, 27-04-13 07:30"),
            ("daily at 9", "27-04-09 09:00, 27-04-10 09:00, 27-04-11 09:00"),
            ("every evening at 8", "27-04-08 20:00, 27-04-09 20:00, 27-04-10 20:00"),
            ("every Monday", "27-04-12 09:00, 27-04-19 09:00, 27-04-26 09:00"),
            ("Mondays and Thursdays at 5pm", "27-04-08 17:00, 27-04-12 17:00, 27-04-15 17:00"),
            ("on weekends at 10", "27-04-10 10:00, 27-04-11 10:00, 27-04-17 10:00"),
            ("monthly on the 31st at 8", "27-04-30 08:00, 27-05-31 08:00, 27-06-30 08:00"),
            ("every year on 29 February", "28-02-29 09:00, 29-02-28 09:00, 30-02-28 09:00"),
            ("every 6 hours", "27-04-08 12:00, 27-04-08 18:00, 27-04-09 00:00"),
            ("30 7 * * 1-5", "27-04-09 07:30, 27-04-12 07:30, 27-04-13 07:30"),
        ] {
            let schedule = Schedule::every(text, &april()).unwrap();
            assert_eq!(next_three(&schedule), expected, "{text}");
            assert_eq!(
                next_three(&Schedule::every(&schedule.words(), &april()).unwrap()),
                expected,
                "{text}"
            );
        }
        for text in [
            "",
            "often",
            "every other Monday",
            "every 2 weeks",
            "every 2 weeks on Monday",
            "0 0 30 2 *",
            "tomorrow at 9",
        ] {
            assert!(Schedule::every(text, &april()).is_err(), "{text}");
        }
    }

    #[test]
    fn a_schedule_that_was_given_in_words_is_shown_in_words() {
        for (text, expected) in [
            ("Mondays and Thursdays at 5pm", "Every Monday and Thursday at 17:00"),
            ("mon, wed and fri at 7:05", "Every Monday, Wednesday and Friday at 07:05"),
            ("hourly", "Every hour"),
            ("every 6 hours", "Every 6 hours"),
        ] {
            let schedule = Schedule::every(text, &april()).unwrap();
            assert_eq!([schedule.to_string(), schedule.words()], [expected; 2]);
            assert_eq!(Schedule::every(expected, &april()).unwrap(), schedule);
        }
    }

    #[test]
    fn a_single_time_is_local_unless_it_is_a_span_or_has_an_offset() {
        let first = |at| Schedule::at(at, "", &april()).map(|schedule| schedule.first);
        assert!(matches!(first("2027-04-09T09:00"), Ok(Due::Local(_))));
        assert!(matches!(first("in 2 days at 9"), Ok(Due::Local(_))));
        assert!(matches!(first("2027-04-09T09:00+02:00"), Ok(Due::Exact(_))));
        assert!(matches!(first("in 20 minutes"), Ok(Due::Exact(_))));
        assert!(first("2027-04-08 10:14").unwrap_err().message.contains("in the past"));
    }
}
