//! Nothing is lost while something else stands still: the history, Errand itself, a server, or the reader of its output.

use std::process::{Child, Command};
use std::time::Duration;

use errand_agent::{CallState, Delay, Status, Update};
use errand_app::Event;
use errand_testkit::{Home, Reply, ScriptedModel, eventually};
use rusqlite::Connection;
use serde_json::json;

use crate::driver::{Driver, states, until};

fn lock_history(home: &Home) -> Connection {
    let db = Connection::open(home.path("history.db")).unwrap();
    db.busy_timeout(Duration::from_secs(60)).unwrap();
    db.execute_batch("BEGIN IMMEDIATE").unwrap();
    db
}

async fn waits_for_the_history(driver: &mut Driver) {
    let waiting = Update::Delay { delay: Some(Delay::LockedHistory) };
    driver
        .next(|event| matches!(event, Event::Update(own) if own.update == waiting).then_some(()))
        .await;
}

fn signal(child: &Child, name: &str) {
    assert!(Command::new("kill").args([name, &child.id().to_string()]).status().unwrap().success());
}

#[tokio::test]
async fn a_reply_streams_on_while_the_history_is_locked_and_is_saved_even_after_stop() {
    for is_stopped in [false, true] {
        let model = ScriptedModel::start([Reply::text("Before ").after_release("and after.")]);
        let home = Home::with_model(&model);
        let mut driver = Driver::new(&home);
        let chat = driver.send("Go").await;
        driver.streamed("Before").await;
        let lock = lock_history(&home);
        model.release();
        waits_for_the_history(&mut driver).await;
        if is_stopped {
            driver.app.stop(chat).await.unwrap();
        }
        drop(lock);
        assert_eq!(driver.reply().await.status, Status::Done);
        let stored = &home.last_chat()["messages"][1];
        assert_eq!(
            (&stored["status"], &stored["parts"][0]["text"]),
            (&json!("done"), &json!("Before and after."))
        );
        assert_eq!(home.json(&["history", "search", "after"]).as_array().unwrap().len(), 1);
    }
}

#[tokio::test]
async fn a_script_that_is_being_deleted_is_not_listed_as_one_whose_file_is_gone() {
    let home = Home::default();
    let driver = Driver::new(&home);
    let step = json!({ "id": "one", "type": "transform", "code": "return 1" });
    driver.keep(json!({ "name": "count", "steps": [step] }), false).await;
    let file = driver.app.list_scripts().await.unwrap().remove(0).path;
    let lock = lock_history(&home);
    let list_halfway = async {
        until("the file is deleted", async || !file.exists()).await;
        let unlock = async {
            tokio::time::sleep(Duration::from_millis(300)).await;
            drop(lock);
        };
        tokio::join!(driver.app.list_scripts(), unlock).0
    };
    let (removed, listed) = tokio::join!(driver.app.remove_script("count".into()), list_halfway);
    removed.unwrap();
    assert_eq!(listed.unwrap(), []);
}

#[tokio::test]
async fn a_call_waits_until_it_is_on_record() {
    let call =
        Reply::text("Now ").after_release("then.").and_call("a__echo", json!({ "text": "hi" }));
    let model = ScriptedModel::start([call, Reply::text("Done.")]);
    let home = Home::with_model(&model);
    home.set_servers(json!({ "a": home.awkward_server(&[]) }));
    let mut driver = Driver::new(&home);
    driver
        .app
        .set_rule(errand_agent::Subject::Tool("a__echo".into()), errand_agent::Effect::Allow)
        .await
        .unwrap();
    driver.send("Go").await;
    driver.streamed("Now").await;
    let lock = lock_history(&home);
    model.release();
    waits_for_the_history(&mut driver).await;
    assert!(home.journal("call").is_empty());
    drop(lock);
    assert_eq!(states(&driver.reply().await), [CallState::Done]);
}

#[test]
fn answers_that_came_during_a_suspend_are_used() {
    let model = ScriptedModel::start([
        Reply::call("a__record", json!({ "text": "once" })),
        Reply::text("Before ").after_release("and after."),
    ]);
    let home = Home::with_model(&model);
    let mut server = home.awkward_server(&["--one-at-a-time=700"]);
    server["timeoutSeconds"] = 2.into();
    home.set_servers(json!({ "a": server }));
    home.write("settings.toml", "retry.silence_seconds = 2");
    let child = home.command(&["ask", "Go", "--yes"]).spawn().unwrap();
    let suspend = |meanwhile: &dyn Fn()| {
        signal(&child, "-STOP");
        meanwhile();
        std::thread::sleep(Duration::from_secs(3));
        signal(&child, "-CONT");
    };
    eventually("the call began", || {
        home.user_path("journal").exists() && !home.journal("call").is_empty()
    });
    suspend(&|| {});
    eventually("the model was asked again", || model.requests().len() == 2);
    suspend(&|| model.release());
    let run = errand_testkit::Run::from(child.wait_with_output().unwrap());
    assert_eq!(run.success(), "Before and after.\n");
    assert_eq!((model.heard("tool"), model.requests().len()), (vec!["once".to_owned()], 2));
}

#[test]
fn calls_do_not_time_out_while_a_server_works_through_those_before_them() {
    let calls = (0..20).fold(Reply::default(), |reply, number| {
        reply.and_call("a__echo", json!({ "text": number.to_string() }))
    });
    let model = ScriptedModel::start([calls, Reply::text("Done.")]);
    let home = Home::with_model(&model);
    let mut server = home.awkward_server(&["--one-at-a-time=200"]);
    server["timeoutSeconds"] = 2.into();
    home.set_servers(json!({ "a": server }));
    home.run(&["ask", "Go", "--yes"]).success();
    assert_eq!(model.heard("tool"), Vec::from_iter((0..20).map(|number| number.to_string())));
}

#[test]
fn with_its_output_unread_ask_still_saves_and_can_be_interrupted() {
    let long = format!("{} ", "x".repeat(1_000)).repeat(300) + "end";
    for (name, reply) in
        [("-INT", Reply::text(&long)), ("-TERM", Reply::text(&long).after_release("more"))]
    {
        let model = ScriptedModel::start([reply]);
        let home = Home::with_model(&model);
        let mut child = home.command(&["ask", "Go", "--json"]).spawn().unwrap();
        eventually("all was saved", || {
            !model.requests().is_empty()
                && home.last_chat()["messages"][1]["parts"][0]["text"] == long
        });
        eventually("it had ended", || {
            signal(&child, name);
            child.try_wait().unwrap().is_some()
        });
        assert_eq!(child.wait().unwrap().code(), Some(1));
        assert_ne!(home.last_chat()["messages"][1]["status"], "interrupted");
    }
}
