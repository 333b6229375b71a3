//! The built-in tools. The [`native`] ones run in the agent's process; the others are served over MCP by [`serve`].
//!
//! The server never opens the database or the settings: all that it may do comes in a [`Scope`].

mod card;
mod catalog;
mod files;
pub mod native;
mod paging;
mod schema;
mod scope;
mod server;
mod web;

pub use card::Card;
pub use files::{FileAction, FileCard, Folders, UndoState, UndoStore, files_seen};
pub use schema::spec_for_model;
pub use scope::{Caller, Mode, Scope};
pub use server::{MoreTools, ScopeSource, serve};
#[doc(hidden)]
pub use web::names_a_kind_of_place;
pub use web::{Service, Source, TileCache, Units, Web, static_map};
