//! The rule that providers and modules share: the pinned version, or else the newest that fits.

use std::path::Path;

use rostf_template::{Product, Version, VersionConstraint};

use super::cli_config::CliConfig;
use super::package::Package;
use super::wanted::Wanted;

/// A wanted release of a provider or module.
pub(super) struct Release<'a> {
    pub(super) package: Package<'a>,
    pub(super) constraint: &'a VersionConstraint,
    pub(super) pinned: Option<&'a Version>,
    pub(super) product: Product,
    /// The newest plugin protocol that the engine speaks.
    pub(super) protocol: u32,
    pub(super) cli_config: &'a CliConfig,
    /// Ranks the versions that `constraint` admits, when none is pinned.
    pub(super) rank: &'a dyn Fn(&Version) -> u64,
    /// Advice on supplying the package through a mirror.
    pub(super) how_to_mirror: &'a dyn Fn() -> String,
}

impl Release<'_> {
    /// The pinned version, unless the template has come to exclude it.
    fn effective_pin(&self) -> Option<&Version> {
        self.pinned.filter(|pinned| self.constraint.allows(pinned))
    }

    /// Calls `search` with the description of this release.
    ///
    /// A pinned version that cannot be had is an error, as with a lock file: another version could
    /// change or replace the stack's resources.
    pub(super) fn search<T>(&self, cache: &Path, search: impl FnOnce(&Wanted) -> T) -> T {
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
                help += "\nor move the stack off this version with a `version` in the template";
            }
            help
        };
        search(&Wanted {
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
