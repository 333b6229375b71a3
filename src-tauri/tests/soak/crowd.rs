//! Twenty chats at once over twenty bad servers, while the command line writes too.

use std::collections::HashMap;
use std::fs;

use errand_agent::{CallState, Effect, Message, Status, Subject};
use errand_app::Event;
use errand_testkit::{
    Home, Reply, ScriptedModel, eventually, rerun, rerun_input, seeded, soak_setting,
};
use serde_json::{Map, Value, json};

use super::{check_integrity, processes_of};
use crate::driver::{Driver, progress};

const CROWD: usize = 20;
const TOOLS: [&str; 3] = ["record", "crash", "record_and_hang"];

/// A question is `TAG TOOL TOOL…`: the tools to call in turn, with the tag as their text.
fn answer(request: &Value) -> Reply {
    let (asked, done) = progress(request);
    let words: Vec<&str> = asked.split(' ').collect();
    match words.get(done + 1) {
        Some(tool) => Reply::call(tool, json!({ "text": format!("{}/{done}", words[0]) })),
        None => Reply::text(&format!("All of {} is done.", words[0])),
    }
}

/// Servers 0, 3, 6… work, 1, 4, 7… crash and 2, 5, 8… hang. Every other one floods its output.
fn tool_of(server: usize) -> String {
    format!("s{server}__{}", TOOLS[server % TOOLS.len()])
}

#[test]
fn nothing_is_mixed_lost_or_stuck_and_memory_and_open_files_stay_level() {
    // Other tests' memory and files must not be counted.
    if rerun_input().is_none() {
        return assert!(rerun("alone").status().unwrap().success());
    }
    let model = ScriptedModel::start([]);
    model.answer_with(|request| Some(answer(request)));
    let home = Home::with_model(&model);
    home.write("settings.toml", "model_titles = false");
    let server = |number: usize| {
        let mut entry =
            home.awkward_server(if number.is_multiple_of(2) { &["--noisy"] } else { &[] });
        entry["includeTools"] = json!([TOOLS[number % TOOLS.len()]]);
        if tool_of(number).ends_with("hang") {
            entry["timeoutSeconds"] = 1.into();
        }
        (format!("s{number}"), entry)
    };
    home.set_servers(Map::from_iter((0..CROWD).map(server)).into());

    let levels = tokio::runtime::Runtime::new().unwrap().block_on(waves(&home, &model));
    println!("KiB in memory, and open files, after each wave: {levels:?}");
    let (early, last) = (&levels[..levels.len().div_ceil(2)], levels[levels.len() - 1]);
    let most = |of: fn(&(usize, usize)) -> usize| early.iter().map(of).max().unwrap();
    assert!(last.0 < most(|level| level.0) * 5 / 4, "memory grew");
    // A server that crashed holds its four files again once it has been restarted.
    assert!(last.1 <= most(|level| level.1) + 2 * CROWD, "open files grew");
    check_integrity(&home);
    eventually("every child had ended", || processes_of(&home).is_empty());
}

async fn waves(home: &Home, model: &ScriptedModel) -> Vec<(usize, usize)> {
    let (mut random, mut driver) = (seeded(), Driver::new(home));
    driver.app.connect_servers(None).await.unwrap();
    for server in 0..CROWD {
        driver.app.set_rule(Subject::Tool(tool_of(server)), Effect::Allow).await.unwrap();
    }
    let (mut levels, waves) = (Vec::new(), soak_setting("WAVES", 4));
    for wave in 0..waves {
        let mut running = HashMap::new();
        for number in 0..CROWD {
            let tag = format!("w{wave}c{number}");
            let tools = [number, random.usize(..CROWD), random.usize(..CROWD)].map(tool_of);
            running.insert(driver.send(&format!("{tag} {}", tools.join(" "))).await, tag);
        }
        let terminal = [1, 2]
            .map(|_| home.command(&["ask", "--direct", &format!("{wave} + 0")]).spawn().unwrap());
        while !running.is_empty() {
            let (chat, reply) = driver
                .next(|event| match event {
                    Event::Finished { chat, message } => Some((chat, message)),
                    _ => None,
                })
                .await;
            check_reply(home, &running.remove(&chat).unwrap(), &reply);
            assert_eq!(json!(driver.app.open_chat(chat).await.unwrap().messages[1]), json!(reply));
        }
        for child in terminal {
            assert!(child.wait_with_output().unwrap().status.success());
        }
        model.take_requests();
        fs::remove_file(home.user_path("journal")).unwrap();
        levels.push(level());
    }
    assert_eq!(driver.app.list_chats().await.unwrap().len() as u64, waves * (CROWD as u64 + 2));
    driver.app.close().await;
    levels
}

fn check_reply(home: &Home, tag: &str, reply: &Message) {
    assert_eq!(
        (reply.status, reply.text(), reply.calls().count()),
        (Status::Done, format!("All of {tag} is done."), 3),
        "{reply:#?}"
    );
    let journal = home.journal("call");
    for (step, call) in reply.calls().enumerate() {
        let text = format!("{tag}/{step}");
        let runs = journal.iter().filter(|line| line.ends_with(&format!(" {text}"))).count();
        if call.name.ends_with("__record") {
            assert_eq!(
                (call.state, call.result.as_ref().unwrap().to_text(), runs),
                (CallState::Done, text, 1)
            );
        } else {
            assert!(
                call.state == CallState::Unknown && runs <= 1
                    || call.state == CallState::Failed && runs == 0,
                "{runs} runs of {call:#?}"
            );
        }
    }
}

fn level() -> (usize, usize) {
    let status = fs::read_to_string("/proc/self/status").unwrap();
    let memory = status.lines().find_map(|line| line.strip_prefix("RssAnon:")).unwrap();
    (
        memory.trim_end_matches("kB").trim().parse().unwrap(),
        fs::read_dir("/proc/self/fd").unwrap().count(),
    )
}
