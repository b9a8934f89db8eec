//! The crate through its public API.

mod language;
