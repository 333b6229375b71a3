use std::convert::Infallible;

use errand_agent::Chunk;
use errand_testkit::fuzz;

use super::*;
use crate::leaks::LeakFilter;
use crate::wire::chat_completions::assembler::Assembler;
use crate::wire::stream;

/// The text and the calls of a stream whose bytes come in these pieces, or none if it is refused.
async fn read<'a>(pieces: impl Iterator<Item = &'a [u8]>) -> Option<String> {
    let pieces = Vec::from_iter(pieces.map(|piece| Ok::<_, Infallible>(piece.to_vec())));
    let response = http::Response::new(reqwest::Body::wrap_stream(futures::stream::iter(pieces)));
    let (tool, mut text) = (echo(), String::new());
    let mut emit = |chunk| {
        if let Chunk::Text(more) | Chunk::Reasoning { text: more, .. } = chunk {
            text += &more;
        }
    };
    let reading =
        crate::wire::Reading { service: "Acme", silence: Duration::MAX, ..Default::default() };
    let answer = stream::read(&reading, response.into(), Assembler::new(vec![&tool]), &mut emit)
        .await
        .ok()?;
    Some(format!("{text} {:?}", answer.completion.calls))
}

#[test]
fn stream_assembly_does_not_depend_on_where_packets_end() {
    let delta = |delta| json!({ "model": "m", "choices": [{ "index": 0, "delta": delta }] });
    let call = |index, id, name, arguments| {
        delta(
            json!({ "tool_calls": [{ "index": index, "id": id, "function": { "name": name, "arguments": arguments } }] }),
        )
    };
    let detail = |text| {
        delta(
            json!({ "reasoning": text, "reasoning_details": [{ "type": "reasoning.text", "index": 0, "text": text }] }),
        )
    };
    let end = json!({ "choices": [{ "delta": {}, "finish_reason": "stop" }], "usage": { "prompt_tokens": 9, "completion_tokens": 2 } });
    let samples = [
        json!([
            delta(json!({ "content": "<think>Hm é</th" })),
            delta(json!({ "content": "ink> 東京 <tool_call>echo</tool_call>" })),
            end
        ]),
        json!([
            detail("One"),
            detail("two"),
            call(0, "a", "echo", "{\"city\":"),
            call(0, "", "", "\"Tromsø\"}"),
            call(1, "b", "echo", ""),
            end
        ]),
        json!([{ "choices": [{ "message": { "content": "Whole", "refusal": "No" } }] }, { "error": { "message": "maximum context length is 8192 tokens", "code": 400 } }]),
        json!([
            format!("{end}\r\n\r\n: ping\r\nevent: ping\nid: 1\nretry: 5\ndata: ping"),
            "[DONE]"
        ]),
    ];
    let runtime = tokio::runtime::Builder::new_current_thread().enable_time().build().unwrap();
    fuzz(&samples.map(|sample| sample.to_string()), |input, random| {
        let event = |event: &Value| {
            format!("data: {}\n\n", event.as_str().map_or_else(|| event.to_string(), str::to_owned))
        };
        let wire = serde_json::from_str::<Vec<Value>>(input)
            .map_or_else(|_| format!("data: {input}"), |events| events.iter().map(event).collect());
        let whole = runtime.block_on(read([wire.as_bytes()].into_iter()));
        assert_eq!(
            runtime.block_on(read(wire.as_bytes().split_inclusive(|_| random.u8(..9) == 0))),
            whole
        );
    });
}

#[test]
fn leaked_markup_is_read_alike_in_any_chunks_and_no_text_is_made_up() {
    let tool = echo();
    let filter = |pieces: Vec<&str>| {
        let mut filter = LeakFilter::new(vec![&tool]);
        let prose: String = pieces.into_iter().map(|piece| filter.push(piece)).collect();
        (filter.has_torn_call(), prose + &filter.finish(), format!("{:?}", filter.calls))
    };
    fuzz(&Vec::from_iter(streams::leaks().into_iter().map(|(text, ..)| text)), |input, random| {
        let whole = filter(vec![input]);
        assert_eq!(filter(input.split_inclusive(|_| random.bool()).collect()), whole);
        let (prose, mut source) = (whole.1, input.chars());
        assert!(prose.chars().all(|kept| source.any(|character| character == kept)), "{prose:?}");
        assert!(prose == input || ["DSML", "tool_call"].iter().any(|mark| input.contains(mark)));
    });
}
