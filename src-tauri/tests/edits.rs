//! A change does what was asked and no more, or says why it did nothing.

use std::fs::{self, File};
use std::time::{Duration, SystemTime};

use errand_testkit::{Home, Reply, ScriptedModel, native};
use serde_json::{Value, json};

use crate::driver::utf16;

fn append(path: &str, text: &str) -> Value {
    json!({ "path": path, "text": text })
}

fn names(home: &Home) -> Vec<String> {
    let entries = home.path("workspace").read_dir().unwrap();
    entries.map(|entry| entry.unwrap().file_name().into_string().unwrap()).collect()
}

#[test]
fn path_alone_names_a_file_for_every_tool() {
    let home = Home::default();
    let notes = home.user_path("Notes");
    fs::create_dir(&notes).unwrap();
    home.write("settings.toml", "granted_folders = ['~/Notes']");
    for (path, file) in
        [("trips/plan.md", home.path("workspace/trips/plan.md")), ("~/Notes/b", notes.join("b"))]
    {
        home.call("create_file", json!({ "path": path, "content": "a" })).success();
        home.call("edit_file", json!({ "path": path, "content": "b" })).success();
        home.call("replace_in_file", json!({ "path": path, "old_text": "b", "new_text": "c" }))
            .success();
        home.call("append_to_file", append(path, "d")).success();
        assert_eq!(home.call("read_file", json!({ "path": path })).success(), "c\nd\n");
        assert_eq!(home.read(&file), "c\nd");
        home.call("delete_file", json!({ "path": path })).success();
        assert!(!file.exists());
    }
    home.call("create_file", json!({ "path": ".", "filename": "~/Notes/b", "extension": "" }))
        .success();
    assert!(notes.join("b").is_file() && !home.path("workspace/~").exists());
    home.call("create_file", json!({ "path": "wifi.txt", "filename": "wifi", "extension": "txt" }))
        .success();
    assert!(home.path("workspace/wifi.txt").is_file());
}

#[test]
fn appending_starts_a_line_and_keeps_every_old_byte() {
    let home = Home::default();
    let cases: [(Vec<u8>, &str, Vec<u8>); 6] = [
        (b"milk\n".into(), "eggs", b"milk\neggs\n".into()),
        (b"milk".into(), "eggs\n", b"milk\neggs\n".into()),
        (b"milk".into(), "\neggs", b"milk\neggs".into()),
        (b"a\r\nb\nc\r\n".into(), "d\ne", b"a\r\nb\nc\r\nd\r\ne\r\n".into()),
        (b"caf\xe9\n".into(), "thé", b"caf\xe9\nth\xe9\n".into()),
        (utf16("\u{feff}één\n"), "twee", utf16("\u{feff}één\ntwee\n")),
    ];
    for (old, text, expected) in cases {
        home.write("workspace/a.txt", old);
        home.call("append_to_file", append("a.txt", text)).success();
        assert_eq!(fs::read(home.path("workspace/a.txt")).unwrap(), expected);
    }
    assert_eq!(
        home.call("append_to_file", append("new.txt", "a")).success(),
        "Created new.txt (1 bytes).\n"
    );
}

#[test]
fn a_model_that_is_near_a_name_is_pointed_to_the_file_and_makes_no_twin() {
    let model = ScriptedModel::start([
        Reply::call("append_to_file", append("shopping_list.txt", "eggs"))
            .and_call("delete_file", json!({ "path": "shopping-2.txt" })),
        Reply::text("Sorry."),
    ]);
    let home = Home::with_model(&model);
    home.write("workspace/shopping.txt", "milk\n");
    home.run(&["ask", "Add eggs", "--yes"]).success();
    let heard = model.heard("tool");
    assert!(
        heard[0].starts_with("Try again.") && heard[0].contains(r#"{"path":"shopping.txt"}"#),
        "{heard:?}"
    );
    assert!(heard[1].starts_with("Error:"), "{heard:?}");
    assert_eq!(names(&home), ["shopping.txt"]);
}

#[test]
fn an_unknown_argument_changes_nothing_and_the_right_one_is_named() {
    let cases = [
        (
            "edit_file",
            json!({ "path": "a.txt", "content": "x", "append": true }),
            "Call append_to_file instead",
        ),
        ("create_file", json!({ "path": "b.txt", "text": "x" }), "`content` in place of `text`"),
        (
            "delete_file",
            json!({ "path": "a.txt", "dry_run": true }),
            "no argument `dry_run`, so nothing was done. Its arguments are `path`.",
        ),
    ];
    for (tool, arguments, words) in cases {
        let model =
            ScriptedModel::start([Reply::call(tool, arguments.clone()), Reply::text("No.")]);
        let home = Home::with_model(&model);
        home.write("workspace/a.txt", "mine");
        home.call(tool, arguments).fails_with(words);
        home.run(&["ask", "Go", "--yes"]).success();
        assert!(model.heard("tool")[0].contains(words), "{:?}", model.heard("tool"));
        assert_eq!(
            (names(&home), home.read("workspace/a.txt")),
            (vec!["a.txt".into()], "mine".into())
        );
    }
}

#[test]
fn a_models_unknown_argument_stops_a_servers_tool_too_and_a_reading_tool_mentions_it() {
    let model = ScriptedModel::start([
        Reply::call("a__record", json!({ "text": "hi", "dry_run": true }))
            .and_call("calculator", json!({ "expression": "1 / 8", "digits": 2 })),
        Reply::text("So."),
    ]);
    let home = Home::with_model(&model);
    home.set_servers(json!({ "a": home.awkward_server(&[]) }));
    home.run(&["ask", "Go", "--yes"]).success();
    let heard = model.heard("tool");
    assert!(
        heard[0].contains("no argument `dry_run`") && home.journal("call").is_empty(),
        "{heard:?}"
    );
    assert!(heard[1].starts_with("0.125\n[calculator has no argument `digits`"), "{heard:?}");
}

#[test]
fn plain_text_is_not_written_under_the_ending_of_a_document() {
    let home = Home::default();
    for name in ["a.pptx", "a.DOC", "a.png", if cfg!(windows) { "a.xls" } else { "a.xls." }] {
        home.call("create_file", json!({ "path": name, "content": "x" })).fails_with("can't write");
    }
    for name in ["a.xlsx", "a.DOCX", "a.pdf", if cfg!(windows) { "b.xlsx" } else { "a.xlsx." }] {
        home.call("append_to_file", append(name, "x")).fails_with("can't be edited in place");
    }
    let older_form = json!({ "path": ".", "filename": "a", "extension": "pdf", "content": "x" });
    home.call("edit_file", older_form).fails_with("can't be edited in place");
    assert!(names(&home).is_empty());
}

#[test]
fn no_edit_that_was_reported_as_done_is_lost_to_another_program() {
    let shared = Home::default();
    shared.write("workspace/a.txt", "filler\n".repeat(20_000) + "END");
    let workspace = shared.path("workspace").display().to_string();
    let edit_from = |writer: u32| {
        let home = Home::default();
        let is_done = |line: &String| {
            let arguments =
                json!({ "path": "a.txt", "old_text": "END", "new_text": format!("{line}\nEND") });
            let run = home.run(&[
                "tools",
                "call",
                "replace_in_file",
                &arguments.to_string(),
                "--workspace",
                &workspace,
            ]);
            // Windows may also refuse to replace a file while another program reads it.
            let is_refused = run.stderr.contains("left alone")
                || cfg!(windows) && run.stderr.contains("the program that has it open");
            assert!(run.code == Some(0) || is_refused, "{run:?}");
            run.code == Some(0)
        };
        Vec::from_iter((0..10).map(|number| format!("edit {writer}.{number}")).filter(is_done))
    };
    let mut done: Vec<String> = std::thread::scope(|scope| {
        let writers = [1, 2, 3].map(|writer| scope.spawn(move || edit_from(writer)));
        writers.into_iter().flat_map(|writer| writer.join().unwrap()).collect()
    });
    let text = shared.read("workspace/a.txt");
    let mut kept = Vec::from_iter(text.lines().filter(|line| line.starts_with("edit")));
    done.sort();
    kept.sort_unstable();
    assert!(!done.is_empty());
    assert_eq!(kept, done);
}

#[test]
fn mixed_line_ends_are_matched_across_and_kept() {
    let home = Home::default();
    let old = "a\r\nb\nc\r\nd\ne\r\n";
    let replace = |old: &str, new: &str| json!({ "path": "a.txt", "old_text": old, "new_text": new, "all": true });
    for (tool, arguments, expected) in [
        (
            "edit_file",
            json!({ "path": "a.txt", "content": "a\nb\nnew\nc\nD\ne\n" }),
            "a\r\nb\nnew\r\nc\r\nD\ne\r\n",
        ),
        ("replace_in_file", replace("a\nb\nc\nd", "a\nB\nc\nd"), "a\r\nB\nc\r\nd\ne\r\n"),
        ("replace_in_file", replace("\nc", ""), "a\r\nb\r\nd\ne\r\n"),
        ("replace_in_file", replace("\r", ""), "a\nb\nc\nd\ne\n"),
    ] {
        home.write("workspace/a.txt", old);
        home.call(tool, arguments).success();
        assert_eq!(home.read("workspace/a.txt"), expected);
    }
}

#[test]
fn an_edit_and_its_undo_keep_a_hard_link_and_undo_restores_the_time() {
    let then = SystemTime::UNIX_EPOCH + Duration::from_secs(1_600_000_000);
    for (request, is_linked) in [
        ("overwrite a.txt with new", true),
        ("overwrite a.txt with new", false),
        ("delete a.txt", false),
    ] {
        let home = Home::default();
        let (file, link) = (home.path("workspace/a.txt"), home.user_path("link.txt"));
        home.write(&file, "the old text");
        File::options().write(true).open(&file).unwrap().set_modified(then).unwrap();
        if is_linked {
            fs::hard_link(&file, &link).unwrap();
        }
        home.run(&["ask", request, "--yes"]).success();
        assert_eq!(home.read(&link), if is_linked { "new" } else { "" });
        home.run(&["undo", "--chat", home.last_chat()["id"].as_str().unwrap()]).success();
        let metadata = file.metadata().unwrap();
        assert_eq!(metadata.modified().unwrap(), then);
        #[cfg(unix)]
        assert_eq!(std::os::unix::fs::MetadataExt::nlink(&metadata), 1 + u64::from(is_linked));
        assert_eq!((home.read(&file), names(&home).len()), ("the old text".to_owned(), 1));
    }
}

#[test]
fn a_name_is_found_as_it_is_typed_and_gets_no_twin() {
    for (stored, typed) in [
        ("Shot at 9.41\u{202f}AM.txt", "Shot at 9.41 AM.txt"),
        ("my\u{a0}notes.txt", "my notes.txt"),
        ("Cafe\u{301}/re\u{301}sume\u{301}.txt", "Café/résumé.txt"),
        ("résumé.txt", "re\u{301}sume\u{301}.txt"),
        ("Capture d’écran.txt", "Capture d'écran.txt"),
    ] {
        let home = Home::default();
        home.write(format!("workspace/{stored}"), "old");
        assert_eq!(home.call("read_file", json!({ "path": typed })).success(), "old\n");
        home.call("create_file", json!({ "path": typed, "content": "" }))
            .fails_with("already exists");
        home.call(
            "edit_file",
            json!({ "path": ".", "filename": typed, "extension": "txt", "content": "new" }),
        )
        .success();
        assert_eq!(
            (home.read(format!("workspace/{stored}")).as_str(), names(&home).len()),
            ("new", 1)
        );
        let query = typed.rsplit('/').next().unwrap();
        assert!(
            home.call("search_files", json!({ "query": query }))
                .success()
                .contains(&native(stored))
        );
    }
    let home = Home::default();
    home.write("workspace/a\u{a0}b", "");
    home.write("workspace/a\u{202f}b", "");
    home.call("delete_file", json!({ "path": "a b" })).fails_with("Several names look like a b");
}
