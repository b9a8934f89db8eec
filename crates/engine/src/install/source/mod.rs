//! The places that packages come from, and the order in which they are asked.

mod conda;
mod filesystem_mirror;
mod network_mirror;
mod origin;
mod plan;
pub(super) mod plugin_cache;
mod process;
mod program;
mod upstream;

pub(super) use self::filesystem_mirror::{mirrored_providers, mirrored_releases, unpack_mirrored};
pub(super) use self::origin::{Access, LocalPackage, Origin, Precedence, Remote};
pub(super) use self::plan::{plan, usable_path};
pub(super) use self::upstream::module_root;
