//! Whole turns against an endpoint that keeps failing.

use std::io::Read;

use errand_agent::{CallState, Decision, Delay, Effect, Part, Status, Subject, Update};
use errand_app::Event;
use errand_testkit::{Home, Reply, ScriptedModel};
use fastrand::Rng;
use serde_json::{Value, json};

use crate::driver::{Driver, offered, progress, states};

async fn recording(model: &ScriptedModel, retry: &str) -> (Home, Driver) {
    let home = Home::with_model(model);
    home.write(
        "settings.toml",
        format!(
            "model_titles = false\nrecent_messages = 4\n[retry]\nfirst_pause_seconds = 0\n{retry}"
        ),
    );
    home.set_servers(json!({ "a": home.awkward_server(&[]) }));
    let driver = Driver::new(&home);
    (home, driver)
}

fn failure(random: &mut Rng, good: Reply) -> Reply {
    match random.u8(..7) {
        0 => Reply::error(429, Value::Null).header("Retry-After", "0"),
        1 => Reply::error(*random.choice(&[500, 502, 503, 504, 529]).unwrap(), Value::Null),
        2 => Reply::error(400, json!({ "detail": "DEGRADED function cannot be invoked" })),
        3 => Reply::events([json!({ "error": { "message": "overloaded", "code": 503 } })]),
        4 => Reply::text("").reasoning("Hm."),
        5 => Reply::text("All do").broken(),
        _ => good.broken(),
    }
}

#[tokio::test]
async fn a_hundred_turns_finish_with_each_side_effect_once_while_three_requests_in_ten_fail() {
    let model = ScriptedModel::start([]);
    let mut random = Rng::with_seed(2026);
    model.answer_with(move |request| {
        let good = match progress(request) {
            (asked, done @ 0..2) => Reply::text("Noting.")
                .and_call("a__record", json!({ "text": format!("{asked}/{done}") })),
            _ => Reply::text("All done."),
        };
        Some(if random.u8(..10) < 3 { failure(&mut random, good) } else { good })
    });
    let (home, mut driver) = recording(&model, "").await;
    driver.app.set_rule(Subject::Tool("a__record".into()), Effect::Allow).await.unwrap();
    for turn in 0..100 {
        driver.send(&turn.to_string()).await;
        let reply = driver.reply().await;
        assert_eq!(
            (reply.status, reply.text().as_str()),
            (Status::Done, "Noting.\n\nNoting.\n\nAll done."),
            "{reply:#?}"
        );
    }
    let expected: Vec<String> =
        (0..100).flat_map(|turn| [0, 1].map(|step| format!("record {turn}/{step}"))).collect();
    assert_eq!(home.journal("call"), expected);
    assert!(model.requests().len() > 400);
}

/// The server fails the test if any request is invalid.
#[tokio::test]
async fn stop_or_a_failure_at_any_point_leaves_a_history_that_is_accepted() {
    let model = ScriptedModel::start([]);
    let mut random = Rng::with_seed(7);
    model.answer_with(move |request| {
        let sum = json!({ "expression": "1 + 1" });
        let code = json!({ "code": "await tools.calculator({ expression: '2' }); return tools.a__record({})" });
        let good = match (progress(request), random.u8(..5)) {
            ((asked, _), _) if asked.ends_with("Check") => return Some(Reply::text("Fine.")),
            ((_, 4..), _) => Reply::text("Done at last."),
            (_, 0) => Reply::call("calculator", sum).and_call("a__record", json!({})).reasoning("Two calls."),
            (_, 1) => Reply::text("Some words.").and_call("no such tool", "{\"cut".into()).finish("length"),
            (_, 2) => Reply::call("run_code", code),
            (_, 3) => Reply::text("").reasoning("Only thought.").finish("length"),
            _ => Reply::call("a__record", json!({})).and_call("calculator", sum),
        };
        Some(if random.u8(..10) < 2 { failure(&mut random, good) } else { good })
    });
    let (_home, mut driver) = recording(&model, "times = 0").await;
    let (mut random, mut endings) = (Rng::with_seed(8), Vec::new());
    for _ in 0..60 {
        let chat = driver.send("Work").await;
        for attempt in 0..2 {
            let mut events_left = random.u8(..25);
            let status = loop {
                match driver.next(|event| event.chat().is_some().then_some(event)).await {
                    Event::Finished { message, .. } => break message.status,
                    _ if events_left == 0 => driver.app.stop(chat.clone()).await.unwrap(),
                    Event::Question { question, .. } => {
                        driver
                            .answer(chat.clone(), question, &[Decision::Once][..random.usize(..2)])
                            .await
                    }
                    _ => {}
                }
                events_left = events_left.saturating_sub(1);
            };
            endings.push(status);
            if attempt > 0 || status == Status::Done || random.bool() {
                break;
            }
            driver.app.resume(chat.clone()).await.unwrap();
        }
        driver.send_in(&chat, "Check").await;
        assert_eq!(driver.reply().await.text(), "Fine.");
    }
    assert!(
        [Status::Stopped, Status::Failed, Status::OutputLimit]
            .iter()
            .all(|status| endings.contains(status)),
        "{endings:?}"
    );
}

#[tokio::test]
async fn the_countdown_follows_retry_after_and_stop_ends_it_with_the_words_so_far() {
    let model = ScriptedModel::start([
        Reply::text("Half").broken(),
        Reply::error(429, Value::Null).header("Retry-After", "200"),
    ]);
    let (_home, mut driver) = recording(&model, "").await;
    let began = jiff::Timestamp::now().as_millisecond();
    let chat = driver.send("Hi").await;
    let second = |event| match event {
        Event::Update(change) => {
            if let Update::Delay { delay: Some(Delay::Retry(retry)) } = change.update {
                (retry.number == 2).then_some(retry)
            } else {
                None
            }
        }
        _ => None,
    };
    let retry = driver.next(second).await;
    assert!(
        retry.limit == 10
            && retry.at >= began + 200_000
            && retry.problem.message.contains("HTTP 429")
    );
    assert_eq!(driver.app.open_chat(chat.clone()).await.unwrap().delay, Some(Delay::Retry(retry)));
    driver.app.stop(chat).await.unwrap();
    let reply = driver.reply().await;
    assert_eq!(
        (reply.status, reply.text().as_str(), model.requests().len()),
        (Status::Stopped, "Half", 2)
    );
}

#[test]
fn standard_output_has_no_word_twice_even_if_some_were_printed_before_the_failure() {
    let model = ScriptedModel::start([
        Reply::text("The tide ").after_release("").broken(),
        Reply::text("The tide is high."),
    ]);
    let home = Home::with_model(&model);
    let mut asking = home.command(&["ask", "Hi"]).spawn().unwrap();
    let (mut output, mut start, mut rest) = (asking.stdout.take().unwrap(), [0; 9], String::new());
    output.read_exact(&mut start).unwrap();
    model.release();
    output.read_to_string(&mut rest).unwrap();
    assert_eq!(
        (&start, rest.as_str(), asking.wait().unwrap().code()),
        (b"The tide ", "is high.\n", Some(0))
    );
}

#[tokio::test]
async fn a_model_that_repeats_a_failing_call_is_stopped_and_told_why() {
    for (last, status) in [
        (Reply::text("It can't be done."), Status::Done),
        (Reply::call("calculator", json!({})), Status::Failed),
    ] {
        let model =
            ScriptedModel::start(vec![
                Reply::call("calculator", json!({ "expression": "1 +* 2" }));
                3
            ]);
        model.script([last]);
        let (_home, mut driver) = recording(&model, "").await;
        driver.send("Sum").await;
        let reply = driver.reply().await;
        assert_eq!((reply.status, states(&reply)), (status, vec![CallState::Failed; 3]));
        assert!(
            model.heard("tool")[2].contains("failed 3 times")
                && offered(&model.requests()[3]).is_empty()
        );
        assert!(reply.parts.iter().any(|part| matches!(part, Part::Notice { text } if text.contains("calculator failed 3 times"))));
    }
}

#[test]
fn a_leaked_call_passes_the_same_gate() {
    let leak = format!(
        "<tool_call>{}</tool_call>",
        json!({ "name": "create_file", "arguments": crate::driver::new_file("a", "x") })
    );
    let model = ScriptedModel::start([
        Reply::text(&leak),
        Reply::text("No."),
        Reply::text(&leak),
        Reply::text("Yes."),
    ]);
    let home = Home::with_model(&model);
    assert_eq!(
        (home.run(&["ask", "Write"]).success().as_str(), home.read("workspace/a.txt").as_str()),
        ("No.\n", "")
    );
    assert_eq!(
        (
            home.run(&["ask", "Write", "--yes"]).success().as_str(),
            home.read("workspace/a.txt").as_str()
        ),
        ("Yes.\n", "x")
    );
}
