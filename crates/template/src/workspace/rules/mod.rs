//! The rules that are reported while the files of the Workspace are read.

pub(crate) mod hcl_syntax;
pub(crate) mod workspace_size;
