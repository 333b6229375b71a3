//! OpenAI's Responses. Nothing is stored at OpenAI, so the reasoning comes encrypted and goes back so.

mod events;

use async_trait::async_trait;
use errand_agent::Chunk;
use errand_problem::Result;
use reqwest::Response;
use serde_json::{Value, json};

use super::layout::{Block, with};
use super::transcript::{Call, Entry, Image, entries};
use super::{Answer, Reading, Wire, fields, schema, stream};
use crate::Endpoint;
use crate::facts::ListedModel;
use crate::failure::Failure;
use crate::plan::{Effort, Plan};

const PROTOCOL: &str = "responses";

pub(super) struct Responses;

#[async_trait]
impl Wire for Responses {
    fn body(&self, plan: &Plan) -> Value {
        let mut body = json!({ "model": plan.model, "max_output_tokens": plan.output_limit(), "stream": true, "store": false });
        body["include"] = json!(["reasoning.encrypted_content"]);
        if !plan.request.instructions.is_empty() {
            body["instructions"] = plan.request.instructions.into();
        }
        let tools = plan.tools().into_iter().map(|tool| {
            let parameters = schema::parameters(tool, &plan.lessons.refused_keywords);
            json!({ "type": "function", "name": tool.name, "description": tool.description, "parameters": parameters, "strict": false })
        });
        if tools.len() > 0 {
            body["tools"] = tools.collect();
        }
        let effort = plan.chosen_effort().filter(|_| plan.may_send("effort"));
        effort.into_iter().for_each(|effort| body["reasoning"]["effort"] = effort.word().into());
        if plan.may_send("summary") && plan.effort() != Some(Effort::Off) {
            body["reasoning"]["summary"] = "auto".into();
        }
        plan.settings
            .temperature
            .into_iter()
            .for_each(|temperature| body["temperature"] = temperature.into());
        body["input"] = entries(plan, PROTOCOL).into_iter().flat_map(items).collect();
        fields::finish(&mut body, plan);
        // The user's extra fields may have been written for chat completions.
        if let Some(effort) =
            body.as_object_mut().and_then(|fields| fields.shift_remove("reasoning_effort"))
        {
            fields::add(&mut body, "reasoning", &json!({ "effort": effort }));
        }
        body
    }

    fn optional_fields(&self) -> &'static [(&'static str, &'static str)] {
        &[
            ("summary", r"reasoning\.summary|reasoning summar"),
            ("effort", r"reasoning\.effort"),
            ("include", "encrypted content is not supported"),
            ("temperature", "temperature"),
        ]
    }

    async fn send(
        &self,
        endpoint: &Endpoint,
        _model: &str,
        body: &Value,
    ) -> Result<Response, Failure> {
        endpoint.send("responses", Some(body)).await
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
        Some("effort")
    }

    async fn models(&self, endpoint: &Endpoint) -> Result<Vec<ListedModel>> {
        endpoint.listed_models().await
    }
}

fn items(entry: Entry) -> Vec<Value> {
    match entry {
        Entry::User { text, images } => {
            vec![json!({ "type": "message", "role": "user", "content": content(&text, images) })]
        }
        Entry::Model { mut blocks, .. } => {
            // Reasoning is refused without the item that followed it.
            while blocks.pop_if(|block| matches!(block, Block::Own(_))).is_some() {}
            blocks.into_iter().map(item).collect()
        }
        Entry::Results(calls) => calls.iter().map(output).collect(),
    }
}

fn item(block: Block) -> Value {
    match block {
        Block::Own(own) => own.clone(),
        Block::Text(text, fields) if fields["id"].is_string() => {
            let content = json!([{ "type": "output_text", "text": text, "annotations": [] }]);
            with(
                json!({ "type": "message", "role": "assistant", "status": "completed", "content": content }),
                fields,
            )
        }
        Block::Text(text, fields) => {
            with(json!({ "type": "message", "role": "assistant", "content": text }), fields)
        }
        Block::Call(call, fields) => with(
            json!({ "type": "function_call", "call_id": call.id, "name": call.name, "arguments": call.arguments().to_string() }),
            fields,
        ),
    }
}

fn output(call: &Call) -> Value {
    let output = match call.images() {
        images if images.is_empty() => call.outcome().into(),
        images => content(&call.outcome(), images),
    };
    json!({ "type": "function_call_output", "call_id": call.id, "output": output })
}

fn content(text: &str, images: Vec<Image>) -> Value {
    let image = |(kind, data)| json!({ "type": "input_image", "image_url": format!("data:{kind};base64,{data}"), "detail": "auto" });
    [json!({ "type": "input_text", "text": text })]
        .into_iter()
        .chain(images.into_iter().map(image))
        .collect()
}
