//! The provider releases that ROS offers. rostf uses them to rank releases and to warn about
//! others.

use rostf_template::{ProviderSource, Transform, Version, VersionConstraint};

use super::package::{private_host, publisher};

/// For each provider, four versions: the only release for Terraform 0.12, the only release for
/// 0.15, and the oldest and newest releases for later engines. ROS publishes no list for OpenTofu,
/// so the last two are used for it too.
#[rustfmt::skip]
const OFFERED: [(&str, [&str; 4]); 10] = [
    ("aliyun/alicloud",          ["1.121.2", "1.123.0", "1.139.0", "1.254.0"]),
    ("fortinetdev/fortimanager", ["",        "",        "1.3.4",   "1.14.0"]),
    ("fortinetdev/fortios",      ["",        "",        "1.13.2",  "1.22.0"]),
    ("hashicorp/aws",            ["3.37.0",  "3.42.0",  "3.63.0",  "5.80.0"]),
    ("hashicorp/azurerm",        ["2.56.0",  "2.59.0",  "2.81.0",  "4.13.0"]),
    ("hashicorp/helm",           ["",        "",        "2.3.0",   "3.0.2"]),
    ("hashicorp/kubernetes",     ["",        "",        "2.6.1",   "2.37.1"]),
    ("hashicorp/random",         ["3.1.0",   "3.1.0",   "3.1.0",   "3.7.2"]),
    ("hashicorp/template",       ["2.2.0",   "2.2.0",   "2.2.0",   "2.2.0"]),
    ("hashicorp/time",           ["0.7.0",   "0.7.1",   "0.7.2",   "0.13.1"]),
];

/// The releases of one provider that ROS offers for one Transform.
pub(super) struct RosRange {
    oldest: Version,
    newest: Version,
}

impl RosRange {
    pub(super) fn of(source: &ProviderSource, transform: Transform) -> Option<Self> {
        let key = format!("{}/{}", publisher(source), source.name());
        let is_public = private_host(source.host()).is_none();
        let (_, [v0_12, v0_15, oldest, newest]) =
            OFFERED.iter().find(|(name, _)| is_public && *name == key)?;
        let (oldest, newest) = match transform.minor() {
            (0, 12) => (v0_12, v0_12),
            (0, _) => (v0_15, v0_15),
            _ => (oldest, newest),
        };
        Some(Self {
            oldest: oldest.parse().ok()?,
            newest: newest.parse().ok()?,
        })
    }

    /// Ranks a release that `constraint` allows; 0 is best.
    ///
    /// Rank 0 starts at ROS's oldest release, and ends with the last release that has the same
    /// major version as ROS's newest. Later major versions come next, and older releases come last.
    /// A release outside that range also gets rank 0 if the constraint requires such a release.
    pub(super) fn rank(&self, version: &Version, constraint: &VersionConstraint) -> u64 {
        if self.is_unwanted_old(version, constraint) {
            u64::MAX
        } else if self.is_unwanted_major(version, constraint) {
            version.major() - self.newest.major()
        } else {
            0
        }
    }

    /// Returns the warning for the selected release, if any. The caller puts the provider's name in
    /// front of it.
    pub(super) fn warning(
        &self,
        version: &Version,
        constraint: &VersionConstraint,
    ) -> Option<String> {
        let Self { oldest, newest } = self;
        if self.is_unwanted_old(version, constraint) {
            Some(format!(
                "{version} is older than any release that ROS offers ({oldest} or later), and may \
                 lack resource types and arguments that the template uses"
            ))
        } else if version > newest && !overlaps(constraint, &format!("<= {newest}")) {
            Some(format!(
                "{version} is used because the template needs `{constraint}`, but the newest \
                 release that ROS offers is {newest}, so ROS may refuse the template"
            ))
        } else if self.is_unwanted_major(version, constraint) {
            Some(format!(
                "{version} is of a later major version than the newest release that ROS offers \
                 ({newest}), and may read the template differently"
            ))
        } else {
            None
        }
    }

    pub(super) fn is_unwanted_old(
        &self,
        version: &Version,
        constraint: &VersionConstraint,
    ) -> bool {
        *version < self.oldest && overlaps(constraint, &format!(">= {}", self.oldest))
    }

    fn is_unwanted_major(&self, version: &Version, constraint: &VersionConstraint) -> bool {
        let major = self.newest.major();
        // A prerelease can be selected only if the constraint names it, so the user wants it.
        version.major() > major
            && !version.is_prerelease()
            && overlaps(constraint, &format!("< {}", major + 1))
    }
}

/// Returns true if some version satisfies both `constraint` and `bound`.
fn overlaps(constraint: &VersionConstraint, bound: &str) -> bool {
    (bound.parse()).is_ok_and(|bound| constraint.and(&bound).example().is_some())
}

#[cfg(test)]
mod tests {
    use super::*;

    fn alicloud(transform: &str) -> RosRange {
        RosRange::of(&"alicloud".parse().unwrap(), transform.parse().unwrap()).unwrap()
    }

    #[test]
    fn a_release_outside_the_range_ranks_low_and_gets_a_warning_unless_required() {
        let range = alicloud("Aliyun::Terraform-v1.5");
        for (constraint, version, rank, warning) in [
            ("", "1.139.0", 0, ""),
            ("", "1.289.0", 0, ""),
            ("", "2.0.0", 1, "later major version"),
            (">= 1.200", "3.1.0", 2, "later major version"),
            ("", "1.94.0", u64::MAX, "older than any"),
            ("~> 1.94", "1.94.0", u64::MAX, "older than any"),
            ("~> 1.94.0", "1.94.0", 0, ""),
            ("< 1.100", "1.94.0", 0, ""),
            (">= 1.254.0", "1.289.0", 0, ""),
            ("> 1.254.0", "1.289.0", 0, "ROS may refuse"),
            (">= 2", "2.0.0", 0, "ROS may refuse"),
            ("2.0.0-beta3", "2.0.0-beta3", 0, "ROS may refuse"),
        ] {
            let (constraint, version) = (constraint.parse().unwrap(), version.parse().unwrap());
            assert_eq!(range.rank(&version, &constraint), rank, "{version}");
            let given = range.warning(&version, &constraint).unwrap_or_default();
            assert_eq!(
                given.is_empty(),
                warning.is_empty(),
                "{constraint}: {given}"
            );
            assert!(given.contains(warning), "{given}");
        }
    }

    #[test]
    fn old_transforms_have_older_releases() {
        let (version, any) = (Version::new(1, 121, 2), VersionConstraint::default());
        assert_eq!(alicloud("Aliyun::Terraform-v0.12").rank(&version, &any), 0);
        assert_ne!(alicloud("Aliyun::Terraform-v0.15").rank(&version, &any), 0);
    }
}
