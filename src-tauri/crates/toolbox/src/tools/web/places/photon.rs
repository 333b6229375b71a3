//! Photon, a search engine for OpenStreetMap.

use errand_agent::ToolSpec;
use errand_platform::language;
use errand_problem::Result;
use reqwest::header::ACCEPT_LANGUAGE;
use serde_json::Value;

use super::{Place, Point, Search, categories};
use crate::services::{Reply, Service, Web};
use crate::tools::web::{full_name, items, no_such_place, text};

const KM_PER_DEGREE: f64 = 111.2;

pub(super) async fn geocode(name: &str, web: &Web) -> Result<(String, Point)> {
    let found =
        features("/api", vec![("q", name.to_owned()), ("limit", "1".to_owned())], web).await?;
    let (feature, center) = found
        .iter()
        .find_map(|feature| Some((feature, point(feature)?)))
        .ok_or_else(|| no_such_place(Service::Photon, name))?;
    Ok((
        full_name(
            ["name", "street", "city", "state", "country"].map(|part| &feature["properties"][part]),
        ),
        center,
    ))
}

/// The places, and what the reader should know of them. Photon knows a place's name and its main tag, and neither its
/// cuisine nor its religion.
pub(super) async fn search(search: &Search<'_>, web: &Web) -> Result<(Vec<Place>, Vec<String>)> {
    let by_name = async |words: &str, tags: &str| {
        let named = vec![("q", words.to_owned()), ("bbox", bounding_box(search))];
        nearest("/api", named, tags, search, web).await
    };
    let Some(category) = categories::find(search.query) else {
        return Ok((by_name(search.query, "").await?, Vec::new()));
    };
    let (plural, narrowing) = (category.plural, category.narrowing.join(" "));
    let all = async || {
        nearest(
            "/reverse",
            vec![("radius", search.radius_km.to_string())],
            category.tags,
            search,
            web,
        )
        .await
    };
    let mut notes = Vec::new();
    let places = if narrowing.is_empty() {
        let mut places = all().await?;
        if places.len() < search.limit {
            let mut more = by_name(search.query, category.tags).await?;
            more.retain(|new| places.iter().all(|known| known.id != new.id));
            places.extend(more);
        }
        places
    } else {
        // Its search forgives misspellings and looks at addresses too.
        let is_named = |place: &Place| {
            category.narrowing.iter().all(|word| place.name.to_lowercase().contains(word))
        };
        let mut named =
            Vec::from_iter(by_name(&narrowing, category.tags).await?.into_iter().filter(is_named));
        // "Hyde Park Hotel" may be a name, whatever the place's tag.
        if named.is_empty() && search.query.contains(' ') {
            named.extend(by_name(search.query, "").await?.into_iter().filter(is_named));
        }
        if named.is_empty() {
            notes.push(format!("No place here has “{narrowing}” in its name, so this list is wider: {plural} of any kind."));
            all().await?
        } else {
            notes.push(format!(
                "This source goes by names, so places without “{narrowing}” in theirs are missing."
            ));
            named
        }
    };
    if category.is_mostly_unnamed() {
        notes.push(format!("This source lacks unnamed {plural}, and most have no name, so there may be others nearer."));
    }
    Ok((places, notes))
}

/// With no `tags`, places of any kind.
async fn nearest(
    path: &str,
    mut parameters: Vec<(&str, String)>,
    tags: &str,
    search: &Search<'_>,
    web: &Web,
) -> Result<Vec<Place>> {
    let Point { latitude, longitude } = search.center;
    parameters.extend(tags.split_whitespace().map(|tag| ("osm_tag", tag.to_owned())));
    parameters.extend([
        ("lat", latitude.to_string()),
        ("lon", longitude.to_string()),
        ("limit", search.limit.to_string()),
    ]);
    let mut places =
        Vec::from_iter(features(path, parameters, web).await?.iter().filter_map(place));
    places.sort_by(|a, b| search.center.distance_km(a).total_cmp(&search.center.distance_km(b)));
    Ok(places)
}

async fn features(path: &str, parameters: Vec<(&str, String)>, web: &Web) -> Result<Vec<Value>> {
    // It ignores a language that it lacks in the header, and would refuse one in `lang`.
    let request =
        web.get(Service::Photon, path)?.query(&parameters).header(ACCEPT_LANGUAGE, language());
    Ok(items(&Reply::to(Service::Photon, request).await?.success()?["features"]).to_vec())
}

fn bounding_box(search: &Search) -> String {
    let Point { latitude, longitude } = search.center;
    let height = search.radius_km / KM_PER_DEGREE;
    let width = height / latitude.to_radians().cos().max(0.01);
    let corners = [
        (longitude - width).max(-180.0),
        (latitude - height).max(-90.0),
        (longitude + width).min(180.0),
        (latitude + height).min(90.0),
    ];
    corners.map(|degrees| format!("{degrees:.5}")).join(",")
}

fn point(feature: &Value) -> Option<Point> {
    let pair = &feature["geometry"]["coordinates"];
    Some(Point { longitude: pair[0].as_f64()?, latitude: pair[1].as_f64()? })
}

fn place(feature: &Value) -> Option<Place> {
    let (Point { latitude, longitude }, facts) = (point(feature)?, &feature["properties"]);
    let kind = match facts["osm_type"].as_str() {
        Some("W") => "way",
        Some("R") => "relation",
        _ => "node",
    };
    let element = facts["osm_id"].as_u64().map(|id| format!("{kind}/{id}"));
    let category = text(&facts["osm_value"])
        .filter(|value| value != "yes")
        .map(|value| ToolSpec::title_from(&value));
    let line = |parts: [&str; 2]| {
        Value::from(
            parts.iter().filter_map(|part| text(&facts[part])).collect::<Vec<_>>().join(" "),
        )
    };
    let number_first = matches!(
        facts["countrycode"].as_str(),
        Some("US" | "CA" | "GB" | "IE" | "FR" | "AU" | "NZ" | "IN" | "ZA")
    );
    let street =
        line(if number_first { ["housenumber", "street"] } else { ["street", "housenumber"] });
    Some(Place {
        id: element.clone().unwrap_or_else(|| format!("{latitude},{longitude}")),
        name: text(&facts["name"]).or_else(|| category.clone()).or_else(|| text(&street))?,
        address: Some(full_name([&street, &line(["postcode", "city"])]))
            .filter(|address| !address.is_empty()),
        types: ["osm_key", "osm_value"].iter().filter_map(|part| text(&facts[part])).collect(),
        url: format!(
            "https://www.openstreetmap.org/{}",
            element.unwrap_or_else(|| format!("?mlat={latitude}&mlon={longitude}"))
        ),
        directions_url: format!(
            "https://www.openstreetmap.org/directions?to={latitude}%2C{longitude}"
        ),
        category,
        latitude,
        longitude,
        ..Place::default()
    })
}
