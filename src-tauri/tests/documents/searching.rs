//! `search_files` inside documents, and its index.

use errand_testkit::Home;
use serde_json::{Value, json};

use super::{PAGE_BREAK, assert_holds, create, result, scan};
use crate::driver::Driver;

fn hits(home: &Home, query: &str) -> Vec<String> {
    let card = result(home, "search_files", json!({ "query": query }))["structured"].clone();
    let place = |hit: &Value| {
        [&hit["page"], &hit["sheet"], &hit["line"]].into_iter().find(|it| !it.is_null()).cloned()
    };
    let hit = |hit: &Value| {
        format!("{} {}", hit["name"].as_str().unwrap(), place(hit).unwrap_or_default())
    };
    card["matches"].as_array().unwrap().iter().map(hit).collect()
}

#[test]
fn hits_are_ranked_and_have_their_page_or_sheet() {
    let home = Home::default();
    let filler = "Other matters are settled elsewhere. ".repeat(20);
    create(
        &home,
        "my lease.pdf",
        &["Parties", "Give three months'\nnotice in writing."].join(PAGE_BREAK),
    );
    create(&home, "a.docx", &format!("{filler} A notice hung there for months."));
    create(&home, "b.xlsx", "## Dates\n\n| What | When |\n|---|---|\n| Notice, notice | 東京 |");
    assert_eq!(hits(&home, "months' notice"), ["my lease.pdf 2", "a.docx 1"]);
    assert_eq!(hits(&home, "NOTICE"), ["b.xlsx \"Dates\"", "my lease.pdf 2", "a.docx 1"]);
    assert_eq!(hits(&home, "\"notice hung\""), ["a.docx 1"]);
    assert_eq!(hits(&home, "東京"), ["b.xlsx \"Dates\""]);
    assert_eq!(hits(&home, "writing OR \"hung\" NEAR( -x"), ["my lease.pdf 2", "a.docx 1"]);
    let search = |query: &str| home.call("search_files", json!({ "query": query })).success();
    assert_holds(
        &search("what notice must I give?"),
        &["[my lease.pdf, page 2](my%20lease.pdf#page=2): Give three months' notice"],
    );
    assert_holds(&search("hung"), &["…", "A notice hung there"]);
    assert_holds(&search("writing zebra"), &["These have some of the words"]);
}

#[test]
fn words_are_found_through_markup_and_a_pages_source_is_searched_too() {
    let home = Home::default();
    create(&home, "a.docx", "Give **three** months, at 5*3.");
    create(&home, "b.pdf", "We are con-\nfirming it.");
    home.write("workspace/c.html", "<html>\n<p class=lead>Tide <b>table</b></p>");
    home.write("workspace/d.txt", "租金");
    for (query, hit) in [
        ("\"three months\"", "a.docx 1"),
        ("5*3", "a.docx 1"),
        ("confirming", "b.pdf 1"),
        ("class=lead", "c.html 2"),
        ("tide", "c.html 2"),
        ("\"tide table\"", "c.html 1"),
        ("租金 zebra", "d.txt 1"),
    ] {
        assert_eq!(hits(&home, query), [hit], "{query}");
    }
}

#[test]
fn the_index_follows_changes_and_survives_damage() {
    let home = Home::default();
    home.write("workspace/a.txt", "anchor");
    home.write("workspace/.env", "PASSWORD=anchor-hunter2");
    assert_eq!(hits(&home, "anchor"), ["a.txt 1", ".env 1"]);
    assert_eq!(home.files_containing("hunter2"), [home.path("workspace/.env")]);
    home.write("workspace/a.txt", "bucket");
    assert_eq!(
        (hits(&home, "anchor"), hits(&home, "bucket")),
        (vec![".env 1".into()], vec!["a.txt 1".into()])
    );

    // With its size and time unchanged, a file is not read again.
    let path = home.path("workspace/a.txt");
    let time = path.metadata().unwrap().modified().unwrap();
    home.write("workspace/a.txt", "cleats");
    std::fs::File::options().write(true).open(&path).unwrap().set_modified(time).unwrap();
    assert_eq!(hits(&home, "bucket"), ["a.txt 1"]);

    for file in home.path("cache/search").read_dir().unwrap() {
        std::fs::write(file.unwrap().path(), "no database".repeat(1_000)).unwrap();
    }
    assert_eq!(hits(&home, "cleats"), ["a.txt 1"]);
    assert_eq!(hits(&home, "cleats"), ["a.txt 1"]);
    std::fs::remove_file(path).unwrap();
    assert!(hits(&home, "cleats").is_empty());
}

#[test]
fn what_was_skipped_is_counted_in_every_search() {
    let home = Home::default();
    create(&home, "a.pdf", "Anchor");
    scan(&home, "a.pdf", "paper.pdf");
    home.write("workspace/broken.docx", b"PK\x03\x04 and no more");
    for _ in 0..2 {
        let text = home.call("search_files", json!({ "query": "zebra" })).success();
        assert_holds(
            &text,
            &["in the 1 file searched", "1 file (damaged): broken.docx", "scanned pages of 1 file"],
        );
    }
}

#[tokio::test]
async fn revoking_a_grant_deletes_its_text() {
    let home = Home::default();
    let folder = home.user_path("Papers");
    home.write(folder.join("a.txt"), "xylophone");
    let granted = format!("granted_folders = [{}]", json!(folder));
    let search =
        |path| home.call("search_files", json!({ "query": "xylo", "path": path })).success();
    let copies = || {
        home.files_containing("xylophone")
            .iter()
            .filter(|file| file.starts_with(home.path("cache")))
            .count()
    };

    home.write("settings.toml", &granted);
    search(folder.clone());
    assert!(copies() > 0);
    Driver::new(&home).app.files().revoke_folder(folder.display().to_string()).await.unwrap();
    assert_eq!(copies(), 0);

    // By hand, while Errand is not running.
    home.write("settings.toml", &granted);
    search(folder.clone());
    home.write("settings.toml", "");
    search(home.path("workspace"));
    assert_eq!(copies(), 0);
}
