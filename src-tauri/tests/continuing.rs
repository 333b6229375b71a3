//! What follows a reply that ended early, or that is replaced or undone.

use errand_agent::{Decision, Message, Part};
use errand_testkit::{Home, Reply, ScriptedModel};
use serde_json::json;

use crate::driver::{Driver, until};

fn texts(reply: &Message) -> Vec<&str> {
    let texts = reply.parts.iter().filter_map(|part| match part {
        Part::Text { text } => Some(text.as_str()),
        _ => None,
    });
    texts.collect()
}

#[tokio::test]
async fn a_continued_reply_is_one_text() {
    for (start, rest, whole) in [
        ("An inter", vec![Reply::text("national trip.")], "An international trip."),
        ("It is far too", vec![Reply::text("is far too late.")], "It is far too late."),
        ("It is far too", vec![Reply::text("is far too")], "It is far too"),
        ("It is far. It", vec![Reply::text(" is.")], "It is far. It is."),
        ("See the quick bro", vec![Reply::text("brown fox")], "See the quick brown fox"),
        (
            "See the quick bro",
            vec![Reply::text("... the quick brown fox")],
            "See the quick brown fox",
        ),
        (
            "See the quick bro",
            vec![Reply::text("See the quick brown fox")],
            "See the quick brown fox",
        ),
        ("I saw a", vec![Reply::text(" apple")], "I saw a apple"),
        (
            "```py\n  return 1",
            vec![Reply::text("```py\n  return 1 + 2\n```")],
            "```py\n  return 1 + 2\n```",
        ),
        ("```py\na\n", vec![Reply::text("```py\nb\n```")], "```py\na\nb\n```"),
        ("```py\na\n", vec![Reply::text("```\nDone.")], "```py\na\n```\nDone."),
        ("Two", vec![Reply::text(" words.")], "Two words."),
        ("```\nif a:", vec![Reply::text("\n    b\n```")], "```\nif a:\n    b\n```"),
        ("| a | b", vec![Reply::text(" |\n").reasoning("Go on.")], "| a | b |\n"),
        ("An inter", vec![Reply::text("Hm.</think>\n\nnational.")], "An international."),
        (
            "An inter",
            vec![Reply::text("val").broken(), Reply::text("national.")],
            "An international.",
        ),
    ] {
        let model = ScriptedModel::start([Reply::text(start).after_release("never")]);
        model.script(rest);
        let home = Home::with_model(&model);
        let mut driver = Driver::new(&home);
        let chat = driver.send("Write").await;
        driver.streamed(start.rsplit(' ').next().unwrap()).await;
        driver.app.stop(chat.clone()).await.unwrap();
        driver.reply().await;
        driver.app.resume(chat.clone()).await.unwrap();
        assert_eq!(texts(&driver.reply().await), [whole]);
        assert_eq!(driver.app.open_chat(chat).await.unwrap().messages[1].text(), whole);
    }
}

#[tokio::test]
async fn a_message_that_stop_held_is_never_sent_by_itself() {
    let model = ScriptedModel::start([
        Reply::text("First ").after_release("never"),
        Reply::text("Second ").after_release("reply."),
        Reply::text("Third."),
    ]);
    let home = Home::with_model(&model);
    let mut driver = Driver::new(&home);
    let chat = driver.send("Go").await;
    driver.streamed("First").await;
    driver.app.queue_message(chat.clone(), "Held".to_owned().into()).await.unwrap();
    driver.app.stop(chat.clone()).await.unwrap();
    let stopped = driver.reply().await;

    driver.app.regenerate(chat.clone(), stopped.id, None).await.unwrap();
    driver.streamed("Second").await;
    driver.app.queue_message(chat.clone(), "Next".to_owned().into()).await.unwrap();
    model.release();
    driver.reply().await;
    assert_eq!(driver.reply().await.text(), "Third.");
    let queue = async || driver.app.open_chat(chat.clone()).await.unwrap().queue;
    until("one had left the queue", async || queue().await.len() == 1).await;
    let left = &queue().await[0];
    assert_eq!((left.draft.text.as_str(), left.is_held), ("Held", true));
    assert_eq!(model.heard("user"), ["Go", "Next"]);
}

#[tokio::test]
async fn the_model_hears_of_an_undo_and_both_hear_of_changes_that_outlive_their_version() {
    let create = |name: &str| Reply::call("create_file", json!({ "path": name, "content": "x" }));
    let model =
        ScriptedModel::start([create("a.txt").and_call("create_file", json!({ "path": "b.txt" }))]);
    model.script(["Made.", "Yes.", "Again."].map(Reply::text));
    let home = Home::with_model(&model);
    let mut driver = Driver::new(&home);
    let chat = driver.send("Make two").await;
    driver.decide(&[Decision::Once; 2]).await;
    let made = driver.reply().await;

    driver.app.undo_call(made.calls().next().unwrap().id.clone()).await.unwrap();
    driver.send_in(&chat, "Are they there?").await;
    driver.reply().await;
    let told = model.heard("tool");
    assert!(
        told[0].contains("undone this change, so a.txt") && !told[1].contains("undone"),
        "{told:?}"
    );

    driver.app.regenerate(chat, made.id, None).await.unwrap();
    let again = driver.reply().await;
    assert!(
        matches!(&again.parts[0], Part::Notice { text } if text.contains("remain: b.txt.")),
        "{again:?}"
    );
    assert!(model.heard("user")[0].contains("already changed these files: b.txt"));
}

#[tokio::test]
async fn a_summary_that_fails_is_not_stored_and_is_tried_again_with_the_next_message() {
    let model = ScriptedModel::start(vec![Reply::text(&"word ".repeat(1_500)); 12]);
    model.answer_with(|request| {
        let is_summary = request["messages"][0]["content"].as_str()?.starts_with("Summarise");
        is_summary.then(|| Reply::error(503, "busy"))
    });
    let home = Home::with_model(&model);
    let context =
        r#"providers.nvidia.models."nvidia/nemotron-3-ultra-550b-a55b".context_size = 16000"#;
    home.write("settings.toml", format!("retry.times = 0\n{context}"));
    let mut driver = Driver::new(&home);
    let chat = driver.send("Fact 0").await;
    let mut reply = driver.reply().await;
    for number in 1..11 {
        driver.send_in(&chat, &format!("Fact {number}")).await;
        reply = driver.reply().await;
        assert_eq!(reply.summary(), None);
    }
    assert!(
        matches!(&reply.parts[0], Part::Notice { text } if text.contains("tries again")),
        "{reply:?}"
    );
    let knows_all = |text: String| (0..11).all(|number| text.contains(&format!("Fact {number}")));
    assert!(knows_all(model.heard("user").concat()));

    model.answer_with(|_| None);
    let failed = model.asides().len();
    driver.send_in(&chat, "Go on").await;
    assert_eq!(driver.reply().await.summary().unwrap().text, ScriptedModel::SUMMARY);
    assert!(knows_all(json!(model.asides()[failed..]).to_string() + &model.heard("user").concat()));
}
