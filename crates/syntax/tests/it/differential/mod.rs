//! Compares the HCL parser and evaluator with real Terraform and OpenTofu.
//!
//! Each case is a file of its own, so one run of an engine checks thousands of cases.

mod generate;
mod oracle;
mod syntax;
mod values;
