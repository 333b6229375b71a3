//! `web_search`, through Serper, Tavily, SearXNG or Wikipedia.

use std::fmt;

use errand_platform::{redact, text::clip};
use errand_problem::{Code, Result};
use reqwest::Method;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use serde_json::{Value, json};
use ts_rs::TS;

use super::{items, text, web_link};
use crate::Scope;
use crate::services::{Reply, Service, Source, Web, query};

const RESULTS: usize = 5;
const SNIPPET_CHARS: usize = 500;

#[derive(Deserialize, JsonSchema)]
pub(crate) struct Arguments {
    query: String,
}

#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize, JsonSchema, TS)]
#[non_exhaustive]
pub struct SourcesCard {
    pub query: String,
    pub results: Vec<SearchResult>,
    /// Something that the reader should know about these results.
    pub note: Option<String>,
    pub source: Source,
}

#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize, JsonSchema, TS)]
#[non_exhaustive]
pub struct SearchResult {
    /// From 1.
    pub position: usize,
    pub title: String,
    pub link: String,
    pub snippet: String,
}

pub(crate) async fn search(arguments: Arguments, scope: Scope) -> Result<SourcesCard> {
    let web = scope.web;
    let query = query("The query", &arguments.query)?;
    let service = web.service_for("web_search").unwrap_or(Service::Tavily);
    match search_with(service, query, &web).await {
        Err(problem)
            if problem.code == Code::Quota
                && service == Service::Tavily
                && web.key(service).is_none() =>
        {
            let note = "Tavily's keyless limit is reached, so these results are from Wikipedia only. A search key lifts the limit.";
            Ok(SourcesCard {
                note: Some(note.to_owned()),
                ..search_with(Service::Wikipedia, query, &web).await?
            })
        }
        outcome => outcome,
    }
}

pub(super) async fn search_with(service: Service, query: &str, web: &Web) -> Result<SourcesCard> {
    let (found, [link, snippet]) = match service {
        Service::Serper => (serper(query, web).await?, ["link", "snippet"]),
        Service::Searxng => (searxng(query, web).await?, ["url", "content"]),
        Service::Wikipedia => (wikipedia(query, web).await?, ["link", "snippet"]),
        _ => (tavily(query, web).await?, ["url", "content"]),
    };
    let linked = items(&found).iter().filter_map(|item| Some((item, web_link(&item[link])?)));
    let results = linked.zip(1..=RESULTS).map(|((item, link), position)| {
        let words: Vec<&str> =
            item[snippet].as_str().unwrap_or_default().split_whitespace().collect();
        SearchResult {
            position,
            title: text(&item["title"]).unwrap_or_else(|| link.clone()),
            link,
            snippet: clip(&redact(&words.join(" ")), SNIPPET_CHARS),
        }
    });
    Ok(SourcesCard {
        query: query.to_owned(),
        results: results.collect(),
        note: None,
        source: service.source(),
    })
}

async fn serper(query: &str, web: &Web) -> Result<Value> {
    let service = Service::Serper;
    let request = web
        .request(service, Method::POST, "/search")?
        .header("X-API-KEY", web.required_key(service)?.expose());
    let reply = Reply::to(service, request.json(&json!({ "q": query, "num": RESULTS }))).await?;
    match reply.status {
        401 | 403 => Err(service.bad_key(reply.words())),
        400 if reply.words().contains("credits") => Err(service.quota(reply.words())),
        400 if reply.words().contains("pattern") => Err(service.problem(
            Code::Invalid,
            "refused the query",
            reply.words(),
            "Search again without quotes or `site:`.",
        )),
        _ => Ok(reply.success()?["organic"].take()),
    }
}

async fn tavily(query: &str, web: &Web) -> Result<Value> {
    let service = Service::Tavily;
    let request = web
        .request(service, Method::POST, "/search")?
        .json(&json!({ "query": query, "max_results": RESULTS }));
    let has_key = web.key(service).is_some();
    let request = if has_key {
        request.bearer_auth(web.required_key(service)?.expose())
    } else {
        request.header("X-Tavily-Access-Mode", "keyless")
    };
    let reply = Reply::to(service, request).await?;
    // Only the cap's error has this shape, and its status is not documented.
    let is_capped = reply.json["error"].get("code").is_some() && !has_key && reply.status < 500;
    match reply.status {
        _ if is_capped => Err(service.quota(reply.words())),
        401 | 403 if has_key => Err(service.bad_key(reply.words())),
        432 | 433 => Err(service.quota(reply.words())),
        _ => Ok(reply.success()?["results"].take()),
    }
}

async fn searxng(query: &str, web: &Web) -> Result<Value> {
    let service = Service::Searxng;
    let reply =
        Reply::to(service, web.get(service, "/search")?.query(&[("q", query), ("format", "json")]))
            .await?;
    if reply.status == 403 {
        return Err(service.problem(
            Code::Config,
            "refused to answer in JSON",
            "",
            "Add `json` to `search.formats` in its settings.yml.",
        ));
    }
    let mut found = reply.success()?;
    if items(&found["results"]).is_empty() && !items(&found["unresponsive_engines"]).is_empty() {
        return Err(service.problem(
            Code::Service,
            "got no answer from its engines",
            &found["unresponsive_engines"].to_string(),
            "Retry, or check the instance.",
        ));
    }
    Ok(found["results"].take())
}

async fn wikipedia(query: &str, web: &Web) -> Result<Value> {
    let service = Service::Wikipedia;
    let request = web
        .get(service, "/w/rest.php/v1/search/page")?
        .query(&[("q", query), ("limit", &RESULTS.to_string())]);
    let found = Reply::to(service, request).await?.success()?;
    let result = |page: &Value| {
        let mut link = url::Url::parse(service.origin()).ok()?;
        link.set_path(&format!("wiki/{}", text(&page["key"])?.replace('%', "%25")));
        let excerpt = text(&page["excerpt"])
            .map(|html| dom_query::Document::fragment(html).root().text().to_string());
        Some(
            json!({ "title": page["title"], "link": link.as_str(), "snippet": excerpt.or_else(|| text(&page["description"])) }),
        )
    };
    Ok(items(&found["pages"]).iter().filter_map(result).collect())
}

impl fmt::Display for SourcesCard {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        writeln!(
            f,
            "{} for \"{}\".",
            if self.results.is_empty() { "No results" } else { "Results" },
            self.query
        )?;
        self.note.iter().try_for_each(|note| writeln!(f, "{note}"))?;
        for SearchResult { position, title, link, snippet } in &self.results {
            writeln!(f, "{position}. {title}\n   {link}")?;
            if !snippet.is_empty() {
                writeln!(f, "   {snippet}")?;
            }
        }
        f.write_str(&self.source.attribution)
    }
}
