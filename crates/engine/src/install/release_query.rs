//! Version selection for providers and modules: use the pinned version, or otherwise the newest
//! acceptable one.

use std::path::Path;

use rostf_template::{Product, Version, VersionConstraint};

use super::cli_config::CliConfig;
use super::package::Package;
use super::package_query::PackageQuery;

/// The requirements for a release of a provider or module.
pub(super) struct ReleaseQuery<'a> {
    pub(super) package: Package<'a>,
    pub(super) constraint: &'a VersionConstraint,
    pub(super) pinned: Option<&'a Version>,
    pub(super) product: Product,
    /// The newest plugin protocol that the engine supports.
    pub(super) protocol: u32,
    pub(super) cli_config: &'a CliConfig,
    /// Ranks the versions that `constraint` allows. Not used if a version is pinned.
    pub(super) rank: &'a dyn Fn(&Version) -> u64,
    /// Advice on supplying the package through a mirror.
    pub(super) how_to_mirror: &'a dyn Fn() -> String,
}

impl ReleaseQuery<'_> {
    /// Returns the pinned version, unless the template's constraint now excludes it.
    fn effective_pin(&self) -> Option<&Version> {
        self.pinned.filter(|pinned| self.constraint.allows(pinned))
    }

    /// Builds the [`PackageQuery`] for this release, and calls `search` with it.
    ///
    /// If the pinned version is not available, the search fails, as it would with a Terraform lock
    /// file. Another version could change or replace the stack's resources.
    pub(super) fn search<T>(&self, cache: &Path, search: impl FnOnce(&PackageQuery) -> T) -> T {
        let (package, constraint, pinned) = (self.package, self.constraint, self.effective_pin());
        let rank = |version: &Version| match pinned {
            Some(pinned) => (version == pinned).then_some(0),
            None => constraint.allows(version).then(|| (self.rank)(version)),
        };
        let help = || {
            let mut help = format!(
                "{}\nor run `rostf install TEMPLATE` on a machine with internet access and copy \
                 its cache to {}",
                (self.how_to_mirror)(),
                cache.display(),
            );
            if pinned.is_some() {
                help += "\nor set another `version` in the template";
            }
            help
        };
        search(&PackageQuery {
            package,
            subject: match pinned {
                Some(pinned) => format!("{package} {pinned}"),
                None if constraint.is_any() => package.to_string(),
                None => format!("{package} ({constraint})"),
            },
            product: self.product,
            protocol: self.protocol,
            is_pinned: pinned.is_some(),
            cli_config: self.cli_config,
            rank: &rank,
            help: &help,
        })
    }
}
