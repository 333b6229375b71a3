//! Map images, and what is stored of Google's places.

use errand_app::GooglePlaces;
use errand_problem::Code;
use errand_testkit::{FakeWeb, Fault, Home, Reply, ScriptedModel};
use errand_toolbox::{Service, TileCache, Web};
use serde_json::json;

use crate::driver::Driver;

const NAME: &str = "Kaffeekirsche";

#[tokio::test]
async fn a_tile_is_cached_revalidated_and_kept_for_when_there_is_no_network() {
    let web = FakeWeb::default();
    let home = web.serving(Home::default());
    let app = Driver::new(&home).app;
    let tile = async |name: &str| app.map_image(&format!("/tiles/{name}.png"), "").await;
    let image = tile("2/3/1").await.unwrap();
    for name in ["2/3/1", "1/0/0", "1/0/0"] {
        assert_eq!(tile(name).await.unwrap(), image);
    }
    for name in ["2/4/0", "20/0/0", "99/0/0", "../../settings", "1/0"] {
        assert_eq!(tile(name).await.unwrap_err().code, Code::NotFound, "{name}");
    }
    assert_eq!(web.requests(), ["/2/3/1.png", "/1/0/0.png", "/1/0/0.png"]);

    for (fault, code) in [(Fault::NotJson, Code::Service), (Fault::Quota, Code::Quota)] {
        web.set_fault("/", Some(fault));
        assert_eq!(
            (tile("1/0/0").await.unwrap(), tile("3/0/0").await.unwrap_err().code),
            (image.clone(), code)
        );
    }
}

#[tokio::test]
async fn the_tile_cache_stays_within_its_limit() {
    let (fake, home) = (FakeWeb::default(), Home::default());
    let mut web = Web::default();
    (web.offline, web.addresses) = (true, [(Service::Tiles, fake.origin().to_owned())].into());
    let limit =
        5 * TileCache::new(home.path("one"), 1 << 20).tile("0/0/0.png", &web).await.unwrap().len()
            as u64;
    let cache = TileCache::new(home.path("tiles"), limit);
    for x in 0..12 {
        cache.tile(&format!("9/{x}/0.png"), &web).await.unwrap();
    }
    let sizes: Vec<u64> = home
        .path("tiles")
        .read_dir()
        .unwrap()
        .map(|file| file.unwrap().metadata().unwrap().len())
        .collect();
    assert!(sizes.len() > 1 && sizes.iter().sum::<u64>() <= limit, "{sizes:?}");
}

#[tokio::test]
async fn a_static_map_takes_markers_and_nothing_else_from_the_page() {
    let web = FakeWeb::default();
    let home = web.serving(Home::default()).with("GOOGLE_MAPS_API_KEY", FakeWeb::KEY);
    let app = Driver::new(&home).app;
    assert!(
        app.map_image("/google", "markers=1,52.5,13.4%3BA,52.6,13.5&view=52.5,13.4,14")
            .await
            .unwrap()
            .starts_with(b"\x89PNG")
    );
    for query in
        ["markers=10,52.5,13.4", "markers=1,52.5,13.4|icon:x", "markers=1,52.5,13.4&view=Paris,9"]
    {
        assert_eq!(
            app.map_image("/google", query).await.unwrap_err().code,
            Code::Invalid,
            "{query}"
        );
    }
    assert_eq!((web.requests().len(), home.files_containing("PNG").len()), (1, 0));

    let refused = Driver::new(&home.with("GOOGLE_MAPS_API_KEY", "a-wrong-key"))
        .app
        .map_image("/google", "markers=1,1,1")
        .await;
    assert_eq!(refused.unwrap_err().code, Code::BadKey);
}

#[tokio::test]
async fn googles_details_last_until_a_restart_and_then_reload() {
    let search =
        Reply::call("find_locations", json!({ "query": "coffee", "location": "Kreuzberg" }));
    let model = ScriptedModel::start([
        search,
        Reply::error(400, "odd"),
        Reply::text("Found."),
        Reply::text("Yes."),
        Reply::text("Gone."),
    ]);
    let web = FakeWeb::default();
    let home = web.serving(Home::with_model(&model)).with("GOOGLE_MAPS_API_KEY", FakeWeb::KEY);
    let mut driver = Driver::new(&home);
    let chat = driver.send("Coffee?").await;
    driver.reply().await;
    driver.app.resume(chat.clone()).await.unwrap();
    let call = driver.reply().await.calls().next().unwrap().id.clone();
    driver.send_in(&chat, "Still there?").await;
    driver.reply().await;
    assert!(model.heard("tool")[0].contains(NAME));

    let mut restarted = Driver::new(&home);
    restarted.send_in(&chat, "And now?").await;
    restarted.reply().await;
    assert!(
        model.heard("tool")[0].contains("place-id-0") && !model.heard("tool")[0].contains(NAME)
    );
    assert!(
        format!("{:?}", restarted.app.repeat_call(chat.clone(), call).await.unwrap())
            .contains(NAME)
    );
    assert!(format!("{:?}", restarted.app.open_chat(chat).await.unwrap()).contains(NAME));
    for detail in [NAME, "Kanalweg", "52.49", "Germany", FakeWeb::KEY] {
        assert_eq!(home.files_containing(detail).len(), 0, "{detail}");
    }
}

#[tokio::test]
async fn the_other_two_choices_store_details_or_stay_with_openstreetmap() {
    let web = FakeWeb::default();
    let home = web.serving(Home::default()).with("GOOGLE_MAPS_API_KEY", FakeWeb::KEY);
    for (choice, source) in
        [(GooglePlaces::Details, "google_places"), (GooglePlaces::Off, "photon")]
    {
        Driver::new(&home).app.set_google_places(choice).await.unwrap();
        home.run(&["ask", "coffee near Kreuzberg"]).success();
        let card = &home.last_chat()["messages"][1]["parts"][0]["result"]["structured"];
        assert!(
            card["source"]["service"] == source && card["places"][0].to_string().contains(NAME),
            "{card}"
        );
    }
}

#[tokio::test]
async fn each_fault_of_a_map_service_is_reported_without_the_key() {
    for (fault, code) in
        [(Fault::Quota, Code::Quota), (Fault::NotJson, Code::Service), (Fault::Hang, Code::Network)]
    {
        let web = FakeWeb::default();
        let home = web.serving(Home::default()).with("GOOGLE_MAPS_API_KEY", FakeWeb::KEY);
        if fault == Fault::Hang {
            home.write("settings.toml", "service_timeout_seconds = 0.2");
        }
        web.set_fault("/", Some(fault));
        let app = Driver::new(&home).app;
        for (path, query) in [("/tiles/0/0/0.png", ""), ("/google", "markers=1,52.5,13.4")] {
            let problem = app.map_image(path, query).await.unwrap_err();
            assert!(
                problem.code == code && !problem.to_string().contains(FakeWeb::KEY),
                "{path}: {problem}"
            );
        }
    }
}
