//! `find_locations`, through Google or Photon.

mod categories;
mod google;
mod photon;

use std::fmt;

use errand_problem::{Problem, Result};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use ts_rs::TS;

use crate::services::{Service, Source, Units, Web, coordinates, query};

use crate::Scope;
pub use categories::names_a_kind_of_place;

const DEFAULT_RADIUS_KM: f64 = 3.0;
const MAX_RADIUS_KM: f64 = 50.0;
const DEFAULT_LIMIT: usize = 8;
const MAX_LIMIT: usize = 20;
const EARTH_RADIUS_KM: f64 = 6_371.0;
const KM_PER_MILE: f64 = 1.609_344;

#[derive(Deserialize, JsonSchema)]
pub(crate) struct Arguments {
    query: String,
    /// A town, an address or near me
    location: String,
    radius_km: Option<f64>,
    limit: Option<usize>,
    open_now: Option<bool>,
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, JsonSchema, TS)]
#[non_exhaustive]
pub struct PlacesCard {
    pub query: String,
    /// The place searched near, as the service understood it.
    pub location: String,
    pub center: Option<Point>,
    pub places: Vec<Place>,
    /// All that is kept of Google's places when their details may not be stored. `places` is then empty.
    pub place_links: Vec<PlaceLink>,
    /// Something that the reader should know about these results.
    pub note: Option<String>,
    pub units: Units,
    /// Google's results may be shown on no map but Google's.
    pub source: Source,
}

#[derive(Debug, Clone, Copy, PartialEq, Serialize, Deserialize, JsonSchema, TS)]
pub struct Point {
    pub latitude: f64,
    pub longitude: f64,
}

#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize, JsonSchema, TS)]
#[non_exhaustive]
pub struct Place {
    pub id: String,
    /// What its marker says. Google's hold one character, so there letters follow 9.
    pub label: String,
    pub name: String,
    pub address: Option<String>,
    pub category: Option<String>,
    pub types: Vec<String>,
    pub latitude: f64,
    pub longitude: f64,
    pub distance_km: f64,
    /// From 1 to 5.
    pub rating: Option<f64>,
    pub rating_count: Option<u64>,
    /// From 0, free, to 4, very expensive.
    pub price_level: Option<usize>,
    pub open_now: Option<bool>,
    /// A line for each day.
    pub hours: Vec<String>,
    pub phone: Option<String>,
    pub website: Option<String>,
    /// Its page at the source.
    pub url: String,
    pub directions_url: String,
}

#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize, JsonSchema, TS)]
#[non_exhaustive]
pub struct PlaceLink {
    pub id: String,
    pub url: String,
}

/// A search whose place has been found.
struct Search<'a> {
    query: &'a str,
    center: Point,
    radius_km: f64,
    limit: usize,
    open_now: bool,
}

pub(crate) async fn find(arguments: Arguments, scope: Scope) -> Result<PlacesCard> {
    let web = scope.web;
    find_with(web.service_for("find_locations").unwrap_or(Service::Photon), arguments, &web).await
}

pub(super) async fn probe(service: Service, web: &Web) -> Result<()> {
    let arguments = Arguments {
        query: "museum".into(),
        location: "Oslo".into(),
        radius_km: None,
        limit: Some(1),
        open_now: None,
    };
    find_with(service, arguments, web).await.map(drop)
}

async fn find_with(service: Service, arguments: Arguments, web: &Web) -> Result<PlacesCard> {
    let (query, asked) = (query("The query", &arguments.query)?, web.place(&arguments.location)?);
    let (radius_km, limit) = (
        arguments.radius_km.unwrap_or(DEFAULT_RADIUS_KM),
        arguments.limit.unwrap_or(DEFAULT_LIMIT),
    );
    if radius_km <= 0.0 || limit == 0 {
        return Err(Problem::invalid(
            "`radius_km` and `limit` must be above 0.",
            "Raise them, or leave them out.",
        ));
    }
    let is_google = service == Service::GooglePlaces;
    let (location, center) = match coordinates(asked) {
        Some((latitude, longitude)) => (asked.to_owned(), Point { latitude, longitude }),
        None if is_google => google::geocode(asked, web).await?,
        None => photon::geocode(asked, web).await?,
    };
    let search = Search {
        query,
        center,
        radius_km: radius_km.min(MAX_RADIUS_KM),
        limit: limit.min(MAX_LIMIT),
        open_now: arguments.open_now == Some(true),
    };
    let (mut places, mut notes) = if is_google {
        (google::search(&search, web).await?, Vec::new())
    } else {
        photon::search(&search, web).await?
    };
    places.truncate(search.limit);
    for (number, place) in (1..).zip(&mut places) {
        place.label = char::from_digit(number, 36)
            .filter(|_| is_google)
            .map_or_else(|| number.to_string(), |label| label.to_uppercase().collect());
        place.distance_km = (center.distance_km(place) * 1_000.0).round() / 1_000.0;
    }
    if search.open_now && !is_google {
        notes
            .push("This source has no opening hours, so closed places may be included.".to_owned());
    }
    Ok(PlacesCard {
        query: query.to_owned(),
        location,
        center: Some(center),
        places,
        place_links: Vec::new(),
        note: Some(notes.join(" ")).filter(|note| !note.is_empty()),
        units: web.units,
        source: service.source(),
    })
}

impl PlacesCard {
    /// What Google's terms allow to be stored: the user's own words, and the places' ids.
    pub fn without_details(&self, asked_location: &str) -> Self {
        let link = |place: &Place| PlaceLink {
            id: place.id.clone(),
            url: google::place_url(&self.query, &place.id),
        };
        Self {
            location: asked_location.to_owned(),
            center: None,
            places: Vec::new(),
            place_links: self.places.iter().map(link).collect(),
            ..self.clone()
        }
    }
}

impl Point {
    fn distance_km(self, place: &Place) -> f64 {
        let half = |from: f64, to: f64| ((to - from).to_radians() / 2.0).sin().powi(2);
        let squeeze = self.latitude.to_radians().cos() * place.latitude.to_radians().cos();
        let haversine =
            half(self.latitude, place.latitude) + squeeze * half(self.longitude, place.longitude);
        2.0 * EARTH_RADIUS_KM * haversine.sqrt().min(1.0).asin()
    }
}

impl fmt::Display for PlacesCard {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let found = if self.places.is_empty() && self.place_links.is_empty() {
            "No places found"
        } else {
            "Places"
        };
        writeln!(f, "{found} for \"{}\" near {}.", self.query, self.location)?;
        self.note.iter().try_for_each(|note| writeln!(f, "{note}"))?;
        if !self.place_links.is_empty() {
            let ids: Vec<&str> = self.place_links.iter().map(|link| link.id.as_str()).collect();
            writeln!(
                f,
                "Their details were not stored; search again for them. Place ids: {}",
                ids.join(", ")
            )?;
        }
        for place in &self.places {
            let distance = match self.units {
                Units::Metric => format!("{:.1} km", place.distance_km),
                Units::Imperial => format!("{:.1} mi", place.distance_km / KM_PER_MILE),
            };
            let facts = [
                place.category.clone(),
                Some(distance),
                place.rating.map(|rating| format!("rated {rating}")),
                place
                    .price_level
                    .map(|level| if level == 0 { "free".to_owned() } else { "$".repeat(level) }),
                place
                    .open_now
                    .map(|is_open| if is_open { "open now" } else { "closed now" }.to_owned()),
            ];
            let contact = [&place.address, &place.phone, &place.website]
                .into_iter()
                .flatten()
                .cloned()
                .chain([format!("{:.5},{:.5}", place.latitude, place.longitude)]);
            writeln!(
                f,
                "{}. {} ({})",
                place.label,
                place.name,
                facts.into_iter().flatten().collect::<Vec<_>>().join(", ")
            )?;
            writeln!(f, "   {}", contact.collect::<Vec<_>>().join(" · "))?;
        }
        f.write_str(&self.source.attribution)
    }
}
