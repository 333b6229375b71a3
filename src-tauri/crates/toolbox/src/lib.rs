//! The built-in tools. The [`native`] ones run in the agent's process; the others are served over MCP by [`serve`].
//!
//! The server never opens the database or the settings: all that it may do comes in a [`Scope`].

mod card;
mod catalog;
mod files;
pub mod native;
mod schema;
mod scope;
mod server;
mod web;

pub use card::Card;
pub use files::{FileAction, FileCard, Folders, UndoState, UndoStore};
pub use scope::{Mode, Scope};
pub use server::{MoreTools, ScopeSource, serve};
pub use web::{Service, Source, TileCache, Units, Web, names_a_kind_of_place, static_map};
