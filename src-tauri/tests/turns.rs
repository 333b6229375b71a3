//! The loop: streaming, tool rounds, Stop, failures, and chats side by side.

use std::sync::atomic::Ordering;

use errand_agent::{CallState, Decision, Part, Status};
use errand_problem::Code;
use errand_testkit::{Home, Reply, ScriptedModel};
use serde_json::json;

use crate::driver::{Driver, new_file, states, until};

fn sum(expression: &str) -> Reply {
    Reply::call("calculator", json!({ "expression": expression }))
}

#[tokio::test]
async fn a_turn_streams_reasoning_calls_and_text() {
    let model = ScriptedModel::start([
        sum("6 * 7").reasoning("I should multiply."),
        Reply::text("It is 42."),
    ]);
    let home = Home::with_model(&model);
    let mut driver = Driver::new(&home);
    let chat = driver.send("What is six times seven?").await;
    let reply = driver.reply().await;

    assert!(
        matches!(&reply.parts[..], [Part::Reasoning(thought), Part::ToolCall(_), Part::Text { text }]
        if thought.text == "I should multiply." && text == "It is 42.")
    );
    assert_eq!((reply.status, reply.usage.unwrap().output_tokens), (Status::Done, 42));
    assert_eq!(model.heard("tool"), ["42"]);
    assert_eq!(model.requests()[1]["messages"][2]["reasoning_content"], "I should multiply.");
    assert_eq!(driver.app.open_chat(chat).await.unwrap().messages[1], reply);
}

#[tokio::test]
async fn bad_and_unknown_calls_go_back_to_the_model() {
    let calls = Reply::call("calculator", json!({ "expression": 7 }))
        .and_call("no.such tool", json!({}))
        .and_call("calculator", json!("{\"expression\": \"1 +"));
    let model = ScriptedModel::start([calls, sum("1 + 1"), Reply::text("2")]);
    let home = Home::with_model(&model);
    let mut driver = Driver::new(&home);
    driver.send("Add").await;

    assert_eq!(
        states(&driver.reply().await),
        [CallState::Failed, CallState::Failed, CallState::Failed, CallState::Done]
    );
    for (heard, expected) in model.heard("tool").iter().zip([
        "is not of type",
        "no tool named",
        "not a JSON object",
        "2",
    ]) {
        assert!(heard.contains(expected), "{heard}");
    }
}

#[tokio::test]
async fn a_call_cut_short_by_the_output_limit_never_runs() {
    let model = ScriptedModel::start([
        Reply::call("list_files", json!("")).finish("length"),
        Reply::text("Sorry."),
    ]);
    let home = Home::with_model(&model);
    let mut driver = Driver::new(&home);
    driver.send("List").await;
    assert_eq!(states(&driver.reply().await), [CallState::Failed]);
    assert!(model.heard("tool")[0].contains("cut this call short"));
}

#[tokio::test]
async fn read_only_calls_run_side_by_side_and_the_others_in_order() {
    let text = |text| json!({ "text": text });
    let calls = Reply::call("a__record", text("first"))
        .and_call("a__meet", text(""))
        .and_call("a__meet", text(""))
        .and_call("a__record", text("last"));
    let model = ScriptedModel::start([calls, Reply::text("Done.")]);
    let home = Home::with_model(&model);
    home.set_servers(json!({ "a": home.awkward_server(&[]) }));
    let mut driver = Driver::new(&home);
    driver.send("Go").await;
    driver.decide(&[Decision::Once; 4]).await;
    driver.reply().await;

    assert_eq!(model.heard("tool"), ["first", "met", "met", "last"]);
    assert_eq!(home.journal("call"), ["record first", "meet", "meet", "record last"]);
}

#[tokio::test]
async fn a_turn_pauses_after_fifty_rounds_and_can_go_on() {
    let model = ScriptedModel::start(
        (0..52).map(|number| sum(&number.to_string())).chain([Reply::text("Done.")]),
    );
    let home = Home::with_model(&model);
    let mut driver = Driver::new(&home);
    let chat = driver.send("Count").await;
    let paused = driver.reply().await;
    assert_eq!((paused.status, paused.calls().count()), (Status::RoundLimit, 50));

    driver.app.resume(chat).await.unwrap();
    let reply = driver.reply().await;
    assert_eq!((reply.id, reply.status, reply.calls().count()), (paused.id, Status::Done, 52));
}

#[tokio::test]
async fn stop_keeps_the_words_so_far_and_continue_adds_to_them() {
    let model = ScriptedModel::start([
        Reply::text("Once upon").after_release(" never"),
        Reply::text("Once upon a time."),
    ]);
    let home = Home::with_model(&model);
    let mut driver = Driver::new(&home);
    let chat = driver.send("A story").await;
    driver.streamed("upon").await;
    driver.app.stop(chat.clone()).await.unwrap();
    let stopped = driver.reply().await;
    assert_eq!((stopped.status, stopped.text().as_str()), (Status::Stopped, "Once upon"));

    driver.app.resume(chat).await.unwrap();
    assert_eq!(driver.reply().await.text(), "Once upon a time.");
    assert_eq!(model.heard("assistant"), ["Once upon"]);
}

#[tokio::test]
async fn stop_during_a_tool_cancels_it_and_starts_nothing_more() {
    let calls = Reply::call("a__record_and_hang", json!({})).and_call("a__record", json!({}));
    let model = ScriptedModel::start([calls, Reply::text("Hello again.")]);
    let home = Home::with_model(&model);
    home.set_servers(json!({ "a": home.awkward_server(&[]) }));
    let mut driver = Driver::new(&home);
    let chat = driver.send("Go").await;
    driver.decide(&[Decision::Once; 2]).await;
    until("the call began", async || !home.journal("call").is_empty()).await;
    driver.app.stop(chat.clone()).await.unwrap();
    assert_eq!(states(&driver.reply().await), [CallState::Unknown, CallState::Cancelled]);

    driver.send_in(&chat, "Hello?").await;
    assert_eq!(driver.reply().await.status, Status::Done);
    until("the server heard of it", async || !home.journal("cancelled").is_empty()).await;
    assert_eq!(home.journal("call"), ["record_and_hang"]);
}

#[tokio::test]
async fn stop_withdraws_an_open_question() {
    let model = ScriptedModel::start([Reply::call("create_file", new_file("a", ""))]);
    let home = Home::with_model(&model);
    let mut driver = Driver::new(&home);
    driver.send("Write").await;
    let (chat, question) = driver.question().await;
    assert_eq!(driver.app.open_chat(chat.clone()).await.unwrap().questions, [question]);
    assert!(driver.app.list_chats().await.unwrap()[0].waiting);

    driver.app.stop(chat.clone()).await.unwrap();
    assert_eq!(states(&driver.reply().await), [CallState::Cancelled]);
    assert_eq!(driver.app.open_chat(chat).await.unwrap().questions, []);
    assert!(!home.path("workspace/a.txt").exists());
}

#[tokio::test]
async fn a_failure_is_an_error_part_and_retry_repeats_no_tool() {
    let refusal = Reply::error(400, json!({ "error": { "message": "Something odd" } }));
    let model = ScriptedModel::start([
        Reply::call("create_file", new_file("a", "x")),
        refusal,
        Reply::text("Saved."),
    ]);
    let home = Home::with_model(&model);
    let mut driver = Driver::new(&home);
    let chat = driver.send("Write").await;
    driver.decide(&[Decision::Once]).await;
    let failed = driver.reply().await;
    assert_eq!((failed.status, failed.text().as_str()), (Status::Failed, ""));
    assert!(
        matches!(failed.parts.last(), Some(Part::Error(problem)) if problem.message.contains("Something odd"))
    );

    driver.app.resume(chat.clone()).await.unwrap();
    let reply = driver.reply().await;
    assert_eq!((reply.text().as_str(), states(&reply)), ("Saved.", vec![CallState::Done]));
    assert_eq!(driver.app.open_chat(chat).await.unwrap().summary.message_count, 2);
    assert!(!model.requests()[2].to_string().contains("Something odd"));
}

#[tokio::test]
async fn chats_run_at_once_and_are_never_mixed() {
    let names = ["apple", "banana", "cherry"];
    let model = ScriptedModel::start(
        names.map(|name| Reply::text(&format!("{name} ")).after_release(name).when(name)),
    );
    let home = Home::with_model(&model);
    let mut driver = Driver::new(&home);
    let mut chats = Vec::new();
    for name in names {
        chats.push(driver.send(name).await);
        driver.streamed(name).await;
    }
    assert_eq!(
        driver.app.send(Some(chats[0].clone()), "More".into()).await.unwrap_err().code,
        Code::Busy
    );
    let running = driver.app.open_chat(chats[1].clone()).await.unwrap();
    assert_eq!(
        (running.messages[1].text().as_str(), running.revision.is_some()),
        ("banana ", true)
    );

    model.release();
    for _ in names {
        driver.reply().await;
    }
    for (chat, name) in chats.into_iter().zip(names) {
        assert_eq!(
            driver.app.open_chat(chat).await.unwrap().messages[1].text(),
            format!("{name} {name}")
        );
    }
}

#[tokio::test]
async fn a_retired_default_model_gives_way_and_a_chosen_one_does_not() {
    let model = ScriptedModel::start([Reply::text("One."), Reply::text("Two.")]);
    model.offer(&["acme/embed-1", "acme/swift-1"]);
    let home = Home::with_model(&model);
    let mut driver = Driver::new(&home);
    driver.send("Hi").await;
    assert_eq!(driver.reply().await.model.unwrap(), "acme/swift-1");

    let tried = model.requests().len();
    driver.send("Hi").await;
    driver.reply().await;
    assert_eq!(model.requests().len(), tried + 1);

    driver.app.choose_model("nvidia".into(), Some("acme/gone".into())).await.unwrap();
    driver.send("Hi").await;
    assert!(
        matches!(&driver.reply().await.parts[..], [Part::Error(problem)] if problem.code == Code::ModelUnavailable)
    );
}

#[tokio::test]
async fn a_panic_in_a_turn_fails_its_reply_and_frees_the_chat() {
    let elsewhere = json!({ "path": "../../user/papers", "filename": "a.txt" });
    let model = ScriptedModel::start([Reply::call("read_file", elsewhere), Reply::text("Here.")]);
    let home = Home::with_model(&model);
    home.write(home.user_path("papers/a.txt"), "words");
    let mut driver = Driver::new(&home);
    driver.desktop.panics.store(true, Ordering::Relaxed);
    let chat = driver.send("Read").await;
    let wreck = driver.reply().await;
    assert_eq!((wreck.status, states(&wreck)), (Status::Failed, vec![CallState::Unknown]));

    driver.send_in(&chat, "Still there?").await;
    assert_eq!(driver.reply().await.text(), "Here.");
}
