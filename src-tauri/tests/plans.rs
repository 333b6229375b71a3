//! Many changes to files: one check, one approval, one undo.

use std::fs::{self, File};
use std::path::Path;
use std::time::{Duration, SystemTime};

use errand_agent::Decision;
use errand_testkit::{Home, Reply, ScriptedModel, native, seeded, set_mode, symlink};
use errand_toolbox::UndoState;
use serde_json::{Value, json};

use crate::driver::{Driver, new_file, plan, tree, workspace};

/// Each file holds its own path.
fn fill(home: &Home, names: &str) {
    names.split_whitespace().for_each(|name| home.write(format!("workspace/{name}"), name));
}

fn calling(arguments: Value) -> (ScriptedModel, Home) {
    let model =
        ScriptedModel::start([Reply::call("organize_files", arguments), Reply::text("Done.")]);
    let home = Home::with_model(&model);
    (model, home)
}

fn date(path: &Path, years: u64) {
    let time = SystemTime::UNIX_EPOCH + Duration::from_secs((years * 365 + 100) * 86_400);
    File::options().write(true).open(path).unwrap().set_modified(time).unwrap();
}

fn attributes(path: &Path) -> (fs::Permissions, SystemTime) {
    path.metadata().map(|own| (own.permissions(), own.modified().unwrap())).unwrap()
}

#[test]
fn swaps_chains_and_folders_are_done_undone_and_redone() {
    for (operations, after) in [
        ("move a b, move b a", "a=b b=a c=c d/e=d/e"),
        ("move a b, move b c, move c a", "a=c b=a c=b d/e=d/e"),
        ("move a b, move b c, move c x", "b=a c=b d/e=d/e x=c"),
        ("move a x, move x y", "b=b c=c d/e=d/e y=a"),
        ("copy a b, delete b", "a=a b=a c=c d/e=d/e"),
        ("move a A, move b D/b, move c d", "A=a d/b=b d/c=c d/e=d/e"),
        ("move d n/m, move n/m/e n/f, make_folder o", "a=a b=b c=c n/f=d/e n/m/= o/="),
        ("copy d x, move a x/, delete d, move b b", "b=b c=c x/a=a x/e=d/e"),
    ] {
        let (_model, home) = calling(plan(operations));
        fill(&home, "a b c d/e");
        let before = workspace(&home);
        home.run(&["ask", "Go", "--yes"]).success();
        assert_eq!(workspace(&home), after, "{operations}");
        home.run(&["undo"]).success();
        assert_eq!(workspace(&home), before, "{operations}");
        home.run(&["undo", "--redo"]).success();
        assert_eq!(workspace(&home), after, "{operations}");
    }
}

#[test]
fn one_fault_refuses_the_whole_list_and_is_named() {
    let home = Home::default();
    fill(&home, "a b d/e first");
    symlink(home.user_path(""), home.path("workspace/out")).unwrap();
    let before = workspace(&home);
    for (operations, words) in [
        ("move gone x", "gone does not exist"),
        // Windows and macOS ignore letter case.
        #[cfg(target_os = "linux")]
        ("move A x", "the path \"a\""),
        ("move a x, delete a", "an earlier operation"),
        ("move a b", "that name is taken"),
        ("copy a a", "that name is taken"),
        ("move a B", "another letter case"),
        ("move a x, copy b X", "another letter case"),
        ("move d d/inner/d", "into itself"),
        ("copy d d/x", "into itself"),
        ("move a b/c", "in the way of a folder"),
        ("move a ~/a", "outside the folders"),
        ("move a out/a", "outside the folders"),
        ("copy ../settings.toml x", "belongs to Errand"),
        ("delete .", "workspace or a granted folder"),
        ("move a", "`to` is missing"),
    ] {
        home.call("organize_files", plan(&format!("move first moved, {operations}")))
            .fails_with(words);
        assert_eq!(workspace(&home), before, "{operations}");
    }
}

#[test]
fn a_copy_that_would_not_fit_is_refused_before_it_begins() {
    let home = Home::default();
    fill(&home, "a");
    File::create(home.path("workspace/sparse")).unwrap().set_len(1 << 40).unwrap();
    let copies = Vec::from_iter((0..200).map(|number| format!("copy sparse {number}")));
    home.call("organize_files", plan(&copies.join(","))).fails_with("is free");
}

#[test]
fn any_shuffle_of_names_ends_as_it_was_asked_for() {
    let (mut random, home) = (seeded(), Home::default());
    for round in 0..15 {
        let mut targets = Vec::from_iter(0..12);
        random.shuffle(&mut targets);
        let mut moves = Vec::from_iter(targets.into_iter().enumerate().take(random.usize(8..=12)));
        random.shuffle(&mut moves);
        moves.iter().for_each(|(from, _)| {
            home.write(format!("workspace/{round}/{from}"), from.to_string())
        });
        let operations = Vec::from_iter(
            moves.iter().map(|(from, to)| format!("move {round}/{from} {round}/{to}")),
        );
        home.call("organize_files", plan(&operations.join(","))).success();
        let expected = moves.iter().map(|(from, to)| (to.to_string(), from.to_string())).collect();
        assert_eq!(tree(&home.path(&format!("workspace/{round}"))), expected, "{operations:?}");
    }
}

#[tokio::test]
async fn downloads_are_sorted_with_one_approval_and_one_undo() {
    let model = ScriptedModel::start([]);
    let home = Home::with_model(&model);
    let downloads = home.user_path("Downloads");
    for number in 0..2_000 {
        let path = downloads.join(format!("{number:04}.{}", ["PDF", "jpg", "xyz"][number % 3]));
        home.write(&path, number.to_string());
        date(&path, 54 + number as u64 % 2);
    }
    home.write(downloads.join("Documents/2024/0000.pdf"), "older");
    home.write(downloads.join("film.mp4.part"), "half");
    home.write("settings.toml", format!("granted_folders = [{downloads:?}]"));
    let sort =
        json!({ "operations": [{ "action": "sort", "path": downloads, "by": "type and year" }] });
    model.script([Reply::call("organize_files", sort), Reply::text("Done.")]);
    let (before, mut driver) = (tree(&downloads), Driver::new(&home));
    let chat = driver.send("Sort Downloads by type and year").await;
    let preview = driver.allow_without(&[1]).await;
    assert_eq!((preview.rows.len(), preview.diff.as_str()), (2_000, "2000 moves"));
    let reply = driver.reply().await;

    let after = tree(&downloads);
    for (path, text) in [
        ("Documents/2024/0000 (2).PDF", "0"),
        ("0001.jpg", "1"),
        ("Other/2024/0002.xyz", "2"),
        ("Pictures/2025/0007.jpg", "7"),
    ] {
        assert_eq!(after.get(path).map(String::as_str), Some(text), "{path}");
    }
    let told = model.heard("tool").concat();
    assert!(
        told.contains(&native("left them out (1):\n- move 0001.jpg → Pictures/2025/0001.jpg"))
            && told.contains("film.mp4.part"),
        "{told}"
    );
    let changes = driver.app.files().turn_changes(chat.clone(), reply.id).await.unwrap();
    assert_eq!((changes.state, changes.files), (UndoState::Available, 1_999));
    let report = driver.app.files().undo_reply(chat, reply.id).await.unwrap();
    assert_eq!((report.changed, report.left, tree(&downloads)), (1_999, Vec::new(), before));
}

#[tokio::test]
async fn a_row_that_needs_an_unticked_one_is_left_out_too() {
    for (operations, after) in [
        ("move a b, move b x, move c y", "a=a b=b d/e=d/e y=c"),
        ("move d/e e, delete d, move c y", "a=a b=b d/e=d/e y=c"),
    ] {
        let (model, home) = calling(plan(operations));
        fill(&home, "a b c d/e");
        let mut driver = Driver::new(&home);
        driver.send("Go").await;
        driver.allow_without(&[0]).await;
        driver.reply().await;
        assert_eq!(workspace(&home), after);
        assert!(model.heard("tool").concat().contains("since they depend on those (1)"));
    }
}

#[tokio::test]
async fn a_file_that_appears_during_the_approval_is_not_overwritten() {
    let (_model, home) = calling(plan("move a x, move b y"));
    fill(&home, "a b");
    let mut driver = Driver::new(&home);
    driver.send("Go").await;
    let (chat, question) = driver.question().await;
    fill(&home, "y");
    driver.answer(chat, question, &[Decision::Once]).await;
    assert!(driver.result().await.starts_with("Nothing was changed"));
    assert_eq!(workspace(&home), "a=a b=b y=y");
}

#[test]
fn undo_says_what_it_left_alone_and_can_go_on_later() {
    let (_model, home) = calling(plan("move a n/a, move b n/b, move c n/c, copy d e"));
    fill(&home, "a b c d");
    home.run(&["ask", "Go", "--yes"]).success();
    ["n/a", "b", "e"].iter().for_each(|name| home.write(format!("workspace/{name}"), "mine"));
    let undo = home.run(&["undo"]);
    undo.fails_with(&native("n/a has changed since"));
    undo.fails_with("something else is now at");
    assert_eq!(workspace(&home), "b=mine c=c d=d e=mine n/a=mine n/b=b");
    fs::remove_file(home.path("workspace/b")).unwrap();
    home.run(&["undo"]).fails_with("has changed since");
    assert_eq!(workspace(&home), "b=b c=c d=d e=mine n/a=mine");
}

#[test]
fn a_turn_of_edits_and_moves_keeps_times_and_permissions_both_ways() {
    let replace = json!({ "path": "a.txt", "old_text": "a", "new_text": "b" });
    let script = [
        Reply::call("replace_in_file", replace),
        Reply::call("organize_files", plan("move a.txt x/, delete run, copy x y")),
        Reply::call("create_file", new_file("n", "n")),
    ];
    let model = ScriptedModel::start(script.into_iter().chain([Reply::text("Done.")]));
    let home = Home::with_model(&model);
    fill(&home, "a.txt run");
    let paths = ["a.txt", "run"].map(|name| home.path("workspace").join(name));
    for path in &paths {
        set_mode(path, 0o750);
        date(path, 40);
    }
    let before = (workspace(&home), paths.each_ref().map(|path| attributes(path)));
    home.run(&["ask", "Go", "--yes"]).success();
    let after = (workspace(&home), attributes(&home.path("workspace/x/a.txt")));
    for _ in 0..2 {
        home.run(&["undo"]).success();
        assert_eq!((workspace(&home), paths.each_ref().map(|path| attributes(path))), before);
        home.run(&["undo", "--redo"]).success();
        assert_eq!((workspace(&home), attributes(&home.path("workspace/x/a.txt"))), after);
    }
    home.run(&["undo", "--redo"]).fails_with("no file changes to redo");
}

#[test]
#[cfg(target_os = "linux")]
fn files_and_folders_move_across_disks_and_back() {
    use std::os::unix::fs::MetadataExt;

    let other = tempfile::tempdir_in("/dev/shm").unwrap();
    let there = other.path().display();
    let (_model, home) = calling(plan(&format!(
        "move a {there}/a, move d {there}/n/d, move b {there}/s, move {there}/s b, delete {there}/old"
    )));
    fill(&home, "a b d/e d/f/g");
    symlink("e", home.path("workspace/d/link")).unwrap();
    ["s", "old/x"].iter().for_each(|name| home.write(other.path().join(name), name));
    home.write("settings.toml", format!("granted_folders = [\"{there}\"]"));
    let file = home.path("workspace/d/e");
    assert_ne!(file.metadata().unwrap().dev(), other.path().metadata().unwrap().dev());
    set_mode(&file, 0o640);
    let look = || (workspace(&home), tree(other.path()), attributes(&file));
    let before = look();

    home.run(&["ask", "Go", "--yes"]).success();
    assert_eq!(workspace(&home), "b=s");
    assert_eq!(
        Vec::from_iter(tree(other.path()).into_keys()),
        ["a", "n/d/e", "n/d/f/g", "n/d/link", "s"]
    );
    assert_eq!(attributes(&other.path().join("n/d/e")), before.2);
    assert!(other.path().join("n/d/link").is_symlink());
    home.run(&["undo"]).success();
    assert_eq!(look(), before);
}

#[tokio::test]
async fn a_deletion_past_the_cap_warns_even_under_a_rule_and_older_copies_go_first() {
    let delete = |name: &str| {
        [Reply::call("organize_files", plan(&format!("delete {name}"))), Reply::text("Done.")]
    };
    let model = ScriptedModel::start(["a", "b", "huge"].into_iter().flat_map(delete));
    let home = Home::with_model(&model);
    home.write("settings.toml", "undo.mib = 1");
    for (name, size) in [("a", 700_000), ("b", 700_000), ("huge", 2_000_000)] {
        home.write(format!("workspace/{name}"), "x".repeat(size));
    }
    let mut driver = Driver::new(&home);
    let chat = driver.send("First").await;
    driver.decide(&[Decision::Always]).await;
    let first = driver.reply().await.id;
    driver.send_in(&chat, "Second").await;
    let second = driver.reply().await.id;
    driver.send_in(&chat, "Third").await;
    assert!(
        driver
            .allow_without(&[])
            .await
            .warning
            .unwrap()
            .contains("can't be brought back: it is 1.9 MiB")
    );
    let third = driver.reply().await.id;

    let files = driver.app.files();
    assert_eq!(files.turn_changes(chat.clone(), first).await.unwrap().state, UndoState::Expired);
    assert!(
        files.undo_reply(chat.clone(), third).await.unwrap().left[0].message.contains("for good")
    );
    assert_eq!(files.undo_reply(chat, second).await.unwrap().changed, 1);
    assert_eq!(Vec::from_iter(tree(&home.path("workspace")).into_keys()), ["b"]);
}

#[test]
fn a_listing_has_dates_and_takes_a_pattern() {
    let home = Home::default().with("TZ", "UTC");
    fill(&home, "a.PDF b.jpg c.txt d/e.pdf");
    date(&home.path("workspace/a.PDF"), 54);
    let list = |arguments: Value| {
        home.json(&["tools", "call", "list_files", &arguments.to_string()]).to_string()
    };
    let found = list(json!({ "pattern": "*.{pdf,jpg}", "recursive": true }));
    assert!(
        found.contains(r#""modified":"2024-03-28T00:00:00""#)
            && found.contains(&json!(native("d/e.pdf")).to_string())
            && found.contains("b.jpg")
            && !found.contains("c.txt"),
        "{found}"
    );
    home.call("list_files", json!({ "pattern": "[" })).fails_with("pattern is wrong");
}

#[test]
fn direct_mode_moves_renames_and_sorts() {
    let home = Home::default();
    fill(&home, "a.txt b.jpg");
    for (request, after) in [
        ("rename a.txt to notes", "b.jpg=b.jpg notes.txt=a.txt"),
        (
            "please copy b.jpg to the backup folder",
            "b.jpg=b.jpg backup/b.jpg=b.jpg notes.txt=a.txt",
        ),
        (
            "Sort my files by type",
            "Documents/notes.txt=a.txt Pictures/b.jpg=b.jpg backup/b.jpg=b.jpg",
        ),
        (
            "move the folder backup to old",
            "Documents/notes.txt=a.txt Pictures/b.jpg=b.jpg old/b.jpg=b.jpg",
        ),
    ] {
        home.run(&["ask", request, "--yes"]).success();
        assert_eq!(workspace(&home), after, "{request}");
    }
}

#[test]
fn undo_finds_its_chat_and_finish_repeats_nothing_that_was_undone() {
    let home = Home::default();
    home.write("workspace/old.txt", "keep");
    home.run(&["ask", "delete old.txt", "--yes"]).success();
    home.run(&["ask", "what is 2 + 2"]).success();
    home.run(&["undo"]).success();
    home.run(&["undo", "--finish"]).fails_with("no plan to finish");
    assert_eq!(home.read("workspace/old.txt"), "keep");
}

#[test]
fn sorting_a_bare_downloads_that_the_workspace_lacks_says_how_to_name_the_real_one() {
    Home::default()
        .run(&["ask", "Sort downloads by type and year."])
        .fails_with("write ~/Downloads.");
}
