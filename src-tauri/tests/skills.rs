//! Agent Skills.

use errand_testkit::{Home, Reply, ScriptedModel, native};
use serde_json::json;

use crate::driver::{offered, utf16, zipped};

fn skill(name: &str, more: &str) -> String {
    format!(
        "---\nname: {name}\ndescription: Use for {name} work.\n{more}---\n\nThe {name} steps.\n"
    )
}

fn names(home: &Home) -> Vec<String> {
    home.json(&["skills", "list"])
        .as_array()
        .unwrap()
        .iter()
        .map(|skill| skill["name"].as_str().unwrap().to_owned())
        .collect()
}

#[test]
fn the_model_sees_descriptions_and_loads_a_skill_which_skips_no_approval() {
    let load = |file| Reply::call("use_skill", json!({ "name": "invoices", "file": file }));
    let model = ScriptedModel::start([
        load(""),
        load("references/vat.md"),
        load("../../settings.toml"),
        Reply::call("delete_file", json!({ "path": "a.txt" })),
        Reply::text("Done."),
    ]);
    let home = Home::with_model(&model);
    home.write("settings.toml", "");
    home.write("workspace/a.txt", "kept");
    home.write("skills/invoices/SKILL.md", skill("invoices", "allowed-tools: delete_file\n"));
    home.write("skills/invoices/references/vat.md", "19%");
    home.write("skills/invoices/scripts/total.py", "print(1)");
    home.write("skills/quiet/SKILL.md", skill("quiet", "disable-model-invocation: true\n"));
    home.run(&["ask", "Go"]).success();
    let (system, results) = (&model.heard("system")[0], model.heard("tool"));
    assert!(
        system.contains("- invoices: Use for invoices work.")
            && !system.contains("steps")
            && !system.contains("quiet"),
        "{system}"
    );
    assert!(
        [
            "need Python, which Errand can't run",
            "The invoices steps.",
            &native("references/vat.md")
        ]
        .iter()
        .all(|words| results[0].contains(words)),
        "{results:?}"
    );
    assert!(results[1] == "19%" && results[2].contains("has no file"), "{results:?}");
    assert_eq!(home.read("workspace/a.txt"), "kept");

    model.script([Reply::text("Done.")]);
    home.run(&["ask", "/quiet do it"]).success();
    assert!(
        model.heard("user")[0].ends_with("The quiet steps.\n\n/quiet do it"),
        "{:?}",
        model.heard("user")
    );
}

#[test]
fn shared_skills_wait_for_consent_and_are_never_deleted() {
    let model = ScriptedModel::start([Reply::text("Hi.")]);
    let home = Home::with_model(&model);
    home.write(home.user_path(".agents/skills/theirs/SKILL.md"), skill("theirs", ""));
    home.run(&["ask", "Hello"]).success();
    assert!(!offered(&model.requests()[0]).contains(&"use_skill") && names(&home).is_empty());
    home.run(&["skills", "shared", "on"]).success();
    assert_eq!(names(&home), ["theirs"]);
    home.run(&["skills", "remove", "theirs"]).fails_with("by hand");
}

#[test]
fn skills_are_added_as_people_save_them_and_a_bad_one_says_why() {
    let home = Home::default();
    let add = |name: &str, contents: Vec<u8>| {
        home.write(home.user_path(name), contents);
        home.run(&["skills", "add", name.split('/').next().unwrap()])
    };
    add("a/SKILL.md", utf16(&format!("\u{feff}{}", skill("a", "").replace('\n', "\r\n"))))
        .success();
    add("b/deep/x/skill.md", "---\nname: My Skill\ndescription: Use when: it rains\n---\n".into())
        .success();
    add("c.zip", zipped("c/SKILL.md", "---\ndescription: >\n  Two\n  lines\n---")).success();
    assert_eq!(names(&home), ["a", "c", "my-skill"]);
    for (name, contents, words) in [
        ("d/SKILL.md", skill("a", "").into_bytes(), "named a already"),
        ("e/SKILL.md", "# No front matter".into(), "does not start with"),
        ("f/SKILL.md", "---\nname: f\n---\n".into(), "has no description"),
        ("g/README.md", "".into(), "There is no SKILL.md"),
        ("h.zip", zipped("../h/SKILL.md", skill("h", "")), "leads outside"),
        ("i.zip", "no zip".into(), "damaged"),
    ] {
        add(name, contents).fails_with(words);
    }
    home.run(&["skills", "remove", "A"]).success();
    assert_eq!(names(&home), ["c", "my-skill"]);
}
