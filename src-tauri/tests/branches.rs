//! Versions, forks, folders, drafts and the queue.

use errand_agent::Message;
use errand_app::{App, Draft, Filing, Folder, ModelChoice, Place};
use errand_problem::Code;
use errand_testkit::{Home, Reply, ScriptedModel};

use crate::driver::{Driver, exported_chat, import, until};

async fn texts(app: &App, chat: &str) -> Vec<String> {
    app.open_chat(chat.into()).await.unwrap().messages.iter().map(Message::text).collect()
}

fn draft(text: &str) -> Draft {
    text.to_owned().into()
}

#[tokio::test]
async fn editing_regenerating_and_forking_overwrite_nothing() {
    let model = ScriptedModel::start(["A", "B", "B again", "C"].map(Reply::text));
    let home = Home::with_model(&model);
    let mut driver = Driver::new(&home);
    let app = driver.app.clone();
    let chat = driver.send("one").await;
    let first = driver.reply().await;
    driver.send_in(&chat, "two").await;
    let second = driver.reply().await;

    app.regenerate(chat.clone(), second.id, Some(ModelChoice::new("nvidia", "acme/swift-1")))
        .await
        .unwrap();
    let again = driver.reply().await;
    assert_eq!(
        (again.model.as_deref(), model.heard("assistant")),
        (Some("acme/swift-1"), vec!["A".to_owned()])
    );
    assert_eq!(app.open_chat(chat.clone()).await.unwrap().versions[3], [second.id, again.id]);
    app.edit_message(chat.clone(), first.parent.unwrap(), draft("uno")).await.unwrap();
    assert_eq!(driver.reply().await.model, first.model);
    assert_eq!(texts(&app, &chat).await, ["uno", "C"]);

    assert_eq!(app.show_message(chat.clone(), first.id).await.unwrap(), 1);
    assert_eq!(texts(&app, &chat).await, ["one", "A", "two", "B again"]);
    let fork = app.fork_chat(chat.clone(), second.id).await.unwrap();
    assert_eq!(texts(&app, &fork).await, ["one", "A", "two", "B"]);
    assert_eq!(app.show_message(fork, second.id).await.unwrap_err().code, Code::NotFound);
    assert_eq!(
        app.edit_message(chat, second.id, draft("x")).await.unwrap_err().code,
        Code::Invalid
    );
}

#[tokio::test]
async fn a_long_chat_comes_in_pages() {
    let home = Home::default();
    let numbers = Vec::from_iter((0..500).map(|number| number.to_string()));
    import(
        &home,
        exported_chat("Long", 100, &Vec::from_iter(numbers.iter().map(String::as_str))).to_string(),
    );
    let app = Driver::new(&home).app;
    for (end, start, length) in
        [(None, 450, 50), (Some(120), 70, 50), (Some(7), 0, 7), (Some(0), 0, 0)]
    {
        let page = app.open_chat_page("Long".into(), end, 50).await.unwrap();
        assert_eq!(
            (page.start as usize, Vec::from_iter(page.messages.iter().map(Message::text))),
            (start, numbers[start..start + length].to_vec())
        );
    }
}

#[tokio::test]
async fn a_chat_is_in_one_list_and_a_folders_instructions_hold_for_its_chats() {
    let model = ScriptedModel::start([Reply::text("Ja.")]);
    let home = Home::with_model(&model);
    let mut driver = Driver::new(&home);
    let app = driver.app.clone();
    let (mut folder, mut first) = (Folder::default(), draft("Hi"));
    (folder.name, folder.instructions) = ("Norway".into(), "Use Norwegian.".into());
    let id = app.save_folder(folder).await.unwrap();
    first.folder = Some(id.clone());
    let chat = app.send_draft(None, first).await.unwrap();
    driver.reply().await;
    assert!(model.heard("system")[0].ends_with("Use Norwegian."));

    let lists = async || {
        let mut totals = Vec::new();
        for place in
            [Place::Recent, Place::Folder { id: id.clone() }, Place::Pinned, Place::Archive]
        {
            totals.push(app.list_chats_in(place, 0, 10).await.unwrap().chats.len());
        }
        totals
    };
    assert_eq!(lists().await, [0, 1, 0, 0]);
    let mut filing = Filing::default();
    filing.folder = Some(id.clone());
    for (pinned, archived, expected) in
        [(true, false, [0, 0, 1, 0]), (true, true, [0, 0, 0, 1]), (false, false, [0, 1, 0, 0])]
    {
        (filing.pinned, filing.archived) = (pinned, archived);
        app.file_chat(chat.clone(), filing.clone()).await.unwrap();
        assert_eq!(lists().await, expected);
    }
    app.remove_folder(id.clone()).await.unwrap();
    assert_eq!(lists().await, [1, 0, 0, 0]);
}

#[tokio::test]
async fn a_queued_message_goes_when_the_reply_ends_and_with_drafts_survives_stop_and_a_restart() {
    let model = ScriptedModel::start([
        Reply::text("A").after_release(""),
        Reply::text("B").after_release(""),
    ]);
    let home = Home::with_model(&model);
    let mut driver = Driver::new(&home);
    let app = driver.app.clone();
    let chat = driver.send("one").await;
    driver.streamed("A").await;
    for text in ["two", "three"] {
        app.queue_message(chat.clone(), draft(text)).await.unwrap();
    }
    model.release();
    driver.streamed("B").await;
    until("the queue had moved up", async || {
        app.open_chat(chat.clone()).await.unwrap().queue.len() == 1
    })
    .await;
    app.save_draft(Some(chat.clone()), draft(&format!("my key is {}", ScriptedModel::KEY)))
        .await
        .unwrap();
    app.save_draft(None, draft("for a new chat")).await.unwrap();
    app.close().await;

    let app = Driver::new(&home).app;
    assert_eq!(texts(&app, &chat).await, ["one", "A", "two", "B"]);
    assert_eq!(app.open_chat(chat.clone()).await.unwrap().queue[0].draft.text, "three");
    assert_eq!(
        (app.load_draft(Some(chat)).await.unwrap(), app.load_draft(None).await.unwrap()),
        (draft("my key is [key]"), draft("for a new chat"))
    );
}

#[tokio::test]
async fn deleting_a_fork_leaves_its_original_able_to_undo() {
    let home = Home::default();
    home.run(&["ask", "--yes", "create file note.txt with hello"]).success();
    let app = Driver::new(&home).app;
    let chat = app.list_chats().await.unwrap().remove(0).summary.id;
    let last = app.open_chat(chat.clone()).await.unwrap().messages[1].id;
    app.delete_chat(app.fork_chat(chat.clone(), last).await.unwrap()).await.unwrap();
    assert!(home.run(&["undo", "--chat", &chat]).success().contains("note.txt"));
}
