//! End-to-end tests of the `rostf` binary.

mod change_sets;
mod check;
mod ci_formats;
mod concurrency;
mod conventions;
mod deploy;
mod explain;
mod harness;
mod ignores;
mod inspect;
mod install;
mod life_cycle;
mod limits;
mod oos;
mod search;
mod secrets;
mod stack_support;
mod state;
