//! Finding things in the history.

use errand_app::{Filing, Place};
use errand_testkit::{FakeWeb, Home, Reply, ScriptedModel};
use serde_json::json;

use crate::driver::{Driver, exported_chat, import};

#[tokio::test]
async fn any_script_is_found_whatever_its_case_and_accents_and_nothing_typed_is_an_operator() {
    let home = Home::default();
    let texts = [
        "Le CAFÉ de São Paulo, Straße 5, Tromsø",
        "東京のラーメン屋へ行く",
        "กินข้าวที่กรุงเทพ",
        "salt AND \"pepper\" well-known 2*3",
        "C++, not C: I don’t owe €5",
        "Привет, мир 🍜 서울에서",
        "مَرْحَبًا بكم",
        "می\u{200c}خواهم علي co\u{ad}operate \u{1112}\u{1161}\u{11ab} ⭐ 🇯🇵",
    ];
    import(&home, exported_chat("Words", 100, &texts).to_string());
    let app = Driver::new(&home).app;
    for (query, marked) in [
        ("cafe sao", &["CAFÉ", "São"][..]),
        ("CAFE\u{301} strasse troms", &["CAFÉ", "Straße", "Tromsø"]),
        ("東京", &["東京"]),
        ("屋", &["屋"]),
        ("ﾗｰﾒﾝ", &["ラーメン"]),
        ("ข้าว", &["ข้าว"]),
        ("서울", &["서울"]),
        ("🍜 ПРИВЕТ", &["Привет", "🍜"]),
        ("مرحبا", &["مَرْحَبًا"]),
        ("AND", &["AND"]),
        (
            "میخواهم علی cooperate 한 ⭐ 🇯🇵",
            &["می\u{200c}خواهم", "علي", "co\u{ad}operate", "\u{1112}\u{1161}\u{11ab}", "⭐", "🇯🇵"],
        ),
        ("\"pepper", &["\"pepper"]),
        ("well-known 2*3", &["well-known", "2*3"]),
        ("*", &["*"]),
        ("c++", &["C++"]),
        ("don't €5", &["don’t", "€5"]),
        ("pep*", &[]),
        ("salt -pepper", &[]),
        ("京東", &[]),
        ("salt OR sugar", &[]),
        ("NOT words:salt", &[]),
        ("* \" - (", &[]),
        ("pep ", &[]),
    ] {
        let hits = app.search(query.into(), None, None, 10).await.unwrap();
        assert_eq!(
            Vec::from_iter(hits.iter().flat_map(|hit| hit.snippet.iter().skip(1).step_by(2))),
            marked,
            "{query}"
        );
    }
}

#[tokio::test]
async fn results_come_newest_first_in_pages_with_imports_in_their_place() {
    let home = Home::default();
    home.run(&["ask", "the tide today"]);
    let long = format!("{} tide {}", "before ".repeat(100), "after ".repeat(100));
    import(
        &home,
        json!([
            exported_chat("Later", 200, &["tide two", &long]),
            exported_chat("Tides", 100, &["tide one"])
        ])
        .to_string(),
    );
    let app = Driver::new(&home).app;
    let first = app.search("tide".into(), None, None, 3).await.unwrap();
    assert_eq!(
        Vec::from_iter(first.iter().map(|hit| (&*hit.title, hit.message.is_some())))[..3],
        [("the tide today", false), ("Tides", false), ("the tide today", true)]
    );
    let rest = app.search("tide".into(), None, first.last().unwrap().message, 10).await.unwrap();
    assert_eq!(
        Vec::from_iter(rest.iter().map(|hit| hit.snippet.concat())),
        ["tide two", "tide one"]
    );
    assert!(
        matches!(&first[4].snippet[..], [before, _, after] if before.starts_with("…before") && before.len() < 50 && after.ends_with('…')),
        "{first:#?}"
    );
    assert_eq!(app.search("tide".into(), Some("Later".into()), None, 10).await.unwrap().len(), 2);
}

#[tokio::test]
async fn every_matching_title_can_be_reached() {
    let home = Home::default();
    let chats = (1..=12).map(|number| {
        let mut chat = exported_chat(&format!("chat{number}"), number * 100, &["Hi"]);
        chat["title"] = format!("Trip {number}").into();
        chat
    });
    import(&home, json!(Vec::from_iter(chats)).to_string());
    let app = Driver::new(&home).app;
    let all = app.history().search_titles("trip".into(), 50).await.unwrap();
    assert_eq!(
        Vec::from_iter(all.iter().map(|hit| hit.snippet.concat())),
        Vec::from_iter((1..=12).rev().map(|number| format!("Trip {number}")))
    );
    assert_eq!(app.search("trip".into(), None, None, 50).await.unwrap(), all[..8]);
    assert_eq!(app.history().search_titles("trip".into(), 9).await.unwrap(), all[..9]);
    assert!(app.history().search_titles(" ".into(), 9).await.unwrap().is_empty());
}

#[tokio::test]
async fn a_reply_is_quoted_without_its_markdown_and_a_question_as_it_was_typed() {
    let home = Home::default();
    let texts = [
        "Is **this** typed?",
        "## Plan\n\n- [x] **Book** the *ferry*\n  1. `a ** b`\n\n> ~~Fly~~",
        "More",
        "| Fare | Cost |\n|---|--:|\n| Adult<br>child | $10-$20 |",
        "More",
        "See [the timetable](https://boats.test/times), $x^2$.\n\n```python\nprint(1)\n```",
    ];
    import(&home, exported_chat("Words", 100, &texts).to_string());
    let app = Driver::new(&home).app;
    for (query, quoted) in [
        ("typed", "Is **this** «typed»?"),
        ("ferry", "Plan Book the «ferry» a ** b Fly"),
        ("child", "Fare Cost Adult «child» $10-$20"),
        ("timetable", "See the «timetable», x^2. print(1)"),
        ("boats", "See the timetable (https://«boats».test/times), x^2. print(1)"),
        ("##", "«##» Plan  - [x] **Book** the *ferry*   1. `a ** b`  > ~~Fly~~"),
    ] {
        let hits = app.search(query.into(), None, None, 10).await.unwrap();
        let pieces = &hits[0].snippet;
        assert_eq!(format!("{}«{}»{}", pieces[0], pieces[1], pieces[2]), quoted);
    }
}

#[tokio::test]
async fn tool_results_and_places_are_found_until_the_trash_is_emptied_and_then_no_trace_is_left() {
    let script = [
        Reply::call(
            "find_locations",
            json!({ "query": "coffee", "location": "Kreuzberg, Berlin" }),
        ),
        Reply::text("A zygote."),
    ];
    let (web, model) = (FakeWeb::default(), ScriptedModel::start(script));
    let home = web.serving(Home::with_model(&model));
    import(&home, exported_chat("Kept", 100, &["It stays."]).to_string());
    home.write(home.user_path("note.txt"), "xylophone");
    home.run(&["ask", "Quokka?", "--attach", "note.txt"]).success();
    std::fs::remove_file(home.user_path("note.txt")).unwrap();
    let chat = home.last_chat();
    let (id, place) = (
        chat["id"].as_str().unwrap(),
        chat["messages"][1]["parts"][0]["result"]["structured"]["places"][0]["name"]
            .as_str()
            .unwrap(),
    );
    let is_found = || {
        [place, "xylophone", "zygote", "quokka"]
            .map(|word| !home.json(&["history", "search", word])[0].is_null())
    };
    assert_eq!(is_found(), [true; 4]);

    let app = Driver::new(&home).app;
    let mut filing = Filing::default();
    for is_trashed in [true, false, true] {
        filing.trashed = is_trashed;
        app.file_chat(id.into(), filing.clone()).await.unwrap();
        assert_eq!(
            (is_found(), app.list_chats_in(Place::Trash, 0, 10).await.unwrap().total),
            ([!is_trashed; 4], is_trashed.into())
        );
    }
    app.empty_trash().await.unwrap();
    for word in ["ylophone", "ygote", "uokka"] {
        assert!(
            home.files_containing(word).is_empty(),
            "{word} is in {:?}",
            home.files_containing(word)
        );
    }
    assert_eq!(home.json(&["history", "search", "stays"])[0]["chat"], "Kept");
}
