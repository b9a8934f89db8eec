//! Selects the engine version for a template's Transform.
//!
//! A release of the Transform's own minor version is preferred. If there is none, a later release
//! is used as a *fallback engine*.

use rostf_template::{Product, Transform, Version, VersionConstraint};

use super::cli_config::CliConfig;
use super::package::{Package, engine_program};
use super::package_query::PackageQuery;
use super::search::PackageFinder;
use super::{Engine, InstallError, InstallRequest};

/// The last Terraform release under the Mozilla Public License. Later releases are never selected.
const LAST_OPEN_TERRAFORM: Version = Version::new(1, 5, 7);

/// Earlier releases of Terraform 0.15 lack `plan -refresh-only`, which drift detection needs, and
/// the first two also lack `apply -json`.
const OLDEST_COMPLETE_0_15: Version = Version::new(0, 15, 4);

/// The engine that a Transform would use, as far as rostf can predict without network access.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct ExpectedEngine {
    /// Terraform or OpenTofu.
    pub product: Product,
    /// The engine's version.
    pub version: Version,
    /// Whether this is a fallback engine, whose minor version is later than the Transform's.
    pub stands_in: bool,
    /// Whether the engine is installed. If it is not, the installation may select another version.
    pub installed: bool,
}

/// How well a release matches a Transform, from best to worst.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
enum EngineMatch {
    Pinned,
    SameMinor,
    /// The release has the Transform's minor version, but `required_version` excludes it.
    SameMinorButExcluded,
    Fallback,
    FallbackButExcluded,
}

struct EngineSelector<'a> {
    transform: Transform,
    required: &'a VersionConstraint,
    exact: bool,
    pinned: Option<&'a Version>,
}

impl<'a> EngineSelector<'a> {
    fn new(
        transform: Transform,
        required: &'a VersionConstraint,
        request: &'a InstallRequest,
    ) -> Self {
        let mut selector = Self {
            transform,
            required,
            exact: request.exact_engine,
            pinned: request.pins.of_engine(transform),
        };
        let is_acceptable = |pin: &&Version| required.allows(pin) && selector.fit(pin).is_some();
        selector.pinned = selector.pinned.filter(is_acceptable);
        selector
    }

    fn fit(&self, version: &Version) -> Option<EngineMatch> {
        let is_too_new = match self.transform.product() {
            Product::Terraform => *version > LAST_OPEN_TERRAFORM,
            Product::OpenTofu => version.major() > 1,
        };
        if is_too_new || version.is_prerelease() || minor(version) < self.transform.minor() {
            return None;
        }
        let is_incomplete = minor(version) == (0, 15) && *version < OLDEST_COMPLETE_0_15;
        if is_incomplete && self.pinned != Some(version) {
            return None;
        }
        let fit = match (
            is_fallback(self.transform, version),
            self.required.allows(version),
        ) {
            (false, true) => EngineMatch::SameMinor,
            _ if self.exact => return None,
            (false, false) => EngineMatch::SameMinorButExcluded,
            (true, _) if !has_fallback(self.transform) => return None,
            (true, true) => EngineMatch::Fallback,
            (true, false) => EngineMatch::FallbackButExcluded,
        };
        Some(if self.pinned == Some(version) {
            EngineMatch::Pinned
        } else {
            fit
        })
    }

    /// Ranks a release; 0 is best. Releases are ordered by [`EngineMatch`], and then by the lowest
    /// minor version.
    fn rank(&self, version: &Version) -> Option<u64> {
        let best = self
            .pinned
            .map_or(EngineMatch::SameMinor, |_| EngineMatch::Pinned);
        let fit = self.fit(version)?;
        let minor_version = version.minor().min(u32::MAX.into());
        Some(if fit == best {
            0
        } else {
            (fit as u64) << 32 | minor_version
        })
    }

    fn help(&self) -> String {
        let program = engine_program(self.transform.product());
        let mut help = format!(
            "put a `{program}` of that version on PATH, or name it in `engines` in the \
             configuration's `[install]` table"
        );
        if self.transform.minor() == (0, 15) {
            help +=
                &format!("; releases before {OLDEST_COMPLETE_0_15} lack commands that rostf needs");
        }
        if self.exact && has_fallback(self.transform) {
            help += "; without --exact-engine rostf may use a later release as a fallback";
        }
        help
    }

    fn search<T>(&self, action: impl FnOnce(&PackageQuery) -> T) -> T {
        let mut subject = self.transform.engine();
        if self.exact && !self.required.is_any() {
            subject += &format!(" ({})", self.required);
        }
        action(&PackageQuery {
            package: Package::Engine(self.transform.product()),
            subject,
            product: self.transform.product(),
            protocol: 0,
            is_pinned: self.pinned.is_some(),
            cli_config: &CliConfig::default(),
            rank: &|version| self.rank(version),
            help: &|| self.help(),
        })
    }
}

pub(super) fn find(
    finder: PackageFinder,
    transform: Transform,
    required: &VersionConstraint,
    request: &InstallRequest,
) -> Result<Engine, InstallError> {
    let found =
        EngineSelector::new(transform, required, request).search(|wanted| finder.find(wanted))?;
    Ok(Engine {
        transform,
        product: transform.product(),
        stands_in: is_fallback(transform, &found.version),
        waives_required_version: !required.allows(&found.version),
        version: found.version,
        path: found.path,
    })
}

pub(super) fn expect(finder: PackageFinder, transform: Transform) -> Option<ExpectedEngine> {
    let last_release = transform.releases().last()?;
    let (version, installed) = EngineSelector::new(
        transform,
        &VersionConstraint::default(),
        &InstallRequest::default(),
    )
    .search(|wanted| finder.predict(wanted, &last_release))?;
    Some(ExpectedEngine {
        product: transform.product(),
        stands_in: is_fallback(transform, &version),
        version,
        installed,
    })
}

fn minor(version: &Version) -> (u64, u64) {
    (version.major(), version.minor())
}

fn is_fallback(transform: Transform, version: &Version) -> bool {
    minor(version) != transform.minor()
}

/// Terraform 0.12 has no fallback, because later releases cannot read its state or all of its
/// syntax.
fn has_fallback(transform: Transform) -> bool {
    transform.minor() != (0, 12)
}

#[cfg(test)]
mod tests {
    use super::*;

    /// Returns the acceptable versions among `versions`, best first.
    fn order(transform: &str, required: &str, exact: bool, versions: &str) -> String {
        let transform = format!("Aliyun::{transform}").parse().unwrap();
        let required = required.parse().unwrap();
        let request = InstallRequest {
            exact_engine: exact,
            ..InstallRequest::default()
        };
        let selector = EngineSelector::new(transform, &required, &request);
        let ranked = |text| Some((selector.rank(&str::parse(text).unwrap())?, text));
        let mut ranked: Vec<_> = versions.split(' ').filter_map(ranked).collect();
        ranked.sort_unstable();
        let texts: Vec<_> = ranked.into_iter().map(|(_, text)| text).collect();
        texts.join(" ")
    }

    const TERRAFORM: &str = "1.11.4 1.6.0 1.5.8 1.5.7 1.4.0-rc1 1.3.9 1.2.9 0.15.5 0.13.7 0.12.31";

    #[test]
    fn the_fallback_is_the_nearest_later_open_source_release() {
        let order = |transform| order(transform, "", false, TERRAFORM);
        assert_eq!(order("Terraform-v0.12"), "0.12.31");
        assert_eq!(order("Terraform-v0.15"), "0.15.5 1.2.9 1.3.9 1.5.7");
        assert_eq!(order("Terraform-v1.4"), "1.5.7");
    }

    #[test]
    fn opentofu_has_no_licence_limit() {
        let versions = "2.0.0 1.11.5 1.9.1 1.6.3";
        assert_eq!(order("OpenTofu-v1.7", "", false, versions), "1.9.1 1.11.5");
    }

    #[test]
    fn required_version_affects_the_order_and_is_mandatory_for_an_exact_engine() {
        let order = |required, exact| order("Terraform-v1.2", required, exact, TERRAFORM);
        assert_eq!(order("!= 1.3.9", false), "1.2.9 1.5.7 1.3.9");
        assert_eq!(order("1.2.3", false), "1.2.9 1.3.9 1.5.7");
        assert_eq!(order("", true), "1.2.9");
        assert_eq!(order("1.2.3", true), "");
    }
}
