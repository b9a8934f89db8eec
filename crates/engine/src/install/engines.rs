//! Which engine runs a Transform.

use rostf_template::{Product, Transform, Version, VersionConstraint};

use super::cli_config::CliConfig;
use super::package::{Package, engine_program};
use super::search::Finder;
use super::wanted::Wanted;
use super::{Engine, InstallError, Request};

/// The last Terraform under the MPL. A later one is never chosen.
const LAST_OPEN_TERRAFORM: Version = Version::new(1, 5, 7);

/// Earlier releases of Terraform 0.15 lack `plan -refresh-only`, which drift detection needs, and
/// the first two also lack `apply -json`.
const OLDEST_COMPLETE_0_15: Version = Version::new(0, 15, 4);

/// What a Transform would run on, as far as is known without the network.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct ExpectedEngine {
    /// The engine's family.
    pub product: Product,
    /// Its version.
    pub version: Version,
    /// Whether `version` is later than the Transform's minor version.
    pub stands_in: bool,
    /// Whether it is on this machine. If not, a download may yet give another version.
    pub installed: bool,
}

/// How well a release fits. The earlier variant is the better.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
enum Fit {
    Pinned,
    Own,
    /// Of the Transform's minor version, but not the patch that `required_version` names.
    OwnButExcluded,
    StandIn,
    ExcludedStandIn,
}

struct Choice<'a> {
    transform: Transform,
    required: &'a VersionConstraint,
    exact: bool,
    pinned: Option<&'a Version>,
}

impl<'a> Choice<'a> {
    fn new(transform: Transform, required: &'a VersionConstraint, request: &'a Request) -> Self {
        let mut choice = Self {
            transform,
            required,
            exact: request.exact_engine,
            pinned: request.pins.of_engine(transform),
        };
        let is_acceptable = |pin: &&Version| required.allows(pin) && choice.fit(pin).is_some();
        choice.pinned = choice.pinned.filter(is_acceptable);
        choice
    }

    fn fit(&self, version: &Version) -> Option<Fit> {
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
            stands_in(self.transform, version),
            self.required.allows(version),
        ) {
            (false, true) => Fit::Own,
            _ if self.exact => return None,
            (false, false) => Fit::OwnButExcluded,
            (true, _) if !has_stand_ins(self.transform) => return None,
            (true, true) => Fit::StandIn,
            (true, false) => Fit::ExcludedStandIn,
        };
        Some(if self.pinned == Some(version) {
            Fit::Pinned
        } else {
            fit
        })
    }

    /// The fit first, and among stand-ins the nearest minor version.
    fn rank(&self, version: &Version) -> Option<u64> {
        let best = self.pinned.map_or(Fit::Own, |_| Fit::Pinned);
        let fit = self.fit(version)?;
        let nearness = version.minor().min(u32::MAX.into());
        Some(if fit == best {
            0
        } else {
            (fit as u64) << 32 | nearness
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
        if self.exact && has_stand_ins(self.transform) {
            help += "; without --exact-engine a later release may stand in";
        }
        help
    }

    fn search<T>(&self, action: impl FnOnce(&Wanted) -> T) -> T {
        let mut subject = self.transform.engine();
        if self.exact && !self.required.is_any() {
            subject += &format!(" ({})", self.required);
        }
        action(&Wanted {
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
    finder: Finder,
    transform: Transform,
    required: &VersionConstraint,
    request: &Request,
) -> Result<Engine, InstallError> {
    let found = Choice::new(transform, required, request).search(|wanted| finder.find(wanted))?;
    Ok(Engine {
        transform,
        product: transform.product(),
        stands_in: stands_in(transform, &found.version),
        waives_required_version: !required.allows(&found.version),
        version: found.version,
        path: found.path,
    })
}

pub(super) fn expect(finder: Finder, transform: Transform) -> Option<ExpectedEngine> {
    let last_release = transform.releases().last()?;
    let (version, installed) = Choice::new(
        transform,
        &VersionConstraint::default(),
        &Request::default(),
    )
    .search(|wanted| finder.forecast(wanted, &last_release))?;
    Some(ExpectedEngine {
        product: transform.product(),
        stands_in: stands_in(transform, &version),
        version,
        installed,
    })
}

fn minor(version: &Version) -> (u64, u64) {
    (version.major(), version.minor())
}

fn stands_in(transform: Transform, version: &Version) -> bool {
    minor(version) != transform.minor()
}

/// Later releases read neither the state of 0.12 nor all of its language.
fn has_stand_ins(transform: Transform) -> bool {
    transform.minor() != (0, 12)
}

#[cfg(test)]
mod tests {
    use super::*;

    /// The acceptable ones among `versions`, best first.
    fn order(transform: &str, required: &str, exact: bool, versions: &str) -> String {
        let transform = format!("Aliyun::{transform}").parse().unwrap();
        let required = required.parse().unwrap();
        let request = Request {
            exact_engine: exact,
            ..Request::default()
        };
        let choice = Choice::new(transform, &required, &request);
        let ranked = |text| Some((choice.rank(&str::parse(text).unwrap())?, text));
        let mut ranked: Vec<_> = versions.split(' ').filter_map(ranked).collect();
        ranked.sort_unstable();
        let texts: Vec<_> = ranked.into_iter().map(|(_, text)| text).collect();
        texts.join(" ")
    }

    const TERRAFORM: &str = "1.11.4 1.6.0 1.5.8 1.5.7 1.4.0-rc1 1.3.9 1.2.9 0.15.5 0.13.7 0.12.31";

    #[test]
    fn the_nearest_later_open_release_stands_in() {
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
    fn required_version_orders_the_releases_and_binds_an_exact_engine() {
        let order = |required, exact| order("Terraform-v1.2", required, exact, TERRAFORM);
        assert_eq!(order("!= 1.3.9", false), "1.2.9 1.5.7 1.3.9");
        assert_eq!(order("1.2.3", false), "1.2.9 1.3.9 1.5.7");
        assert_eq!(order("", true), "1.2.9");
        assert_eq!(order("1.2.3", true), "");
    }
}
