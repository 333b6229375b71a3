//! A restore loses no chat, weakens no guard and repeats no run.

use errand_agent::{Effect, Subject};
use errand_problem::Code;
use errand_testkit::Home;
use serde_json::{Value, json};

use crate::driver::{Driver, exported_chat, import};

fn chat_count(home: &Home) -> usize {
    home.json(&["history", "list"]).as_array().unwrap().len()
}

fn guard(name: &str, word: &str) -> Value {
    let code = format!(
        "return signal.arguments.expression === '{word}' ? emit({{ block: 'No.' }}) : skip()"
    );
    json!({ "name": name, "on": ["tool_call"], "code": code })
}

async fn is_blocked(driver: &Driver, expression: &str) -> bool {
    let arguments = json!({ "expression": expression }).to_string();
    driver.app.call_tool("calculator".into(), arguments).await.unwrap().is_error
}

#[tokio::test]
async fn the_history_that_a_kill_left_can_be_gone_back_to_whole() {
    let home = Home::default();
    import(&home, exported_chat("0", 100, &["Hi"]).to_string());
    let app = Driver::new(&home).app;
    let backup = app.back_up().await.unwrap();
    for number in 1..5 {
        import(&home, exported_chat(&number.to_string(), 100 + number, &["Hi"]).to_string());
    }
    // As a kill leaves them, with the latest chats in the log alone.
    let files = ["", "-wal"]
        .map(|end| (end, std::fs::read(home.path(&format!("history.db{end}"))).unwrap()));
    drop(app);
    for (end, bytes) in files {
        home.write(format!("history.db{end}"), &bytes);
        home.write(format!("history.db.set-aside-20200101T000000.000Z{end}"), &bytes);
    }

    home.run(&["history", "restore", backup.to_str().unwrap()]).success();
    let listed = home.json(&["history", "backups"]);
    let asides = listed.as_array().unwrap().iter().filter(|backup| backup["reason"] == "set_aside");
    let restore = |aside: &Value| {
        home.run(&["history", "restore", aside["path"].as_str().unwrap()]).success();
        chat_count(&home)
    };
    assert_eq!((chat_count(&home), Vec::from_iter(asides.map(restore))), (1, vec![5, 5]));
}

#[tokio::test]
async fn backups_in_an_earlier_folder_stay_listed_and_a_missing_history_offers_them() {
    let home = Home::default();
    import(&home, exported_chat("One", 100, &["Hi"]).to_string());
    let Driver { app, desktop, .. } = Driver::new(&home);
    for folder in ["first", "second"] {
        *desktop.picks.lock().unwrap() = Some(home.user_path(folder));
        app.choose_backup_folder().await.unwrap();
        app.back_up().await.unwrap();
    }
    assert_eq!(app.list_backups().await.unwrap().backups.len(), 2);
    drop(app);

    std::fs::remove_file(home.path("history.db")).unwrap();
    assert_eq!(Driver::new(&home).app.list_chats().await.unwrap_err().code, Code::Damaged);
    home.run(&["history", "list"]).fails_with("The newest good backup is");
    home.run(&["history", "restore"]).success();
    assert_eq!(chat_count(&home), 1);
    assert_eq!(chat_count(&home.with("DATABASE_URL", "sqlite:///another.db")), 0);
}

#[tokio::test]
async fn scripts_and_denials_stay_as_they_are_and_those_that_differ_are_named() {
    let home = Home::default();
    let driver = Driver::new(&home);
    let step =
        json!({ "id": "count", "type": "transform", "code": "return ($.previous ?? 0) + 1" });
    let schedule = json!({ "every": "day", "at": "8:00" });
    driver.keep(json!({ "name": "daily", "steps": [step], "schedule": schedule }), false).await;
    driver.keep(guard("old_guard", "1"), false).await;
    let backup = driver.app.back_up().await.unwrap();

    let later = jiff::ZonedDateTime::now().date().tomorrow().unwrap().at(23, 0, 0, 0);
    driver.app.run_due_flows(later).await.unwrap();
    driver.app.remove_script("old_guard".into()).await.unwrap();
    driver.keep(guard("new_guard", "2"), false).await;
    driver.app.set_rule(Subject::Tool("delete_file".into()), Effect::Deny).await.unwrap();

    let report = driver.app.turns().restore_history(Some(backup)).await.unwrap();
    assert_eq!(
        report.scripts,
        [
            "The script new_guard is newer than the backup, and stays as it is.",
            "The script old_guard was deleted after the backup, and stays deleted."
        ]
    );
    assert_eq!((is_blocked(&driver, "1").await, is_blocked(&driver, "2").await), (false, true));
    driver.app.run_due_flows(later).await.unwrap();
    assert_eq!(driver.app.script_runs("daily".into()).await.unwrap().len(), 1);
    assert_eq!(driver.app.list_rules().await.unwrap()[0].effect, Effect::Deny);
}

#[tokio::test]
async fn after_damage_a_guard_that_the_backup_does_not_know_blocks_until_it_is_reviewed() {
    let home = Home::default();
    let driver = Driver::new(&home);
    let backup = driver.app.back_up().await.unwrap();
    driver.keep(guard("new_guard", "2"), false).await;
    driver.app.close().await;
    driver.app.turns().restore_history(None).await.unwrap();
    home.write("history.db", "damaged ".repeat(1_000));

    let report = driver.app.turns().restore_history(Some(backup)).await.unwrap();
    assert!(report.scripts[0].contains("new_guard guards tool calls"), "{report:?}");
    let driver = Driver::new(&home);
    assert!(is_blocked(&driver, "1").await);
    driver.keep(guard("new_guard", "2"), false).await;
    assert_eq!((is_blocked(&driver, "1").await, is_blocked(&driver, "2").await), (false, true));
}
