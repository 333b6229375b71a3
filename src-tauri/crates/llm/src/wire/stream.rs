//! Reads a streamed response to its end.

use errand_agent::Chunk;
use errand_platform::{MAX_EVENT_BYTES, bounded_events, json, read_body};
use errand_problem::{Code, Problem};
use futures::StreamExt;
use futures::stream::{BoxStream, unfold};
use reqwest::Response;
use reqwest::header::CONTENT_TYPE;
use serde_json::Value;
use sse_stream::SseByteStream;

use crate::failure::Failure;
use crate::transport::unless_silent;
use crate::wire::{Answer, Reading};

/// For the text, reasoning and calls of one answer together: some four million tokens.
const MAX_ANSWER_BYTES: usize = 16 << 20;
pub(super) const MAX_CALLS: usize = 1_000;

/// Builds one answer from a protocol's events.
pub(crate) trait Assemble {
    fn add(&mut self, event: &Value, emit: &mut impl FnMut(Chunk)) -> Result<(), Failure>;

    /// Whether the server has said that the answer is whole.
    fn is_whole(&self) -> bool;

    fn into_answer(self, emit: &mut impl FnMut(Chunk)) -> Answer;
}

/// A server that never stops must not fill the memory.
pub(super) fn within_limits(bytes: usize, calls: usize) -> Result<(), Problem> {
    let limit = if bytes > MAX_ANSWER_BYTES {
        format!("{} MiB", MAX_ANSWER_BYTES >> 20)
    } else if calls > MAX_CALLS {
        format!("{MAX_CALLS} tool calls")
    } else {
        return Ok(());
    };
    Err(Problem::new(
        Code::Service,
        format!("The model's answer passed the limit of {limit}."),
        "Ask for less at a time, or choose another model.",
    ))
}

/// The bytes of text in an event.
pub(super) fn weight(value: &Value) -> usize {
    match value {
        Value::String(text) => text.len(),
        Value::Array(items) => items.iter().map(|item| 1 + weight(item)).sum(),
        Value::Object(fields) => fields.values().map(|field| 1 + weight(field)).sum(),
        _ => 1,
    }
}

pub(super) fn dropped(service: &str) -> Problem {
    Problem::new(Code::Network, format!("{service} broke off in mid-reply."), "Retry.")
}

pub(super) fn unreadable(service: &str) -> Problem {
    Problem::new(
        Code::Service,
        format!("{service} sent something that is not a chat reply."),
        "Check the base URL, and retry.",
    )
}

pub(crate) async fn read<A: Assemble>(
    &Reading { service, silence, .. }: &Reading<'_>,
    response: Response,
    mut assembler: A,
    emit: &mut impl FnMut(Chunk),
) -> Result<Answer, Failure> {
    let mut push = |assembler: &mut A, event: Value| {
        Failure::in_event(&event).map_or_else(|| assembler.add(&event, emit), Err)
    };
    let content_type = response
        .headers()
        .get(CONTENT_TYPE)
        .and_then(|value| value.to_str().ok())
        .unwrap_or_default();
    if content_type.starts_with("application/json") || content_type.starts_with("text/html") {
        let body = unless_silent(service, silence, read_body(service, response, MAX_EVENT_BYTES))
            .await??;
        push(&mut assembler, json::parse_leniently(&body).map_err(|_| unreadable(service))?)?;
        return Ok(assembler.into_answer(emit));
    }

    // Any byte is a sign of life, a comment too.
    let next = move |(mut bytes, service): (BoxStream<'static, _>, String)| async move {
        let chunk = unless_silent(&service, silence, bytes.next()).await.transpose()?.flatten();
        Some((chunk, (bytes, service)))
    };
    let bytes =
        unfold((bounded_events(service.to_owned(), response).boxed(), service.to_owned()), next)
            .boxed();
    let mut events = SseByteStream::new(bytes);
    let problem = loop {
        let data = match events.next().await {
            Some(Ok(event)) if event.event.as_deref() == Some("ping") => continue,
            Some(Ok(event)) if event.event.as_deref() == Some("error") => {
                return Err(Failure::in_error_event(event.data.unwrap_or_default()));
            }
            Some(Ok(event)) => event.data.unwrap_or_default(),
            Some(Err(sse_stream::Error::Body(error))) => {
                break error.downcast().map_or_else(|_| unreadable(service), |problem| *problem);
            }
            Some(Err(_)) => break dropped(service),
            None => break dropped(service),
        };
        match data.trim() {
            "" => {}
            "[DONE]" => return Ok(assembler.into_answer(emit)),
            data => match json::parse_leniently(data.as_bytes()) {
                Ok(event) => push(&mut assembler, event)?,
                // Half an event is what a dropped stream ends with.
                Err(_) => break dropped(service),
            },
        }
    };
    if assembler.is_whole() { Ok(assembler.into_answer(emit)) } else { Err(problem.into()) }
}
