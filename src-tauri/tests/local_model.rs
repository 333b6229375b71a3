//! The model that Errand downloads and runs itself, with a stand-in for its server. `scripts/test --real-model` has the real one.

use std::env::consts::{ARCH, OS};
use std::os::unix::fs::PermissionsExt;
use std::process::Command;

use errand_testkit::{FileServer, Home, Mishap, eventually, is_alive, program};
use serde_json::json;

use crate::driver::{Driver, until};

const SIZE: usize = 400_000;

fn model_bytes() -> Vec<u8> {
    b"GGUF".iter().copied().chain((4..SIZE).map(|number| (number % 251) as u8)).collect()
}

/// A home whose list has `big`, which no computer can hold, and `small`.
fn home(files: &FileServer) -> Home {
    let home = Home::default().with("ERRAND_URL_MODELS", files.origin());
    let server = home.user_path("build/llama-server");
    home.write(
        &server,
        format!("#!/bin/sh\nexec {:?} llama \"$@\"\n", program("examples/errand-testkit")),
    );
    std::fs::set_permissions(&server, PermissionsExt::from_mode(0o755)).unwrap();
    let archive = Command::new("tar")
        .args(["-cz", "build"])
        .current_dir(home.user_path(""))
        .output()
        .unwrap()
        .stdout;
    let item = |list, id: &str, file, bytes: &[u8], more| {
        let (hash, size) = (files.put(file, bytes), bytes.len());
        format!(
            "[[{list}]]\nid = '{id}'\nname = 'The {id}'\nurl = 'https://example.com/{file}'\nbytes = {size}\nsha256 = '{hash}'\nlicence = 'MIT'\n{more}\n"
        )
    };
    let items = [
        item("models", "big", "big.gguf", &vec![0; 2 * SIZE], "memory_mib = 1000000000"),
        item("models", "small", "small.gguf", &model_bytes(), ""),
        item("servers", &format!("{OS}-{ARCH}"), "server.tar.gz", &archive, ""),
    ];
    home.write("models.toml", items.concat());
    home.write("settings.toml", "[retry]\nfirst_pause_seconds = 0.01\nsilence_seconds = 2\n");
    home
}

fn ready(files: &FileServer) -> Home {
    let home = home(files);
    home.run(&["models", "pull"]).success();
    home
}

#[test]
fn a_pulled_model_answers_and_its_server_is_never_left_behind() {
    let home = ready(&FileServer::default());
    let run = home.run(&["ask", "Hello"]);
    assert!(
        run.stderr.contains("Loading the model") && run.stderr.contains("Answered by small"),
        "{run:?}"
    );
    let (pid, context) = run.stdout.trim().split_once(' ').unwrap();
    assert!(context == "16384" && !is_alive(pid));

    let mut chat = home.command(&["chat"]).spawn().unwrap();
    std::io::Write::write_all(chat.stdin.as_mut().unwrap(), b"Hello\n").unwrap();
    let answer = std::io::BufRead::lines(std::io::BufReader::new(chat.stdout.take().unwrap()))
        .next()
        .unwrap()
        .unwrap();
    let pid = answer.split(' ').next().unwrap();
    assert!(is_alive(pid));
    chat.kill().and_then(|()| chat.wait()).unwrap();
    eventually("the server had ended", || !is_alive(pid));

    ["small", "llama.cpp"]
        .iter()
        .for_each(|id| drop(home.run(&["models", "remove", id]).success()));
    assert_eq!(home.path("models").read_dir().unwrap().count(), 0);
    assert!(home.run(&["ask", "1 + 1"]).stderr.contains("direct mode"));
}

#[test]
fn a_download_survives_drops_stalls_and_a_server_that_ignores_ranges() {
    use Mishap::{Corrupts, Drops, IgnoresRange, Stalls, Status};
    let files = FileServer::default();
    let home = home(&files);
    home.run(&["models", "server", "build/llama-server"]).success();
    let model = home.path("models/small.gguf");
    files.suffer([Drops, Stalls, Status(503), IgnoresRange]);
    home.run(&["models", "pull", "small"]).success();
    assert_eq!(files.take_starts(), [0, SIZE / 2, SIZE * 3 / 4, SIZE * 3 / 4]);
    assert_eq!(std::fs::read(&model).unwrap(), model_bytes());

    home.run(&["models", "remove", "small"]).success();
    files.suffer([Corrupts]);
    home.run(&["models", "pull"]).fails_with("hash is wrong");
    assert_eq!(home.path("models").read_dir().unwrap().count(), 0);
    files.suffer([Drops].into_iter().chain([Status(503); 5]));
    home.run(&["models", "pull"]).fails_with("HTTP 503");
    assert!(
        !model.exists() && home.run(&["models", "list"]).success().contains("paused at 200 kB")
    );
    home.write("models/small.gguf.part", vec![7; SIZE / 2]);
    files.take_starts();
    home.run(&["models", "pull"]).success();
    assert_eq!(
        (files.take_starts(), std::fs::read(&model).unwrap()),
        (vec![SIZE / 2, 0], model_bytes())
    );
}

#[tokio::test]
async fn a_download_goes_on_after_a_restart_unless_it_was_paused() {
    let files = FileServer::default();
    let home = home(&files);
    home.run(&["models", "server", "build/llama-server"]).success();
    let app = Driver::new(&home).app;
    files.suffer([Mishap::Stalls; 3]);
    app.request("start_download", json!({ "model": "small" })).await.unwrap();
    let done = async || {
        app.local_model().local_status().await.unwrap().download.map(|own| own.done as usize)
    };
    until("half had come", async || done().await >= Some(SIZE / 2)).await;
    let interrupted = home.read("state.json");
    app.request("pause_download", json!({})).await.unwrap();
    assert!(done().await.is_none() && !home.read("state.json").contains("small"));

    home.write("state.json", interrupted);
    files.suffer([]);
    files.take_starts();
    let again = Driver::new(&home).app;
    tokio::select! {
        () = again.jobs().watch() => unreachable!(),
        () = until("it was whole", async || home.path("models/small.gguf").exists()) => {}
    }
    assert!(files.take_starts()[0] >= SIZE / 2);
}

#[tokio::test]
async fn the_server_is_shared_restarted_after_a_crash_and_stopped_when_idle() {
    let home = ready(&FileServer::default());
    home.write(
        "settings.toml",
        format!(
            "model_titles = false\nlocal_model.idle_seconds = 2\n{}",
            home.read("settings.toml")
        ),
    );
    // The server's home folder is that of this process, so the crash is provoked from a program of its own.
    assert!(
        home.run(&["ask", "crash once"]).success().ends_with(" 16384\n")
            && home.user_path("crashed").exists()
    );
    home.run(&["ask", "crash"])
        .fails_with("llama-server ended while it ran The small: error: it crashed");

    let mut driver = Driver::new(&home);
    tokio::join!(driver.send("One"), driver.send("Two"));
    let first = driver.reply().await.text();
    assert_eq!(driver.reply().await.text(), first);
    until("it was stopped", async || !is_alive(first.split(' ').next().unwrap())).await;
    driver.send("Three").await;
    assert_ne!(driver.reply().await.text(), first);
    driver.app.close().await;
}

#[test]
fn too_little_memory_names_a_smaller_model() {
    let home = ready(&FileServer::default());
    home.run(&["models", "pull", "big"]).fails_with("Use The small, which is smaller");
    home.write(home.user_path("Mine.gguf"), format!("GGUF huge{}", " ".repeat(SIZE)));
    home.run(&["models", "add", "Mine.gguf"]).success();
    home.run(&["ask", "Hello"]).fails_with("errand models pull small");
    home.run(&["models", "add", "build/llama-server"]).fails_with("not a GGUF file");
    home.run(&["models", "remove", "mine"]).success();
    assert!(home.user_path("Mine.gguf").exists());
    home.run(&["ask", "Hello"]).success();
}
