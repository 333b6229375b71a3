//! A model may rewrite only a file that it has seen whole, as the file now is.

use errand_testkit::{Home, Reply, ScriptedModel};
use serde_json::{Value, json};

const REFUSAL: &str = "you have not seen all of it as it now is";

fn read() -> Reply {
    Reply::call("read_file", json!({ "path": "a.txt" }))
}

fn rewriting() -> Value {
    json!({ "path": "a.txt", "content": "new" })
}

fn rewrite() -> Reply {
    Reply::call("edit_file", rewriting())
}

/// Whether `a.txt` ends up rewritten. If not, the model must have been told why.
fn is_rewritten(model: &ScriptedModel, home: &Home, more: &[&str]) -> bool {
    model.script([Reply::text("Done.")]);
    home.run(&[&["ask", "Go", "--yes"], more].concat()).success();
    let is_rewritten = home.read("workspace/a.txt").trim() == "new";
    let last = model.heard("tool").pop().unwrap();
    assert_eq!(last.contains(REFUSAL), !is_rewritten, "{last}");
    is_rewritten
}

fn after(old: &str, script: impl IntoIterator<Item = Reply>) -> bool {
    let model = ScriptedModel::start(script);
    let home = Home::with_model(&model);
    home.write("workspace/a.txt", old);
    home.write("workspace/other.txt", "other");
    is_rewritten(&model, &home, &[])
}

#[test]
fn an_unread_file_is_kept_and_the_refusal_names_the_calls_to_make() {
    let model = ScriptedModel::start([rewrite()]);
    let home = Home::with_model(&model);
    home.write("workspace/a.txt", "milk\n");
    assert!(!is_rewritten(&model, &home, &[]));
    let refusal = &model.heard("tool")[0];
    for call in ["append_to_file", "replace_in_file", r#"read_file with {"path":"a.txt"}"#] {
        assert!(refusal.contains(call), "{refusal}");
    }
    assert_eq!(home.read("workspace/a.txt"), "milk\n");
}

#[test]
fn only_a_reading_that_came_before_the_call_counts() {
    let append = || Reply::call("append_to_file", json!({ "path": "a.txt", "text": "eggs" }));
    let by_script = json!({ "code": "await tools.read_file({ path: 'a.txt' }); return 1" });
    assert!(after("milk", [read(), rewrite()]));
    assert!(after("milk", [read(), append(), rewrite()]));
    assert!(after("\n", [rewrite()]));
    assert!(!after("milk", [append(), rewrite()]));
    assert!(!after("milk", [read().and_call("edit_file", rewriting())]));
    assert!(!after("milk", [Reply::call("read_file", json!({ "path": "other.txt" })), rewrite()]));
    assert!(!after(
        "milk",
        [Reply::call("read_file", json!({ "path": "a.txt", "offset": 1 })), rewrite()]
    ));
    assert!(!after("milk", [Reply::call("run_code", by_script), rewrite()]));
}

#[test]
fn a_reading_counts_in_later_turns_until_the_file_changes() {
    for (now, expected) in
        [("milk\neggs\n", true), ("milk\neggs\nmine\n", false), ("milk\n", false)]
    {
        let model = ScriptedModel::start([read(), Reply::text("Read."), rewrite()]);
        let home = Home::with_model(&model);
        home.write("workspace/a.txt", "milk\neggs\n");
        home.run(&["ask", "Read"]).success();
        home.write("workspace/a.txt", now);
        let chat = home.last_chat();
        assert_eq!(
            is_rewritten(&model, &home, &["--chat", chat["id"].as_str().unwrap()]),
            expected
        );
    }
}

#[test]
fn a_reading_that_is_no_longer_sent_does_not_count() {
    let model = ScriptedModel::start([read(), Reply::text("Read."), rewrite()]);
    let home = Home::with_model(&model);
    home.write("settings.toml", "recent_messages = 1");
    home.write("workspace/a.txt", "milk");
    home.run(&["ask", "Read"]).success();
    assert!(!is_rewritten(&model, &home, &["--chat", home.last_chat()["id"].as_str().unwrap()]));
}

#[test]
fn a_long_file_counts_only_once_every_page_and_clipped_part_has_been_sent() {
    let log = String::from_iter((0..11_000).map(|number| format!("line {number}\n")));
    assert!(log.len() > 100_000);
    let last_page = Reply::call("read_file", json!({ "path": "a.txt", "offset": 100_000 }));
    assert!(!after(&log, [read(), rewrite()]));
    assert!(!after(&log, [read(), last_page, rewrite()]), "the first page was clipped");

    let model = ScriptedModel::start([read()]);
    model.answer_with(|request| {
        let last = request["messages"].as_array()?.last().filter(|last| last["role"] == "tool")?;
        let last = last["content"].as_str()?;
        Some(match last.split_once("call read_more with ") {
            Some((_, pointer)) => Reply::call("read_more", pointer.trim_end_matches(".]").into()),
            None if last.contains("offset 100000") => {
                Reply::call("read_file", json!({ "path": "a.txt", "offset": 100_000 }))
            }
            None if last.contains("line 10999") => rewrite(),
            None => return None,
        })
    });
    let home = Home::with_model(&model);
    home.write("workspace/a.txt", log);
    assert!(is_rewritten(&model, &home, &[]));
}

#[test]
fn programs_scripts_and_direct_mode_rewrite_a_file_unread() {
    let code = json!({ "code": format!("await tools.edit_file({})", rewriting()) });
    assert!(after("milk", [Reply::call("run_code", code)]));
    let (home, arguments) = (Home::default(), rewriting().to_string());
    for command in [
        &["tools", "call", "edit_file", &arguments][..],
        &["ask", "overwrite a.txt with new", "--yes"],
    ] {
        home.write("workspace/a.txt", "milk");
        home.run(command).success();
        assert_eq!(home.read("workspace/a.txt"), "new");
    }
}

#[test]
fn a_model_cannot_delete_a_list_when_the_user_named_one_line_of_it() {
    for (request, is_deleted) in
        [("Drop the leeks from list.md", false), ("Delete my shopping list, list.md", true)]
    {
        let model = ScriptedModel::start([
            Reply::call("read_file", json!({ "path": "list.md" })),
            Reply::call("delete_file", json!({ "path": "list.md" })),
            Reply::text("So."),
        ]);
        let home = Home::with_model(&model);
        home.write("workspace/list.md", "# List\n- Leeks\n- Rice\n");
        home.run(&["ask", request, "--yes"]).success();
        assert_eq!(home.path("workspace/list.md").exists(), !is_deleted);
        assert_eq!(model.heard("tool")[1].contains(r#""old_text":"- Leeks\n""#), !is_deleted);
    }
}
