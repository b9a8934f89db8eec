//! Skips a test when one of its dependencies cannot be installed.

use std::io::Write;
use std::{env, fmt, io, thread};

/// Why a test dependency is not available on this machine.
#[derive(Clone, Debug)]
pub struct Unavailable(String);

impl Unavailable {
    /// `reason` names the dependency and, if possible, says how to supply it.
    pub fn new(reason: impl Into<String>) -> Self {
        Self(reason.into())
    }
}

impl fmt::Display for Unavailable {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.write_str(&self.0)
    }
}

impl std::error::Error for Unavailable {}

/// Returns the dependency. If it is unavailable, prints that the current test is skipped and
/// returns `None`.
///
/// # Panics
///
/// If the dependency is unavailable and `CI` is set, because a skipped test would not be noticed in
/// CI.
#[track_caller]
pub fn or_skip<T>(dependency: Result<T, Unavailable>) -> Option<T> {
    let in_ci = env::var("CI").is_ok_and(|value| !matches!(&*value, "" | "0" | "false"));
    skip_unless(in_ci, dependency)
}

#[track_caller]
fn skip_unless<T>(in_ci: bool, dependency: Result<T, Unavailable>) -> Option<T> {
    let reason = match dependency {
        Ok(dependency) => return Some(dependency),
        Err(reason) => reason,
    };
    assert!(!in_ci, "no test may be skipped in CI: {reason}");
    announce_skip(&reason);
    None
}

/// Prints that the current test is skipped, even in CI. Only the test of the real alicloud provider
/// may call this, because no package registry has that provider. Other tests use [`or_skip`].
pub fn announce_skip(reason: &Unavailable) {
    let thread = thread::current();
    let test = thread.name().unwrap_or("a test");
    // Unlike `eprintln!`, a direct write is not captured by the test harness.
    let _ = writeln!(io::stderr(), "\nSKIPPED {test}: {reason}");
}

/// Unwraps a dependency. If it is unavailable, prints that the test is skipped and returns from the
/// test. See [`or_skip`].
#[macro_export]
macro_rules! require {
    ($dependency:expr) => {
        match $crate::or_skip($dependency) {
            Some(dependency) => dependency,
            None => return,
        }
    };
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    #[should_panic(expected = "no test may be skipped in CI: no such part")]
    fn a_missing_dependency_fails_in_ci() {
        skip_unless::<()>(true, Err(Unavailable::new("no such part")));
    }
}
