//! Four whole errands through `errand ask`, with a scripted model.

use errand_testkit::{Home, Reply, ScriptedModel};
use serde_json::json;

use super::{PAGE_BREAK, assert_holds, convert, create, outside};
use crate::driver::offered;

#[test]
fn the_end_of_a_lease_is_found_with_a_link_to_its_page() {
    let model = ScriptedModel::start([
        Reply::call("search_files", json!({ "query": "lease end notice" })),
        Reply::call("read_file", json!({ "path": "papers/flat.pdf", "pages": "2" })),
        Reply::text("Done."),
    ]);
    let home = Home::with_model(&model);
    create(
        &home,
        "papers/flat.pdf",
        &["# Lease", "The lease ends on 31 May 2027, with two months' notice."].join(PAGE_BREAK),
    );
    create(&home, "papers/gym.pdf", "Membership ends with one month's notice.");
    home.run(&["ask", "When does my lease end, and what notice must I give?"]).success();
    for told in model.heard("tool") {
        assert_holds(&told, &["31 May 2027", "[flat.pdf, page 2](papers/flat.pdf#page=2)"]);
        assert!(!told.contains("gym"));
    }
    assert!(!offered(&model.requests()[2]).contains(&"query_table"));
}

#[test]
fn a_bank_export_is_totalled_to_the_cent_charted_and_saved() {
    let (mut export, mut totals) =
        ("Account;42\n\nDate;Category;Amount\n".to_owned(), [[0_u64; 2]; 12]);
    for row in 0..20_000 {
        let (month, kind, cents) = (row % 12, row / 12 % 2, row as u64 * 7_919 % 99_991);
        export += &format!(
            "{:02}.{:02}.2026;{};-{},{:02} €\n",
            row % 28 + 1,
            month + 1,
            ["Food", "Rent"][kind],
            cents / 100,
            cents % 100
        );
        totals[month][kind] += cents;
    }
    let sql = "SELECT strftime('%Y-%m', date) AS month, category, -sum(amount) AS spent FROM data GROUP BY 1, 2";
    let model = ScriptedModel::start([
        Reply::call("read_file", json!({ "path": "bank.csv" })),
        Reply::call("query_table", json!({ "path": "bank.csv", "sql": sql }))
            .and_call("show_chart", json!({ "kind": "bar", "path": "bank.csv", "sql": sql })),
    ]);
    model.answer_with(|request| {
        let told = Vec::from_iter(
            request["messages"].as_array()?.iter().filter(|it| it["role"] == "tool"),
        );
        let table = told.get(1)?["content"].as_str()?.split("\n\n").next()?;
        let save = Reply::call("create_file", json!({ "path": "totals.xlsx", "content": table }));
        Some(if told.len() == 3 { save } else { Reply::text("Done.") })
    });
    let home = Home::with_model(&model);
    home.write("workspace/bank.csv", export);
    home.run(&["ask", "Total this bank export by month and category", "--yes"]).success();

    let is_offered = |request: usize| offered(&model.requests()[request]).contains(&"query_table");
    assert_eq!((is_offered(0), is_offered(1)), (false, true));
    convert(&home, "totals.xlsx", "csv");
    let saved = home.read("workspace/totals.csv");
    for (month, cents) in (1..).zip(totals) {
        let line =
            |kind: usize, name| format!("2026-{month:02},{name},{}\n", cents[kind] as f64 / 100.0);
        assert_holds(&saved, &[&line(0, "Food"), &line(1, "Rent")]);
    }
    assert_holds(&model.heard("tool")[2], &["| month | Food | Rent |", "from 20000 rows"]);
}

#[test]
fn notes_become_a_letter_in_two_formats() {
    let letter = |path: &str| json!({ "path": path, "content": "Dear Sir or Madam,\n\nThe tap **still** drips." });
    let model = ScriptedModel::start([
        Reply::call("create_file", letter("a.docx")).and_call("create_file", letter("letter.pdf")),
        Reply::text("Done."),
    ]);
    let home = Home::with_model(&model);
    home.run(&["ask", "Turn these notes into a letter, as Word and as PDF", "--yes"]).success();
    convert(&home, "a.docx", "pdf");
    for file in ["a.pdf", "letter.pdf"] {
        assert_holds(
            &outside(&home, "pdftotext", &[file, "-"]),
            &["Dear Sir or Madam,", "The tap still drips."],
        );
    }
}

#[test]
fn a_receipt_is_shown_to_a_model_that_sees_and_named_as_unseen_to_one_that_does_not() {
    let look = || Reply::call("read_file", json!({ "path": "receipt.png" }));
    let refusal = Reply::error(
        400,
        json!({ "error": { "message": "This model does not support image input." } }),
    );
    let model = ScriptedModel::start([
        look(),
        Reply::text("23.80"),
        look(),
        refusal,
        Reply::text("I can't."),
    ]);
    let home = Home::with_model(&model);
    create(&home, "a.pdf", "# TOTAL 23.80");
    outside(&home, "pdftoppm", &["-png", "-singlefile", "-r", "50", "a.pdf", "receipt"]);
    home.run(&["ask", "What does this receipt say?"]).success();
    assert_holds(&model.take_requests()[1].to_string(), &["data:image/png;base64,"]);

    home.run(&["ask", "What does this receipt say?"]).success();
    let last = model.requests()[2].to_string();
    assert!(last.contains("You can't see the pictures") && !last.contains("base64"), "{last}");
    assert_holds(&home.last_chat().to_string(), &["can't see images"]);
}
