//! Google's Gemini API.

mod body;
mod events;

use std::time::Duration;

use async_trait::async_trait;
use errand_agent::Chunk;
use errand_platform::pattern;
use errand_problem::Result;
use reqwest::{Method, Response};
use serde_json::Value;
use url::Url;

use super::{Answer, Reading, Wire, stream};
use crate::Endpoint;
use crate::facts::{ListedModel, ModelFacts, lists, tokens};
use crate::failure::Failure;
use crate::plan::Plan;
use crate::transport::for_chat;

const PROTOCOL: &str = "gemini";
const MOST_PAGES: usize = 10;

pub(super) struct Gemini;

#[async_trait]
impl Wire for Gemini {
    fn body(&self, plan: &Plan) -> Value {
        body::body(plan)
    }

    fn optional_fields(&self) -> &'static [(&'static str, &'static str)] {
        &[
            ("thinkingLevel", "thinking.?level"),
            ("thinkingBudget", "budget"),
            ("thinkingConfig", "thinking|include.?thoughts"),
            ("temperature", "temperature"),
        ]
    }

    async fn send(
        &self,
        endpoint: &Endpoint,
        model: &str,
        body: &Value,
    ) -> Result<Response, Failure> {
        let mut url = endpoint.unversioned("v1beta/models");
        if let Ok(mut path) = url.path_segments_mut() {
            path.push(&format!("{}:streamGenerateContent", model.trim_start_matches("models/")));
        }
        url.query_pairs_mut().append_pair("alt", "sse");
        send(endpoint, &url, Some(body)).await
    }

    async fn read(
        &self,
        response: Response,
        reading: Reading<'_>,
        mut emit: &mut (dyn FnMut(Chunk) + Send),
    ) -> Result<Answer, Failure> {
        stream::read(&reading, response, events::Events::new(reading.model), &mut emit).await
    }

    fn thinking_field(&self, plan: &Plan) -> Option<&'static str> {
        Some(body::effort_field(plan))
    }

    async fn models(&self, endpoint: &Endpoint) -> Result<Vec<ListedModel>> {
        let (mut models, mut token) = (Vec::new(), None::<String>);
        for _ in 0..MOST_PAGES {
            let mut url = endpoint.unversioned("v1beta/models");
            url.query_pairs_mut()
                .append_pair("pageSize", "1000")
                .extend_pairs(token.map(|token| ("pageToken", token)));
            let page = endpoint.json(send(endpoint, &url, None)).await?;
            models.extend(
                page["models"]
                    .as_array()
                    .ok_or_else(|| endpoint.no_list())?
                    .iter()
                    .filter_map(listed),
            );
            token =
                page["nextPageToken"].as_str().filter(|token| !token.is_empty()).map(str::to_owned);
            if token.is_none() {
                break;
            }
        }
        Ok(for_chat(models.into_iter()))
    }

    fn needs_facts(&self) -> bool {
        true
    }
}

async fn send(endpoint: &Endpoint, url: &Url, body: Option<&Value>) -> Result<Response, Failure> {
    let start = |method| endpoint.request_with(method, url, Some("x-goog-api-key"));
    let request = match body {
        Some(body) => start(Method::POST)?.json(body),
        None => start(Method::GET)?,
    };
    let mut sent = endpoint.succeed(request).await;
    // It says in the body what others say in the status and the headers.
    if let Err(Failure::Refused(refusal)) = &mut sent {
        if refusal.text.contains("api_key_invalid") {
            refusal.status = 401;
        }
        let seconds = pattern!(r#""retrydelay":"([\d.]+)s""#)
            .captures(&refusal.text)
            .and_then(|found| found[1].parse().ok());
        refusal.retry_after = refusal
            .retry_after
            .or(seconds.and_then(|seconds| Duration::try_from_secs_f64(seconds).ok()));
        if refusal.status == 429 && refusal.text.contains("perday") {
            refusal.should_retry = Some(false);
        }
    }
    sent
}

fn listed(entry: &Value) -> Option<ListedModel> {
    let id = entry["name"].as_str()?.trim_start_matches("models/");
    // The list doesn't say, and it holds other families too.
    let is_gemini = id.starts_with("gemini").then_some(true);
    let facts = ModelFacts {
        context_size: tokens(&entry["inputTokenLimit"]),
        output_limit: tokens(&entry["outputTokenLimit"]),
        takes_tools: is_gemini,
        takes_images: is_gemini,
        thinks: entry["thinking"].as_bool(),
        ..ModelFacts::default()
    };
    (lists(&entry["supportedGenerationMethods"], "generateContent") != Some(false))
        .then(|| ListedModel::new(id, facts))
}
