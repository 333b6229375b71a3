//! Nothing is lost: not to a kill, and not to a second program.

use errand_problem::Code;
use errand_testkit::{Home, Reply, ScriptedModel, eventually};
use serde_json::json;

use crate::driver::Driver;

fn has_chat(home: &Home) -> bool {
    home.json(&["history", "list"]) != json!([])
}

#[test]
fn a_kill_in_mid_stream_keeps_the_words_and_the_chat_goes_on() {
    let model = ScriptedModel::start([
        Reply::text("The first half").after_release("unseen"),
        Reply::text("The rest."),
    ]);
    let home = Home::with_model(&model);
    let mut asking = home.command(&["ask", "Tell me"]).spawn().unwrap();
    eventually("the request left", || !model.requests().is_empty());
    assert_eq!(home.last_chat()["messages"][0]["parts"][0]["text"], "Tell me");
    eventually("the text was stored", || {
        home.last_chat()["messages"][1]["parts"][0]["text"] == "The first half"
    });

    let chat = home.last_chat();
    let id = chat["id"].as_str().unwrap();
    assert_eq!(chat["status"], "running");
    home.run(&["ask", "Me too", "--chat", id]).fails_with("busy");

    asking.kill().unwrap();
    asking.wait().unwrap();
    assert_eq!(home.last_chat()["status"], "interrupted");
    assert_eq!(home.run(&["ask", "Go on", "--chat", id]).success(), "The rest.\n");
    assert_eq!(model.heard("assistant"), ["The first half"]);
}

#[test]
fn a_call_that_a_kill_interrupts_is_unknown_and_never_runs_again() {
    let model = ScriptedModel::start([
        Reply::call("a__record_and_hang", json!({})),
        Reply::text("I can't tell."),
    ]);
    let home = Home::with_model(&model);
    home.set_servers(json!({ "a": home.awkward_server(&[]) }));
    let mut asking = home.command(&["ask", "Go", "--yes"]).spawn().unwrap();
    eventually("the call began", || !home.journal("call").is_empty());
    asking.kill().unwrap();
    asking.wait().unwrap();

    let chat = home.last_chat();
    assert_eq!(chat["messages"][1]["parts"][0]["state"], "unknown");
    home.run_with_input(&["chat", "--chat", chat["id"].as_str().unwrap(), "--yes"], "/continue\n")
        .success();
    assert!(model.heard("tool")[0].contains("outcome is unknown"));
    assert_eq!(home.journal("call").len(), 1);
}

#[test]
fn programs_that_start_together_share_a_new_database() {
    let model = ScriptedModel::start((0..8).map(|_| Reply::text("Hello.")));
    let home = Home::with_model(&model);
    let programs: Vec<_> = (0..8).map(|_| home.command(&["ask", "Hi"]).spawn().unwrap()).collect();
    for program in programs {
        errand_testkit::Run::from(program.wait_with_output().unwrap()).success();
    }
    assert_eq!(home.json(&["history", "list"]).as_array().unwrap().len(), 8);
    let database = rusqlite::Connection::open(home.path("history.db")).unwrap();
    assert_eq!(
        database.query_row("PRAGMA journal_mode", [], |row| row.get::<_, String>(0)).unwrap(),
        "wal"
    );
}

#[tokio::test]
async fn chats_are_listed_renamed_and_deleted_with_no_model() {
    let model = ScriptedModel::start([Reply::text("A."), Reply::text("B.")]);
    let mut home = Home::with_model(&model);
    home.run(&["ask", "  First\nquestion"]).success();
    home.run(&["ask", "A private matter"]).success();
    drop(model);
    home.env.retain(|name, _| !name.starts_with("NVIDIA"));

    let app = Driver::new(&home).app;
    let chats = app.list_chats().await.unwrap();
    let rows: Vec<_> = chats
        .iter()
        .map(|chat| (chat.summary.title.as_str(), chat.summary.message_count))
        .collect();
    assert_eq!(rows, [("A private matter", 2), ("First question", 2)]);

    app.rename_chat(chats[1].summary.id.clone(), "'; DROP TABLE chats --".into()).await.unwrap();
    app.delete_chat(chats[0].summary.id.clone()).await.unwrap();
    assert_eq!(home.last_chat()["title"], "'; DROP TABLE chats --");
    assert_eq!(app.open_chat(chats[0].summary.id.clone()).await.unwrap_err().code, Code::NotFound);
}

#[test]
fn a_database_that_is_not_ours_to_use_is_refused_untouched() {
    let home = Home::default();
    assert!(!has_chat(&home));
    let path = home.path("history.db");
    rusqlite::Connection::open(&path).unwrap().pragma_update(None, "user_version", 99).unwrap();
    rusqlite::Connection::open(home.path("other.db"))
        .unwrap()
        .execute("CREATE TABLE notes (text)", [])
        .unwrap();
    home.write("damaged.db", "not a database, but someone's precious bytes".repeat(50));

    let mut home = home;
    for (file, words) in [
        ("history.db", "newer version"),
        ("other.db", "another program's"),
        ("damaged.db", "errand history restore"),
    ] {
        home = home.with("DATABASE_URL", format!("sqlite:///{file}"));
        let before = std::fs::read(home.path(file)).unwrap();
        home.run(&["history", "list"]).fails_with(words);
        assert_eq!(std::fs::read(home.path(file)).unwrap(), before);
    }
}
