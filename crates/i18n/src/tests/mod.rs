//! Checks the Fluent files against each other, and against the source code of the other crates.

mod coverage;
mod files;
mod literals;

use std::path::Path;

/// The folder of this crate.
fn folder() -> &'static Path {
    Path::new(env!("CARGO_MANIFEST_DIR"))
}

#[track_caller]
fn assert_none(advice: &str, problems: impl IntoIterator<Item = String>) {
    let problems: Vec<_> = problems.into_iter().collect();
    let count = problems.len();
    assert!(count == 0, "{advice} ({count}):\n{}", problems.join("\n"));
}
