//! Requests that name a file.

use serde_json::{Map, Value, json};

use super::patterns::{first_match, has, regex, unquote};
use super::request::{Call, Request, without_closers};

/// The first row that fits wins. Groups are named after the tools' arguments, and `text` is what goes into the file.
#[rustfmt::skip]
const CHANGES: &[(&str, &[&str])] = &[
    ("replace_in_file", &[
        "{swap}{every}~(?<old_text>.+?)~(?:with|to|by|for|into)~(?<new_text>.+?){everywhere}~(?:in|throughout|inside|within) {file}{everywhere}",
    ]),
    // Only words that plainly give up the old text lead here.
    ("edit_file", &[
        "(?:overwrite|replace) (?:{whole} )?{file}{folder}(?: (?:completely|entirely|from scratch))? (?:with just|with only|{saying}){text}",
        // After these verbs, loose words may describe a change: "rewrite notes.md to be more formal".
        r#"(?:(?:rewrite|reset)(?: {whole})?|(?:update|change|set|swap) {whole}) {file}{folder}(?: (?:completely|entirely|from scratch))? (?:(?:(?:to|so (?:that )?it) (?:says?|reads?)|with (?:just|only)|(?:to|with|as):){text}|(?:to|with|as|for)~(?<text2>["“'‘].+["”'’]))"#,
        "(?:make|change|update|edit|set) {file}{folder} (?:so (?:that )?it |to )?(?:(?:only|nothing but) (?:says?|reads?|contains?)|(?:says?|reads?|contains?) (?:only|nothing but)){text}",
        "{clear} (?:{whole} )?{file}(?: (?:out|completely|clean))? (?:and|then|and then) (?:(?:replace|overwrite) it with|start (?:over|again|fresh) with|write|put(?: in)?){text}{inside}(?: instead)?",
        "overwrite {file}:{text}",
    ]),
    ("replace_in_file", &[
        "(?:(?:in|edit|open|update|fix|go (?:through|into|to)) )?{file} (?:and |to )?{swap}{every}~(?<old_text>.+?)~(?:with|to|by|for|into)~(?<new_text>.+?){everywhere}",
        "(?:find|{swap}){every}~(?<old_text>.+?)~in {file} (?:and {swap} (?:it|them) )?(?:with|to|for)~(?<new_text>.+?){everywhere}",
        "(?:(?:where(?:ver)?|everywhere) )?{file} (?:says|has|reads)~(?<old_text>.+?)~(?:(?:but|and|when|where) )?(?:(?:it )?should (?:say|be|read)|make (?:it|that)(?: say)?|{swap} (?:it|that) (?:to|with)|put)~(?<new_text>.+?){everywhere}",
        "(?:(?:make|edit|update|change) )?{file} (?:to |so it |should )?(?:says?|reads?)~(?<new_text>.+?)~(?:instead of|rather than|not)~(?<old_text>.+)",
        "(?:use|put|write)~(?<new_text>.+?)~(?:instead of|in place of)~(?<old_text>.+?)~in {file}",
        "in {file}~(?<old_text>.+?)~should (?:be|say|read)~(?<new_text>.+)",
    ]),
    ("create_file", &[
        "(?:write|save|put|store|stick|jot down|add)~(?:(?:the~(?:text|words?|line))~)?(?<text>.+?)~(?:to|in|into|as)(?: (?:brand|new|fresh|text))+(?: (?:file|note|doc|document))?(?: (?:called|named|(?:and )?call it))? {file}",
        "(?:write|save|put|store) (?:this|following|these) (?:as|(?:to|in|into) new){new} {file}{text}",
    ]),
    ("append_to_file", &[
        "(?:{add}|write){entry}? {onto} {file}{too}(?: (?:saying|reading|that (?:says|reads)|with))?{text}",
        "{add}(?:{entry}(?: (?:saying|reading|that (?:says|reads)))?)?~(?<text>.+?){too}~{onto} {file}{folder}{too}",
        "write~(?<text>.+?)~(?:at|on|to) (?:end|bottom) of {file}",
        "(?:(?:{onto}|open(?: up)?|update|edit) )?{file}{too} (?:(?:and|to|also|can you) )*(?:{add}|write)(?:{entry}(?: saying)?)?{text}(?:~to it)?{too}",
        "(?:append|update|extend) {file}{folder} (?:with|by adding|to include)(?:{entry}(?: saying)?)?{text}",
        "{file} (?:also )?needs{text}~(?:added|adding)(?: (?:to|on) (?:it|end))?{too}",
        "{file} (?:also needs|should also (?:have|say|include)){text}{too}",
        "(?<text>.+?)~(?:needs? (?:to go|adding|to be added)|should go|goes) {onto} {file}{too}",
        "(?:one more|another) (?:thing|item|line|one) for {file}{text}",
    ]),
    ("create_file", &[
        "{make}{new} {file}{folder}(?: for me)?(?: {saying}{text}{inside})?",
        "{make}{new} {file}{folder}(?: for me)?:{text}",
        "(?:write|save|store)~(?:(?:the~(?:text|words?|line))~)?(?<text>.+)~(?:to|in|into|as) {file}",
        "(?:create|make|start){new} {saying}{text}{inside} (?:and )?(?:called|named|(?:call|name) it|save it as) {file}",
    ]),
    ("delete_file", &[
        "(?:(?:permanently|you can|time to) )?{delete}(?: (?:that|this|old))* {file}{folder}(?: (?:now|permanently|for good|completely|off (?:my )?\\w+))?(?:[,;.]\\s+(?:i|it|its|it's|we|that)\\b.*)?",
        "(?:delete|remove) {name}~file",
        "(?:(?:i|we)(?:'m|m| am|'ve| have)? (?:(?:don'?t|do not|no longer) (?:need|want)|done with|finished with) )?{file}(?: (?:any ?more|now|is [^,;]+?))?[,;.]? (?:(?:so|you can|can you|go ahead and) )*(?:{delete} (?:it|that)|throw it (?:away|out))",
        "(?:move|send|put|throw|chuck|toss) {file} (?:(?:to|in|into) (?:recycle )?(?:trash|bin)|away|out)",
        "{file} (?:can go|can be (?:deleted|removed|binned)|needs (?:deleting|to go|to be deleted))(?: now)?",
        "i (?:want|need|would like) {file} (?:deleted|removed|gone)",
    ]),
];

const FILE_NAME: &str = r#""[^"]+\.[a-z]\w{0,9}"|[^\s"“']*\w\.[a-z]\w{0,9}\b"#;
const READING: &str = r"read\w*|open\w*|show\w*|see|view|display|print|cat|look|peek|check|load|(?:pull|bring) up|contents?|says?|what\w*|inside|anything";
/// With one of these, showing the file would not be what was asked for.
const NOT_READING: &str = r"summar\w+|translat\w+|explain|proofread|review|sort|rename|move|copy|delete|remove|add|change|edit|update|replace|fix|how many|total|search|find|google";
/// With these words, an unquoted text describes what to write, and is not the text itself.
const DESCRIBES_CONTENT: &str = r"^(?:the|my|its|what|how)\b";
const DESCRIBES_AN_EDIT: &str = r"^up\s|\s(?:removed|deleted|taken (?:out|off))$";
const THE_WHOLE_TEXT: &str =
    r"^(?:the (?:whole |entire )?(?:text|contents?)|everything|all|it all)$";
/// With these, less than the whole file is meant.
const PART_OF_A_FILE: &str =
    "lines?|words?|items?|rows?|entry|entries|parts?|bits?|sentences?|paragraphs?|mean|meant";

pub(super) fn change(request: &Request) -> Option<Call> {
    if !names_a_file(request.whole) && !has(request.whole, "file|note|document") {
        return None;
    }
    let (tool, rows) =
        CHANGES.iter().find(|(_, rows)| first_match(rows, request.trimmed).is_some())?;
    let mut found = first_match(rows, request.trimmed)?;
    // What goes into a file is kept to the letter if it ends the request, unless that is a question's end.
    if let Some(text) = found.get("text").and_then(Value::as_str)
        && let Some(before) = request.trimmed.strip_suffix(text)
    {
        let is_asked = request.whole.ends_with('?') && has(request.opening(), "you|u");
        let verbatim = &request.whole[before.len()..];
        found["text"] = unquote(if is_asked { without_closers(verbatim) } else { verbatim }).into();
    }
    // "Replace a.txt with b.txt" is about the other file, and not about its name.
    let is_a_name = |text: &str| {
        regex(&format!("^(?:the |my |(?:the )?contents? of )?(?:{FILE_NAME})$")).is_match(text)
    };
    let is_unsure = |found: &Map<String, Value>| {
        found["text"].as_str().is_some_and(is_a_name)
            || !names_a_file(request.whole) && !has(request.whole, "file")
    };
    let text = found.get("text").and_then(Value::as_str).unwrap_or_default();
    let before_text =
        request.whole.rfind(text).map_or("", |start| request.whole[..start].trim_end());
    let is_loose = |words: &str| {
        !before_text.ends_with([':', '"', '\'', '“', '‘']) && regex(words).is_match(text)
    };
    let asks_leave = has(request.opening(), "(?:can|could|may) i") && request.whole.ends_with('?');
    let is_doubtful = match *tool {
        "edit_file" => is_unsure(&found) || is_loose(DESCRIBES_CONTENT) || asks_leave,
        "append_to_file" => {
            is_loose(DESCRIBES_AN_EDIT) || !names_a_file(before_text) && is_loose(FILE_NAME)
        }
        "replace_in_file" => regex(THE_WHOLE_TEXT).is_match(found["old_text"].as_str()?),
        "delete_file" => {
            asks_leave || has(&regex(FILE_NAME).replace_all(request.whole, ""), PART_OF_A_FILE)
        }
        _ => false,
    };
    if is_doubtful { None } else { call(tool, found) }
}

pub(super) fn read(request: &Request) -> Option<Call> {
    let text = request.trimmed;
    let found = match Vec::from_iter(regex(FILE_NAME).find_iter(text))[..] {
        [name] => {
            let others = text.replace(name.as_str(), " ");
            let is_definition = regex(r"^what(?:'?s| is)\s*$").is_match(&others);
            let is_reading = others.trim().is_empty()
                || has(&others, READING) && !has(&others, NOT_READING) && !is_definition;
            let plain = first_match(&["(?:read|open|view|show) {file}{folder}"], text);
            plain.or_else(|| {
                is_reading
                    .then(|| Map::from_iter([("file".to_owned(), unquote(name.as_str()).into())]))
            })?
        }
        [] if has(text, "read|cat|file") => first_match(
            &[
                "(?:read|open|view|cat|print|show|display) {file}{folder}",
                "(?:read|cat) {name}(?:~file)?",
            ],
            text,
        )?,
        _ => return None,
    };
    call("read_file", found)
}

pub(super) fn command(name: &str, rest: &str) -> Option<Call> {
    let (tool, row) = match name {
        "create" => ("create_file", r"{name}(?:(?:~with)?[:,]?\s+(?<text>.+))?"),
        "edit" => ("edit_file", r"{name}(?:~with)?[:,]?\s+(?<text>.+)"),
        "read" => ("read_file", "(?<file>.+)"),
        "delete" => ("delete_file", "(?<file>.+)"),
        _ => return None,
    };
    call(tool, first_match(&[row], rest)?)
}

pub(super) fn names_a_file(text: &str) -> bool {
    regex(FILE_NAME).is_match(text)
}

fn call(tool: &'static str, mut arguments: Map<String, Value>) -> Option<Call> {
    let mut take = |name: &str| {
        arguments.shift_remove(name).and_then(|value| value.as_str().map(str::to_owned))
    };
    let file = take("file")?;
    let (inner, filename) = match file.rsplit_once(std::path::is_separator) {
        Some((folder, name)) => (if folder.is_empty() { "/" } else { folder }, name),
        None => ("", &*file),
    };
    let folders =
        take("path").into_iter().chain([inner.to_owned()]).filter(|part| !part.is_empty());
    let path = Vec::from_iter(folders).join("/");
    let mut place =
        json!({ "path": if path.is_empty() { "." } else { &path }, "filename": filename });
    if tool == "create_file" {
        let kind = take("extension")
            .map_or_else(|| "txt".to_owned(), |kind| kind.to_lowercase().replace("markdown", "md"));
        place["extension"] =
            filename.rsplit_once('.').map_or(&*kind, |(_, extension)| extension).into();
    }
    if let Some(text) = take("text") {
        place[if tool == "append_to_file" { "text" } else { "content" }] = text.into();
    }
    arguments.extend(place.as_object()?.clone());
    Some((tool, arguments.into()))
}
