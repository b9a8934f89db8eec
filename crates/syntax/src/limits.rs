//! The limits that all parsers share.

/// The maximum nesting depth of YAML, JSON and HCL.
pub const MAX_DEPTH: usize = 200;
