//! Everyday phrasings, written and labelled by a model that had not seen the rules. Rules are tuned on one half alone,
//! so the other half's misses are never printed.

use std::sync::Arc;

use errand_agent::{Decision, ToolRegistry, Turn, Unattended};
use serde_json::Value;

use super::understand;

async fn misses(phrasings: &str) -> Vec<String> {
    let mut misses = Vec::new();
    for line in phrasings.lines() {
        let case: Value = serde_json::from_str(line).unwrap();
        let found = understand(case["say"].as_str().unwrap());
        assert!(
            found.as_ref().is_none_or(|(tool, _)| *tool != "edit_file" || case["tool"] == *tool),
            "a file would be replaced"
        );
        if !is_right(&case, found.clone()).await {
            misses.push(format!("{}: {found:?}", case["say"]));
        }
    }
    assert_eq!(phrasings.lines().count(), 100);
    misses
}

async fn is_right(case: &Value, found: Option<(&str, Value)>) -> bool {
    let Some((tool, arguments)) = found else { return case["tool"].is_null() };
    let expected = &case["expect"];
    if case["tool"] != tool {
        return false;
    } else if let Some(value) = expected["value"].as_f64() {
        return calculated(&arguments)
            .await
            .is_some_and(|result| (result - value).abs() <= value.abs() / 1_000.0);
    }
    let lower = |value: &Value| value.as_str().unwrap_or_default().to_lowercase();
    let has = |name: &str| match name {
        "query" => lower(&arguments[name]).contains(&lower(&expected[name])),
        "file" => arguments["filename"] == expected[name],
        "path" => tool != "list_files" || arguments[name] == expected[name],
        "content" | "text" | "old_text" | "new_text" | "url" => arguments[name] == expected[name],
        _ => lower(&arguments[name]) == lower(&expected[name]),
    };
    let names = [
        "query", "file", "path", "content", "text", "old_text", "new_text", "url", "city", "date",
        "location", "timezone",
    ];
    names.into_iter().all(has)
}

async fn calculated(arguments: &Value) -> Option<f64> {
    let mut tools = ToolRegistry::default();
    errand_toolbox::native::register(&mut tools);
    let turn = Turn::new(Vec::new(), Arc::new(Unattended(Decision::Deny)));
    let call =
        turn.call_requested(tools.find("calculator").await?, arguments.to_string()).await.ok()?;
    call.result?.to_text().split(' ').next()?.parse().ok()
}

#[tokio::test]
async fn the_tuned_half_is_understood() {
    assert_eq!(misses(include_str!("tuned.jsonl")).await, Vec::<String>::new());
}

#[tokio::test]
async fn nine_in_ten_of_the_held_out_half_are_understood() {
    let understood = 100 - misses(include_str!("held-out.jsonl")).await.len();
    println!("{understood} of 100");
    assert!(understood >= 90, "{understood} of 100");
}
