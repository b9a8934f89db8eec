//! The language server. `rostf_template::editor` computes the answers, and this module translates
//! them to the Language Server Protocol (LSP).
//!
//! `protocol` has the message types, and `document` converts positions. `diagnostics`,
//! `actions` and `features` build the replies, and `server` is the message loop.

mod actions;
mod diagnostics;
mod document;
mod features;
mod protocol;
mod server;

pub use self::server::{Shutdown, serve};
