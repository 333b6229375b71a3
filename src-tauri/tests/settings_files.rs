//! `settings.toml` as people type it.

use errand_testkit::{Home, Reply, ScriptedModel};
use serde_json::json;

use crate::driver::Driver;

#[tokio::test]
async fn any_letter_case_is_taken_and_an_unknown_key_only_warns() {
    let model = ScriptedModel::start([Reply::text("Hello.")]);
    let home = Home::with_model(&model);
    home.write(
        "settings.toml",
        "units = 'Imperial'\nTheme = 'DARK'\ncolour = 'red'\n[retry]\ntims = 3\n",
    );
    let run = home.run(&["ask", "Hi"]);
    assert!(run.stderr.contains("`colour`, `retry.tims`"), "{run:?}");
    assert_eq!(run.success(), "Hello.\n");

    let app = Driver::new(&home).app;
    app.set_home_location("Oslo".into()).await.unwrap();
    let (status, preferences) = (app.status().await.unwrap(), app.preferences().await.unwrap());
    assert_eq!(
        json!([preferences.units, status.theme, status.warning.is_some()]),
        json!(["imperial", "dark", true])
    );
    assert!(home.read("settings.toml").contains("colour = 'red'"));
}
