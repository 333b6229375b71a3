//! Google's Geocoding API, and Text Search of its Places API (New).

use errand_agent::ToolSpec;
use errand_platform::language;
use errand_problem::Result;
use reqwest::Method;
use reqwest::header::ACCEPT_LANGUAGE;
use serde_json::{Value, json};
use url::form_urlencoded::Serializer;

use super::{Place, Point, Search};
use crate::services::{Reply, Service, Web};
use crate::tools::web::{items, no_such_place, text, web_link};

/// The mask sets the price: those from `rating` on are billed at the Enterprise rate.
const FIELDS: [&str; 13] = [
    "id",
    "displayName",
    "formattedAddress",
    "location",
    "types",
    "primaryTypeDisplayName",
    "googleMapsUri",
    "rating",
    "userRatingCount",
    "priceLevel",
    "currentOpeningHours",
    "internationalPhoneNumber",
    "websiteUri",
];

const PRICE_LEVELS: [&str; 5] = ["FREE", "INEXPENSIVE", "MODERATE", "EXPENSIVE", "VERY_EXPENSIVE"];

pub(super) async fn geocode(address: &str, web: &Web) -> Result<(String, Point)> {
    let service = Service::GoogleMaps;
    let key = web.required_key(Service::GooglePlaces)?;
    let reply = Reply::to(
        service,
        web.get(service, "/maps/api/geocode/json")?
            .query(&[("address", address), ("key", key.expose())])
            .header(ACCEPT_LANGUAGE, language()),
    )
    .await?;
    // Errors come with HTTP 200.
    let found = match reply.json["status"].as_str() {
        Some("ZERO_RESULTS") => return Err(no_such_place(service, address)),
        Some("REQUEST_DENIED") => return Err(service.bad_key(reply.words())),
        Some("OVER_DAILY_LIMIT" | "OVER_QUERY_LIMIT") => return Err(service.quota(reply.words())),
        Some("OK") | None => reply.success()?,
        Some(status) => {
            return Err(service.failure(reply.status, &format!("{status} {}", reply.words())));
        }
    };
    let (first, location) = (&found["results"][0], &found["results"][0]["geometry"]["location"]);
    let (latitude, longitude) = location["lat"]
        .as_f64()
        .zip(location["lng"].as_f64())
        .ok_or_else(|| service.unreadable())?;
    Ok((
        text(&first["formatted_address"]).unwrap_or_else(|| address.to_owned()),
        Point { latitude, longitude },
    ))
}

pub(super) async fn search(search: &Search<'_>, web: &Web) -> Result<Vec<Place>> {
    let service = Service::GooglePlaces;
    let circle = json!({ "center": search.center, "radius": search.radius_km * 1_000.0 });
    let mut body = json!({ "textQuery": search.query, "pageSize": search.limit, "languageCode": language(), "locationBias": { "circle": circle } });
    if search.open_now {
        body["openNow"] = true.into();
    }
    let request = web
        .request(service, Method::POST, "/v1/places:searchText")?
        .header("X-Goog-Api-Key", web.required_key(service)?.expose())
        .header("X-Goog-FieldMask", FIELDS.map(|field| format!("places.{field}")).join(","));
    let reply = Reply::to(service, request.json(&body)).await?;
    let names_the_key = reply.json["error"]["details"].to_string().contains("API_KEY")
        || reply.words().contains("API key");
    match reply.status {
        401 | 403 => Err(service.bad_key(reply.words())),
        400 if names_the_key => Err(service.bad_key(reply.words())),
        _ => Ok(items(&reply.success()?["places"]).iter().filter_map(place).collect()),
    }
}

pub(super) fn place_url(query: &str, id: &str) -> String {
    link("search", [("query", query), ("query_place_id", id)])
}

fn link(action: &str, pairs: [(&str, &str); 2]) -> String {
    format!(
        "https://www.google.com/maps/{action}/?api=1&{}",
        Serializer::new(String::new()).extend_pairs(pairs).finish()
    )
}

fn place(found: &Value) -> Option<Place> {
    let (id, name) = (
        text(&found["id"])?,
        text(&found["displayName"]["text"]).unwrap_or_else(|| "Unnamed place".to_owned()),
    );
    let (latitude, longitude) =
        (found["location"]["latitude"].as_f64()?, found["location"]["longitude"].as_f64()?);
    let types: Vec<String> = items(&found["types"]).iter().filter_map(text).collect();
    let price = found["priceLevel"].as_str().and_then(|level| level.strip_prefix("PRICE_LEVEL_"));
    Some(Place {
        address: text(&found["formattedAddress"]),
        category: text(&found["primaryTypeDisplayName"]["text"])
            .or_else(|| types.first().map(|kind| ToolSpec::title_from(kind))),
        rating: found["rating"].as_f64(),
        rating_count: found["userRatingCount"].as_u64(),
        price_level: PRICE_LEVELS.iter().position(|level| Some(*level) == price),
        open_now: found["currentOpeningHours"]["openNow"].as_bool(),
        hours: items(&found["currentOpeningHours"]["weekdayDescriptions"])
            .iter()
            .filter_map(text)
            .collect(),
        phone: text(&found["internationalPhoneNumber"]),
        website: web_link(&found["websiteUri"]),
        url: web_link(&found["googleMapsUri"]).unwrap_or_else(|| place_url(&name, &id)),
        directions_url: link(
            "dir",
            [("destination", &format!("{latitude},{longitude}")), ("destination_place_id", &id)],
        ),
        id,
        name,
        types,
        latitude,
        longitude,
        ..Place::default()
    })
}
