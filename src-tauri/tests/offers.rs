//! What a request tells the model: its instructions, and the tools that it is offered.

use errand_testkit::{Home, Reply, ScriptedModel, native};
use serde_json::{Value, json};

use crate::driver::offered;

const SCRIPT_TOOLS: [&str; 6] =
    ["run_code", "create_tool", "create_handler", "create_flow", "list_scripts", "get_template"];
/// With its template, the model of `scripts/errands` counts 3.15 bytes of this JSON to a token. The target is 1,500.
const MAX_FIRST_REQUEST_BYTES: usize = 4_725;

fn first_request(prepare: impl FnOnce(Home) -> Home) -> Value {
    let model = ScriptedModel::start([Reply::text("Hello.")]);
    prepare(Home::with_model(&model)).run(&["ask", "Hi"]).success();
    model.requests().remove(0)
}

#[test]
fn the_first_request_is_small_and_shows_the_simplest_schemas() {
    let request = first_request(|home| home);
    let size = request["messages"].to_string().len() + request["tools"].to_string().len();
    // Other systems add their language, and have a longer path to the scratch home.
    if cfg!(target_os = "linux") {
        assert!(size <= MAX_FIRST_REQUEST_BYTES, "{size} bytes");
    }
    assert!(!offered(&request).iter().any(|name| SCRIPT_TOOLS.contains(name)));
    for (name, arguments) in [
        ("create_file", &["path", "content"][..]),
        ("edit_file", &["path", "content"]),
        ("append_to_file", &["path", "text"]),
        ("delete_file", &["path"]),
        ("calculator", &["expression"]),
    ] {
        let position = offered(&request).iter().position(|own| *own == name).unwrap();
        let schema = &request["tools"][position]["function"]["parameters"];
        assert_eq!(Vec::from_iter(schema["properties"].as_object().unwrap().keys()), arguments);
        assert_eq!(schema["required"], json!(arguments));
    }
}

#[test]
fn a_model_can_still_use_the_forms_that_it_is_not_shown() {
    let model = ScriptedModel::start([
        Reply::call("calculator", json!({ "operation": "add", "a": 1, "b": 2 }))
            .and_call("create_file", json!({ "path": "a", "filename": "b", "extension": "md" })),
        Reply::text("Done."),
    ]);
    Home::with_model(&model).run(&["ask", "Go", "--yes"]).success();
    assert_eq!(model.heard("tool"), ["3", &native("Created a/b.md (0 bytes).")]);
}

#[test]
fn a_group_comes_when_it_is_searched_for_or_called_and_leaves_all_before_it_as_it_was() {
    for call in [
        Reply::call("search_tools", json!({ "query": "run some JavaScript" })),
        Reply::call("search_tools", json!({ "query": "scripts" })),
        Reply::call("run_code", json!({ "code": "return 6 * 7" })),
    ] {
        let model = ScriptedModel::start([call, Reply::text("So."), Reply::text("Yes.")]);
        let home = Home::with_model(&model);
        home.set_servers(json!({ "a": home.awkward_server(&[]) }));
        home.run(&["ask", "Go", "--yes"]).success();
        home.run(&["ask", "Sure?", "--chat", home.last_chat()["id"].as_str().unwrap()]).success();
        let result = &model.heard("tool")[0];
        assert!(result == "42" || result.contains("run_code"), "{result}");
        let requests = model.requests();
        assert_eq!(offered(&requests[1]), [&offered(&requests[0])[..], &SCRIPT_TOOLS].concat());
        assert_eq!(requests[2]["tools"], requests[1]["tools"]);
        for (pair, field) in
            requests.windows(2).flat_map(|pair| [(pair, "tools"), (pair, "messages")])
        {
            assert!(
                pair[1][field].as_array().unwrap().starts_with(pair[0][field].as_array().unwrap())
            );
        }
    }
}

#[test]
fn the_instructions_name_the_users_folders_home_units_and_language() {
    let request = first_request(|home| {
        home.write(
            "settings.toml",
            "home_location = 'Leith'\nunits = 'imperial'\ngranted_folders = ['~/Notes']",
        );
        home.with("LANG", "en_GB.UTF-8")
    });
    let instructions = request["messages"][0]["content"].as_str().unwrap();
    for fact in [
        native("errand/workspace").as_str(),
        "~/Notes",
        "lives in: Leith",
        "units: imperial",
        if cfg!(target_os = "linux") { "language: en-GB" } else { "language: " },
        "couldn't do",
    ] {
        assert!(instructions.contains(fact), "{instructions}");
    }
}
