//! `read_file`, attachments and `fetch_url` on each format.

use std::io::{Cursor, Write};

use base64::Engine;
use base64::prelude::BASE64_STANDARD;
use errand_testkit::{Home, Reply, ScriptedModel};
use image::{ImageEncoder, RgbImage};
use serde_json::json;

use super::{PAGE_BREAK, assert_holds, convert, create, outside, read, result, scan};
use crate::driver::{Driver, word_file};

const PAGE: &str = r#"<meta charset="utf-8"><h1>Harbour rules</h1><p>Moor at the <a href="https://quay.test/map">north quay</a>,
    not <s>the south</s>. Łódź, Αθήνα.</p><ul><li>Ropes</li><li>Fenders</li></ul>
    <table border="1"><tr><th>Boat</th><th>Length</th><th>Fee</th></tr><tr><td>Dinghy</td><td></td><td>4.50</td></tr>
    <tr><td>Yacht</td><td>12</td><td>19.00</td></tr></table>"#;

#[test]
fn a_text_keeps_its_headings_lists_tables_and_links_in_every_format() {
    let home = Home::default();
    home.write("workspace/rules.html", PAGE);
    outside(
        &home,
        "soffice",
        &["--headless", "--infilter=HTML (StarWriter)", "--convert-to", "odt", "rules.html"],
    );
    for format in ["html", "odt", "docx", "doc", "rtf", "epub", "pdf"] {
        if !matches!(format, "html" | "odt") {
            convert(&home, "rules.odt", format);
        }
        let text = read(&home, &format!("rules.{format}")).replace("**", "");
        let text = Vec::from_iter(text.split_whitespace()).join(" ");
        assert_holds(
            &text,
            &["Harbour rules", "[north quay](https://quay.test/map)", "Łódź, Αθήνα", "Ropes"],
        );
        assert_holds(&text, &["| Dinghy | | 4.50 |", "| Yacht | 12 | 19.00 |"]);
        // LibreOffice's own EPUB has only paragraphs, and a PDF only draws a line through words.
        if format != "epub" {
            assert_holds(&text, &["- Fenders"]);
            // Its RTF gives a heading no outline level.
            assert!(format == "rtf" || text.contains("# Harbour rules"), "{format}: {text}");
            assert!(format == "pdf" || text.contains("~~the south~~"), "{format}: {text}");
        }
    }
    assert_eq!(
        home.call("read_file", json!({ "path": "rules.html", "raw": true })).success().trim(),
        PAGE
    );
}

#[test]
fn words_notes_equations_and_changes_are_told_apart() {
    let home = Home::default();
    let math = |text: &str| format!("<m:r><m:t>{text}</m:t></m:r>");
    let body = format!(
        r#"<w:p><w:r><w:t>Rent is 900</w:t></w:r><w:r><w:footnoteReference w:id="2"/></w:r>
        <w:del><w:r><w:delText>deleted</w:delText></w:r></w:del><w:moveFrom><w:r><w:t>moved</w:t></w:r></w:moveFrom></w:p>
        <w:p><m:oMath><m:f><m:num><m:sSup><m:e>{}</m:e><m:sup>{}</m:sup></m:sSup></m:num><m:den><m:d><m:dPr><m:begChr m:val="["/>
        <m:endChr m:val="]"/></m:dPr><m:e><m:rad><m:e>{}</m:e></m:rad></m:e></m:d></m:den></m:f></m:oMath></w:p>"#,
        math("10"),
        math("-4"),
        math("2")
    );
    home.write("workspace/a.docx", word_file(&body));
    let text = read(&home, "a.docx").replace('\\', "");
    assert_holds(&text, &["Rent is 900[^2]", "(10^(-4))/([√(2)])"]);
    assert!(!text.contains("deleted") && !text.contains("moved"), "{text}");
}

#[test]
fn sheets_give_dates_and_the_values_of_formulas() {
    let home = Home::default();
    home.write("workspace/costs.csv", "Day,Cost,Twice\n2026-03-04,1.25,=B2*2\n");
    for format in ["xlsx", "xls", "ods"] {
        convert(&home, "costs.csv", format);
        assert_eq!(
            read(&home, &format!("costs.{format}")),
            "[Sheet: costs]\n\n| Day | Cost | Twice |\n|---|---|---|\n| 2026-03-04 | 1.25 | 2.5 |\n"
        );
    }
    home.call("read_file", json!({ "path": "costs.xlsx", "sheet": "May" }))
        .fails_with("its sheets: costs");
}

#[test]
fn pages_and_slides_are_marked_and_can_be_chosen() {
    let home = Home::default();
    create(&home, "a.pdf", &["Anchor", "Buoy", "Cleat"].join(PAGE_BREAK));
    outside(
        &home,
        "soffice",
        &["--headless", "--infilter=impress_pdf_import", "--convert-to", "pptx", "a.pdf"],
    );
    for (path, noun) in [("a.pdf", "Page"), ("a.pptx", "Slide")] {
        let text = home.call("read_file", json!({ "path": path, "pages": "2-" })).success();
        assert!(text.starts_with(&format!("[{noun} 2]")) && !text.contains("Anchor"), "{text}");
        assert_holds(&text, &["Buoy", &format!("[{noun} 3]"), "Cleat"]);
        home.call("read_file", json!({ "path": path, "pages": "4" })).fails_with("has only 3");
    }
}

#[test]
fn mail_is_decoded_and_lists_its_attachments() {
    let home = Home::default();
    home.write(
        "workspace/a.eml",
        "From: =?iso-8859-1?Q?Caf=E9?= <shop@quay.test>\r\nSubject: =?utf-8?B?UmVjaG51bmcg4oKs?=\r\n\
         Content-Type: multipart/mixed; boundary=b\r\n\r\n--b\r\nContent-Type: text/html; charset=iso-8859-1\r\n\
         Content-Transfer-Encoding: quoted-printable\r\n\r\n<p>Gr=FC=DFe, <a href=3D\"https://quay.test\">pay</a></p>\r\n--b\r\n\
         Content-Type: application/pdf\r\nContent-Disposition: attachment; filename=bill.pdf\r\n\r\n12345\r\n--b--\r\n",
    );
    let phrases = [
        "# Rechnung €",
        "From: Café <shop@quay.test>",
        "Grüße, [pay](https://quay.test)",
        "bill.pdf (5 bytes)",
    ];
    assert_holds(&read(&home, "a.eml"), &phrases);
}

#[test]
fn a_photo_is_turned_upright_and_a_scan_is_drawn() {
    let model = ScriptedModel::start([Reply::text("Seen.")]);
    let home = Home::with_model(&model);
    let mut photo = Vec::new();
    let mut encoder = image::codecs::jpeg::JpegEncoder::new(&mut photo);
    // Its one entry says that it lies on its side.
    encoder
        .set_exif_metadata(
            b"MM\0*\0\0\0\x08\0\x01\x01\x12\0\x03\0\0\0\x01\0\x06\0\0\0\0\0\0".into(),
        )
        .unwrap();
    encoder.encode_image(&RgbImage::new(40, 10)).unwrap();
    home.write("workspace/photo.jpg", photo);
    let picture = |path: &str| {
        let data =
            result(&home, "read_file", json!({ "path": path }))["content"][1]["data"].clone();
        image::load_from_memory(&BASE64_STANDARD.decode(data.as_str().unwrap()).unwrap())
            .unwrap()
            .into_luma8()
    };
    assert_eq!(picture("photo.jpg").dimensions(), (10, 40));

    create(&home, "a.pdf", "# TOTAL 23.80");
    scan(&home, "a.pdf", "receipt.pdf");
    assert_holds(&read(&home, "receipt.pdf"), &["Page 1 is scanned"]);
    let page = picture("receipt.pdf");
    let dark = page.iter().filter(|grey| **grey < 100).count();
    assert!(dark > 500 && dark < page.len() / 20, "{dark}");

    home.run(&["ask", "Look", "--attach", home.path("workspace/receipt.pdf").to_str().unwrap()])
        .success();
    assert_holds(
        &model.requests()[0].to_string(),
        &["receipt.pdf, page 1", "data:image/jpeg;base64,"],
    );
}

#[test]
fn a_file_that_cannot_be_read_says_why() {
    let home = Home::default();
    create(&home, "a.docx", "Secret");
    convert(
        &home,
        "a.docx",
        r#"pdf:writer_pdf_Export:{"EncryptFile":{"type":"boolean","value":"true"},"DocumentOpenPassword":{"type":"string","value":"x"}}"#,
    );
    let whole = std::fs::read(home.path("workspace/a.docx")).unwrap();
    home.write("workspace/half.docx", &whole[..whole.len() / 2]);
    home.write("workspace/photo.heic", b"\0\0\0\x18ftypheic\0\0\0\0mif1heic");
    let mut archive = zip::ZipWriter::new(Cursor::new(Vec::new()));
    archive.start_file("word/document.xml", zip::write::SimpleFileOptions::default()).unwrap();
    archive.write_all(b"<a/>").unwrap();
    let mut huge = archive.finish().unwrap().into_inner();
    // The directory says that the part unpacks to 1 GiB.
    let entry = huge.windows(4).position(|mark| mark == b"PK\x01\x02").unwrap();
    huge[entry + 24..entry + 28].copy_from_slice(&(1_u32 << 30).to_le_bytes());
    home.write("workspace/huge.docx", huge);
    for (path, words) in [
        ("a.pdf", "protected by a password"),
        ("half.docx", "is damaged"),
        ("photo.heic", "Save it as JPEG"),
        ("huge.docx", "unpacked size is 512 MiB"),
    ] {
        home.call("read_file", json!({ "path": path })).fails_with(words);
    }
}

#[tokio::test]
async fn a_script_reads_all_of_a_sheet_and_a_pages_source() {
    let home = Home::default();
    create(
        &home,
        "long.xlsx",
        &format!("Number\n{}", String::from_iter((1..=300).map(|row| format!("{row}\n")))),
    );
    home.write("workspace/a.html", "<p>Hi</p>");
    assert_holds(
        &read(&home, "long.xlsx"),
        &["has 300 rows", "\"Number\" (number)", "| 10 |\n[", "query_table"],
    );
    let fields = json!({ "name": "both", "description": "Reads.", "input_schema": { "type": "object" }, "uses": ["read_file"] });
    let code = "const read = async (path) => (await tools.read_file({ path })).text;
        return (await read('long.xlsx')).slice(-7) + await read('a.html');";
    home.run_with_input(
        &["scripts", "add", "-", "--accept-scripts"],
        format!("/* errand\n{fields}\n*/\n{code}"),
    )
    .success();
    assert_holds(&home.run(&["scripts", "run", "both"]).success(), &["| 300 |<p>Hi</p>"]);
}

#[tokio::test]
async fn a_source_is_previewed_at_its_page_and_only_inside_the_grants() {
    let home = Home::default();
    create(&home, "a.pdf", &["Anchor", "Buoy"].join(PAGE_BREAK));
    home.write(home.user_path("secret.txt"), "secret");
    let app = Driver::new(&home).app;
    let preview = |path: &str| {
        app.request("preview_source", json!({ "path": path, "page": 2, "sheet": null }))
    };
    let page = preview("a.pdf").await.unwrap();
    assert_eq!(
        (&page["page"], &page["pages"], &page["can_open"]),
        (&json!(2), &json!(2), &json!(true))
    );
    assert!(page["text"].as_str().unwrap().contains("Buoy"));
    assert!(page["picture"].as_str().unwrap().starts_with("data:image/jpeg;base64,"));
    let refusal = preview(home.user_path("secret.txt").to_str().unwrap()).await.unwrap_err();
    assert_eq!(refusal.code, errand_problem::Code::NotGranted);
}

#[tokio::test(flavor = "multi_thread")]
async fn a_fetched_page_keeps_its_links_and_tables_and_a_fetched_pdf_is_read() {
    use axum::response::Html;
    use axum::routing::get;

    let home = Home::default();
    create(&home, "a.pdf", "High water at noon");
    let pdf = std::fs::read(home.path("workspace/a.pdf")).unwrap();
    let page = "<p><a href='../fees?a=1'>Fees</a></p><table><tr><td>Tide<td>Time<tr><td>High<td>6:12</table>";
    let site = axum::Router::new().route("/a/page", get(Html(page))).route("/download", get(pdf));
    let listener = tokio::net::TcpListener::bind("127.0.0.1:0").await.unwrap();
    let origin = format!("http://{}", listener.local_addr().unwrap());
    tokio::spawn(axum::serve(listener, site).into_future());
    let fetch =
        |path: &str| home.call("fetch_url", json!({ "url": format!("{origin}{path}") })).success();
    assert_holds(
        &fetch("/a/page"),
        &[&format!("[Fees]({origin}/fees?a=1)"), "| Tide | Time |", "| High | 6:12 |"],
    );
    assert_holds(&fetch("/download"), &["[Page 1]\n\nHigh water at noon"]);
}
