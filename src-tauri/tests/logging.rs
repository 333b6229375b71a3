//! `ERRAND_LOG`

use errand_testkit::{Home, Reply, ScriptedModel};
use serde_json::json;

fn log_of(filter: &str) -> (String, String) {
    let call = Reply::call("calculator", json!({ "expression": "4711 + 1" }));
    let model = ScriptedModel::start([call, Reply::text("Marmalade.")]);
    let home = Home::with_model(&model).with("ERRAND_LOG", filter);
    let run = home.run(&["ask", "Marmalade?"]);
    let files = home.path("logs").read_dir().into_iter().flatten();
    let log = files.map(|file| std::fs::read_to_string(file.unwrap().path()).unwrap()).collect();
    (log, run.stderr)
}

#[test]
fn the_level_decides_what_is_logged_and_none_has_keys_or_text() {
    let (all, _) = log_of("TRACE");
    assert!(all.contains("a turn ended") && all.contains("calculator"), "{all}");
    for private in ["Marmalade", "4711 +", ScriptedModel::KEY] {
        assert!(!all.contains(private), "{all}");
    }
    assert!(all.lines().all(|line| line.contains(" errand")), "{all}");

    let (some, _) = log_of("errand_app=info");
    assert!(some.contains("a turn ended") && !some.contains("calculator"), "{some}");
    let (usual, warning) = log_of("verbose");
    assert_eq!(usual, "");
    assert!(warning.contains("ERRAND_LOG"), "{warning}");
}
