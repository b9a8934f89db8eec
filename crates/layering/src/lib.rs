//! Checks that the modules of a crate depend on each other in one direction.
//!
//! Two things are reported:
//!
//! - a cycle of imports among modules that have the same parent;
//! - an import through the crate root, such as `use crate::Stack`, which hides the module that it
//!   depends on from the reader.
//!
//! A module and its own children may use each other. Test code and `compat.rs` are not checked.
//! cargo-modules can find cycles too, but it needs rust-analyzer's crates and takes minutes.

mod graph;
mod imports;

use std::path::Path;
use std::{fs, io};

pub use crate::graph::problems;

/// The name and the text of each Rust file under `folder`. Names are relative to `folder`.
pub fn read_sources(folder: &Path) -> io::Result<Vec<(String, String)>> {
    let mut sources = Vec::new();
    for entry in fs::read_dir(folder)? {
        let entry = entry?;
        let (path, name) = (entry.path(), entry.file_name().display().to_string());
        if path.is_dir() {
            let inner = read_sources(&path)?.into_iter();
            sources.extend(inner.map(|(file, text)| (format!("{name}/{file}"), text)));
        } else if name.ends_with(".rs") {
            sources.push((name, fs::read_to_string(path)?));
        }
    }
    sources.sort();
    Ok(sources)
}
