//! A file and an attachment are decoded alike, and a guess is named.

use errand_testkit::{Home, Reply, ScriptedModel};
use serde_json::json;

const POUNDS: &[u8] = b"Tea,\xa33.50\r\n";
const GBK: &[u8] = b"\xc3\xf7\xcc\xec\xb5\xc4\xbb\xe1\xd2\xe9\xcf\xc2\xce\xe7\xc8\xfd\xb5\xe3\xbf\xaa\xca\xbc\xa3\xac\xc7\xeb\xb4\xf8\xc9\xcf\xd7\xca\xc1\xcf\xa1\xa3";
const SHIFT_JIS: &[u8] = b"\x96\xbe\x93\xfa\x82\xcc\x89\xef\x8b\x63\x82\xcd\x8c\xdf\x8c\xe3\x8e\x4f\x8e\x9e\x82\xa9\x82\xe7\x82\xc5\x82\xb7\x81\x42";

#[test]
#[cfg_attr(not(target_os = "linux"), ignore = "other systems take no language from LANG")]
fn both_ways_in_give_the_same_text_and_name_the_guess() {
    for (locale, bytes, text, encoding) in [
        ("en_GB.UTF-8", POUNDS, "Tea,£3.50", "windows-1252"),
        ("C", POUNDS, "Tea,£3.50", "windows-1252"),
        ("pl_PL.UTF-8", b"\xa3\xf3d\x9f,3.50", "Łódź,3.50", "windows-1250"),
        ("en_US.UTF-8", GBK, "明天的会议下午三点开始，请带上资料。", "GBK"),
        ("en_US.UTF-8", SHIFT_JIS, "明日の会議は午後三時からです。", "Shift_JIS"),
    ] {
        let model = ScriptedModel::start([Reply::text("Read.")]);
        let home = Home::with_model(&model).with("LANG", locale);
        let file = home.path("workspace/a.csv");
        home.write(&file, bytes);
        home.run(&["ask", "Look", "--attach", file.to_str().unwrap()]).success();
        for told in
            [&model.heard("user")[0], &home.call("read_file", json!({ "path": "a.csv" })).success()]
        {
            assert!(
                told.contains(text) && told.contains(encoding) && told.contains("guess"),
                "{told}"
            );
        }
        let found = home.call("search_files", json!({ "query": text })).success();
        assert!(
            found.contains("a.csv:1:") && found.contains("Guessed the encoding of 1 file"),
            "{found}"
        );
    }
}

#[test]
fn a_wrong_guess_can_be_overruled() {
    let home = Home::default().with("LANG", "en_GB.UTF-8");
    home.write("workspace/a.csv", POUNDS);
    let read = |encoding| home.call("read_file", json!({ "path": "a.csv", "encoding": encoding }));
    assert_eq!(read("Windows 1250").success().trim_end(), "Tea,Ł3.50");
    let marked = read("utf-8").success();
    assert!(marked.starts_with("Tea,\u{fffd}3.50") && marked.contains("not text in this encoding"));
    let change =
        json!({ "path": "a.csv", "old_text": "Tea", "new_text": "x", "encoding": "utf-8" });
    home.call("replace_in_file", change).fails_with("not text in utf-8");
    home.call("replace_in_file", json!({ "path": "a.csv", "old_text": "Ł", "new_text": "Ż" }))
        .fails_with("call again with `encoding`");
    read("klingon").fails_with("not a known encoding");
    let change = json!({ "path": "a.csv", "old_text": "Ł", "new_text": "Ż", "encoding": "cp1250" });
    home.call("replace_in_file", change).success();
    assert_eq!(std::fs::read(home.path("workspace/a.csv")).unwrap(), b"Tea,\xaf3.50\r\n");
}
