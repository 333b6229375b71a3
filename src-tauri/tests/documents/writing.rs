//! `create_file` for Word, PDF and Excel.

use errand_testkit::{Home, Reply, ScriptedModel};
use serde_json::json;

use super::{assert_holds, convert, create, outside, read};
use crate::driver::{Driver, approvals};

fn report() -> String {
    let rows = String::from_iter((1..=80).map(|row| format!("| Item {row} | {row}.50 |\n")));
    format!(
        "# Report\n\nQuay 4\nTromsø\n\nFish & <chips>,\u{ffff} **Привет**, Αθήνα, [the map](https://quay.test/?a=1&b=2).\n\n\
         שלום עולם 2026 טוב\n\nالسلام عليكم\n\n3. Third\n4. Fourth\n   - Nested\n\n| What | Cost |\n|---|---|\n{rows}\nThe end."
    )
}

#[test]
fn other_programs_read_our_word_and_pdf_files() {
    let home = Home::default();
    create(&home, "word.docx", &report());
    create(&home, "own.pdf", &report());
    convert(&home, "word.docx", "pdf");
    for file in ["word.pdf", "own.pdf"] {
        let text = outside(&home, "pdftotext", &["-layout", file, "-"]);
        let pages = Vec::from_iter(
            text.split_terminator('\x0c')
                .map(|page| Vec::from_iter(page.split_whitespace()).join(" ")),
        );
        assert_holds(&text, &["Quay 4\nTromsø\n"]);
        assert_holds(
            &pages[0],
            &["Fish & <chips>, Привет, Αθήνα, the map.", "שלום", "3. Third 4. Fourth • Nested"],
        );
        (1..=80).for_each(|row| assert_holds(&pages.join(" "), &[&format!("Item {row} {row}.50")]));
        assert!(pages.len() > 2 && pages[1].starts_with("What Cost"), "{file}: {pages:?}");
        assert!(
            pages[1].ends_with(" 2")
                || pages[1].replace(' ', "").ends_with(&format!("2/{}", pages.len())),
            "{}",
            pages[1]
        );
        assert_holds(&outside(&home, "pdfinfo", &["-url", file]), &["https://quay.test/?a=1&b=2"]);
    }
    for file in ["word.pdf", "own.pdf"] {
        assert_holds(
            &read(&home, file),
            &["שלום עולם 2026 טוב", "السلام عليكم", "| Item 80 | 80.50 |"],
        );
    }
    convert(&home, "word.docx", "html");
    assert_holds(&home.read("workspace/word.html"), &["<h1", "<ol start=\"3\"", "<table"]);
}

#[test]
fn a_workbook_has_typed_cells_and_runs_no_formula_unasked() {
    let home = Home::default();
    let content =
        "Day;Cost;Zip;Note\n04.03.2026;1.200,50 €;01234;=1+1\n05.03.2026;2,00 €;10115;=B2+B3\n";
    assert_holds(&create(&home, "text.xlsx", content), &["kept as text"]);
    home.call("create_file", json!({ "path": "live.xlsx", "content": content, "formulas": true }))
        .success();
    create(&home, "two.xlsx", "## Costs\n\n| A | B |\n|---|---|\n| x | 5% |\n\nA remark.");
    for name in ["text", "live", "two"] {
        convert(&home, &format!("{name}.xlsx"), "fods");
    }
    let sheet = |name: &str| home.read(format!("workspace/{name}.fods"));
    assert_holds(
        &sheet("text"),
        &[
            "date-value=\"2026-03-04\"",
            "office:value=\"1200.5\"",
            ">01234<",
            ">=1+1<",
            "1,200.50 €",
        ],
    );
    assert_holds(&read(&home, "live.xlsx"), &["| =B2+B3 |", "no value for 2 formulas"]);
    assert!(!sheet("text").contains("table:formula"));
    assert_holds(&sheet("live"), &["table:formula", "office:value=\"1202.5\""]);
    assert_holds(
        &sheet("two"),
        &["table:name=\"Costs\"", "office:value=\"0.05\"", "table:name=\"Notes\"", "A remark."],
    );
}

#[test]
fn a_workbook_changes_nothing_that_only_looks_like_a_number_or_like_markdown() {
    let home = Home::default();
    create(
        &home,
        "a.xlsx",
        "| Phone | Sum | Share |\n|---|---|---|\n| +49 171 234 567 | 5*3*2 | 5% |\n| | =B2*C2*D2 | 0.5 |",
    );
    assert_holds(
        &read(&home, "a.xlsx"),
        &["| +49 171 234 567 | 5*3*2 | 0.05 |", "| =B2*C2*D2 | 0.5 |"],
    );
    create(&home, "b.xlsx", "Costs\nWhat,Cost\nTea,1.50\nCake,2.00");
    assert_holds(&read(&home, "b.xlsx"), &["| Costs |", "| Tea | 1.5 |"]);
}

#[test]
fn what_cannot_be_written_is_refused_whole() {
    let home = Home::default();
    home.call("create_file", json!({ "path": "a.pdf", "content": "\u{10fffd}" }))
        .fails_with("No font");
    create(&home, "a.docx", "Hello");
    home.call("append_to_file", json!({ "path": "a.docx", "text": "more" }))
        .fails_with("can't be edited in place");
    home.call("create_file", json!({ "path": "a.docx", "content": "again" }))
        .fails_with("already exists");
    assert_eq!(home.path("workspace").read_dir().unwrap().count(), 1);
}

#[tokio::test]
async fn approval_shows_the_document_and_undo_removes_it() {
    let call =
        Reply::call("create_file", json!({ "path": "a.xlsx", "content": "What,Cost\nTea,3" }));
    let model = ScriptedModel::start([call, Reply::text("Made.")]);
    let home = Home::with_model(&model);
    let mut driver = Driver::new(&home);
    driver.send("Make it").await;
    let (chat, question) = driver.question().await;
    assert_holds(&json!(approvals(&question)).to_string(), &[r#""markdown":"#, "| Tea | 3 |"]);
    driver.answer(chat.clone(), question, &[errand_agent::Decision::Once]).await;
    driver.reply().await;
    assert!(home.path("workspace/a.xlsx").exists());
    home.run(&["undo", "--chat", &chat]).success();
    assert!(!home.path("workspace/a.xlsx").exists());
}
