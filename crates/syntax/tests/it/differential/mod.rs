//! The HCL parser and evaluator against real Terraform and OpenTofu.
//!
//! Each case is a file of its own, so one call of an engine judges thousands.

mod generate;
mod oracle;
mod syntax;
mod values;
