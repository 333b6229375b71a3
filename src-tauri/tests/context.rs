//! Chats that outgrow the model's context.

use errand_agent::{CallState, Effect, Message, Part, Status, Subject};
use errand_app::ChatSettings;
use errand_testkit::{Home, Reply, ScriptedModel};
use serde_json::{Value, json};

use crate::driver::{Driver, offered, states, until};

/// `a__echo` repeats its text unasked, and `big.txt` has 3,000 tokens.
async fn with_context(model: &ScriptedModel, tokens: u64) -> (Home, Driver) {
    model.limit_context(tokens);
    let home = Home::with_model(model);
    home.write("settings.toml", "max_rounds = 500");
    home.write("workspace/big.txt", "tide ".repeat(2_400));
    home.set_servers(json!({ "a": home.awkward_server(&[]) }));
    let driver = Driver::new(&home);
    driver.app.set_rule(Subject::Tool("a__echo".into()), Effect::Allow).await.unwrap();
    (home, driver)
}

fn big() -> Value {
    json!({ "path": ".", "filename": "big.txt" })
}

fn summaries(reply: &Message) -> usize {
    reply.parts.iter().filter(|part| matches!(part, Part::Summary(_))).count()
}

#[tokio::test]
async fn two_hundred_large_rounds_finish_in_a_context_of_sixteen_thousand_tokens() {
    let model = ScriptedModel::start(vec![Reply::call("read_file", big()); 200]);
    model.script([Reply::text("All read."), Reply::text("Yes.")]);
    let (_home, mut driver) = with_context(&model, 16_000).await;
    let chat = driver.send("Read it again and again").await;
    let reply = driver.reply().await;
    assert_eq!(
        (reply.status, states(&reply)),
        (Status::Done, vec![CallState::Done; 200]),
        "{:?}",
        reply.parts.last()
    );
    assert_eq!(model.requests().len(), 202, "only the first request may overflow");
    assert!(summaries(&reply) > 10 && summaries(&reply) < 100);
    assert!(
        model.heard("user")[0].starts_with("Read it again and again")
            && model.heard("user")[0].ends_with(ScriptedModel::SUMMARY)
    );
    let usage = reply.usage.unwrap();
    assert!(
        usage.context_size == Some(16_000)
            && (2_000..16_000).contains(&usage.context_used)
            && usage.output_tokens == 21 * 201,
        "{usage:?}"
    );

    let stored = driver.app.open_chat(chat.clone()).await.unwrap().messages;
    assert!(
        stored[1].calls().all(|call| call
            .result
            .as_ref()
            .unwrap()
            .to_text()
            .matches("tide")
            .count()
            == 2_400)
    );
    driver.send_in(&chat, "Sure?").await;
    assert_eq!((driver.reply().await.text().as_str(), model.requests().len()), ("Yes.", 203));
}

#[tokio::test]
async fn twenty_large_results_of_one_round_are_clipped_to_fit() {
    let model = ScriptedModel::start([
        (0..20).fold(Reply::default(), |reply, _| reply.and_call("read_file", big())),
        Reply::text("Done."),
    ]);
    let (_home, mut driver) = with_context(&model, 16_000).await;
    driver.send("Read").await;
    assert_eq!(driver.reply().await.text(), "Done.");
    assert_eq!(
        model.heard("tool").iter().filter(|result| result.contains("To read on")).count(),
        20
    );
}

#[tokio::test]
async fn the_model_reads_on_to_the_end_of_what_was_clipped_and_the_start_of_each_request_stays_the_same()
 {
    let text = String::from_iter((0..1_500).map(|number| format!("é{number} ")));
    let model = ScriptedModel::start([Reply::call("a__echo", json!({ "text": text }))]);
    model.answer_with(|request| {
        let last = request["messages"]
            .as_array()
            .unwrap()
            .last()
            .filter(|last| last["role"] == "tool")?["content"]
            .as_str()
            .unwrap();
        let pointer = last
            .split_once("call read_more with ")
            .map(|(_, pointer)| pointer.trim_end_matches(".]"));
        Some(
            pointer
                .map_or(Reply::text("Read."), |pointer| Reply::call("read_more", pointer.into())),
        )
    });
    let (_home, mut driver) = with_context(&model, 16_000).await;
    driver.send("Echo").await;
    assert_eq!(driver.reply().await.text(), "Read.");
    let pages = model.heard("tool");
    assert!(pages.len() > 1);
    assert_eq!(
        String::from_iter(pages.iter().map(|page| page.split("\n[Clipped").next().unwrap())),
        text
    );
    for pair in model.requests()[1..].windows(2) {
        assert!(
            pair[1]["messages"]
                .as_array()
                .unwrap()
                .starts_with(pair[0]["messages"].as_array().unwrap())
        );
        assert_eq!(pair[0]["tools"], pair[1]["tools"]);
    }
}

#[tokio::test]
async fn reading_on_from_a_negative_offset_is_refused() {
    let model = ScriptedModel::start([
        Reply::call("read_more", json!({ "id": "any", "offset": -1 })),
        Reply::text("Done."),
    ]);
    let (_home, mut driver) = with_context(&model, 16_000).await;
    driver.send("Read on").await;
    driver.reply().await;
    let heard = model.heard("tool");
    assert!(heard[0].contains("The offset is negative."), "{heard:?}");
}

#[tokio::test]
async fn older_turns_are_summarised_or_with_the_setting_left_out() {
    for recent_messages in [None, Some(3)] {
        let model = ScriptedModel::start(vec![Reply::text(&"word ".repeat(1_500)); 8]);
        let (_home, mut driver) = with_context(&model, 16_000).await;
        let mut settings = ChatSettings::default();
        settings.recent_messages = recent_messages;
        driver.app.set_chat_settings(settings).await.unwrap();
        let chat = driver.send("Question 0").await;
        let mut count = summaries(&driver.reply().await);
        for number in 1..8 {
            driver.send_in(&chat, &format!("Question {number}")).await;
            count += summaries(&driver.reply().await);
        }
        if recent_messages.is_some() {
            assert_eq!(
                (count, model.heard("user")),
                (0, vec!["Question 6".to_owned(), "Question 7".to_owned()])
            );
        } else {
            assert!(
                count > 0
                    && model.heard("user")[0].contains(ScriptedModel::SUMMARY)
                    && model.asides()[0].to_string().contains("Question 0")
            );
        }
        assert_eq!(driver.app.open_chat(chat).await.unwrap().messages.len(), 16);
    }
}

#[tokio::test]
async fn a_context_too_small_for_the_tools_still_takes_a_huge_message() {
    let model = ScriptedModel::start([Reply::text("Long.")]);
    let (_home, mut driver) = with_context(&model, 1_024).await;
    driver.send(&("tide ".repeat(100_000) + "When?")).await;
    let reply = driver.reply().await;
    assert!(
        matches!(&reply.parts[..], [Part::Notice { .. }, Part::Notice { text }, Part::Text { .. }] if text.contains("too small for the tools")),
        "{reply:#?}"
    );
    assert!(offered(model.requests().last().unwrap()).is_empty());
    assert!(
        matches!(&reply.parts[0], Part::Notice { text } if text.contains("the start and the end"))
    );
    assert!(
        model.heard("user")[0].ends_with("tide When?")
            && !model.heard("user")[0].contains("read_more")
    );
}

#[tokio::test]
async fn the_window_asks_for_a_better_title_unless_that_is_switched_off() {
    let model = ScriptedModel::start([
        Reply::text("Noon."),
        Reply::text("Noon."),
        Reply::text("Noon."),
        Reply::text("“High tide times.”\nMore").aside("title"),
    ]);
    let home = Home::with_model(&model);
    home.run(&["ask", "From the command line"]).success();
    home.write("settings.toml", "model_titles = false");
    let mut driver = Driver::new(&home);
    driver.send("Switched off").await;
    driver.reply().await;
    let titles = async |driver: &Driver| {
        Vec::from_iter(
            driver.app.list_chats().await.unwrap().into_iter().map(|chat| chat.summary.title),
        )
    };
    assert_eq!(titles(&driver).await[0], "Switched off");

    home.write("settings.toml", "");
    driver.send("When is the tide high?").await;
    until("the title changed", async || {
        titles(&driver).await == ["High tide times", "Switched off", "From the command line"]
    })
    .await;
    assert_eq!(model.asides().len(), 1);
}
