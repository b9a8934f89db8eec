//! The parsers, tested through their public interface.

mod diagnostics;
mod differential;
mod encodings;
mod harness;
mod hcl_errors;
mod hcl_tree;
mod json;
mod limits;
mod numbers;
mod positions;
mod yaml;
