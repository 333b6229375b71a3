//! Anthropic's Messages.

mod body;
mod events;

use async_trait::async_trait;
use errand_agent::Chunk;
use errand_problem::Result;
use reqwest::{Method, RequestBuilder, Response};
use serde_json::Value;
use url::Url;

use super::{Answer, Reading, Wire, stream};
use crate::Endpoint;
use crate::facts::{ListedModel, ModelFacts, tokens};
use crate::failure::Failure;
use crate::plan::Plan;

const PROTOCOL: &str = "anthropic";
const VERSION: &str = "2026-10-21";
/// Lets a request say that reasoning which no longer fits the chat is to be dropped, and not refused.
const BINDING_BETA: &str = "thinking-binding-controls-2026-08-01";

pub(super) struct Anthropic;

#[async_trait]
impl Wire for Anthropic {
    fn body(&self, plan: &Plan) -> Value {
        body::body(plan)
    }

    fn optional_fields(&self) -> &'static [(&'static str, &'static str)] {
        &[
            ("block_binding", "block_binding|anthropic-beta"),
            ("display", r"\bdisplay\b"),
            ("cache_control", "cache_control"),
            ("temperature", "temperature"),
            ("output_config", r"output_config|\beffort\b"),
            ("thinking", r"\bthinking\b"),
        ]
    }

    async fn send(
        &self,
        endpoint: &Endpoint,
        _model: &str,
        body: &Value,
    ) -> Result<Response, Failure> {
        let mut request =
            request(endpoint, Method::POST, &endpoint.unversioned("v1/messages"))?.json(body);
        if body["thinking"].get("block_binding").is_some() {
            request = request.header("anthropic-beta", BINDING_BETA);
        }
        let mut sent = endpoint.succeed(request).await;
        // A limit on the rate says when to come back. One on spending doesn't.
        if let Err(Failure::Refused(refusal)) = &mut sent
            && refusal.status == 429
            && refusal.retry_after.is_none()
        {
            refusal.should_retry.get_or_insert(false);
        }
        sent
    }

    async fn read(
        &self,
        response: Response,
        reading: Reading<'_>,
        mut emit: &mut (dyn FnMut(Chunk) + Send),
    ) -> Result<Answer, Failure> {
        stream::read(&reading, response, events::Events::new(reading.model), &mut emit).await
    }

    fn thinking_field(&self, _plan: &Plan) -> Option<&'static str> {
        Some("thinking")
    }

    async fn models(&self, endpoint: &Endpoint) -> Result<Vec<ListedModel>> {
        let mut url = endpoint.unversioned("v1/models");
        url.query_pairs_mut().append_pair("limit", "1000");
        let list = endpoint.json(endpoint.succeed(request(endpoint, Method::GET, &url)?)).await?;
        let entries = list["data"].as_array().ok_or_else(|| endpoint.no_list())?.iter();
        let in_service = entries.filter(|entry| entry["lifecycle"] != "retired");
        Ok(in_service
            .filter_map(|entry| Some(ListedModel::new(entry["id"].as_str()?, facts(entry))))
            .collect())
    }

    fn needs_facts(&self) -> bool {
        true
    }

    fn replays_all_reasoning(&self) -> bool {
        true
    }
}

fn request(endpoint: &Endpoint, method: Method, url: &Url) -> Result<RequestBuilder> {
    Ok(endpoint.request_with(method, url, Some("x-api-key"))?.header("anthropic-version", VERSION))
}

fn facts(entry: &Value) -> ModelFacts {
    let can = &entry["capabilities"];
    let ways =
        ["adaptive", "enabled", "disabled"].map(|form| (form, &can["thinking"]["types"][form]));
    let ways = ways
        .into_iter()
        .chain([("effort", &can["effort"])])
        .filter(|(_, way)| way["supported"] == true);
    let thinking_forms = Vec::from_iter(ways.map(|(form, _)| form.to_owned()));
    ModelFacts {
        context_size: tokens(&entry["max_input_tokens"]),
        output_limit: tokens(&entry["max_tokens"]),
        takes_tools: Some(true),
        takes_images: can["image_input"]["supported"].as_bool(),
        thinks: can["thinking"]["supported"]
            .as_bool()
            .or((!thinking_forms.is_empty()).then_some(true)),
        thinking_forms,
    }
}
