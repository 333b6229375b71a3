//! When a flow runs by itself. All times are the wall clock's, wherever the user is.

use errand_agent::Arguments;
use jiff::civil::{DateTime, Time};
use serde::{Deserialize, Serialize};
use ts_rs::TS;

use crate::flow::is_default;

const WEEKDAYS: [&str; 7] =
    ["monday", "tuesday", "wednesday", "thursday", "friday", "saturday", "sunday"];

#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize, TS)]
#[serde(deny_unknown_fields)]
#[non_exhaustive]
pub struct Schedule {
    /// `day`, or for a weekly run the day's name: `monday` and so on.
    pub every: String,
    /// Such as `08:00`.
    pub at: String,
    /// The flow's input.
    #[serde(default, skip_serializing_if = "is_default")]
    #[ts(as = "Option<Arguments>", optional)]
    pub args: Arguments,
}

impl Schedule {
    /// The first run after `time`. There is none if the schedule can't be read.
    pub fn next_after(&self, time: DateTime) -> Option<DateTime> {
        let (every, at) = (self.every.as_str(), Time::strptime("%H:%M", self.at.trim()).ok()?);
        let days = std::iter::successors(Some(time.date()), |day| day.tomorrow().ok())
            .take(WEEKDAYS.len() + 1);
        let mut runs = days.filter(|day| {
            every == "day"
                || WEEKDAYS.get(day.weekday().to_monday_zero_offset().unsigned_abs() as usize)
                    == Some(&every)
        });
        runs.find_map(|day| Some(day.to_datetime(at)).filter(|run| *run > time))
    }
}
