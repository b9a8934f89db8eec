//! What a test does when a part that it needs cannot be had.

use std::io::Write;
use std::{env, fmt, io, thread};

/// Why a part cannot be had on this machine.
#[derive(Clone, Debug)]
pub struct Unavailable(String);

impl Unavailable {
    /// `reason` names the part and, if possible, how to supply it.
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

/// Gives the part, or announces that the running test is skipped and gives `None`.
///
/// # Panics
///
/// When the part is missing and `CI` is set: there a skipped test would pass unnoticed.
#[track_caller]
pub fn or_skip<T>(part: Result<T, Unavailable>) -> Option<T> {
    let in_ci = env::var("CI").is_ok_and(|value| !matches!(&*value, "" | "0" | "false"));
    skip_unless(in_ci, part)
}

#[track_caller]
fn skip_unless<T>(in_ci: bool, part: Result<T, Unavailable>) -> Option<T> {
    let reason = match part {
        Ok(part) => return Some(part),
        Err(reason) => reason,
    };
    assert!(!in_ci, "no test may be skipped in CI: {reason}");
    announce_skip(&reason);
    None
}

/// Says that the running test is skipped, also in CI. Only the test of the real alicloud provider
/// may call this, because no package registry has that provider. Other tests use [`or_skip`].
pub fn announce_skip(reason: &Unavailable) {
    let thread = thread::current();
    let test = thread.name().unwrap_or("a test");
    // Unlike `eprintln!`, a direct write is not captured by the test harness.
    let _ = writeln!(io::stderr(), "\nSKIPPED {test}: {reason}");
}

/// Unwraps a part, or returns from the test after saying so. See [`or_skip`].
#[macro_export]
macro_rules! require {
    ($part:expr) => {
        match $crate::or_skip($part) {
            Some(part) => part,
            None => return,
        }
    };
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    #[should_panic(expected = "no test may be skipped in CI: no such part")]
    fn a_missing_part_fails_in_ci() {
        skip_unless::<()>(true, Err(Unavailable::new("no such part")));
    }
}
