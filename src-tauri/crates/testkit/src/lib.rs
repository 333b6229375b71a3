//! Every fake that the tests use. Servers listen on loopback only, and a failed expectation panics.
//!
//! The `errand-testkit` program offers the same fakes to tests in other languages.

mod downloads;
mod fuzz;
mod home;
mod model;
mod remote;
mod serve;
mod soak;
mod system;
mod web;

pub use downloads::{FileServer, Mishap};
pub use fuzz::fuzz;
pub use home::{Home, Run, eventually, program};
pub use model::{Provider, Reply, ScriptedModel};
pub use remote::{RemoteServer, SignIns, Trouble};
pub use soak::{rerun, rerun_input, seeded, soak_setting};
pub use system::{
    HAS_KEYCHAIN, children_of, ending_signals, is_alive, native, python_program, send_signal,
    set_mode, symlink,
};
pub use web::{FakeWeb, Fault};
