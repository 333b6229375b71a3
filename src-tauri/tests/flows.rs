//! Flows, by hand and on a schedule.

use errand_testkit::Home;
use jiff::civil::DateTime;
use serde_json::{Value, json};

use crate::driver::Driver;

fn report(schedule: Value) -> Value {
    let file = json!({ "path": ".", "filename": "report-{{ $.date }}", "extension": "txt", "content": "Run {{ $.steps.number }}" });
    let steps = json!([
        { "id": "number", "type": "transform", "code": "return ($.previous ?? 0) + 1" },
        { "id": "write", "type": "tool", "tool": "create_file", "args": file, "retry": 3 },
    ]);
    json!({ "name": "report", "steps": steps, "output": "$.steps.number", "schedule": schedule })
}

/// A minute before midnight, this many days from now.
fn day(days: usize) -> DateTime {
    let today = jiff::ZonedDateTime::now().date();
    std::iter::successors(Some(today), |day| day.tomorrow().ok())
        .nth(days)
        .unwrap()
        .at(23, 59, 0, 0)
}

#[tokio::test]
async fn steps_are_joined_by_references_and_templates() {
    let home = Home::default();
    let driver = Driver::new(&home);
    let sum = json!({ "id": "sum", "type": "tool", "tool": "calculator", "args": { "expression": "{{ $.item }} * 10 + {{$.index}}" } });
    let notify = |to: &str| json!([{ "id": to, "type": "notify", "to": to, "title": "Sums", "text": "{{ $.steps.sums[*].value }} {{ $.input.note }}" }]);
    let steps = json!([
        { "id": "sums", "type": "loop", "over": "$.input.numbers", "limit": 3, "steps": [sum] },
        { "id": "large", "type": "transform", "value": "$.steps.sums[?@.value > 20].value" },
        { "id": "shaky", "type": "tool", "tool": "calculator", "args": { "expression": "1 +* 2" }, "retry": 1, "optional": true },
        { "id": "tell", "type": "branch", "if": { "left": "$.steps.large", "op": "contains", "right": 21 }, "then": notify("desktop"), "else": notify("library") },
    ]);
    let schema = json!({ "type": "object", "properties": { "numbers": { "type": "array" }, "note": { "type": "string" } } });
    driver.keep(json!({ "name": "sums", "input_schema": schema, "steps": steps, "output": { "large": "$.steps.large", "shaky": "$.steps.shaky.value" } }), false).await;
    let run =
        async |input: Value| driver.app.call_tool("sums".into(), input.to_string()).await.unwrap();

    let result = run(json!({ "numbers": [1, 2, 3, 4], "note": "{{ $.date }}" })).await;
    assert_eq!(result.structured, Some(json!({ "large": [21, 32], "shaky": null })));
    assert_eq!(*driver.desktop.notifications.lock().unwrap(), ["Sums: 10, 21, 32 {{ $.date }}"]);
    let steps = Vec::from_iter(
        result
            .run
            .unwrap()
            .steps
            .into_iter()
            .map(|step| format!("{} {}/{}", step.id, step.done, step.begun)),
    );
    assert_eq!(steps, ["sums 1/1", "sum 3/3", "large 1/1", "shaky 0/2", "tell 1/1", "desktop 1/1"]);

    run(json!({ "numbers": [1] })).await;
    assert_eq!(driver.app.latest_results().await.unwrap()[0].text, "10 ");
    assert!(
        run(json!({ "numbers": ["*"] }))
            .await
            .to_text()
            .starts_with("The step `sum` failed: calculator failed")
    );
}

#[tokio::test]
async fn a_branch_goes_by_the_value_and_not_by_its_text() {
    let home = Home::default();
    let driver = Driver::new(&home);
    for (test, words) in [
        (json!("{{ $.steps.data.ok }}"), "no"),
        (json!({ "left": "$.steps.data.list.length", "op": ">", "right": 1 }), "yes"),
        (json!({ "left": "{{ $.steps.data.list[0] }}", "op": "==", "right": 1 }), "yes"),
        (
            json!({ "left": "$.steps.data.typo", "op": "<", "right": 5 }),
            "The step `pick` failed: there is nothing at $.steps.data.typo",
        ),
    ] {
        let side = |word: &str| json!([{ "id": word, "type": "transform", "value": word }]);
        let data =
            json!({ "id": "data", "type": "transform", "value": { "ok": false, "list": [1, 2] } });
        driver.keep(json!({ "name": "pick", "steps": [data, { "id": "pick", "type": "branch", "if": test, "then": side("yes"), "else": side("no") }] }), false).await;
        assert_eq!(
            driver.app.call_tool("pick".into(), "{}".into()).await.unwrap().to_text(),
            words
        );
    }
}

#[tokio::test]
async fn a_scheduled_report_runs_twice_unattended_and_leaves_two_dated_files() {
    let home = Home::default();
    Driver::new(&home).keep(report(json!({ "every": "day", "at": "8:00" })), true).await;
    assert!(
        home.json(&["scripts", "list"])[0]["next_run"].as_i64()
            > Some(jiff::Timestamp::now().as_millisecond())
    );
    // Two windows are open each time, and several days have been missed before the second.
    for now in [day(1), day(1), day(5), day(5)] {
        let (one, another) = (Driver::new(&home).app, Driver::new(&home).app);
        tokio::try_join!(one.run_due_flows(now), another.run_due_flows(now)).unwrap();
    }
    let files = [1, 5].map(|days| home.read(format!("workspace/report-{}.txt", day(days).date())));
    assert_eq!(
        (files, home.path("workspace").read_dir().unwrap().count()),
        (["Run 1".to_owned(), "Run 2".to_owned()], 2)
    );
    assert_eq!(home.json(&["scripts", "runs", "report"])[1]["was_unattended"], true);

    home.run(&["scripts", "pause", "report"]).success();
    Driver::new(&home).app.run_due_flows(day(9)).await.unwrap();
    assert!(
        home.json(&["scripts", "runs", "report"])[2].is_null()
            && home.json(&["scripts", "list"])[0]["next_run"].is_null()
    );
}

#[tokio::test]
async fn a_weekly_flow_waits_for_its_day_and_tells_of_a_call_that_nobody_could_approve() {
    let home = Home::default();
    let driver = Driver::new(&home);
    driver
        .keep(report(json!({ "every": day(3).strftime("%A").to_string(), "at": "08:00" })), false)
        .await;
    driver.app.run_due_flows(day(2)).await.unwrap();
    assert!(driver.desktop.notifications.lock().unwrap().is_empty());
    driver.app.run_due_flows(day(3)).await.unwrap();
    let told = driver.desktop.notifications.lock().unwrap().clone();
    assert!(
        matches!(&told[..], [text] if text.starts_with("The flow report failed: The step `write` failed") && text.contains("nobody is there")),
        "{told:?}"
    );
    assert!(driver.app.latest_results().await.unwrap()[0].is_failure);
    assert_eq!(
        driver.app.script_runs("report".into()).await.unwrap()[0].record.calls,
        1,
        "a denial is not retried"
    );
}

#[tokio::test]
async fn a_scheduled_run_that_was_blocked_is_among_the_runs() {
    let home = Home::default();
    let driver = Driver::new(&home);
    driver.keep(report(json!({ "every": "day", "at": "8:00" })), true).await;
    driver.keep(json!({ "name": "guard", "on": ["tool_call"], "code": "return emit({ block: 'Not today.' })" }), false).await;
    driver.app.run_due_flows(day(1)).await.unwrap();
    let runs = driver.app.script_runs("report".into()).await.unwrap();
    assert!(
        matches!(&runs[..], [run] if !run.succeeded && run.summary.contains("Not today.")),
        "{runs:?}"
    );
}

#[tokio::test]
async fn a_review_knows_what_was_allowed_and_an_edit_leaves_a_script_off() {
    let home = Home::default();
    let driver = Driver::new(&home);
    driver.keep(report(Value::Null), true).await;
    driver.app.set_script_enabled("report".into(), false).await.unwrap();
    let mut script = json!(driver.app.list_scripts().await.unwrap()[0].script);
    assert!(driver.app.review_script(script.clone()).await.unwrap().is_unasked);
    script["output"] = "$.steps.write".into();
    assert!(!driver.app.review_script(script.clone()).await.unwrap().is_unasked);
    driver.keep(script, false).await;
    assert!(!driver.app.list_scripts().await.unwrap()[0].is_enabled);
}
