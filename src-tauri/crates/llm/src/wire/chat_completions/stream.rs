//! Reads a streamed response to its end.

use std::time::Duration;

use errand_agent::Chunk;
use errand_platform::{MAX_EVENT_BYTES, bounded_events, json, read_body};
use errand_problem::{Code, Problem};
use futures::StreamExt;
use futures::stream::{BoxStream, unfold};
use reqwest::Response;
use reqwest::header::CONTENT_TYPE;
use serde_json::Value;
use sse_stream::SseByteStream;

use super::assembler::Assembler;
use crate::failure::Failure;
use crate::transport::unless_silent;
use crate::wire::Answer;

pub(crate) async fn read(
    service: &str,
    response: Response,
    mut assembler: Assembler<'_>,
    silence: Duration,
    emit: &mut impl FnMut(Chunk),
) -> Result<Answer, Failure> {
    let unreadable = || {
        Problem::new(
            Code::Service,
            format!("{service} sent something that is not a chat reply."),
            "Check the base URL, and retry.",
        )
    };
    let mut push = |assembler: &mut Assembler, data: &[u8]| {
        let event: Value = json::parse_leniently(data).map_err(|_| unreadable())?;
        Failure::in_event(&event).map_or(Ok(()), Err).map(|()| assembler.push(&event, emit))
    };

    let content_type = response
        .headers()
        .get(CONTENT_TYPE)
        .and_then(|value| value.to_str().ok())
        .unwrap_or_default();
    if content_type.starts_with("application/json") || content_type.starts_with("text/html") {
        push(
            &mut assembler,
            &unless_silent(service, silence, read_body(service, response, MAX_EVENT_BYTES))
                .await??,
        )?;
        assembler.within_limits()?;
        return Ok(assembler.finish(emit));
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
    let dropped =
        || Problem::new(Code::Network, format!("{service} broke off in mid-reply."), "Retry.");
    let problem = loop {
        let data = match events.next().await {
            Some(Ok(event)) if event.event.as_deref() == Some("ping") => continue,
            Some(Ok(event)) if event.event.as_deref() == Some("error") => {
                return Err(Failure::in_error_event(event.data.unwrap_or_default()));
            }
            Some(Ok(event)) => event.data.unwrap_or_default(),
            Some(Err(sse_stream::Error::Body(error))) => {
                break error.downcast().map_or_else(|_| unreadable(), |problem| *problem);
            }
            Some(Err(_)) => break dropped(),
            None => break dropped(),
        };
        match data.trim() {
            "" => {}
            "[DONE]" => return Ok(assembler.finish(emit)),
            data => match push(&mut assembler, data.as_bytes()) {
                // Half an event is what a dropped stream ends with.
                Err(Failure::Other(_)) => break dropped(),
                pushed => pushed?,
            },
        }
        assembler.within_limits()?;
    };
    if assembler.has_finished() { Ok(assembler.finish(emit)) } else { Err(problem.into()) }
}
