//! Places and towns, as the keyless services know them.

use errand_testkit::{FakeWeb, Home};
use serde_json::json;

#[test]
fn a_narrow_word_is_matched_or_the_list_says_that_it_is_wider() {
    let web = FakeWeb::default();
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
fn names_come_in_the_users_language() {
    let web = FakeWeb::default();
    let speaking = |locale| web.serving(Home::default()).with("LANG", locale);
    let coffee = json!({ "query": "coffee", "location": "Kreuzberg" });
    assert!(speaking("fr_FR.UTF-8").call("find_locations", coffee).success().contains("Allemagne"));
    let german = speaking("de_DE.UTF-8");
    assert!(german.call("get_weather", json!({ "city": "Munich" })).success().contains("Bayern"));
    german.call("get_weather", json!({ "city": "Munich Germany" })).success();
}
