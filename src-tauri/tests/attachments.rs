//! Files sent with a message.

use errand_testkit::{Home, Reply, ScriptedModel};

use crate::driver::{utf16, word_file, zipped};

const PICTURE: &[u8] = b"\x89PNG\r\n\x1a\nnot much of one";

/// One page with these drawing commands.
fn pdf(page: &str, trailer: &str) -> Vec<u8> {
    let objects = [
        "<</Type/Catalog/Pages 2 0 R>>".to_owned(),
        "<</Type/Pages/Kids[3 0 R]/Count 1>>".to_owned(),
        "<</Type/Page/Parent 2 0 R/MediaBox[0 0 200 200]/Contents 4 0 R/Resources<</Font<</F 5 0 R>>/XObject<</Itself 4 0 R>>>>>>".to_owned(),
        format!("<</Length {}>>\nstream\n{page}\nendstream", page.len()),
        "<</Type/Font/Subtype/Type1/BaseFont/Helvetica>>".to_owned(),
        format!("<</Filter/Standard/V 1/R 2/P -4/O({0})/U({0})>>", "x".repeat(32)),
    ];
    let (mut file, mut table) =
        ("%PDF-1.4\n".to_owned(), "xref\n0 7\n0000000000 65535 f \n".to_owned());
    for (number, object) in (1..).zip(objects) {
        table += &format!("{:010} 00000 n \n", file.len());
        file += &format!("{number} 0 obj\n{object}\nendobj\n");
    }
    format!(
        "{file}{table}trailer\n<</Size 7/Root 1 0 R{trailer}>>\nstartxref\n{}\n%%EOF",
        file.len()
    )
    .into()
}

#[test]
fn each_kind_reaches_the_model_and_stays_with_the_chat() {
    let model = ScriptedModel::start([Reply::text("Read."), Reply::text("Still here.")]);
    let home = Home::with_model(&model);
    let cell = |text: &str| format!("<w:tc><w:p><w:r><w:t>{text}</w:t></w:r></w:p></w:tc>");
    let word = format!(
        "<w:p><w:r><w:t>Fish &amp; chips, 1</w:t><w:noBreakHyphen/><w:t>2</w:t></w:r></w:p><w:tbl><w:tr>{}{}</w:tr></w:tbl>",
        cell("a"),
        cell("b")
    );
    let files = [
        ("main.rs", format!("// {}", ScriptedModel::KEY).into_bytes()),
        ("table.CSV", utf16("\u{feff}by;år\r\nTromsø;1")),
        (
            "report.pdf",
            [b"\r\n".into(), pdf("BT /F 12 Tf 10 100 Td (High tide at noon) Tj ET", "")].concat(),
        ),
        ("old.txt", b"\xcf\xf0\xe8\xe2\xe5\xf2, \xea\xe0\xea \xe4\xe5\xeb\xe0?".into()),
        ("letter.docx", word_file(&word)),
        ("misnamed.txt", PICTURE.to_vec()),
    ];
    files.iter().for_each(|(name, bytes)| home.write(home.user_path(name), bytes));
    home.run(&Vec::from_iter(
        ["ask", "Look"].into_iter().chain(files.iter().flat_map(|(name, _)| ["--attach", name])),
    ))
    .success();
    files.iter().for_each(|(name, _)| std::fs::remove_file(home.user_path(name)).unwrap());
    home.run(&["ask", "And now?", "--chat", home.last_chat()["id"].as_str().unwrap()]).success();

    let content = model.requests()[1]["messages"][1]["content"].clone();
    assert_eq!(
        content[0]["text"],
        "Attached file main.rs:\n// [key]\n\nAttached file table.CSV:\nby;år\r\nTromsø;1\n\nAttached file report.pdf:\n[Page 1]\n\nHigh tide at noon\n\n\
         Attached file old.txt (read as windows-1251, which is a guess):\nПривет, как дела?\n\nAttached file letter.docx:\nFish & chips, 1‑2\n\n| a | b |\n| --- | --- |\n\nAttached image misnamed.txt.\n\nLook"
    );
    assert!(
        content[1]["image_url"]["url"].as_str().unwrap().starts_with("data:image/png;base64,iVBOR")
    );
}

#[test]
fn a_file_that_cannot_be_used_is_refused_before_anything_is_sent() {
    let model = ScriptedModel::start([]);
    let home = Home::with_model(&model);
    for (bytes, words) in [
        (vec![b'a'; (25 << 20) + 1], "too large: the limit for a file is 25 MiB"),
        ([PICTURE, &vec![0; 10 << 20]].concat(), "the limit for an image is 10 MiB"),
        (pdf("BT /F 12 Tf (Secret words) Tj ET", "/Encrypt 6 0 R/ID[(a)(a)]"), "is encrypted"),
        ([&b"\xd0\xcf\x11\xe0"[..], &utf16("EncryptedPackage")].concat(), "is encrypted"),
        (b"\xd0\xcf\x11\xe0 an old letter".to_vec(), "is damaged"),
        (b"%PDF-1.4 and no more".to_vec(), "is damaged"),
        (zipped("a.txt", "a"), "of a kind that Errand can't read"),
        (b"\x7fELF\x02\x01\x01\0\0\0\0\0\0\x03".to_vec(), "of a kind that Errand can't read"),
        (Vec::new(), "has no text"),
    ] {
        home.write(home.user_path("file"), bytes);
        home.run(&["ask", "Look", "--attach", "file"]).fails_with(words);
    }
    home.run(&["ask", "Look", "--attach", "."]).fails_with("is a folder");
    assert!(model.requests().is_empty() && home.json(&["history", "list"])[0].is_null());
}

#[test]
fn a_page_with_no_words_is_attached_as_a_picture() {
    let model = ScriptedModel::start([Reply::text("Seen."), Reply::text("Seen.")]);
    let home = Home::with_model(&model);
    // The second draws itself without end.
    for drawing in ["0 0 200 200 re f", "/Itself Do"] {
        home.write(home.user_path("a.pdf"), pdf(drawing, ""));
        home.run(&["ask", "Look", "--attach", "a.pdf"]).success();
        let content = &model.take_requests()[0]["messages"][1]["content"];
        assert_eq!(content[0]["text"], "Attached image a.pdf, page 1.\n\nLook");
        assert!(content[1]["image_url"]["url"].as_str().unwrap().starts_with("data:image/jpeg"));
    }
}

#[test]
fn a_forms_values_stand_beside_their_labels() {
    let home = Home::default();
    let fields = "/Annots[<</Subtype/Widget/FT/Tx/T(Town)/V<FEFF014100F30064017A>/Rect[60 95 150 112]>>\
        <</Subtype/Widget/Parent<</FT/Btn>>/AS/Yes/Rect[60 45 70 62]>>]/Contents";
    let form = pdf("BT /F 12 Tf 10 50 Td (Agreed) Tj 0 50 Td (Town) Tj ET", "");
    home.write("workspace/a.pdf", String::from_utf8(form).unwrap().replace("/Contents", fields));
    let text = home.call("read_file", serde_json::json!({ "path": "a.pdf" })).success();
    assert_eq!(text, "[Page 1]\n\nTown [Town: Łódź]\n\nAgreed [x]\n");
}

#[test]
fn a_pdfs_table_is_read_in_rows_however_it_was_drawn() {
    let cell =
        |x: u32, row: u32, text: String| format!("1 0 0 1 {x} {} Tm ({text}) Tj ", 180 - 20 * row);
    let column =
        |x: u32| String::from_iter((1..=6).map(|row| cell(x, row, format!("{}", x + row))));
    let by_column = format!("BT /F 10 Tf {}{} ET", column(10), column(100));
    let turned = format!("0 1 -1 0 200 0 cm {by_column}");
    let spaced = "BT /F 10 Tf 30 Tc 10 100 Td (30) Tj 0 -14 Td (45) Tj ET".to_owned();
    let home = Home::default();
    for (drawing, rows) in [
        (by_column, "| 12 | 102 |\n| 13 |"),
        (turned, "| 12 | 102 |\n| 13 |"),
        (spaced, "| 4 | 5 |"),
    ] {
        home.write("workspace/a.pdf", pdf(&drawing, ""));
        let text = home.call("read_file", serde_json::json!({ "path": "a.pdf" })).success();
        assert!(text.contains(rows), "{drawing}: {text}");
    }
}
