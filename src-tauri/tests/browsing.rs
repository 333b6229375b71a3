//! Long files, large folders and searches: all of it is reached, or what is left out is counted.

use std::collections::BTreeSet;

use errand_testkit::{FakeWeb, Home, Reply, ScriptedModel};
use serde_json::{Value, json};

fn card(home: &Home, tool: &str, arguments: &Value) -> Value {
    home.json(&["tools", "call", tool, &arguments.to_string()])["structured"].take()
}

/// The items under `field` on each page in turn.
fn pages(home: &Home, tool: &str, mut arguments: Value, field: &str) -> Vec<Vec<Value>> {
    let mut pages = Vec::new();
    loop {
        let card = card(home, tool, &arguments);
        pages.push(card[field].as_array().unwrap().clone());
        arguments["offset"] = card["next_offset"].clone();
        if arguments["offset"].is_null() {
            return pages;
        }
    }
}

fn run_code(home: &Home, code: &str) -> errand_testkit::Run {
    home.run(&["tools", "call", "run_code", &json!({ "code": code }).to_string(), "--yes"])
}

#[test]
fn a_listing_and_a_search_page_to_their_ends_and_a_script_gets_them_whole() {
    let home = Home::default();
    (0..1_100).for_each(|number| home.write(format!("workspace/{number}.txt"), ""));
    home.write("workspace/deep/tides.txt", "high tide\n".repeat(229));
    let distinct = |pages: Vec<Vec<Value>>| {
        let sizes = Vec::from_iter(pages.iter().map(Vec::len));
        (sizes, BTreeSet::from_iter(pages.concat().iter().map(Value::to_string)).len())
    };
    assert_eq!(
        distinct(pages(&home, "list_files", json!({ "recursive": true }), "entries")),
        (vec![500, 500, 102], 1_102)
    );
    assert_eq!(
        distinct(pages(&home, "search_files", json!({ "query": "tide" }), "matches")),
        (vec![100, 100, 30], 230)
    );
    let first = home.call("list_files", json!({})).success();
    assert!(first.ends_with("[There are 1101 in all: call list_files again with offset 500.]\n"));
    home.call("list_files", json!({ "offset": 2_000 })).fails_with("past the end");

    let code = "return [(await tools.list_files({})).entries.length, (await tools.search_files({ query: 'tide' })).matches.length]";
    assert_eq!(run_code(&home, code).success(), "[1101,230]\n");
}

#[test]
fn every_name_is_found_in_a_flat_folder_of_fifty_thousand_files() {
    let home = Home::default();
    home.write("workspace/0", "");
    for number in 1..50_000 {
        let name =
            if number % 5_000 == 1 { format!("{number}-needle") } else { number.to_string() };
        std::fs::File::create(home.path("workspace").join(name)).unwrap();
    }
    let found = card(&home, "search_files", &json!({ "query": "needle" }));
    assert_eq!(
        (found["matches"].as_array().unwrap().len(), &found["searched"]),
        (10, &json!(50_000))
    );
    let last = card(&home, "list_files", &json!({ "offset": 49_900 }));
    assert_eq!((last["entries"].as_array().unwrap().len(), &last["total"]), (100, &json!(50_000)));
}

#[test]
fn a_search_counts_what_it_did_not_read() {
    let home = Home::default();
    home.write("workspace/notes.txt", "nothing of note");
    let search =
        |path| home.call("search_files", json!({ "query": "lease", "path": path })).success();
    assert_eq!(search("."), "Nothing matches \"lease\" in the workspace.\n");
    home.write("workspace/a.pdf", "%PDF-1.4 with its words encoded");
    home.write("workspace/b.docx", b"PK\x03\x04\0\0\0\0");
    home.write("workspace/big.log", "lease ".repeat(1 << 20));
    home.write("workspace/.old/c.txt", "lease");
    assert_eq!(
        Vec::from_iter(search(".").lines()),
        [
            "No match for \"lease\" in the 1 file searched in the workspace. It may be in what is named below.",
            "[Skipped 2 files (damaged): a.pdf, b.docx]",
            "[Skipped 1 file (over 4 MiB of text, or too large a document): big.log]",
            "[Skipped 1 folder (hidden or of packages; give one as `path` to look in it): .old]",
        ]
    );
    assert!(
        search(".old").contains("c.txt:1: lease")
            && search(".old/c.txt").contains("c.txt:1: lease")
    );
}

#[test]
fn a_script_sums_a_whole_file_and_the_chat_keeps_only_its_first_page() {
    let code = "const { text } = await tools.read_file({ path: 'bank.csv' });
        return text.trim().split('\\n').reduce((sum, row) => sum + Number(row.split(',')[1]), 0)";
    let model = ScriptedModel::start([
        Reply::call("run_code", json!({ "code": code })),
        Reply::text("Summed."),
    ]);
    let home = Home::with_model(&model);
    home.write(
        "workspace/bank.csv",
        String::from_iter((1..=20_000).map(|row| format!("a payment to a shop,{row}\n"))),
    );
    home.run(&["ask", "Sum it", "--yes"]).success();
    assert_eq!(model.heard("tool"), ["200010000"]);
    let chat = home.last_chat();
    let parts = chat["messages"][1]["parts"].as_array().unwrap();
    let kept =
        &parts.iter().find(|part| part["name"] == "read_file").unwrap()["result"]["structured"];
    assert_eq!(
        (kept["text"].as_str().unwrap().len(), &kept["next_offset"]),
        (100_000, &json!(100_000))
    );
}

#[test]
fn a_script_that_cannot_have_all_of_a_file_gets_an_error_unless_it_asks_for_pages() {
    let home = Home::default();
    home.write("workspace/huge.txt", "x".repeat(8 << 20));
    run_code(&home, "return (await tools.read_file({ path: 'huge.txt' })).text.length")
        .fails_with("more than 7 MiB");
    let paged = "return (await tools.read_file({ path: 'huge.txt', offset: 0 })).next_offset";
    assert_eq!(run_code(&home, paged).success(), "100000\n");

    // Quotes take twice their room in a result.
    home.write("workspace/huge.txt", "\"".repeat(5 << 20));
    assert_eq!(run_code(&home, paged).success(), "100000\n");
}

#[test]
fn the_granted_folders_are_named_when_only_the_workspace_is_looked_at() {
    let model = ScriptedModel::start([
        Reply::call("append_to_file", json!({ "path": "Notes/wifi.txt", "text": "more" })),
        Reply::text("So."),
    ]);
    let home = Home::with_model(&model);
    home.write(home.user_path("Notes/wifi.txt"), "Seagull");
    home.write("settings.toml", "granted_folders = ['~/Notes']");
    for (tool, arguments) in
        [("search_files", json!({ "query": "Seagull" })), ("list_files", json!({}))]
    {
        let told = home.call(tool, arguments).success();
        assert!(told.contains("granted") && told.contains("Notes"), "{told}");
    }
    home.run(&["ask", "Go", "--yes"]).success();
    assert!(
        model.heard("tool")[0].starts_with("Try again.") && !home.path("workspace/Notes").exists()
    );
}

#[test]
fn a_script_gets_a_whole_web_page() {
    let web = FakeWeb::default();
    let code = format!(
        "return (await tools.fetch_url({{ url: '{}/pages/long' }})).text.slice(-7)",
        web.origin()
    );
    assert!(run_code(&Home::default(), &code).success().contains("The end"));
}
