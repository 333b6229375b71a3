//! Requests to list the user's files, or to search in them.

use serde_json::json;

use super::patterns::{has, regex, unquote};
use super::request::{Call, Request};
use super::words::Words;

const OWN_FILES: &str = r"(?:(?:any|all|one) of )?(?:my|our|the|these)(?: own| saved| local| text)? (?:files|notes|documents|docs|workspace|folders?|stuff)|(?:all|local) (?:files|notes)";
const WHICH_FILE: &str = r"(?:which|what|any|the|a|all|every|find|for) (?:files?|notes?|documents?|docs?)|files|notes|grep";

const LISTING_WORDS: &str = "list listing ls dir show display give get see view look open check browse tell me us my our i i've ive we you \
    what what's whats which is are there do does have got all every everything any the a an of in inside under within at up \
    this that here current saved stored files file documents folder folders directory workspace contents content so far \
    exist sitting kind names has it can hold holds contain contains out through made created lying around stuff";

pub(super) fn search(request: &Request) -> Option<Call> {
    let text = request.trimmed;
    let scope = regex(&format!(
        r"(?:\b(?:in|among|across|through|within|from|inside)\s+)?\b(?:{OWN_FILES})\b"
    ));
    if !scope.is_match(text)
        && !regex(&format!(r"^(?:\w+\W+){{0,3}}?(?:{WHICH_FILE})\b")).is_match(text)
    {
        return None;
    }
    let rest = scope.replace_all(text, " ");
    let leads = [
        r#"(?:^|\s)("[^"]+"|“[^”]+”|'[^']+')(?:$|\W)"#,
        r"\b(?:the (?:words?|phrase|term|text)|(?:mentions?|references?|occurrences?) (?:of|to)|(?:mention|contain|includ)(?:s|es?|ed|ing)?|about|regarding|named|called)\s+(.+)",
        r"\bwhere\s+(?:does|do|is|did)\s+(?:i (?:write|put|save|note)(?: down)?\s+)?(.+?)(?:\s+(?:(?:come|show|crop|turn) up|appear|occur|mentioned)\b|$)",
        r"^is\s+(.+?)\s+(?:mentioned|anywhere)",
        r"\b(?:search|look|grep|scan|check|hunt|dig|go)\b.*?\bfor\s+(.+)",
        r"\b(?:files?|notes?|documents?|docs?)\s+(?:that |which )?(?:ha(?:s|ve)|with|says?)\s+(.+)",
        r"^(?:find|grep|search|locate|look up)\s+(.+)",
    ];
    let query =
        leads.into_iter().find_map(|lead| Some(regex(lead).captures(&rest)?.get(1)?.as_str()))?;
    let query =
        regex(r"^(?:the|my|a|an|any) |(?:\s+(?:in it|in them|anywhere|somewhere|at all))*\s*$")
            .replace_all(query.trim(), "");
    (!query.is_empty()).then(|| ("search_files", json!({ "query": unquote(&query) })))
}

pub(super) fn list(request: &Request) -> Option<Call> {
    let text = request.trimmed;
    if !has(
        text,
        "files?|folders?|directory|workspace|^ls|^dir|^list$|^list \\S*/\\S*|(?:my|what|which) documents|have (?:i|we) (?:got )?saved",
    ) {
        return None;
    }
    let words = Words::new(text, LISTING_WORDS);
    let named = regex(
        r"\b(?:my|the|in|of) (documents) (?:folder|directory)|\b(?:in|under|ls) (documents)$",
    )
    .captures(text);
    let named = named.and_then(|found| found.get(1).or(found.get(2))).map(|name| name.as_str());
    match words.unknown_runs()[..] {
        [] => Some(listing(named)),
        [name] => {
            let around = r"(?:in|under|inside|within|ls|dir|list|folder|directory) (?:my |the )?_|_ (?:folder|directory)";
            let is_folder = has(&text.replacen(name, "_", 1), around)
                && has(
                    text,
                    "list|ls|dir|show|what|which|see|files|contents|in|inside|open|browse|whats",
                );
            is_folder.then(|| listing(Some(unquote(name))))
        }
        _ => None,
    }
}

pub(super) fn listing(path: Option<&str>) -> Call {
    ("list_files", path.map_or(json!({}), |path| json!({ "path": path })))
}
