//! Photon, a search engine for OpenStreetMap.

use errand_agent::ToolSpec;
use errand_problem::Result;
use serde_json::Value;

use super::{Place, Point, Search, categories};
use crate::web::{Reply, Service, Web, full_name, items, no_such_place, text};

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

/// By category and by name. "Coffee" asks first for cafés, and "Blue Door coffee" first for that name.
pub(super) async fn search(search: &Search<'_>, web: &Web) -> Result<Vec<Place>> {
    let Point { latitude, longitude } = search.center;
    let near = [
        ("lat", latitude.to_string()),
        ("lon", longitude.to_string()),
        ("limit", search.limit.to_string()),
    ];
    let mut requests =
        vec![("/api", vec![("q", search.query.to_owned()), ("bbox", bounding_box(search))])];
    if let Some(category) = categories::find(search.query) {
        let tags = category.tags.split(' ').map(|tag| ("osm_tag", tag.to_owned()));
        requests.insert(
            usize::from(!category.is_whole_query),
            ("/reverse", tags.chain([("radius", search.radius_km.to_string())]).collect()),
        );
    }

    let mut places: Vec<Place> = Vec::new();
    for (path, parameters) in requests {
        if places.len() >= search.limit {
            break;
        }
        let mut found: Vec<Place> = features(path, [parameters, near.to_vec()].concat(), web)
            .await?
            .iter()
            .filter_map(place)
            .collect();
        found.retain(|new| places.iter().all(|known| known.id != new.id));
        found.sort_by(|a, b| search.center.distance_km(a).total_cmp(&search.center.distance_km(b)));
        places.extend(found);
    }
    Ok(places)
}

async fn features(path: &str, parameters: Vec<(&str, String)>, web: &Web) -> Result<Vec<Value>> {
    let found = Reply::to(Service::Photon, web.get(Service::Photon, path)?.query(&parameters))
        .await?
        .success()?;
    Ok(items(&found["features"]).to_vec())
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
