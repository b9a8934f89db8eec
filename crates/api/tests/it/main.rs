//! One test suite for both implementations of the interface, and tests of the HTTP client alone.

#![expect(clippy::unwrap_used, reason = "a fixture that fails is a failed test")]

mod both_sides;
mod fixture;
mod remote_only;
