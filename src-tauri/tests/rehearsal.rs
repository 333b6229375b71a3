//! Changes that are held back, so that they share one approval.

use errand_agent::{CallState, Decision};
use errand_testkit::{Home, Reply, ScriptedModel, native};
use serde_json::json;

use crate::driver::{Driver, new_file, plan, states, workspace};

fn running(code: &str) -> (ScriptedModel, Home) {
    let model = ScriptedModel::start([
        Reply::call("run_code", json!({ "code": code })),
        Reply::text("Done."),
    ]);
    let home = Home::with_model(&model);
    home.write("settings.toml", "scripts.trust = 'unasked'");
    home.write("workspace/a.txt", "one");
    home.write("workspace/b.txt", "two");
    (model, home)
}

const BUSY_SCRIPT: &str = "
    await tools.create_file({path: 'new/n.csv', content: 'x\\n1'});
    await tools.append_to_file({path: 'new/n.csv', text: '2'});
    await tools.organize_files({operations: [{action: 'move', path: 'a.txt', to: 'new/'}]});
    await tools.replace_in_file({path: 'new/a.txt', old_text: 'one', new_text: 'uno'});
    await tools.delete_file({path: 'b.txt'});
    await tools.create_file({path: 'scratch.txt', content: 'x'});
    await tools.delete_file({path: 'scratch.txt'});
    return [
        (await tools.list_files({recursive: true})).entries.map(e => `${e.name}:${e.size}`).join(),
        (await tools.read_file({path: 'new/a'})).text,
        (await tools.search_files({query: 'uno'})).matches[0].name,
        (await tools.query_table({path: 'new/n.csv', sql: 'select sum(x) from data'})).rows[0][0],
        await tools.read_file({path: 'b.txt'}).catch(() => 'gone'),
    ].join(' ');";

#[tokio::test]
async fn a_script_sees_its_own_changes_and_they_are_approved_and_undone_once() {
    let (model, home) = running(BUSY_SCRIPT);
    let (before, mut driver) = (workspace(&home), Driver::new(&home));
    let chat = driver.send("Go").await;
    let (_, question) = driver.question().await;
    assert_eq!(workspace(&home), before);
    let rows = &crate::driver::approvals(&question)[0].preview.as_ref().unwrap().rows;
    assert_eq!(
        Vec::from_iter(rows.iter().map(ToString::to_string)),
        ["create new/n.csv", "move a.txt → new/a.txt", "edit new/a.txt", "delete b.txt"]
            .map(native)
    );
    assert!(rows[2].diff.as_ref().unwrap().contains("-one\n+uno"));
    driver.answer(chat.clone(), question, &[Decision::Once]).await;
    let reply = driver.reply().await;

    let after = "new/a.txt=uno new/n.csv=x\n1\n2";
    assert_eq!(workspace(&home), after);
    let told = model.heard("tool").concat();
    assert!(
        told.starts_with(&native("new:null,new/a.txt:3,new/n.csv:5 uno new/a.txt 3 gone")),
        "{told}"
    );
    assert_eq!(driver.app.files().undo_reply(chat.clone(), reply.id).await.unwrap().left, []);
    assert_eq!(workspace(&home), before);
    assert_eq!(driver.app.files().redo_reply(chat, reply.id).await.unwrap().left, []);
    assert_eq!(workspace(&home), after);
    assert_eq!(home.path("cache/rehearsals").read_dir().unwrap().count(), 0);
}

#[tokio::test]
async fn nothing_is_made_of_a_script_that_fails_is_declined_or_is_out_of_date() {
    for (code, answer, words) in [
        (
            "await tools.delete_file({path: 'b.txt'}); throw new Error('no')",
            None,
            "None of its changes",
        ),
        (BUSY_SCRIPT, Some(Decision::Deny), "None of the script's changes"),
        (BUSY_SCRIPT, Some(Decision::Once), "another program has changed"),
    ] {
        let (model, home) = running(code);
        let mut driver = Driver::new(&home);
        driver.send("Go").await;
        if let Some(answer) = answer {
            let (chat, question) = driver.question().await;
            home.write("workspace/a.txt", "one!");
            driver.answer(chat, question, &[answer]).await;
        }
        driver.reply().await;
        assert_eq!(workspace(&home).replace('!', ""), "a.txt=one b.txt=two");
        assert!(model.heard("tool").concat().contains(words), "{:?}", model.heard("tool"));
    }
}

#[tokio::test]
async fn what_was_previewed_is_applied_and_the_script_does_not_run_again() {
    let (_model, home) = running(
        "for (const n of [1, 2]) await tools.create_file({path: `${n}.txt`, content: `${Math.random()}`})",
    );
    let mut driver = Driver::new(&home);
    driver.send("Go").await;
    let preview = driver.allow_without(&[0]).await;
    driver.reply().await;
    assert!(
        preview.rows[1]
            .diff
            .as_ref()
            .unwrap()
            .contains(&format!("+{}", home.read("workspace/2.txt")))
    );
    assert!(home.path("workspace/2.txt").exists() && !home.path("workspace/1.txt").exists());
}

#[tokio::test]
async fn a_script_with_outside_effects_asks_call_by_call() {
    let write = |name| format!("await tools.create_file({{path: '{name}.txt', content: ''}});");
    for (call, first) in
        [("tools.a__record", "create_file"), ("tools[['a', 'record'].join('__')]", "apply_changes")]
    {
        let (_model, home) =
            running(&format!("{} await {call}({{text: 'x'}}); {}", write("x"), write("y")));
        home.set_servers(json!({ "a": home.awkward_server(&[]) }));
        let mut driver = Driver::new(&home);
        driver.send("Go").await;
        for name in [first, "a__record", "create_file"] {
            assert_eq!(driver.decide(&[Decision::Once]).await, [name]);
        }
        driver.reply().await;
        assert_eq!(workspace(&home), "a.txt=one b.txt=two x.txt= y.txt=");
    }
}

#[tokio::test]
async fn calls_in_one_reply_share_an_approval_though_each_builds_on_the_last() {
    let reply = || {
        Reply::call("create_file", new_file("n", "1"))
            .and_call("append_to_file", json!({ "path": "n.txt", "text": "2" }))
            .and_call("organize_files", plan("move n.txt d/"))
    };
    let model =
        ScriptedModel::start([reply(), Reply::text("Done."), reply(), Reply::text("Done.")]);
    let home = Home::with_model(&model);
    let mut driver = Driver::new(&home);
    driver.send("Go").await;
    driver.decide(&[Decision::Deny, Decision::Once, Decision::Once]).await;
    assert_eq!(
        states(&driver.reply().await),
        [CallState::Denied, CallState::Failed, CallState::Failed]
    );
    driver.send("Again").await;
    assert_eq!(driver.decide(&[Decision::Once; 3]).await.len(), 3);
    driver.reply().await;
    assert_eq!(workspace(&home), "d/n.txt=1\n2");
}
