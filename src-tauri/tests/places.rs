//! Places and towns, as the keyless services know them.

use errand_testkit::{FakeWeb, Fault, Home};
use serde_json::json;

use crate::driver::each;
use crate::services::structured;

#[test]
fn without_overpass_a_narrow_word_is_matched_or_the_list_says_that_it_is_wider() {
    let web = FakeWeb::default();
    web.set_fault("/api/interpreter", Some(Fault::Quota));
    let home = web.serving(Home::default());
    let find = |query: &str| {
        home.call("find_locations", json!({ "query": query, "location": "Kreuzberg" })).success()
    };
    for query in ["sushi", "good sushi restaurants"] {
        let found = find(query);
        assert!(found.contains("Sushi Insel") && !found.contains("Steakhaus"), "{found}");
    }
    for (query, words) in [
        ("mosque", "this list is wider: places of worship of any kind"),
        ("thai restaurants", "No place here has “thai” in its name"),
        ("toilets", "lacks unnamed toilets"),
        ("playground", "lacks unnamed playgrounds"),
    ] {
        assert!(find(query).contains(words), "{}", find(query));
    }
    assert!(!find("restaurants").contains("wider"));
}

#[test]
fn overpass_finds_cuisines_religions_and_unnamed_places() {
    let web = FakeWeb::default();
    let home = web.serving(Home::default());
    for (query, names) in [
        ("thai restaurants", &["Lotusblüte"][..]),
        ("vegetarian restaurant", &["Lotusblüte"]),
        ("sushi", &["Sushi Insel"]),
        ("mosque", &["Haus des Friedens"]),
        ("toilets", &["Toilets", "City-Toilette"]),
        ("playground", &["Playground"]),
    ] {
        let card =
            structured(&home, "find_locations", json!({ "query": query, "location": "Kreuzberg" }));
        assert_eq!(each(&card["places"], "/name"), json!(names), "{query}");
    }
    // The fake fails the test if these words reach a query.
    let odd = json!({ "query": "\"];out;/* restaurants", "location": "Kreuzberg" });
    home.call("find_locations", odd).success();
}

#[test]
fn hours_phone_and_website_are_asked_for_once_and_unknown_is_never_open() {
    let web = FakeWeb::default();
    let home = web.serving(Home::default());
    let coffee = |open_now: bool| {
        structured(
            &home,
            "find_locations",
            json!({ "query": "coffee", "location": "Kreuzberg", "open_now": open_now }),
        )
    };
    let all = coffee(false);
    assert_eq!(
        each(&all["places"], "/opening/state"),
        json!(["open", "closed", "open", "unknown", "unknown"])
    );
    assert_eq!(each(&all["places"], "/open_now"), json!([true, false, true, null, null]));
    assert_eq!(
        each(&all["places"], "/website"),
        json!(["https://cafe.example", null, null, null, null])
    );
    assert_eq!(all["places"][0]["phone"], "+49 30 23125000");
    assert_eq!(all["places"][0]["hours"].as_array().unwrap().len(), 7);

    let open = coffee(true);
    assert_eq!(each(&open["places"], "/id"), json!(["node/1", "node/3"]));
    assert_eq!(open["note"], "Left out, since their hours are unknown: 2.");
    assert_eq!(web.requests().iter().filter(|path| path.contains("interpreter")).count(), 1);
}

#[test]
fn places_are_found_though_their_hours_or_their_zone_are_not() {
    for (path, fault) in [
        ("/api/interpreter", Fault::Quota),
        ("/api/interpreter", Fault::NotJson),
        ("/v1/forecast", Fault::ServerError),
    ] {
        let web = FakeWeb::default();
        web.set_fault(path, Some(fault));
        let asked = json!({ "query": "coffee", "location": "Kreuzberg", "open_now": true });
        let card = structured(&web.serving(Home::default()), "find_locations", asked);
        assert_eq!(each(&card["places"], "/opening/state"), json!(vec!["unknown"; 5]));
        let note = card["note"].as_str().unwrap();
        assert!(note.contains("could not be had") && note.contains("may be closed"), "{note}");
    }
}

#[test]
fn a_town_is_found_however_its_region_is_written() {
    let web = FakeWeb::default();
    let home = web.serving(Home::default());
    let weather = |city: &str| home.call("get_weather", json!({ "city": city }));
    for (city, words) in [
        ("Austin Texas", "Austin, Texas"),
        ("Austin tx USA", "Austin, Texas"),
        ("Portland ME", "Portland, Maine"),
        ("Portland, Me. 04101", "Portland, Maine"),
        ("12 Fore Street, Portland, Maine", "Portland, Maine"),
        ("Portland, Peru", "No Portland was found in Peru"),
    ] {
        let found = weather(city).success();
        assert!(found.contains(words), "{city}: {found}");
    }
    weather("Portland Cement Works").fails_with("knows no place");
}

#[test]
#[cfg_attr(not(target_os = "linux"), ignore = "other systems take no language from LANG")]
fn names_come_in_the_users_language() {
    let web = FakeWeb::default();
    let speaking = |locale| web.serving(Home::default()).with("LANG", locale);
    let coffee = json!({ "query": "coffee", "location": "Kreuzberg" });
    assert!(speaking("fr_FR.UTF-8").call("find_locations", coffee).success().contains("Allemagne"));
    let german = speaking("de_DE.UTF-8");
    assert!(german.call("get_weather", json!({ "city": "Munich" })).success().contains("Bayern"));
    german.call("get_weather", json!({ "city": "Munich Germany" })).success();
}
