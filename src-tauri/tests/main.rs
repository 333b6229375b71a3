//! The product from outside: the `errand` program, and the API that the window calls.

#![allow(clippy::unwrap_used, clippy::panic, reason = "helpers of tests fail as tests do")]

mod approval;
mod children;
mod command_line;
mod direct;
mod driver;
mod fetch;
mod files;
mod grants;
mod history;
mod import;
mod interop;
mod keys;
mod maps;
mod remote;
mod servers;
mod services;
mod turns;
mod undo;
