//! Searches for one provider: lists its locations, selects a release and warns about unusual
//! versions.

use rostf_template::{ProviderSource, Transform, Version, VersionConstraint};

use super::cli_config::CliConfig;
use super::error::InstallError;
use super::package::{PUBLIC_HOST, Package, platform, private_host, provider_key, publisher};
use super::package_query::PackageQuery;
use super::progress::InstallProgress;
use super::release_query::ReleaseQuery;
use super::ros_versions::RosRange;
use super::search::{InstalledRelease, PackageFinder};
use super::source::{Access, Origin};
use super::source_kind::SourceKind;

/// For each provider, the first major version that supports only plugin protocol 6. A registry
/// states a release's protocol, but conda-forge and mirrors do not.
const PROTOCOL_6_SINCE: [(&str, u64); 2] = [("hashicorp/helm", 3), ("hashicorp/kubernetes", 3)];

const MIRROR_ADVICE: &str = "if the registry cannot be reached, as is common in mainland China, \
    set `mirror = \"aliyun\"` in the configuration's `[install]` table, or ROSTF_MIRROR=aliyun";

/// A location that is searched for a provider.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct ProviderLocation {
    /// The kind of location.
    pub source: SourceKind,
    /// The folder, the URL without any password, or the path of the conda client.
    pub location: String,
    /// The setting, variable or file that configures the location. `None` for a default location.
    pub configured_by: Option<String>,
    /// Why the location is not searched. `None` if it is searched.
    pub skipped: Option<String>,
}

/// The release of a provider that a new stack would get.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct ExpectedProvider {
    /// The provider's version.
    pub version: Version,
    /// The location that would supply the release.
    pub location: ProviderLocation,
    /// Whether the release is already installed.
    pub installed: bool,
    /// The warning that a deployment would show, for example that ROS does not offer the release.
    pub warning: Option<String>,
}

pub(super) struct ProviderQuery<'a> {
    pub(super) finder: PackageFinder<'a>,
    pub(super) source: &'a ProviderSource,
    pub(super) constraint: &'a VersionConstraint,
    pub(super) pinned: Option<&'a Version>,
    pub(super) transform: Transform,
    /// The newest plugin protocol that the engine supports.
    pub(super) protocol: u32,
    pub(super) cli_config: &'a CliConfig,
}

impl ProviderQuery<'_> {
    /// Selects a release, and installs it if necessary.
    pub(super) fn find(&self) -> Result<InstalledRelease, InstallError> {
        let found = self.search(|wanted| self.finder.find(wanted))?;
        if let Some(message) = self.warning(&found.version) {
            (self.finder.progress)(InstallProgress::Warning { message });
        }
        Ok(found)
    }

    /// Installs another release with the major version of the pinned one, and warns about it.
    /// Returns `None` if nothing is pinned, or if no such release can be installed.
    pub(super) fn find_in_place_of_pin(&self) -> Option<InstalledRelease> {
        let pinned = self.pinned?;
        let same_major = format!("~> {}.0", pinned.major()).parse().ok()?;
        let unpinned = ProviderQuery {
            pinned: None,
            constraint: &self.constraint.and(&same_major),
            ..*self
        };
        let found = unpinned.find().ok()?;
        let (package, version) = (Package::Provider(self.source), &found.version);
        let message = format!("{package} {pinned} is not available, so {version} is used");
        (self.finder.progress)(InstallProgress::Warning { message });
        Some(found)
    }

    pub(super) fn expect(&self) -> Result<ExpectedProvider, InstallError> {
        self.search(|wanted| {
            let choice = self.finder.choose(wanted)?;
            Ok(ExpectedProvider {
                warning: self.warning(&choice.version),
                version: choice.version,
                location: describe(choice.origin),
                installed: choice.is_installed,
            })
        })
    }

    /// Returns the locations in search order, followed by the plugin cache if there is one.
    pub(super) fn locations(&self) -> Result<Vec<ProviderLocation>, InstallError> {
        let mut locations = self.search(|wanted| {
            let origins = self.finder.origins(wanted).into_iter();
            let checked = origins.map(|origin| match &origin.access {
                Access::Local(list) => list().map(|_| describe(origin)),
                Access::Remote(_) | Access::Skipped(_) => Ok(describe(origin)),
            });
            checked.collect::<Result<Vec<_>, _>>()
        })?;
        locations.extend(
            self.cli_config
                .plugin_cache
                .iter()
                .map(|cache| ProviderLocation {
                    source: SourceKind::PluginCache,
                    location: cache.folder.display().to_string(),
                    configured_by: Some(cache.configured_by.clone()),
                    skipped: None,
                }),
        );
        Ok(locations)
    }

    fn search<T>(&self, search: impl FnOnce(&PackageQuery) -> T) -> T {
        let constraint = &self.usable_versions();
        let range = RosRange::of(self.source, self.transform);
        let release = ReleaseQuery {
            package: Package::Provider(self.source),
            constraint,
            pinned: self.pinned,
            product: self.transform.product(),
            protocol: self.protocol,
            cli_config: self.cli_config,
            rank: &|version| range.as_ref().map_or(0, |it| it.rank(version, constraint)),
            how_to_mirror: &|| self.how_to_mirror(),
        };
        release.search(&self.finder.settings.cache, search)
    }

    /// Returns the template's constraint, narrowed to the releases whose plugin protocol the engine
    /// supports.
    fn usable_versions(&self) -> VersionConstraint {
        let key = provider_key(self.source);
        let too_new = PROTOCOL_6_SINCE.iter().find(|(known, _)| *known == key);
        match too_new.filter(|_| self.protocol < 6) {
            Some((_, major)) => {
                let below = format!("< {major}").parse();
                (self.constraint).and(&below.expect("this is a valid constraint"))
            }
            None => self.constraint.clone(),
        }
    }

    fn warning(&self, version: &Version) -> Option<String> {
        let range = RosRange::of(self.source, self.transform)?;
        let warning = range.warning(version, self.constraint)?;
        let advice = if !range.is_unwanted_old(version, self.constraint) {
            String::new()
        } else if self.pinned == Some(version) {
            "; the stack is pinned to it until you deploy with --upgrade".to_owned()
        } else if self.finder.settings.config.mirror.is_none() {
            format!("; {MIRROR_ADVICE}")
        } else {
            String::new()
        };
        Some(format!(
            "{} {warning}{advice}",
            Package::Provider(self.source)
        ))
    }

    fn how_to_mirror(&self) -> String {
        let host = private_host(self.source.host());
        let suggests_aliyun = host.is_none() && self.finder.settings.config.mirror.is_none();
        let first = match suggests_aliyun {
            true => format!("{MIRROR_ADVICE}\nor "),
            false => String::new(),
        };
        let (host, namespace) = (host.unwrap_or(PUBLIC_HOST), publisher(self.source));
        let (name, platform) = (self.source.name(), platform());
        format!(
            "{first}put the release's file terraform-provider-{name}_VERSION_{platform}.zip in a \
             folder MIRROR/{host}/{namespace}/{name}/ and set `provider-mirrors = [\"MIRROR\"]` in \
             the configuration's `[install]` table"
        )
    }
}

fn describe(origin: Origin) -> ProviderLocation {
    ProviderLocation {
        source: origin.source,
        location: origin.location,
        configured_by: origin.configured_by,
        skipped: match origin.access {
            Access::Skipped(reason) => Some(reason),
            Access::Local(_) | Access::Remote(_) => None,
        },
    }
}
