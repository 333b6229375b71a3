//! Each chat keeps its own model.

use errand_testkit::{Home, Reply, ScriptedModel};

use crate::driver::Driver;

#[tokio::test]
async fn a_chat_keeps_its_model_when_the_default_or_another_chats_changes() {
    let model = ScriptedModel::start([(); 6].map(|()| Reply::text("Yes.")));
    model.offer(&["first", "second", "third", "once"]);
    let home = Home::with_model(&model);
    let app = Driver::new(&home).app;
    let set_default = async |name: &str| {
        app.providers().set_default_model("nvidia".into(), Some(name.into())).await.unwrap()
    };
    let ask = |more: &[&str]| {
        home.run(&[&["ask", "Hi"], more].concat()).success();
        model.requests().pop().unwrap()["model"].take()
    };

    set_default("first").await;
    assert_eq!(ask(&[]), "first");
    let chat = home.last_chat()["id"].as_str().unwrap().to_owned();
    set_default("second").await;
    assert_eq!(ask(&["--chat", &chat]), "first");
    assert_eq!(ask(&["--chat", &chat, "--model", "once"]), "once");

    app.turns()
        .choose_chat_model(chat.clone(), "nvidia".into(), Some("third".into()))
        .await
        .unwrap();
    let options = serde_json::json!({ "chat": chat, "options": { "instructions": "Be brief." } });
    app.request("set_chat_options", options).await.unwrap();
    assert_eq!(ask(&["--chat", &chat]), "third");
    assert_eq!(ask(&[]), "second");
}
