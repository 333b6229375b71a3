//! Each service's condition codes, as words and an emoji.

use std::fmt;

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use ts_rs::TS;

#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize, JsonSchema, TS)]
#[non_exhaustive]
pub struct Condition {
    pub text: String,
    pub emoji: String,
}

impl Condition {
    pub(super) fn from_wmo(code: Option<u64>, is_day: bool) -> Self {
        let (text, emoji) = match code.unwrap_or(u64::MAX) {
            0 => ("Clear", "☀️"),
            1 => ("Mainly clear", "🌤️"),
            2 => ("Partly cloudy", "⛅"),
            3 => ("Overcast", "☁️"),
            45 | 48 => ("Fog", "🌫️"),
            51 | 53 | 55 => ("Drizzle", "🌧️"),
            56 | 57 => ("Freezing drizzle", "🌧️"),
            61 => ("Light rain", "🌧️"),
            63 => ("Rain", "🌧️"),
            65 => ("Heavy rain", "🌧️"),
            66 | 67 => ("Freezing rain", "🌧️"),
            71 => ("Light snow", "🌨️"),
            73 | 77 => ("Snow", "❄️"),
            75 => ("Heavy snow", "❄️"),
            80..=82 => ("Rain showers", "🌦️"),
            85 | 86 => ("Snow showers", "🌨️"),
            95..=99 => ("Thunderstorm", "⛈️"),
            _ => ("Unknown", "🌡️"),
        };
        Self::new(text.to_owned(), emoji, is_day)
    }

    /// The service's own words win where it gives any.
    pub(super) fn from_weather_api(code: Option<u64>, words: Option<String>, is_day: bool) -> Self {
        let (text, emoji) = match code.unwrap_or(0) {
            1000 => ("Clear", "☀️"),
            1003 => ("Partly cloudy", "⛅"),
            1006 | 1009 => ("Cloudy", "☁️"),
            1030 | 1135 | 1147 => ("Fog", "🌫️"),
            1012..=1048 => ("Haze", "🌫️"),
            1150 | 1153 => ("Drizzle", "🌧️"),
            1063 | 1180..=1195 | 1240..=1246 => ("Rain", "🌧️"),
            1072 | 1168 | 1171 | 1198 | 1201 => ("Freezing rain", "🌧️"),
            1069 | 1204 | 1207 | 1249 | 1252 | 1237 | 1261 | 1264 => ("Sleet", "🌨️"),
            1066 | 1114 | 1117 | 1210..=1225 | 1255 | 1258 => ("Snow", "❄️"),
            1087 | 1273..=1282 => ("Thunderstorm", "⛈️"),
            _ => ("Unknown", "🌡️"),
        };
        Self::new(words.unwrap_or_else(|| text.to_owned()), emoji, is_day)
    }

    fn new(text: String, emoji: &str, is_day: bool) -> Self {
        let emoji = match emoji {
            "☀️" | "🌤️" if !is_day => "🌙",
            "⛅" if !is_day => "☁️",
            "🌦️" if !is_day => "🌧️",
            emoji => emoji,
        };
        Self { text, emoji: emoji.to_owned() }
    }
}

impl fmt::Display for Condition {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{} {}", self.emoji, self.text)
    }
}
