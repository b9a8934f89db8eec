//! End-to-end tests of the `rostf` binary.

mod check;
mod ci_formats;
mod conventions;
mod explain;
mod harness;
mod ignores;
mod inspect;
mod install;
mod limits;
mod search;
