//! The description of what a search looks for.

use rostf_template::{Product, Version};

use super::cli_config::CliConfig;
use super::package::Package;

pub(super) struct Wanted<'a> {
    pub(super) package: Package<'a>,
    /// The package and its acceptable versions, in words.
    pub(super) subject: String,
    /// The engine in use, which decides the registry.
    pub(super) product: Product,
    /// The newest plugin protocol that the engine speaks.
    pub(super) protocol: u32,
    /// Whether a stack's record has already decided the version.
    pub(super) is_pinned: bool,
    /// The user's Terraform settings. Only providers are installed according to them.
    pub(super) cli_config: &'a CliConfig,
    /// How well a version fits: 0 is best, and `None` is not acceptable.
    pub(super) rank: &'a dyn Fn(&Version) -> Option<u64>,
    /// Tells the user how to supply the package if no source has it.
    pub(super) help: &'a dyn Fn() -> String,
}
