//! Each web service, against a fake that checks the request.

use errand_testkit::{FakeWeb, Fault, HAS_KEYCHAIN, Home};
use serde_json::{Value, json};

use crate::driver::Driver;

struct Case {
    tool: &'static str,
    /// The variable that selects the service, if it is not the keyless one.
    key: Option<&'static str>,
    name: &'static str,
    path: &'static str,
}

const CASES: &[Case] = &[
    Case {
        tool: "web_search",
        key: Some("GOOGLE_SERPER_API_KEY"),
        name: "Serper",
        path: "/search",
    },
    Case { tool: "web_search", key: Some("TAVILY_API_KEY"), name: "Tavily", path: "/search" },
    Case { tool: "web_search", key: None, name: "SearXNG", path: "/search" },
    Case { tool: "web_search", key: None, name: "Wikipedia", path: "/w/" },
    Case {
        tool: "get_weather",
        key: Some("WEATHER_API_KEY"),
        name: "WeatherAPI.com",
        path: "/v1/forecast",
    },
    Case { tool: "get_weather", key: None, name: "Open-Meteo", path: "/v1/forecast" },
    Case { tool: "get_weather", key: None, name: "Open-Meteo", path: "/v1/search" },
    Case {
        tool: "find_locations",
        key: Some("GOOGLE_MAPS_API_KEY"),
        name: "Google",
        path: "/maps/api/geocode",
    },
    Case {
        tool: "find_locations",
        key: Some("GOOGLE_MAPS_API_KEY"),
        name: "Google",
        path: "/v1/places",
    },
    Case { tool: "find_locations", key: None, name: "Photon", path: "/api" },
];

impl Case {
    fn set_up(&self, key: &str, settings: &str) -> (FakeWeb, Home) {
        let web = FakeWeb::default();
        let home =
            self.key.iter().fold(web.serving(Home::default()), |home, name| home.with(name, key));
        let searxng = if self.name == "SearXNG" {
            format!("searxng_url = '{}'\n", web.origin())
        } else {
            String::new()
        };
        home.write("settings.toml", searxng + settings);
        web.set_fault("/search", (self.name == "Wikipedia").then_some(Fault::Quota));
        (web, home)
    }

    /// The structured result of asking for `words`.
    fn call(&self, home: &Home, words: &str) -> Value {
        let arguments = match (self.tool, self.path) {
            ("web_search", _) => json!({ "query": words }),
            ("get_weather", _) => json!({ "city": words }),
            (_, "/v1/places") => json!({ "query": words, "location": "52.5, 13.4" }),
            (_, "/api") => json!({ "query": words, "location": "Kreuzberg" }),
            _ => json!({ "query": "coffee", "location": words }),
        };
        structured(home, self.tool, arguments)
    }

    #[track_caller]
    fn check_error(&self, result: &Value, code: &str) {
        let error = &result["error"];
        assert!(
            error["code"] == code && error["message"].as_str().unwrap().contains(self.name),
            "{} {}: {result}",
            self.name,
            self.path
        );
    }
}

pub(crate) fn structured(home: &Home, tool: &str, arguments: Value) -> Value {
    let run = home.run(&["tools", "call", tool, &arguments.to_string(), "--json"]);
    serde_json::from_str::<Value>(&run.stdout).unwrap()["structured"].take()
}

#[test]
fn every_service_answers_and_says_when_it_finds_nothing() {
    for case in CASES {
        let (_web, home) = case.set_up(FakeWeb::KEY, "");
        let found = case.call(&home, "Oslo & more");
        assert!(
            found["source"]["name"].as_str().is_some_and(|name| name.starts_with(case.name)),
            "{found}"
        );
        let filled = |card: &Value| {
            ["results", "places", "days"].iter().any(|list| card[list][0].is_object())
        };
        assert!(filled(&found), "{found}");

        let empty = case.call(&home, "nothing");
        if case.tool == "get_weather" || case.path.contains("geocode") {
            case.check_error(&empty, "not_found");
        } else {
            assert!(empty["card"].is_string() && !filled(&empty), "{empty}");
        }
    }
}

#[test]
fn a_wrong_key_is_reported_and_neither_hidden_nor_shown() {
    for case in CASES.iter().filter(|case| case.key.is_some()) {
        let (web, home) = case.set_up("a-wrong-key-123", "");
        let result = case.call(&home, "Oslo");
        case.check_error(&result, "bad_key");
        assert!(!result.to_string().contains("a-wrong-key"), "{result}");
        assert_eq!(web.requests().len(), 1, "no other service is tried");
    }
}

#[test]
fn each_fault_is_reported_as_what_it_is() {
    for case in CASES {
        for (fault, code) in [
            (Fault::Quota, "quota"),
            (Fault::NotJson, "service"),
            (Fault::ServerError, "service"),
            (Fault::Hang, "network"),
        ] {
            let (web, home) = case.set_up(
                FakeWeb::KEY,
                if fault == Fault::Hang { "service_timeout_seconds = 0.8" } else { "" },
            );
            web.set_fault(case.path, Some(fault));
            let result = case.call(&home, "Oslo");
            if fault == Fault::Hang {
                // On a busy machine an earlier request may be the one that runs out of time.
                assert_eq!(result["error"]["code"], code, "{result}");
            } else {
                case.check_error(&result, code);
            }
            assert!(!result.to_string().contains(FakeWeb::KEY), "{result}");
        }
    }
}

#[test]
fn no_network_is_reported_and_leaves_no_key_behind() {
    let web = FakeWeb::default();
    let home = web.serving(Home::default()).with("WEATHER_API_KEY", FakeWeb::KEY);
    drop(web);
    home.run(&["ask", "weather in Oslo"]).fails_with("WeatherAPI.com");
    assert_eq!(home.files_containing(FakeWeb::KEY).len(), 0);
    home.with("ERRAND_URL_PHOTON", "https://photon.invalid")
        .run(&["ask", "coffee near Oslo"])
        .fails_with("Offline mode is on");
}

#[test]
fn keyless_search_gives_the_top_five_and_at_its_cap_says_that_wikipedia_answered() {
    let web = FakeWeb::default();
    let home = web.serving(Home::default());
    let search = || structured(&home, "web_search", json!({ "query": "tide" }));
    let found = search();
    assert_eq!(
        (found["source"]["name"].as_str(), found["results"].as_array().unwrap().len()),
        (Some("Tavily"), 5)
    );
    let third = json!({ "position": 3, "title": "Spring and neap tides explained", "link": format!("{}/pages/article?n=2", web.origin()), "snippet": "" });
    assert_eq!(found["results"][2], third);

    web.set_fault("/search", Some(Fault::ServerError));
    assert_eq!(search()["error"]["code"], "service");
    web.set_fault("/search", Some(Fault::Quota));
    let capped = search();
    assert!(capped["note"].as_str().unwrap().contains("from Wikipedia"));
    assert_eq!(capped["results"][1]["link"], "https://en.wikipedia.org/wiki/Tide_table%3F");
    assert_eq!(capped["results"][1]["snippet"], "The tide ebbs & flows");
}

#[test]
fn searxng_explains_its_own_failures() {
    let (_web, home) = CASES[2].set_up("", "");
    home.call("web_search", json!({ "query": "json is off" })).fails_with("search.formats");
    home.call("web_search", json!({ "query": "engines are down" }))
        .fails_with("no answer from its engines");
}

#[test]
fn weather_names_its_place_in_full_and_knows_its_range() {
    let web = FakeWeb::default();
    let home = web.serving(Home::default());
    let friday =
        structured(&home, "get_weather", json!({ "city": "Springfield, Ill", "date": "Friday" }));
    assert_eq!(
        (&friday["place"], &friday["date"]),
        (&json!("Springfield, Illinois, United States"), &json!("2027-03-05"))
    );
    assert_eq!(
        (&friday["hours"][0]["time"], &friday["current"]["wind_direction"]),
        (&json!("2027-03-05T00:00"), &json!("N"))
    );
    home.call("get_weather", json!({ "city": "Oslo", "date": "soon" })).fails_with("not a date");

    let home = home.with("WEATHER_API_KEY", FakeWeb::KEY);
    let text = home.call("get_weather", json!({ "city": "Oslo", "date": "2027-03-09" })).success();
    assert!(
        text.contains("no forecast for 2027-03-09") && text.contains("2027-03-04 to 2027-03-06"),
        "{text}"
    );
    assert!(text.contains("Now: ❄️ Light snow, -2°C / 28.4°F, feels like -5.1°C / 22.8°F, humidity 86%, wind 9.4 km/h NE"), "{text}");
    assert_eq!(
        structured(&home, "get_weather", json!({ "city": "Oslo" }))["hours"][0]["time"],
        "2027-03-04T09:00"
    );
}

#[tokio::test]
async fn units_follow_the_locale_and_the_setting_and_near_me_is_home() {
    let web = FakeWeb::default();
    let home = web.serving(Home::default()).with("LANG", "en_US.UTF-8");
    let weather = || home.call("get_weather", json!({ "city": "near me" }));
    weather().fails_with("Set a home location");
    let app = Driver::new(&home).app;
    app.set_home_location("Oslo".into()).await.unwrap();
    assert!(weather().success().contains("wind 9 mph"));
    app.request("set_units", json!({ "units": "metric" })).await.unwrap();
    assert!(weather().success().contains("wind 14.5 km/h"));
}

#[test]
fn places_come_by_category_and_name_with_their_facts() {
    let web = FakeWeb::default();
    let home = web.serving(Home::default());
    let mut coffee =
        json!({ "query": "coffee", "location": "Kreuzberg", "radius_km": 500, "limit": 99 });
    let card = structured(&home, "find_locations", coffee.clone());
    let ids: Vec<&Value> =
        card["places"].as_array().unwrap().iter().map(|place| &place["id"]).collect();
    assert_eq!(ids, ["node/1", "node/2", "node/3", "node/4", "node/5"]);
    let nearest = &card["places"][0];
    assert_eq!(
        (&nearest["address"], &nearest["distance_km"], &nearest["types"]),
        (&json!("Kanalweg 1, 10999 Berlin"), &json!(0.175), &json!(["amenity", "cafe"]))
    );

    coffee["open_now"] = true.into();
    let text =
        home.with("GOOGLE_MAPS_API_KEY", FakeWeb::KEY).call("find_locations", coffee).success();
    assert!(
        text.contains("2. Zur Kleinen Tasse (Coffee shop, 0.4 km, rated 4.4, $$, open now)"),
        "{text}"
    );
}

#[tokio::test]
async fn settings_and_doctor_show_and_try_the_services_in_use() {
    let web = FakeWeb::default();
    let home = web
        .serving(Home::default())
        .with("GOOGLE_MAPS_API_KEY", FakeWeb::KEY)
        .with("WEATHER_API_KEY", "a-wrong-key");
    let app = Driver::new(&home).app;
    let names = async || {
        app.list_services()
            .await
            .unwrap()
            .into_iter()
            .map(|service| service.in_use.name)
            .collect::<Vec<_>>()
    };
    assert_eq!(names().await, ["Google Places", "WeatherAPI.com", "Tavily", "OSRM"]);
    home.run(&["doctor"]).success();
    assert_eq!(web.requests().len(), 0);
    app.test_service("find_locations".into()).await.unwrap();
    assert!(
        app.test_service("get_weather".into())
            .await
            .unwrap_err()
            .message
            .contains("refused the key")
    );

    let report = home.run(&["doctor", "--online", "--json"]);
    let checks: Vec<Value> = serde_json::from_str(&report.stdout).unwrap();
    let named = |verdict| {
        checks
            .iter()
            .filter(|check| check["verdict"] == verdict)
            .map(|check| &check["name"])
            .collect::<Vec<_>>()
    };
    assert_eq!((report.code, named("failed")), (Some(1), vec![&json!("WeatherAPI.com")]));
    assert_eq!(
        named("ok")[5 + usize::from(HAS_KEYCHAIN)..],
        [
            "Tavily",
            "Wikipedia",
            "Open-Meteo",
            "Google Maps",
            "Google Places",
            "Photon",
            "OpenStreetMap tiles",
            "OSRM",
            "Overpass"
        ]
    );
}

#[tokio::test]
async fn a_home_that_is_no_point_on_earth_is_refused() {
    let home = Home::default();
    let app = Driver::new(&home).app;
    for place in ["999,999", "91, 10", "10,-181", "NaN,0"] {
        let refusal = app.set_home_location(place.into()).await.unwrap_err();
        assert!(refusal.message.contains("no point on Earth"), "{place}");
    }
    for place in ["59.9, 10.7", "10115, Berlin"] {
        app.set_home_location(place.into()).await.unwrap();
    }
}
