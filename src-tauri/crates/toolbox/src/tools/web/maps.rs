//! Map images, which Rust fetches for the page: OpenStreetMap's tiles, cached as its policy demands,
//! and Google's static maps, whose address holds the key and which are never stored.

use std::fs::{self, File};
use std::path::{Path, PathBuf};
use std::sync::atomic::{AtomicU64, Ordering};
use std::time::SystemTime;

use errand_platform::files::write_atomically;
use errand_platform::{Http, blocking, read_body};
use errand_problem::{Code, Problem, Result};
use jiff::Timestamp;
use reqwest::header::{
    CACHE_CONTROL, ETAG, EXPIRES, HeaderMap, IF_MODIFIED_SINCE, IF_NONE_MATCH, LAST_MODIFIED,
};
use reqwest::{RequestBuilder, StatusCode};
use serde::{Deserialize, Serialize};

use crate::services::{Service, Web, coordinates};

const MAX_IMAGE_BYTES: usize = 2 << 20;
const MAX_ZOOM: u32 = 19;
const MAX_MARKERS: usize = 20;
const DEFAULT_FRESH_SECONDS: i64 = 7 * 24 * 3_600;
const PNG_SIGNATURE: &[u8] = b"\x89PNG\r\n\x1a\n";

/// Tiles on disk, the least recently seen going first when there are too many.
pub struct TileCache {
    folder: PathBuf,
    limit: u64,
    /// The folder is measured only after a tenth of the limit has been written, and at the first write.
    written: AtomicU64,
}

/// A cached file is this as a line of JSON, and then the image.
#[derive(Default, Serialize, Deserialize)]
struct Freshness {
    until: i64,
    etag: Option<String>,
    last_modified: Option<String>,
}

impl TileCache {
    pub fn new(folder: PathBuf, limit_bytes: u64) -> Self {
        Self { folder, limit: limit_bytes, written: AtomicU64::new(limit_bytes) }
    }

    /// The PNG for `Z/X/Y.png`. An old copy is given when no new one can be had.
    pub async fn tile(&self, name: &str, web: &Web) -> Result<Vec<u8>> {
        let numbers: Option<Vec<u32>> =
            name.trim_end_matches(".png").split('/').map(|number| number.parse().ok()).collect();
        let Some(&[zoom @ 0..=MAX_ZOOM, x, y]) = numbers.as_deref().filter(|numbers| {
            numbers.iter().skip(1).all(|index| index.checked_shr(numbers[0]) == Some(0))
        }) else {
            return Err(Problem::new(Code::NotFound, "There is no such map tile.", "Zoom out."));
        };
        let path = self.folder.join(format!("{zoom}-{x}-{y}"));
        let cached = blocking({
            let path = path.clone();
            move || Ok(load(&path))
        });
        let (freshness, old) = cached.await?.unzip();
        let freshness = freshness.unwrap_or_default();
        let old = match old {
            Some(image) if freshness.until > Timestamp::now().as_second() => return Ok(image),
            old => old,
        };
        match (download(&format!("/{zoom}/{x}/{y}.png"), freshness, web).await, old) {
            (Ok((freshness, Some(image))), _) | (Ok((freshness, None)), Some(image)) => {
                self.keep(path, &freshness, &image).await;
                Ok(image)
            }
            (Ok((_, None)), None) => Err(Service::Tiles.failure(304, "")),
            (Err(problem), old) => old.ok_or(problem),
        }
    }

    async fn keep(&self, path: PathBuf, freshness: &Freshness, image: &[u8]) {
        let bytes = [serde_json::json!(freshness).to_string().as_bytes(), b"\n", image].concat();
        let is_due = self.written.fetch_add(bytes.len() as u64, Ordering::Relaxed)
            + bytes.len() as u64
            > self.limit / 10;
        if is_due {
            self.written.store(0, Ordering::Relaxed);
        }
        let (folder, room) = (self.folder.clone(), self.limit - self.limit / 10);
        let write = move || {
            write_atomically(&path, &bytes)
                .and_then(|()| if is_due { prune(&folder, room) } else { Ok(()) })
        };
        if let Err(problem) = blocking(write).await {
            tracing::warn!(%problem, "could not cache a map tile");
        }
    }
}

fn load(path: &Path) -> Option<(Freshness, Vec<u8>)> {
    let bytes = fs::read(path).ok()?;
    // On a read-only disk the tile is still good; it only can't be marked as seen.
    File::options()
        .append(true)
        .open(path)
        .and_then(|file| file.set_modified(SystemTime::now()))
        .ok();
    let end = bytes.iter().position(|byte| *byte == b'\n')?;
    Some((serde_json::from_slice(&bytes[..end]).ok()?, bytes[end + 1..].to_vec()))
}

fn prune(folder: &Path, mut room: u64) -> Result<()> {
    let failed = |error| Problem::io("tidy the map cache", &error);
    let files = fs::read_dir(folder)
        .map_err(failed)?
        .flatten()
        .filter_map(|entry| Some((entry.metadata().ok()?, entry.path())));
    let mut files: Vec<_> = files.collect();
    files.sort_by_key(|(metadata, _)| std::cmp::Reverse(metadata.modified().ok()));
    for (metadata, path) in files {
        room = room.saturating_sub(metadata.len());
        if room == 0 {
            fs::remove_file(path).map_err(failed)?;
        }
    }
    Ok(())
}

/// The image, or none if the old one is still right.
async fn download(path: &str, old: Freshness, web: &Web) -> Result<(Freshness, Option<Vec<u8>>)> {
    let conditions = [(IF_NONE_MATCH, &old.etag), (IF_MODIFIED_SINCE, &old.last_modified)];
    let request = conditions
        .into_iter()
        .filter_map(|(name, value)| Some((name, value.as_ref()?)))
        .fold(web.get(Service::Tiles, path)?, |request, (name, value)| request.header(name, value));
    let (headers, image) = png(Service::Tiles, request).await?;
    let header = |name| headers.get(name).and_then(|value| value.to_str().ok()).map(str::to_owned);
    let now = Timestamp::now().as_second();
    let max_age = header(CACHE_CONTROL).and_then(|rules| {
        rules.split(',').find_map(|rule| rule.trim().strip_prefix("max-age=")?.parse::<i64>().ok())
    });
    let expires = || {
        jiff::fmt::rfc2822::parse(&header(EXPIRES)?).ok().map(|time| time.timestamp().as_second())
    };
    let until = max_age
        .map(|seconds| now.saturating_add(seconds))
        .or_else(expires)
        .unwrap_or(now + DEFAULT_FRESH_SECONDS);
    Ok((
        Freshness {
            until,
            etag: header(ETAG).or(old.etag),
            last_modified: header(LAST_MODIFIED).or(old.last_modified),
        },
        image,
    ))
}

pub(super) async fn probe_tiles(web: &Web) -> Result<()> {
    download("/0/0/0.png", Freshness::default(), web).await.map(drop)
}

/// A PNG of Google's map for `LABEL,LATITUDE,LONGITUDE;…`. With `view` (`LATITUDE,LONGITUDE,ZOOM`) it shows exactly that.
pub async fn static_map(markers: &str, view: Option<&str>, web: &Web) -> Result<Vec<u8>> {
    let invalid =
        || Problem::invalid("The map's markers or view can't be read.", "Reload the card.");
    let mut parameters = vec![("size", "640x320".to_owned()), ("scale", "2".to_owned())];
    if let Some(view) = view {
        let (center, zoom) = view
            .rsplit_once(',')
            .and_then(|(center, zoom)| coordinates(center).zip(zoom.parse::<u8>().ok()))
            .ok_or_else(invalid)?;
        parameters
            .extend([("center", format!("{},{}", center.0, center.1)), ("zoom", zoom.to_string())]);
    }
    for marker in markers.split(';').take(MAX_MARKERS) {
        let (label, point) = marker
            .split_once(',')
            .filter(|(label, _)| {
                label.len() == 1 && label.chars().all(|c| c.is_ascii_alphanumeric())
            })
            .ok_or_else(invalid)?;
        let (latitude, longitude) = coordinates(point).ok_or_else(invalid)?;
        parameters.push(("markers", format!("label:{label}|{latitude},{longitude}")));
    }
    parameters.push(("key", web.required_key(Service::GooglePlaces)?.expose().to_owned()));
    let service = Service::GoogleMaps;
    png(service, web.get(service, "/maps/api/staticmap")?.query(&parameters))
        .await?
        .1
        .ok_or_else(|| service.failure(304, ""))
}

/// The headers, and the image unless it is unchanged.
async fn png(service: Service, request: RequestBuilder) -> Result<(HeaderMap, Option<Vec<u8>>)> {
    let response = request.send().await.map_err(|error| Http::explain(service.name(), error))?;
    let (status, headers) = (response.status(), response.headers().clone());
    let body = read_body(service.name(), response, MAX_IMAGE_BYTES).await?;
    let words = || {
        std::str::from_utf8(&body).ok().filter(|text| !text.starts_with('<')).unwrap_or_default()
    };
    match status {
        StatusCode::OK if body.starts_with(PNG_SIGNATURE) => Ok((headers, Some(body))),
        StatusCode::OK => Err(service.problem(
            Code::Service,
            "sent something that is not a map",
            "",
            "Check whether your network wants you to sign in, and retry.",
        )),
        StatusCode::NOT_MODIFIED => Ok((headers, None)),
        StatusCode::FORBIDDEN if service == Service::GoogleMaps => Err(service.bad_key(words())),
        StatusCode::TOO_MANY_REQUESTS => Err(service.quota(words())),
        status => Err(service.failure(status.as_u16(), words())),
    }
}
