//! The `Workspace` section: the template's files.

mod path;

pub(crate) use path::is_plain_name;
pub use path::{PathError, WorkspacePath};
