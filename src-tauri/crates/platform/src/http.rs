//! The one way to the network: system proxy and trust store, timeouts, User-Agent, offline mode.

use std::collections::HashMap;
use std::error::Error as _;
use std::net::SocketAddr;
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};
use std::time::Duration;

use bytes::Bytes;
use errand_problem::{Code, Problem, Result};
use futures::{Stream, StreamExt};
use hyper_util::client::proxy::matcher::Matcher;
use parking_lot::Mutex;
use reqwest::redirect::Policy;
use reqwest::{Client, ClientBuilder, Method, RequestBuilder, Response};
use url::{Host, Url};

use crate::redact;

const USER_AGENT: &str = concat!("Errand/", env!("CARGO_PKG_VERSION"), " (desktop assistant)");
const CONNECT_TIMEOUT: Duration = Duration::from_secs(15);
/// For one message of a stream, or a reply that stands in for one.
pub const MAX_EVENT_BYTES: usize = 16 << 20;
const MAX_REDIRECTS: usize = 5;

/// Clones share their connections and the offline switch.
#[derive(Clone, Default)]
pub struct Http(Arc<Shared>);

#[derive(Default)]
struct Shared {
    offline: AtomicBool,
    clients: Mutex<HashMap<Route, Client>>,
}

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
struct Route {
    loopback: bool,
    tls: bool,
}

impl Http {
    pub fn new(offline: bool) -> Self {
        let http = Self::default();
        http.set_offline(offline);
        http
    }

    /// When offline, only loopback addresses are reached.
    pub fn set_offline(&self, offline: bool) {
        self.0.offline.store(offline, Ordering::Relaxed);
    }

    pub fn is_offline(&self) -> bool {
        self.0.offline.load(Ordering::Relaxed)
    }

    /// Starts a request. It follows redirects within its origin only, so that no key travels on.
    pub fn request(&self, method: Method, url: &Url) -> Result<RequestBuilder> {
        let route = self.route(url)?;
        let mut clients = self.0.clients.lock();
        let client = match clients.get(&route) {
            Some(client) => client.clone(),
            None => build(builder(route).redirect(within_origin()))?,
        };
        clients.insert(route, client.clone());
        Ok(client.request(method, url.clone()))
    }

    /// Starts a GET that connects to one of `addresses`, with no look-up of its own, and follows no redirect.
    pub fn get_from(&self, url: &Url, addresses: &[SocketAddr]) -> Result<RequestBuilder> {
        let builder = builder(self.route(url)?).redirect(Policy::none());
        Ok(build(builder.resolve_to_addrs(url.host_str().unwrap_or_default(), addresses))?
            .get(url.clone()))
    }

    /// Whether the system's proxy, and not Errand, would connect to this address.
    pub fn is_proxied(url: &Url) -> bool {
        let is_taken = |uri| Matcher::from_system().intercept(&uri).is_some();
        !Self::is_loopback(url) && url.as_str().parse().is_ok_and(is_taken)
    }

    /// Fails if offline mode forbids this address.
    pub fn check(&self, url: &Url) -> Result<()> {
        self.route(url).map(drop)
    }

    /// Says why `service` could not be reached. The URL is left out, since some hold keys.
    pub fn explain(service: &str, error: reqwest::Error) -> Problem {
        let host = error
            .url()
            .and_then(Url::host_str)
            .filter(|host| !service.contains(host))
            .map(|host| format!(" at {host}"))
            .unwrap_or_default();
        let (message, fix) = if error.is_timeout() {
            (format!("{service}{host} did not answer in time."), "Check your connection and retry.")
        } else {
            let action =
                if error.is_connect() { "Could not reach" } else { "Lost the connection to" };
            let is_local = error.url().is_some_and(Self::is_loopback);
            let error = error.without_url();
            let cause = std::iter::successors(error.source(), |cause| (*cause).source()).last();
            let cause = cause.map_or_else(|| error.to_string(), ToString::to_string);
            let fix = if is_local {
                "Check that it is running, and retry."
            } else {
                "Check your connection and retry."
            };
            (format!("{action} {service}{host}: {cause}."), fix)
        };
        Problem::new(Code::Network, redact(&message), fix)
    }

    pub fn is_loopback(url: &Url) -> bool {
        match url.host() {
            Some(Host::Domain(name)) => name == "localhost",
            Some(Host::Ipv4(address)) => address.is_loopback(),
            Some(Host::Ipv6(address)) => address.to_canonical().is_loopback(),
            None => false,
        }
    }

    fn route(&self, url: &Url) -> Result<Route> {
        let loopback = Self::is_loopback(url);
        if self.is_offline() && !loopback {
            return Err(Problem::new(
                Code::Offline,
                format!(
                    "Offline mode is on, so Errand did not connect to {}.",
                    url.host_str().unwrap_or("that address")
                ),
                "Switch it off in Settings, or unset ERRAND_OFFLINE.",
            ));
        }
        Ok(Route { loopback, tls: url.scheme() == "https" })
    }
}

/// A response's body, refused as soon as it passes `limit` bytes.
pub async fn read_body(service: &str, mut response: Response, limit: usize) -> Result<Vec<u8>> {
    let mut body = Vec::new();
    while let Some(chunk) = response.chunk().await.map_err(|error| Http::explain(service, error))? {
        if body.len() + chunk.len() > limit {
            let message = format!("{service} sent more than the limit of {} KiB.", limit >> 10);
            return Err(Problem::new(Code::Service, message, "Ask for something smaller."));
        }
        body.extend_from_slice(&chunk);
    }
    Ok(body)
}

/// The bytes of an event stream, refused as soon as one event passes [`MAX_EVENT_BYTES`].
/// A byte that is not UTF-8 becomes U+FFFD, as the standard for such streams asks.
pub fn bounded_events(
    service: String,
    response: Response,
) -> impl Stream<Item = Result<Bytes>> + Send + 'static {
    let (mut since_last_event, mut decoder) =
        (0, encoding_rs::UTF_8.new_decoder_with_bom_removal());
    let chunks = response.bytes_stream().map(move |chunk| {
        let chunk = chunk.map_err(|error| Http::explain(&service, error))?;
        let ends_an_event =
            chunk.windows(2).any(|pair| matches!(pair, b"\n\n" | b"\n\r" | b"\r\r"));
        since_last_event = if ends_an_event { 0 } else { since_last_event + chunk.len() };
        if since_last_event > MAX_EVENT_BYTES {
            let message =
                format!("{service} sent an event larger than {} MiB.", MAX_EVENT_BYTES >> 20);
            return Err(Problem::new(Code::Service, message, "Ask for something smaller."));
        }
        let room = decoder.max_utf8_buffer_length(chunk.len()).unwrap_or_default();
        let mut text = String::with_capacity(room);
        let (_input_is_empty, ..) = decoder.decode_to_string(&chunk, &mut text, false);
        Ok(Bytes::from(text))
    });
    // Some servers close without the blank line that would end their last event.
    chunks.chain(futures::stream::iter([Ok(Bytes::from_static(b"\n\n"))]))
}

fn builder(route: Route) -> ClientBuilder {
    let builder = Client::builder().user_agent(USER_AGENT).connect_timeout(CONNECT_TIMEOUT);
    match route {
        // Loading the trust store takes longer than a whole local request.
        Route { loopback: true, tls: false } => builder.no_proxy().tls_certs_only([]),
        Route { loopback: true, tls: true } => builder.no_proxy(),
        Route { loopback: false, .. } => builder,
    }
}

fn build(builder: ClientBuilder) -> Result<Client> {
    builder.build().map_err(|error| {
        let cause = error.source().map_or_else(|| error.to_string(), ToString::to_string);
        Problem::new(
            Code::Network,
            format!("Could not set up networking: {cause}."),
            "Check the system's certificates and proxy settings.",
        )
    })
}

fn within_origin() -> Policy {
    Policy::custom(|attempt| {
        let stays =
            attempt.previous().iter().all(|earlier| earlier.origin() == attempt.url().origin());
        if stays && attempt.previous().len() <= MAX_REDIRECTS {
            attempt.follow()
        } else {
            attempt.stop()
        }
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[tokio::test]
    async fn all_but_loopback_goes_through_the_systems_proxy() {
        use errand_testkit::{ScriptedModel, rerun, rerun_input};

        let Some(url) = rerun_input() else {
            // Only the proxy has the model, and the address is that of a server without it.
            let (proxy, server) = (ScriptedModel::start([]), ScriptedModel::start([]));
            proxy.offer(&["through-the-proxy"]);
            let mut test = rerun(format!("{}/models", server.url()));
            return assert!(
                test.env("HTTP_PROXY", proxy.url())
                    .env("NO_PROXY", "")
                    .env("no_proxy", "")
                    .status()
                    .unwrap()
                    .success()
            );
        };
        for loopback in [false, true] {
            let client = build(builder(Route { loopback, tls: false })).unwrap();
            let models = client.get(&url).send().await.unwrap().text().await.unwrap();
            assert_eq!(models.contains("through-the-proxy"), !loopback);
        }
    }

    #[test]
    fn offline_mode_allows_loopback_only() {
        let allowed = |url: &str| Http::new(true).route(&url.parse().unwrap()).is_ok();
        for url in [
            "http://localhost:8000",
            "http://127.9.0.1",
            "http://[::1]:1",
            "http://[::ffff:127.0.0.1]",
        ] {
            assert!(allowed(url), "{url}");
        }
        for url in [
            "https://example.test",
            "http://localhost.example.test",
            "http://127.0.0.1@example.test",
        ] {
            assert!(!allowed(url), "{url}");
        }
    }
}
