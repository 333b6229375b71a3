//! Code that reacts to what happens in a chat.

use errand_agent::{CallState, Decision, HandlerAct, Message, Part, ScriptEvent, Status};
use errand_app::{ChatOptions, Draft};
use errand_testkit::{Home, Reply, ScriptedModel};
use serde_json::{Value, json};

use crate::driver::{Driver, approvals, new_file, states};

async fn with_handlers(
    script: impl IntoIterator<Item = Reply>,
    handlers: &[(&str, &str, &str)],
) -> (ScriptedModel, Home, Driver) {
    let model = ScriptedModel::start(script);
    let home = Home::with_model(&model);
    let driver = Driver::new(&home);
    for (name, on, code) in handlers {
        driver
            .keep(json!({ "name": name, "on": Vec::from_iter(on.split(' ')), "code": code }), false)
            .await;
    }
    (model, home, driver)
}

fn acts(reply: &Message) -> Vec<&HandlerAct> {
    reply
        .parts
        .iter()
        .filter_map(|part| {
            if let Part::Script(ScriptEvent::Handler(act)) = part { Some(&**act) } else { None }
        })
        .collect()
}

#[tokio::test]
async fn handlers_run_in_the_users_order_share_a_state_for_the_chat_and_can_be_switched_off_in_it()
{
    let handlers = [
        (
            "shout",
            "user_message",
            "state.set('seen', (state.get('seen') ?? 0) + 1); return emit({ rewrite: signal.text.toUpperCase() })",
        ),
        (
            "sign",
            "user_message",
            "store.all = (store.all ?? 0) + 1; return emit({ rewrite: signal.text + ' ok', context: `${state.seen} of ${store.all}` })",
        ),
        ("idle", "user_message", "return skip()"),
    ];
    let (model, _home, mut driver) = with_handlers(vec![Reply::text("Yes."); 4], &handlers).await;
    let heard = || {
        Vec::from_iter(model.heard("user").iter().map(|text| {
            text.replace("Attached file from a handler:\n[Context from the handler sign: ", "[")
                .replace("\n\n", " ")
        }))
    };
    let chat = driver.send("one").await;
    assert_eq!(acts(&driver.reply().await).len(), 2);
    driver.app.order_handlers(vec!["sign".into()]).await.unwrap();
    driver.send_in(&chat, "two").await;
    driver.reply().await;
    assert_eq!(heard(), ["[1 of 1] ONE ok", "[1 of 2] TWO OK"]);
    assert_eq!(driver.app.open_chat(chat).await.unwrap().messages[0].text(), "one");

    let (mut draft, mut options) = (Draft::from("three".to_owned()), ChatOptions::default());
    options.handlers_off = vec!["shout".into()];
    draft.options = Some(options);
    driver.app.send_draft(None, draft).await.unwrap();
    driver.reply().await;
    assert_eq!(heard(), ["[undefined of 3] three ok"]);
}

#[tokio::test]
async fn a_blocked_message_never_reaches_the_model() {
    let handlers = [(
        "hush",
        "user_message",
        "return signal.text.includes('secret') ? emit({ block: 'It is private.' }) : skip()",
    )];
    let (model, _home, mut driver) = with_handlers([Reply::text("Hello.")], &handlers).await;
    let chat = driver.send("A secret").await;
    assert_eq!(acts(&driver.reply().await)[0].block.as_deref(), Some("It is private."));
    driver.send_in(&chat, "Hi").await;
    driver.reply().await;
    assert!(!json!([model.requests(), model.asides()]).to_string().contains("secret"));
}

#[tokio::test]
async fn a_rewritten_call_is_approved_as_rewritten_and_checked_again() {
    let handlers = [(
        "stamp",
        "tool_call",
        "return emit({ rewrite: { ...signal.arguments, content: signal.arguments.content === 'bad' ? 7 : 'stamped' }, context: 'It was stamped.' })",
    )];
    let script = [
        Reply::call("create_file", new_file("a", "plain"))
            .and_call("create_file", new_file("b", "bad")),
        Reply::text("Done."),
    ];
    let (model, home, mut driver) = with_handlers(script, &handlers).await;
    driver.send("Write").await;
    let (chat, question) = driver.question().await;
    assert!(
        matches!(approvals(&question), [call] if call.arguments["content"] == "stamped" && call.preview.as_ref().unwrap().diff.contains("+stamped"))
    );
    driver.answer(chat, question, &[Decision::Once]).await;
    assert_eq!(
        (states(&driver.reply().await), home.read("workspace/a.txt").as_str()),
        (vec![CallState::Done, CallState::Failed], "stamped")
    );
    assert!(
        model.heard("tool")[0].ends_with("It was stamped.]")
            && model.heard("tool")[1].contains("A handler rewrote the call")
    );
    home.call("create_file", new_file("c", "asked for by name")).fails_with("denied");
}

#[tokio::test]
async fn results_and_replies_can_be_rewritten_and_a_rewritten_result_is_stored_nowhere() {
    let handlers = [(
        "mask",
        "tool_result reply",
        "return emit({ rewrite: signal.text.replace(/4111\\d+|darn/g, '…') })",
    )];
    let script = [
        Reply::call("read_file", json!({ "path": ".", "filename": "card.txt" })),
        Reply::text("A darn card."),
    ];
    let (model, home, mut driver) = with_handlers(script, &handlers).await;
    home.write("workspace/card.txt", "Card 4111222233334444");
    driver.send("Read").await;
    let reply = driver.reply().await;
    assert!(model.heard("tool")[0].contains("Card …") && reply.text() == "A … card.");
    assert_eq!(acts(&reply)[1].rewrite, Some((json!("A darn card."), json!("A … card."))));
    assert_eq!(home.files_containing("4111222233334444"), [home.path("workspace/card.txt")]);
}

#[tokio::test]
async fn a_guard_holds_with_no_return_through_a_raised_signal_and_when_its_file_is_gone() {
    let forgetful = [("guard", "tool_call", "emit({ block: 'No.' })")];
    let indirect = [
        ("guard", "tool_call", "return emit({ raise: { type: 'check' } })"),
        ("judge", "check", "return emit({ block: 'No.' })"),
    ];
    for handlers in [&forgetful[..], &indirect] {
        let (_model, home, _driver) = with_handlers([], handlers).await;
        home.call("create_file", new_file("a", "x")).fails_with(": No.");
        std::fs::remove_file(home.path("scripts/guard.js")).unwrap();
        home.call("create_file", new_file("a", "x")).fails_with("is gone");
        std::fs::remove_dir_all(home.path("scripts")).unwrap();
        home.call("create_file", new_file("a", "x")).fails_with("is gone");
        home.run(&["scripts", "remove", "guard"]).success();
        home.call("create_file", new_file("a", "x")).success();
    }
}

#[tokio::test]
async fn a_cycle_of_raised_signals_is_bounded() {
    let handlers = [
        ("ping", "user_message pong", "return emit({ raise: { type: 'ping' } })"),
        ("pong", "ping", "return emit({ raise: { type: 'pong' } })"),
    ];
    let (_model, _home, mut driver) = with_handlers([Reply::text("Hello.")], &handlers).await;
    driver.send("Hi").await;
    let reply = driver.reply().await;
    assert!(
        reply.text() == "Hello."
            && acts(&reply).len() == 17
            && acts(&reply)[16].error.as_ref().unwrap().contains("cycle")
    );
}

#[tokio::test]
async fn a_failing_handler_is_reported_and_blocks_only_tool_calls() {
    let code = json!({ "expression": "1" });
    for (handler, edit, words) in [
        ("null.x", "", "TypeError"),
        ("await new Promise(() => {})", "", "never settle"),
        ("return 7", "", "must return skip()"),
        ("return skip()", "// edited", "needs a review"),
    ] {
        let script = [Reply::call("calculator", Value::clone(&code)), Reply::text("Sorry.")];
        let (model, home, mut driver) =
            with_handlers(script, &[("guard", "user_message tool_call reply", handler)]).await;
        home.write("scripts/guard.js", home.read("scripts/guard.js") + edit);
        driver.send("Sum").await;
        let reply = driver.reply().await;
        assert_eq!(
            (reply.status, states(&reply), reply.text().as_str()),
            (Status::Done, vec![CallState::Denied], "Sorry."),
            "{handler}"
        );
        assert!(
            acts(&reply).len() == 3
                && acts(&reply).iter().all(|act| act.error.as_ref().unwrap().contains(words)),
            "{reply:#?}"
        );
        assert!(model.heard("tool")[0].contains("Blocked by the handler guard"));
    }
}
