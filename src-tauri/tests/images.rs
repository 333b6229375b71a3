//! A request carries only the images that fit, each scaled down once.

use std::io::Cursor;

use base64::Engine;
use base64::prelude::BASE64_STANDARD;
use errand_agent::{Attachment, Content, Message, Part, Role};
use errand_app::Draft;
use errand_store::Store;
use errand_testkit::{Home, Reply, ScriptedModel};
use image::{GrayImage, ImageFormat};
use serde_json::{Value, json};

use crate::driver::Driver;

fn with_image(bytes: &[u8]) -> Draft {
    let mut draft = Draft::from("Look".to_owned());
    draft.attachments.push(Attachment::image("a.png", "image/png", BASE64_STANDARD.encode(bytes)));
    draft
}

fn images(request: &Value) -> Vec<Vec<u8>> {
    let messages = request["messages"].as_array().unwrap().iter();
    let urls = messages.filter_map(|message| message["content"].as_array()).flatten();
    let data = urls.filter_map(|piece| piece["image_url"]["url"].as_str()?.split_once(','));
    data.map(|(_, data)| BASE64_STANDARD.decode(data).unwrap()).collect()
}

fn notices(reply: &Message) -> usize {
    reply.parts.iter().filter(|part| matches!(part, Part::Notice { .. })).count()
}

#[tokio::test]
async fn a_large_image_is_sent_scaled_down_and_stored_as_it_was() {
    let mut png = Vec::new();
    GrayImage::new(5_000, 600).write_to(&mut Cursor::new(&mut png), ImageFormat::Png).unwrap();
    let model = ScriptedModel::start(["One.", "Two."].map(Reply::text));
    let home = Home::with_model(&model);
    let mut driver = Driver::new(&home);
    let chat = driver.app.send_draft(None, with_image(&png)).await.unwrap();
    driver.reply().await;
    driver.send_in(&chat, "Thanks").await;
    driver.reply().await;

    let sent = images(&model.requests()[1]);
    let scaled = image::load_from_memory(&sent[0]).unwrap();
    assert_eq!(
        (scaled.width(), scaled.height(), &sent),
        (4_564, 547, &images(&model.requests()[0]))
    );
    assert_eq!(home.last_chat()["messages"][0]["parts"][0]["image"], BASE64_STANDARD.encode(png));
}

#[tokio::test]
async fn a_screenshot_that_is_light_is_sent_as_it_is() {
    let mut png = Vec::new();
    GrayImage::new(2_560, 1_440).write_to(&mut Cursor::new(&mut png), ImageFormat::Png).unwrap();
    let model = ScriptedModel::start([Reply::text("Seen.")]);
    let home = Home::with_model(&model);
    let mut driver = Driver::new(&home);
    driver.app.send_draft(None, with_image(&png)).await.unwrap();
    driver.reply().await;
    assert_eq!(images(&model.requests()[0]), [png]);
}

#[tokio::test]
async fn old_images_are_sent_only_while_they_fit_and_the_user_is_told_once() {
    let model = ScriptedModel::start(vec![Reply::text("Seen."); 6]);
    let home = Home::with_model(&model);
    let mut driver = Driver::new(&home);
    let (mut chat, mut told) = (None, 0);
    for number in 0..6 {
        chat =
            Some(driver.app.send_draft(chat, with_image(&vec![number; 1_000_000])).await.unwrap());
        told += notices(&driver.reply().await);
    }
    let last = model.requests().pop().unwrap();
    assert_eq!(
        (Vec::from_iter(images(&last).iter().map(|image| image[0])), told),
        (vec![2, 3, 4, 5], 1)
    );
}

#[tokio::test]
async fn a_body_that_was_too_large_is_not_sent_again() {
    let sum = Reply::call("calculator", json!({ "expression": "1 + 1" }));
    let model = ScriptedModel::start([
        Reply::text("One."),
        sum,
        Reply::text("Two."),
        Reply::text("Three."),
    ]);
    model
        .answer_with(|request| (images(request).len() > 1).then(|| Reply::error(413, "too large")));
    let home = Home::with_model(&model);
    let mut driver = Driver::new(&home);
    let mut chat = None;
    for number in 0..3 {
        chat = Some(driver.app.send_draft(chat, with_image(&[number; 9_000])).await.unwrap());
        driver.reply().await;
    }
    assert_eq!(
        Vec::from_iter(model.requests().iter().map(|request| images(request).len())),
        [1, 2, 1, 1, 1]
    );
}

#[tokio::test]
async fn a_model_that_refused_an_image_says_nothing_of_it_in_a_chat_that_has_none() {
    let refusal = Reply::error(400, json!({ "error": "This is not a multimodal model" }));
    let model = ScriptedModel::start([refusal, Reply::text("Blind."), Reply::text("Hello.")]);
    let home = Home::with_model(&model);
    let mut driver = Driver::new(&home);
    driver.app.send_draft(None, with_image(&[0; 10])).await.unwrap();
    assert_eq!(notices(&driver.reply().await), 1);
    driver.send("Hi").await;
    assert_eq!(notices(&driver.reply().await), 0);
}

#[test]
fn a_turn_reads_neither_a_tools_pictures_nor_what_a_summary_covers() {
    let call = json!({ "type": "tool_call", "id": "a", "round": 0, "name": "shot", "title": "Shot", "arguments": {}, "state": "done",
        "result": { "is_error": false, "content": [
            { "type": "text", "text": "Taken." },
            { "type": "image", "mime_type": "image/png", "data": "A".repeat(10_000) },
        ] } });
    let summary = json!({ "type": "summary", "text": "So far.", "until": [4, 0] });
    let reply =
        |parts: Value| Message::new(Role::Assistant, serde_json::from_value(parts).unwrap());
    let mut messages = [json!([call]), json!([call]), json!([call, summary]), json!([])]
        .map(|parts| [Message::user("Shoot"), reply(parts)])
        .concat();
    let home = Home::default();
    let store = Store::open(&home.user_path("history.db"), &home.user_path("backups")).unwrap();
    store.append(&store.lock("a").unwrap(), "A", None, &mut messages).unwrap();

    let context = store.context(messages[7].id, None).unwrap();
    assert_eq!(
        Vec::from_iter(context.iter().map(|message| message.parts.len())),
        [0, 0, 0, 1, 1, 2, 1]
    );
    let result = context[5].calls().next().unwrap().result.as_ref().unwrap();
    assert!(
        matches!(&result.content[..], [Content::Text { .. }, Content::Image { data, .. }] if data.is_empty())
    );
    assert_eq!(store.messages("a").unwrap(), messages);
}
