//! WeatherAPI.com.

use errand_problem::Result;
use serde_json::Value;

use super::{Condition, CurrentWeather, DayForecast, Forecast, HourForecast, fahrenheit};
use crate::services::{Reply, Service, Web};
use crate::tools::web::{full_name, items, no_such_place, text};

pub(super) async fn forecast(place: &str, days: usize, web: &Web) -> Result<Forecast> {
    let service = Service::WeatherApi;
    let key = web.required_key(service)?;
    let request = web.get(service, "/v1/forecast.json")?.query(&[
        ("key", key.expose()),
        ("q", place),
        ("days", &days.to_string()),
    ]);
    let reply = Reply::to(service, request).await?;
    let found = match (reply.json["error"]["code"].as_u64(), reply.status) {
        (Some(1006), _) => return Err(no_such_place(service, place)),
        (Some(2007), _) => return Err(service.quota(reply.words())),
        (Some(1002 | 2006 | 2008 | 2009), _) | (_, 401) => {
            return Err(service.bad_key(reply.words()));
        }
        _ => reply.success()?,
    };
    let (location, now, days) = (
        &found["location"],
        found.get("current").ok_or_else(|| service.unreadable())?,
        items(&found["forecast"]["forecastday"]),
    );
    Ok(Forecast {
        place: full_name(["name", "region", "country"].map(|part| &location[part])),
        note: None,
        current: CurrentWeather {
            time: time(&location["localtime"]).unwrap_or_default(),
            condition: condition(now),
            temperature_c: now["temp_c"].as_f64(),
            temperature_f: now["temp_c"].as_f64().map(fahrenheit),
            feels_like_c: now["feelslike_c"].as_f64(),
            humidity: now["humidity"].as_f64(),
            wind_kph: now["wind_kph"].as_f64(),
            wind_direction: text(&now["wind_dir"]),
        },
        hours: days.iter().flat_map(|day| items(&day["hour"])).filter_map(hour).collect(),
        days: days.iter().filter_map(day).collect(),
    })
}

fn hour(hour: &Value) -> Option<HourForecast> {
    Some(HourForecast {
        time: time(&hour["time"])?,
        condition: condition(hour),
        temperature_c: hour["temp_c"].as_f64(),
        precipitation_chance: chance(hour, ""),
    })
}

fn day(entry: &Value) -> Option<DayForecast> {
    let day = &entry["day"];
    Some(DayForecast {
        date: text(&entry["date"])?,
        condition: condition(day),
        high_c: day["maxtemp_c"].as_f64(),
        low_c: day["mintemp_c"].as_f64(),
        precipitation_chance: chance(day, "daily_"),
    })
}

fn condition(period: &Value) -> Condition {
    Condition::from_weather_api(
        period["condition"]["code"].as_u64(),
        text(&period["condition"]["text"]),
        period["is_day"] != 0,
    )
}

fn chance(period: &Value, prefix: &str) -> Option<f64> {
    ["rain", "snow"]
        .iter()
        .filter_map(|kind| period[format!("{prefix}chance_of_{kind}")].as_f64())
        .reduce(f64::max)
}

/// From `2026-12-25 9:05`, whose hour may have one digit.
fn time(value: &Value) -> Option<String> {
    value.as_str()?.split_once(' ').map(|(date, clock)| format!("{date}T{clock:0>5}"))
}
