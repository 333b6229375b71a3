//! For tests that are short by default, and that `scripts/soak` runs at length.

use std::process::Command;

use fastrand::Rng;

/// The number in the variable `ERRAND_SOAK_<NAME>`, or `usual`.
pub fn soak_setting(name: &str, usual: u64) -> u64 {
    std::env::var(format!("ERRAND_SOAK_{name}")).map_or(usual, |number| number.parse().unwrap())
}

/// It prints its seed, which a failing test then shows.
pub fn seeded() -> Rng {
    let seed = soak_setting("SEED", 1);
    println!("seed {seed}");
    Rng::with_seed(seed)
}

/// Runs the current test again by itself, in a process of its own, where [`rerun_input`] gives `input`.
pub fn rerun(input: impl AsRef<std::ffi::OsStr>) -> Command {
    let mut command = Command::new(std::env::current_exe().unwrap());
    command.args(["--exact", "--nocapture", std::thread::current().name().unwrap()]);
    command.env("ERRAND_TEST_RERUN", input);
    command
}

pub fn rerun_input() -> Option<String> {
    std::env::var("ERRAND_TEST_RERUN").ok()
}
