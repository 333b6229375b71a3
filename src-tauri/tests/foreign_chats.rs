//! ChatGPT's and Claude's exports.

use errand_testkit::Home;
use serde_json::{Value, json};

use crate::driver::{import, transcripts, zipped};

/// A ChatGPT export of one chat, whose messages follow each other.
fn chatgpt(messages: impl IntoIterator<Item = Value>) -> String {
    let node = |(number, message): (i32, Value)| {
        (number.to_string(), json!({ "parent": (number - 1).to_string(), "message": message }))
    };
    let mapping = Value::from_iter((1..).zip(messages).map(node));
    json!([{ "id": "1", "title": "Tides", "default_model_slug": "gpt-x", "mapping": mapping }])
        .to_string()
}

fn said(role: &str, text: &str, metadata: Value) -> Value {
    let text = text.replace('<', "\u{e200}").replace('|', "\u{e202}").replace('>', "\u{e201}");
    json!({ "author": { "role": role }, "content": { "content_type": "text", "parts": [text] }, "metadata": metadata })
}

#[test]
fn chatgpts_tree_comes_in_with_its_branches_and_a_newer_export_adds_only_what_is_new() {
    let node = |parent: &str, role: &str, parts: Value| json!({ "parent": parent, "message": { "author": { "role": role }, "create_time": 1_700_000_000.5, "content": { "parts": parts } } });
    let mapping = json!({
        "other": node("q", "assistant", json!(["Another try"])),
        "a": node("tool", "assistant", json!(["High.\u{e200}cite\u{e202}1\u{e201}"])),
        "root": { "parent": null, "message": null },
        "system": node("root", "system", json!([""])),
        "q": node("system", "user", json!([{ "content_type": "image_asset_pointer" }, "Tide?"])),
        "tool": node("q", "tool", json!(["results"])),
    });
    let mut chats = json!([{ "id": "1", "title": null, "mapping": mapping, "current_node": "a" }, { "id": "2", "title": "Empty", "mapping": {} }, 7]);
    let home = Home::default();
    let report = import(&home, zipped("export/conversations.json", chats.to_string()));
    assert_eq!(
        json!([
            report["source"],
            report["messages"],
            report["skipped_count"],
            report["skipped"][0]["what"]
        ]),
        json!(["ChatGPT", 3, 3, "A chat with no title: 3 parts"])
    );
    assert_eq!(transcripts(&home), [["user: Tide?", "assistant: High."]]);

    (chats[0]["mapping"]["more"], chats[0]["current_node"]) =
        (node("a", "user", json!(["Thanks"])), "more".into());
    assert_eq!(
        (&import(&home, chats.to_string())["messages"], transcripts(&home)[0].len()),
        (&json!(1), 3)
    );
}

#[test]
fn claudes_list_comes_in_with_its_attachments() {
    let messages = json!([
        { "uuid": "1", "sender": "human", "text": "Sum it up", "created_at": "2025-01-02T03:04:05.678Z", "attachments": [{ "file_name": "a.txt", "extracted_content": "Tides" }] },
        { "uuid": "2", "sender": "assistant", "text": "ignored", "content": [{ "type": "thinking" }, { "type": "text", "text": "It is short." }] },
    ]);
    let (home, export) = (
        Home::default(),
        json!([{ "uuid": "c", "name": "Notes", "chat_messages": messages }]).to_string(),
    );
    assert_eq!(
        json!([
            import(&home, &export)["source"],
            import(&home, zipped("conversations.json", &export))["known_chats"]
        ]),
        json!(["Claude", 1])
    );
    assert_eq!(transcripts(&home), [["user: Sum it up", "assistant: It is short."]]);
    let first = home.last_chat()["messages"][0].take();
    assert_eq!(
        (&first["parts"][0]["text"], &first["created_at"]),
        (&json!("Tides"), &json!(1_735_787_045_678_i64))
    );
}

#[test]
fn names_artifacts_and_the_turn_of_a_lone_picture_survive_an_import() {
    let node = |parent: &str, role: &str, part: Value| json!({ "parent": parent, "message": { "author": { "role": role }, "content": { "parts": [part] } } });
    let mapping = json!({
        "q": node("", "user", json!({ "content_type": "image_asset_pointer" })),
        "a": node("q", "assistant", json!("Looking.")),
        "tool": node("a", "tool", json!("results")),
        "b": node("tool", "assistant", json!("It is \u{e200}entity\u{e202}[\"city\",\"Kyoto\",0]\u{e201}.【12†source】")),
    });
    let artifact =
        json!([{ "type": "tool_use", "name": "artifacts", "input": { "content": "let a" } }]);
    let claude = json!([{ "sender": "assistant", "text": "This block is not supported", "content": artifact, "created_at": "2025-01-02T03:04:05Z" }]);
    let home = Home::default();
    import(
        &home,
        json!([{ "id": "1", "mapping": mapping }, { "uuid": "2", "chat_messages": claude }])
            .to_string(),
    );
    assert_eq!(
        transcripts(&home),
        [
            &["assistant: ```\nlet a\n```"][..],
            &["user: [A picture or file that was not imported]", "assistant: It is Kyoto."]
        ]
    );
}

#[test]
fn citations_and_links_keep_their_addresses() {
    let references = json!([
        { "matched_text": "\u{e200}cite\u{e202}a\u{e201}", "type": "grouped_webpages", "items": [{ "title": "Tides [new]", "url": "https://a.test/(1)" }] },
        { "matched_text": "\u{e200}url\u{e202}Harbour Office\u{e202}b\u{e201}", "type": "url", "item": { "url": "https://b.test/" } },
        { "matched_text": " ", "type": "sources_footnote", "alt": "" },
    ]);
    let old = json!([{ "start_ix": 2, "end_ix": 12, "metadata": { "title": "Soup", "url": "https://d.test/" } }]);
    for (text, metadata, expected, skipped) in [
        (
            "High.<cite|a>",
            json!({ "content_references": references }),
            r"High. ([Tides \[new\]](https://a.test/%281%29))",
            0,
        ),
        (
            "Ask <url|Harbour Office|b>.",
            json!({ "content_references": references }),
            "Ask [Harbour Office](https://b.test/).",
            0,
        ),
        (
            "\u{e203}See\u{e204} <url|Hall|https://c.test/>",
            json!({}),
            "See [Hall](https://c.test/)",
            0,
        ),
        ("🍜.【3†source】", json!({ "citations": old }), "🍜. ([Soup](https://d.test/))", 0),
        ("Ask <url|Hall|javascript:go()>.<cite|z>", json!({}), "Ask Hall.", 1),
    ] {
        let (home, mut message) = (Home::default(), said("assistant", text, metadata));
        let marked = message["content"]["parts"][0].as_str().unwrap().to_owned();
        // The cases share one list, and a real message has only its own references.
        if let Some(references) = message["metadata"]["content_references"].as_array_mut() {
            references.retain(|own| marked.contains(own["matched_text"].as_str().unwrap()));
        }
        assert_eq!(import(&home, chatgpt([message]))["skipped_count"], skipped, "{text}");
        assert_eq!(transcripts(&home), [[format!("assistant: {expected}")]]);
    }
}

#[test]
fn a_lone_file_keeps_its_turn_and_is_named_and_a_canvas_comes_in() {
    let document =
        json!({ "name": "Packing", "type": "document", "content": "- Boots" }).to_string();
    let canvas = |content: Value| json!({ "author": { "role": "assistant" }, "recipient": "canmore.create_textdoc", "content": content });
    let home = Home::default();
    let report = import(
        &home,
        chatgpt([
            said("assistant", "Send it.", json!({})),
            said("user", "", json!({ "attachments": [{ "name": "lease.pdf" }] })),
            canvas(json!({ "parts": [document] })),
            said("user", "Again", json!({})),
            canvas(json!({ "content_type": "code", "text": document })),
        ]),
    );
    let packing = "assistant: **Packing**\n\n- Boots";
    assert_eq!(
        transcripts(&home),
        [[
            "assistant: Send it.",
            "user: [Not imported: lease.pdf]",
            packing,
            "user: Again",
            packing
        ]]
    );
    assert_eq!(
        report["skipped"],
        json!([{ "what": "The chat “Tides”: 1 part", "why": "Left out: the file lease.pdf." }])
    );
    assert_eq!(home.last_chat()["messages"][0]["model"], "gpt-x");
}

#[test]
fn a_zip_in_a_zip_and_an_unzipped_folder_come_in() {
    let chats = chatgpt([said("user", "Tide?", json!({}))]);
    let portal = zipped(
        "User Online Activity/Conversations_a1.zip",
        zipped("conversations-000.json", &chats),
    );
    assert_eq!(import(&Home::default(), portal)["chats"], 1);

    let home = Home::default();
    home.write(home.user_path("export/a/conversations.json"), chats);
    home.write(home.user_path("export/photo.jpg"), "");
    let report = home.json(&["history", "import", "export"]);
    assert_eq!(
        (&report["chats"], &report["skipped"][0]["why"]),
        (&json!(1), &json!("Only chats are imported, and not photo.jpg."))
    );
}

#[test]
fn a_file_that_claude_made_comes_in_and_the_rest_is_named() {
    let blocks = json!([
        { "type": "thinking", "thinking": "Hm." },
        { "type": "tool_use", "name": "create_file", "input": { "path": "plan.md", "file_text": "Day one" } },
    ]);
    let message =
        json!({ "sender": "assistant", "content": blocks, "files": [{ "file_name": "map.png" }] });
    let home = Home::default();
    let report = import(&home, json!([{ "uuid": "c", "chat_messages": [message] }]).to_string());
    assert_eq!(transcripts(&home), [["assistant: **plan.md**\n\n```\nDay one\n```"]]);
    assert_eq!(report["skipped"][0]["why"], "Left out: 1 reasoning step, the file map.png.");
}

#[test]
fn claudes_manifest_or_the_wrong_zip_says_which_to_bring() {
    let file = |category, name| json!({ "category": category, "filename": name, "export_url": "https://once.test/" });
    let manifest = json!({ "data_files": [file("projects", "projects-000.zip"), file("conversations", "conversations-000.zip")] });
    let home = Home::default();
    for contents in [manifest.to_string().into_bytes(), zipped("projects.json", "[]")] {
        home.write(home.user_path("source"), contents);
        let run = home.run(&["history", "import", "source"]);
        run.fails_with("conversations-000.zip");
        assert!(
            !run.stderr.contains("once.test") && !run.stderr.contains("projects-000"),
            "{run:?}"
        );
    }
}

#[test]
fn a_part_with_no_chats_costs_no_other_and_sources_with_no_mark_are_listed() {
    let page = |name: &str| json!({ "title": name, "url": format!("https://{name}.test/") });
    let metadata = json!({
        "content_references": [{ "type": "sources_footnote", "matched_text": " ", "sources": [page("a")] }],
        "citations": [{ "start_ix": 99, "metadata": page("b") }],
    });
    let message =
        json!({ "sender": "human", "text": "Hi", "content": [{ "type": "text", "text": "" }] });
    let home = Home::default();
    home.write("export/conversations-000.json", "[]");
    home.write("export/conversations-001.zip", zipped("cat.png", "no chats"));
    home.write("export/conversations-002.json", chatgpt([said("assistant", "High.", metadata)]));
    home.write(
        "export/conversations-003.json",
        json!([{ "uuid": "c", "chat_messages": [message] }]).to_string(),
    );

    let report = home.json(&["history", "import", home.path("export").to_str().unwrap()]);
    assert_eq!(report["skipped"][0]["what"], "2 other files");
    let mut chats = transcripts(&home);
    chats.sort();
    assert_eq!(
        chats,
        [["assistant: High.\n\nSources: [a](https://a.test/), [b](https://b.test/)"], ["user: Hi"]]
    );
}
