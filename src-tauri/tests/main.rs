//! The product from outside: the `errand` program, and the API that the window calls.

#![allow(clippy::unwrap_used, clippy::panic, reason = "helpers of tests fail as tests do")]

mod approval;
mod attachments;
mod backups;
mod bad_days;
mod branches;
mod children;
mod command_line;
mod context;
mod direct;
mod driver;
mod fetch;
mod files;
mod flows;
mod grants;
mod handlers;
mod history;
mod import;
mod interop;
mod keys;
mod library;
mod maps;
mod paste;
mod protocol;
mod providers;
mod remote;
mod sandbox;
mod search;
mod servers;
mod services;
mod sign_in;
mod transfer;
mod traps;
mod turns;
mod undo;
