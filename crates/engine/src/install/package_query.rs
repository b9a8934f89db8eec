//! Describes the package that a search looks for, and how to rank its versions.

use rostf_template::{Product, Version};

use super::cli_config::CliConfig;
use super::package::Package;

pub(super) struct PackageQuery<'a> {
    pub(super) package: Package<'a>,
    /// A description of the package and its acceptable versions, for messages.
    pub(super) subject: String,
    /// The engine in use, which decides the registry.
    pub(super) product: Product,
    /// The newest plugin protocol that the engine supports.
    pub(super) protocol: u32,
    /// Whether the stack is pinned to one version of the package.
    pub(super) is_pinned: bool,
    /// The user's Terraform CLI configuration. It applies only to providers.
    pub(super) cli_config: &'a CliConfig,
    /// Ranks a version: 0 is best, and `None` means that the version is not acceptable.
    pub(super) rank: &'a dyn Fn(&Version) -> Option<u64>,
    /// Tells the user how to supply the package if no source has it.
    pub(super) help: &'a dyn Fn() -> String,
}
