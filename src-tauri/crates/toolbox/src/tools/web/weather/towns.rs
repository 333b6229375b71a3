//! Finds a town with Open-Meteo's geocoder, which matches only the start of a name. So the region of "Austin Texas"
//! is split off, and applied here.

use errand_platform::language;
use errand_problem::Result;
use serde_json::Value;

use super::regions;
use crate::services::{Reply, Service, Web};
use crate::tools::web::{full_name, items, no_such_place};

/// As in "Sydney New South Wales Australia".
const MAX_REGION_WORDS: usize = 4;

pub(super) struct Town {
    /// With its region and country.
    pub(super) name: String,
    pub(super) point: (f64, f64),
    /// Why it may not be the one that was meant.
    pub(super) note: Option<String>,
}

pub(super) async fn find(asked: &str, web: &Web) -> Result<Town> {
    if let Some(found) = matches(asked, language(), web).await?.first() {
        return town(found, None);
    }
    let mut elsewhere = None;
    for (name, region) in readings(asked) {
        let found = matches(&name, language(), web).await?;
        let mut fitting = found.iter().find(|town| regions::holds(&region, town)).cloned();
        // People type a region in English too.
        if fitting.is_none() && !found.is_empty() && language() != "en" {
            fitting = matches(&name, "en", web)
                .await?
                .into_iter()
                .find(|town| regions::holds(&region, town));
        }
        if let Some(fitting) = fitting {
            return town(&fitting, None);
        }
        let note = format!("No {name} was found in {region}, so this is the best known one.");
        elsewhere =
            elsewhere.or(found.into_iter().next().filter(|_| asked.contains(',')).zip(Some(note)));
    }
    let (found, note) = elsewhere.ok_or_else(|| no_such_place(Service::OpenMeteo, asked))?;
    town(&found, Some(note))
}

/// Each way to read the text as a name and a region, the longest name first.
fn readings(asked: &str) -> Vec<(String, String)> {
    let has_digit = |text: &str| text.contains(|c: char| c.is_ascii_digit());
    // The town of a street address comes after the street.
    let (is_address, asked) = match asked.split_once(',') {
        Some((street, rest)) if has_digit(street) && street.contains(char::is_alphabetic) => {
            (true, rest)
        }
        _ => (false, asked),
    };
    let (first, rest) = asked.split_once(',').unwrap_or((asked, ""));
    let words = Vec::from_iter(first.split_whitespace().filter(|word| !has_digit(word)));
    let longest = words.len().saturating_sub(usize::from(rest.is_empty() && !is_address));
    let reading = |length: usize| {
        let region = [words[length..].join(" "), rest.trim().to_owned()].join(" ");
        (words[..length].join(" "), region.trim().to_owned())
    };
    (words.len().saturating_sub(MAX_REGION_WORDS).max(1)..=longest).rev().map(reading).collect()
}

async fn matches(name: &str, language: &str, web: &Web) -> Result<Vec<Value>> {
    let service = Service::OpenMeteoGeocoding;
    let request = web.get(service, "/v1/search")?.query(&[
        ("name", name),
        ("count", "50"),
        ("language", language),
    ]);
    Ok(items(&Reply::to(service, request).await?.success()?["results"]).to_vec())
}

fn town(found: &Value, note: Option<String>) -> Result<Town> {
    let point = found["latitude"].as_f64().zip(found["longitude"].as_f64());
    Ok(Town {
        name: full_name(["name", "admin1", "country"].map(|part| &found[part])),
        point: point.ok_or_else(|| Service::OpenMeteoGeocoding.unreadable())?,
        note,
    })
}
