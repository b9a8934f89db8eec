//! The rule that providers and modules share: the pinned version, or else the newest that fits.

use rostf_template::{Version, VersionConstraint};

use super::package::Package;
use super::search::{Finder, Found, Wanted};
use super::{Engine, InstallError};

/// A wanted release of a provider or module.
pub(super) struct Release<'a> {
    pub(super) package: Package<'a>,
    pub(super) constraint: &'a VersionConstraint,
    pub(super) pinned: Option<&'a Version>,
}

impl Release<'_> {
    /// A pinned version that cannot be had is an error, as with a lock file: another version could
    /// change or replace the stack's resources.
    pub(super) fn find(
        &self,
        finder: Finder,
        engine: &Engine,
        how_to_mirror: &dyn Fn() -> String,
    ) -> Result<Found, InstallError> {
        let Self {
            package,
            constraint,
            ..
        } = *self;
        let pinned = self.pinned.filter(|pinned| constraint.allows(pinned));
        let fits = |version: &Version| match pinned {
            Some(pinned) => version == pinned,
            None => constraint.allows(version),
        };
        let help = || {
            let mut help = format!(
                "run `rostf install TEMPLATE` on a machine with internet access and copy its cache \
                 to {}\nor {}",
                finder.settings.cache.display(),
                how_to_mirror()
            );
            if pinned.is_some() {
                help += "\nor move the stack off this version with a `version` in the template";
            }
            help
        };
        finder.find(&Wanted {
            package,
            subject: match pinned {
                Some(pinned) => format!("{package} {pinned}"),
                None if constraint.is_any() => package.to_string(),
                None => format!("{package} ({constraint})"),
            },
            product: engine.product,
            protocol: engine.newest_protocol(),
            rank: &|version| fits(version).then_some(0),
            help: &help,
        })
    }
}
