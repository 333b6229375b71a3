//! `fetch_url`: a page's readable text.

use std::fmt;
use std::net::SocketAddr;

use dom_query::Document;
use dom_smoothie::{Config, Readability, TextMode};
use errand_documents::text::{Format, decode_page};
use errand_platform::{Http, blocking, read_body, redact};
use errand_problem::{Code, Problem, Result};
use reqwest::Response;
use reqwest::header::{ACCEPT, CONTENT_TYPE, LOCATION};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use ts_rs::TS;
use url::Url;

use super::address::is_public;
use crate::Scope;
use crate::paging::{Paging, shorten};
use crate::services::Web;

const MAX_PAGE_BYTES: usize = 5 << 20;
const MAX_REDIRECTS: usize = 5;
const MAX_NESTING: usize = 2_000;
const PAGE_CHARS: usize = 20_000;
/// Past this, looking for the article takes too long, and the whole text is given.
const MAX_ARTICLE_ELEMENTS: usize = 30_000;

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
    let (time_limit, paging) = (scope.web.timeout(), Paging::new(arguments.offset, &scope.caller));
    let too_slow = |_| {
        Problem::new(
            Code::Network,
            format!("The page did not load within {} seconds.", time_limit.as_secs_f32()),
            "Retry later.",
        )
    };
    errand_platform::awake::timeout(time_limit, load(&arguments.url, paging, scope.web))
        .await
        .map_err(too_slow)?
}

async fn load(address: &str, paging: Paging, web: Web) -> Result<PageCard> {
    let (url, response) =
        follow(Web::page_url(address).ok_or_else(not_a_web_address)?, &web).await?;
    let content_type = response
        .headers()
        .get(CONTENT_TYPE)
        .and_then(|value| value.to_str().ok())
        .unwrap_or_default()
        .to_lowercase();
    let bytes = read_body(url.authority(), response, MAX_PAGE_BYTES).await?;
    blocking(move || {
        let (source, format, is_html) = source(&bytes, &content_type)?;
        let (title, whole) = if is_html { readable(source, &url)? } else { (None, source) };
        let whole = redact(&whole);
        let (text, next_offset) = paging.text("The page", &whole, PAGE_CHARS)?;
        let guessed_encoding = format.guess().map(str::to_owned);
        Ok(PageCard {
            url: url.into(),
            title,
            text: text.to_owned(),
            next_offset,
            guessed_encoding,
        })
    })
    .await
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
    let host = url.host_str().unwrap_or_default().to_owned();
    let lookup = url.clone();
    let not_found = |error| {
        Problem::new(
            Code::Network,
            format!("Could not find {host}: {error}."),
            "Check the address and your connection.",
        )
    };
    let addresses = blocking(move || Ok(lookup.socket_addrs(|| None))).await?.map_err(not_found)?;
    if may_be_private || addresses.iter().all(|address| is_public(address.ip())) {
        return Ok(addresses);
    }
    let message = format!(
        "{} is a private or local address, and the user has not typed or approved it.",
        url.authority()
    );
    Err(Problem::invalid(message, "Type the address in a message to allow it."))
}

/// The decoded page, its format, and whether it is HTML.
fn source(bytes: &[u8], content_type: &str) -> Result<(String, Format, bool)> {
    let start = String::from_utf8_lossy(&bytes[..bytes.len().min(2_048)]).to_lowercase();
    let is_html = content_type.contains("html")
        || content_type.is_empty() && start.trim_start().starts_with('<');
    let is_text = is_html
        || content_type.is_empty()
        || ["text/", "json", "xml", "javascript"].iter().any(|kind| content_type.contains(kind));
    let label = charset(content_type).or_else(|| charset(&start).filter(|_| is_html));
    let (source, format) =
        is_text.then(|| decode_page(bytes, label)).flatten().ok_or_else(|| {
            Problem::invalid(
                format!(
                    "That address holds {}, not a page of text.",
                    if is_text { "binary data" } else { content_type }
                ),
                "Open it in a browser.",
            )
        })?;
    Ok((source, format, is_html))
}

/// The title and the text.
fn readable(source: String, url: &Url) -> Result<(Option<String>, String)> {
    if nesting(&source) > MAX_NESTING {
        return Err(Problem::invalid(
            format!("The page's elements are nested more than {MAX_NESTING} deep."),
            "Open it in a browser.",
        ));
    }
    let document = Document::from(source);
    let title = Some(document.select_single("title").text().trim().to_owned())
        .filter(|title| !title.is_empty());
    document.select("script, style, noscript, template, svg, iframe, nav, [hidden]").remove();
    let everything = document.select("body").formatted_text().to_string();
    let config = Config {
        max_elements_to_parse: MAX_ARTICLE_ELEMENTS,
        text_mode: TextMode::Formatted,
        ..Config::default()
    };
    let reader = Readability::with_document(document, Some(url.as_str()), Some(config))
        .ok()
        .filter(Readability::is_probably_readable);
    let article = reader
        .and_then(|mut reader| reader.parse().ok())
        .map(|article| article.text_content.to_string());
    Ok((title, article.unwrap_or(everything).trim().to_owned()))
}

/// How deep the tags go, counting only those that need closing. Parsing takes time in proportion to its square.
fn nesting(html: &str) -> usize {
    const CONTAINERS: &str = "div span section article aside nav main header footer figure fieldset details label \
        blockquote center menu pre code table ul ol dl b i u s em strong font small big sub sup svg g";
    let containers: Vec<&str> = CONTAINERS.split_whitespace().collect();
    let (mut open, mut deepest) = (vec![0_usize; containers.len()], 0);
    for name in
        html.split('<').filter_map(|tag| tag.split(|c: char| c.is_whitespace() || c == '>').next())
    {
        let bare = name.trim_matches('/');
        if let Some(kind) = containers.iter().position(|known| bare.eq_ignore_ascii_case(known)) {
            open[kind] =
                if name.starts_with('/') { open[kind].saturating_sub(1) } else { open[kind] + 1 };
            deepest = deepest.max(open.iter().sum());
        }
    }
    deepest
}

fn charset(text: &str) -> Option<&str> {
    text.split_once("charset=")?
        .1
        .trim_start_matches(['"', '\''])
        .split(|c: char| !c.is_ascii_alphanumeric() && !matches!(c, '-' | '_'))
        .next()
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
        self.next_offset
            .iter()
            .try_for_each(|next| write!(f, "\n[There is more: fetch again with offset {next}.]"))
    }
}
