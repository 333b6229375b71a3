//! Makes what a server sends fit for rmcp, which drops a whole message for one blemish and leaves its call to time out.

mod depth;
mod shapes;

use std::io::Cursor;

use errand_platform::{MAX_EVENT_BYTES, json, pattern};
use futures::TryStreamExt;
use serde_json::{Value, json};
use tokio::io::AsyncRead;
use tokio_util::io::{ReaderStream, StreamReader};

use crate::log::Log;
use depth::Pruner;

/// JSON-RPC's code for it.
const PARSE_ERROR: i32 = -32700;

/// One message. What is no message stays as it is.
pub(crate) fn repaired(bytes: &[u8], log: &Log) -> Vec<u8> {
    let bytes = Pruner::default().prune(bytes);
    let message = match json::parse_leniently(&bytes) {
        Ok(mut message @ Value::Object(_)) => {
            shapes::repair(&mut message, log);
            Some(message)
        }
        Ok(_) => None,
        Err(error) => answered_id(&bytes).map(|id| {
            let error = json!({ "code": PARSE_ERROR, "message": format!("its answer is not valid JSON ({error})") });
            json!({ "jsonrpc": "2.0", "id": id, "error": error })
        }),
    };
    message.map_or(bytes, |message| message.to_string().into_bytes())
}

/// One message to a line. A line past the limit goes on as it is, for rmcp to refuse.
pub(crate) fn repaired_lines(lines: impl AsyncRead, log: Log) -> impl AsyncRead {
    let (mut line, mut is_too_long) = (Vec::new(), false);
    StreamReader::new(ReaderStream::with_capacity(lines, 16 << 10).map_ok(move |bytes| {
        let mut ready = Vec::new();
        for piece in bytes.split_inclusive(|byte| *byte == b'\n') {
            line.extend_from_slice(piece);
            is_too_long |= line.len() > MAX_EVENT_BYTES;
            let has_ended = piece.ends_with(b"\n");
            if is_too_long {
                ready.append(&mut line);
            } else if has_ended {
                ready.extend(repaired(std::mem::take(&mut line).trim_ascii(), &log));
                ready.push(b'\n');
            }
            is_too_long &= !has_ended;
        }
        Cursor::new(ready)
    }))
}

/// The request that a broken answer is for, if it says so before its result or at its end.
fn answered_id(bytes: &[u8]) -> Option<u64> {
    let places = pattern!(
        r#"(?s)^\{[^{\[]*"id":\s*(\d+)[^{\[]*"result":|^\{[^{\[]*"result":.*"id":\s*(\d+)[^{}\[\]]*\}$"#
    );
    let text = String::from_utf8_lossy(bytes);
    let found = places.captures(&text)?;
    found.get(1).or(found.get(2))?.as_str().parse().ok()
}
