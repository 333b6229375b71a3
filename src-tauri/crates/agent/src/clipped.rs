//! How a clipped text points to its rest, and how a call of `read_more` asks for it.

use serde_json::json;

use crate::message::ToolCall;
use crate::spec::Arguments;

pub(crate) const READ_MORE: &str = "read_more";

pub(crate) fn part_id(message: usize, part: usize) -> String {
    format!("{message}.{part}")
}

pub(crate) fn pointer(id: &str, offset: usize, length: usize) -> String {
    format!(
        "\n[Clipped at character {offset} of {length}. To read on, call {READ_MORE} with {}.]",
        json!({ "id": id, "offset": offset })
    )
}

/// The id and the offset that this call asked for, if it is one of `read_more`.
pub(crate) fn page_of(call: &ToolCall) -> Option<(&str, usize)> {
    call.arguments.as_object().filter(|_| call.name == READ_MORE).map(id_and_offset)
}

pub(crate) fn id_and_offset(arguments: &Arguments) -> (&str, usize) {
    let offset = arguments.get("offset").and_then(|offset| usize::try_from(offset.as_u64()?).ok());
    (arguments.get("id").and_then(|id| id.as_str()).unwrap_or_default(), offset.unwrap_or(0))
}
