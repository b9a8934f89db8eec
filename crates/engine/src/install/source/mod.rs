//! The places that packages come from, and the order in which they are asked.

mod conda;
mod filesystem_mirror;
mod network_mirror;
mod origin;
pub(super) mod plugin_cache;
mod process;
mod program;
mod search_order;
mod upstream;

pub(super) use self::filesystem_mirror::{mirrored_providers, mirrored_releases, unpack_mirrored};
pub(super) use self::origin::{Access, LocalPackage, Origin, Precedence, Remote};
pub(super) use self::search_order::{origins, usable_path};
pub(super) use self::upstream::module_root;
