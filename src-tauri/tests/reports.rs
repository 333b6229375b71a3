//! The log and `errand doctor`, which people paste into bug reports.

use errand_testkit::{Home, RemoteServer, Reply, ScriptedModel, Trouble, native};
use serde_json::json;

#[test]
fn the_log_keeps_a_week_and_holds_no_key_or_message() {
    let model = ScriptedModel::start([Reply::text("A zygote.")]);
    let home = Home::with_model(&model);
    (1..=9).for_each(|day| home.write(format!("logs/errand.2020-01-0{day}.log"), ""));
    home.write("mcp.json", format!("{{ {} }} ]", ScriptedModel::KEY));
    home.run(&["ask", "A quokka?"]).success();
    let logs = Vec::from_iter(
        home.path("logs").read_dir().unwrap().map(|file| home.read(file.unwrap().path())),
    );
    let text = logs.concat();
    assert!(logs.len() == 7 && text.contains("without the server list"), "{logs:?}");
    assert!(
        ["zygote", "quokka", ScriptedModel::KEY].iter().all(|word| !text.contains(word)),
        "{text}"
    );
}

#[test]
fn the_doctor_names_each_fault_and_nothing_private() {
    let model = ScriptedModel::start([]);
    let home = Home::with_model(&model);
    let remote = RemoteServer::default();
    remote.trouble("initialize", [Trouble::Status(403); 4]);
    let missing = home.user_path("bin/missing");
    home.set_servers(json!({ "a": home.awkward_server(&["--fail"]), "b": { "command": missing }, "d": { "url": remote.url("/mcp"), "type": "http" }, "c": { "url": format!("{}/path-token?q=query-token", model.url()) } }));
    home.run(&["ask", "--direct", "time in Quokka"]);
    let healthy_settings = home.run(&["doctor"]);
    home.write("settings.toml", "[providers]\nnvidia = \"misplaced-token\"");
    let report =
        [healthy_settings, home.run(&["doctor"])].map(|run| run.stdout + &run.stderr).concat();
    for shown in [
        "errand servers logs",
        &native("~/bin/missing"),
        "Server c",
        "HTTP 403",
        "The settings have an error",
    ] {
        assert!(report.contains(shown), "{shown} is not in {report}");
    }
    for private in [
        ScriptedModel::KEY,
        &home.env["HOME"],
        "database is missing",
        "trouble for",
        "-token",
        "Quokka",
    ] {
        assert!(!report.contains(private), "{private} is in {report}");
    }
}
