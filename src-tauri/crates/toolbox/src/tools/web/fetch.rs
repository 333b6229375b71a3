//! `fetch_url`: a page's readable text.

use std::fmt;
use std::net::SocketAddr;
use std::time::Duration;

use errand_documents::{Options, Picture, Pictures, Source, image, is_document, text};
use errand_platform::{Http, blocking, read_body, redact};
use errand_problem::{Code, Problem, Result};
use reqwest::Response;
use reqwest::header::{ACCEPT, CONTENT_TYPE, LOCATION};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use ts_rs::TS;
use url::Url;

use super::address::{is_local_name, is_public};
use crate::paging::{Paging, shorten};
use crate::services::Web;
use crate::{Caller, Scope};

const MAX_PAGE_BYTES: usize = 5 << 20;
const MAX_DOCUMENT_BYTES: usize = 25 << 20;
const MAX_REDIRECTS: usize = 5;
const PAGE_CHARS: usize = 20_000;
/// Where only the proxy can look names up, our own look-up may never be answered.
const LOOKUP_BEHIND_PROXY: Duration = Duration::from_secs(3);

#[derive(Deserialize, JsonSchema)]
pub(crate) struct Arguments {
    url: String,
    offset: Option<usize>,
}

#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize, JsonSchema, TS)]
#[non_exhaustive]
pub struct PageCard {
    /// After any redirects.
    pub url: String,
    pub title: Option<String>,
    pub text: String,
    /// The character at which the rest begins, if `text` is not all of it.
    pub next_offset: Option<usize>,
    /// The encoding that it was read in, if the page named none and that was a guess.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    #[ts(optional)]
    pub guessed_encoding: Option<String>,
    /// What could not be read.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    #[ts(as = "Option<Vec<String>>", optional)]
    pub notes: Vec<String>,
    /// They go into the result's content.
    #[serde(skip)]
    pub(crate) pictures: Vec<Picture>,
}

impl PageCard {
    pub(crate) fn cut_to_page(&mut self) -> Option<(usize, &mut Option<usize>)> {
        shorten(&mut self.text, PAGE_CHARS).then_some((PAGE_CHARS, &mut self.next_offset))
    }
}

impl Web {
    /// An address as `fetch_url` reads it: with no scheme it is https, and its fragment doesn't count.
    pub fn page_url(text: &str) -> Option<Url> {
        let text = text.trim();
        let mut url = if text.contains("://") {
            Url::parse(text)
        } else {
            Url::parse(&format!("https://{text}"))
        }
        .ok()?;
        url.set_fragment(None);
        matches!(url.scheme(), "http" | "https").then_some(url)
    }
}

pub(crate) async fn fetch(arguments: Arguments, scope: Scope) -> Result<PageCard> {
    let time_limit = scope.web.timeout();
    let too_slow = |_| {
        Problem::new(
            Code::Network,
            format!("The page did not load within {} seconds.", time_limit.as_secs_f32()),
            "Retry later.",
        )
    };
    let download =
        errand_platform::awake::timeout(time_limit, download(&arguments.url, &scope.web));
    let download = download.await.map_err(too_slow)??;
    blocking(move || read(download, arguments.offset, &scope)).await
}

struct Download {
    url: Url,
    content_type: String,
    bytes: Vec<u8>,
}

fn is_text(content_type: &str) -> bool {
    let kind = content_type.split(';').next().unwrap_or_default().trim();
    kind.starts_with("text/") || ["json", "xml", "javascript"].iter().any(|it| kind.ends_with(it))
}

async fn download(address: &str, web: &Web) -> Result<Download> {
    let (url, response) =
        follow(Web::page_url(address).ok_or_else(not_a_web_address)?, web).await?;
    let content_type = response.headers().get(CONTENT_TYPE).and_then(|value| value.to_str().ok());
    let content_type = content_type.unwrap_or_default().to_lowercase();
    let limit = if is_text(&content_type) { MAX_PAGE_BYTES } else { MAX_DOCUMENT_BYTES };
    let bytes = read_body(url.authority(), response, limit).await?;
    Ok(Download { url, content_type, bytes })
}

fn read(
    Download { url, content_type, bytes }: Download,
    offset: Option<usize>,
    scope: &Scope,
) -> Result<PageCard> {
    // The type decides, since an address that ends in .html may give its source.
    let name = match &*content_type {
        "" if bytes.trim_ascii_start().starts_with(b"<") => "page.html",
        kind if kind.contains("html") => "page.html",
        kind if kind.contains("rfc822") => "page.eml",
        _ => "page.txt",
    };
    let shows_scans = offset.is_none() && scope.caller != Caller::Script;
    let options = Options {
        encoding: text::charset(&content_type).map(str::to_owned),
        pictures: if shows_scans { Pictures::Scans } else { Pictures::None },
        address: Some(url.to_string()),
        ..Options::default()
    };
    let source = Source { name, bytes: &bytes, options: &options };
    let is_binary =
        !is_document(&source) && text::decode_page(&bytes, options.encoding.as_deref()).is_none();
    if is_binary || image::is_picture(&bytes) {
        let kind = if is_text(&content_type) || content_type.is_empty() {
            "binary data"
        } else {
            &content_type
        };
        return Err(Problem::invalid(
            format!("That address holds {kind}, not a page of text."),
            "Open it in a browser.",
        ));
    }
    let document =
        scope.reader()?.read(&source).map_err(|why| why.of("The file at that address"))?;
    let whole = redact(&document.text());
    let (text, next_offset) =
        Paging::new(offset, &scope.caller).text("The page", &whole, PAGE_CHARS)?;
    Ok(PageCard {
        url: url.into(),
        title: document.title,
        text: text.to_owned(),
        next_offset,
        guessed_encoding: document.guessed_encoding,
        notes: document.notes,
        pictures: document.pictures,
    })
}

/// Follows redirects by hand, so that every hop is checked, and connects to the very addresses that were.
async fn follow(asked: Url, web: &Web) -> Result<(Url, Response)> {
    let first_addresses = resolve(&asked, web, web.url_is_trusted).await?;
    let mut url = asked.clone();
    for _ in 0..=MAX_REDIRECTS {
        // Trust goes no further than the origin that was trusted, and that one isn't looked up twice.
        let addresses = if url.origin() == asked.origin() {
            first_addresses.clone()
        } else {
            resolve(&url, web, false).await?
        };
        let request = web
            .http()
            .get_from(&url, &addresses)?
            .header(ACCEPT, "text/html, text/plain;q=0.9, */*;q=0.5");
        let response =
            request.send().await.map_err(|error| Http::explain(url.authority(), error))?;
        let status = response.status();
        match response.headers().get(LOCATION).filter(|_| status.is_redirection()) {
            Some(target) => {
                let target = url.join(&String::from_utf8_lossy(target.as_bytes())).ok();
                url = target
                    .filter(|url| matches!(url.scheme(), "http" | "https"))
                    .ok_or_else(not_a_web_address)?;
            }
            None if status.is_success() => return Ok((url, response)),
            None => {
                return Err(Problem::new(
                    Code::Service,
                    format!("{} answered HTTP {status}.", url.authority()),
                    "Check the address, or try another source.",
                ));
            }
        }
    }
    Err(Problem::new(
        Code::Service,
        format!("The page redirects more than {MAX_REDIRECTS} times."),
        "Try another source.",
    ))
}

async fn resolve(url: &Url, web: &Web, may_be_private: bool) -> Result<Vec<SocketAddr>> {
    web.http().check(url)?;
    let (own, is_proxied) = (url.clone(), Http::is_proxied(url));
    let lookup = blocking(move || Ok(own.socket_addrs(|| None)));
    let found = match is_proxied {
        true => errand_platform::awake::timeout(LOOKUP_BEHIND_PROXY, lookup)
            .await
            .unwrap_or_else(|_| Ok(Ok(Vec::new()))),
        false => lookup.await,
    };
    allowed(url, found?, is_proxied, may_be_private)
}

/// With no addresses, the proxy looks the name up. Then only the name can show that it is private.
fn allowed(
    url: &Url,
    found: std::io::Result<Vec<SocketAddr>>,
    is_proxied: bool,
    may_be_private: bool,
) -> Result<Vec<SocketAddr>> {
    let host = url.host_str().unwrap_or_default();
    let addresses = match found {
        Ok(addresses) => addresses,
        Err(_) if is_proxied => Vec::new(),
        Err(error) => {
            let message = format!("Could not find {host}: {error}.");
            return Err(Problem::new(
                Code::Network,
                message,
                "Check the address and your connection.",
            ));
        }
    };
    let is_private = addresses.iter().any(|address| !is_public(address.ip()))
        || addresses.is_empty() && is_local_name(host);
    if may_be_private || !is_private {
        return Ok(addresses);
    }
    let message = format!(
        "{} is a private or local address, and the user has not typed or approved it.",
        url.authority()
    );
    Err(Problem::invalid(message, "Type the address in a message to allow it."))
}

fn not_a_web_address() -> Problem {
    Problem::invalid(
        "Only http and https addresses can be fetched.",
        "Give one such as https://example.com/page.",
    )
}

impl fmt::Display for PageCard {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.title.iter().try_for_each(|title| writeln!(f, "{title}"))?;
        write!(
            f,
            "{}\n\n{}",
            self.url,
            if self.text.is_empty() {
                "[The page has no text. It may need JavaScript.]"
            } else {
                &self.text
            }
        )?;
        if let Some(encoding) = &self.guessed_encoding {
            write!(f, "\n[The encoding was guessed: {encoding}.]")?;
        }
        self.notes.iter().try_for_each(|note| write!(f, "\n[{note}]"))?;
        self.next_offset
            .iter()
            .try_for_each(|next| write!(f, "\n[There is more: fetch again with offset {next}.]"))
    }
}

#[cfg(test)]
mod tests {
    use errand_testkit::{ScriptedModel, rerun, rerun_input};

    use super::*;

    fn unresolved(address: &str, is_proxied: bool, is_trusted: bool) -> Result<Vec<SocketAddr>> {
        allowed(
            &address.parse().unwrap(),
            Err(std::io::ErrorKind::NotFound.into()),
            is_proxied,
            is_trusted,
        )
    }

    #[test]
    fn a_name_that_only_the_proxy_knows_is_left_to_it_unless_it_is_a_local_one() {
        assert_eq!(unresolved("https://news.test", false, true).unwrap_err().code, Code::Network);
        assert_eq!(unresolved("https://news.test", true, false), Ok(Vec::new()));
        for address in ["http://wiki", "http://printer.local", "http://db.corp.internal."] {
            assert!(unresolved(address, true, false).unwrap_err().message.contains("private"));
            assert_eq!(unresolved(address, true, true), Ok(Vec::new()));
        }
    }

    #[tokio::test]
    async fn a_request_with_no_addresses_goes_to_the_proxy() {
        let Some(address) = rerun_input() else {
            let proxy = ScriptedModel::start([]);
            proxy.offer(&["through-the-proxy"]);
            let mut test = rerun("http://news.test/v1/models");
            test.envs(["HTTP_PROXY", "http_proxy"].map(|name| (name, proxy.url())));
            return assert!(
                test.envs([("NO_PROXY", ""), ("no_proxy", "")]).status().unwrap().success()
            );
        };
        let url = address.parse().unwrap();
        assert!(Http::is_proxied(&url));
        let response = Http::new(false).get_from(&url, &[]).unwrap().send().await.unwrap();
        assert!(response.text().await.unwrap().contains("through-the-proxy"));
    }
}
