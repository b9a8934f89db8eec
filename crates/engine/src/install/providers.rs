//! Selects and installs a release of each provider that a template or a state needs.

use std::collections::{BTreeMap, BTreeSet};
use std::io;
use std::path::PathBuf;

use rostf_template::{Product, ProviderRequirement, ProviderSource, Version, VersionConstraint};

use super::cli_config::CliConfig;
use super::package::{Package, provider_key};
use super::provider_query::ProviderQuery;
use super::search::{InstalledRelease, PackageFinder};
use super::source::{self, LocalPackage};
use super::toolchain::newest_protocol;
use super::{Engine, InstallError, InstallRequest, InstallSettings, Provider};

/// The combined requirements for one provider, whose address may be written in several ways.
#[derive(Default)]
struct MergedRequirement {
    /// Each way of writing the address, keyed by the full address that the engine uses.
    aliases: BTreeMap<String, ProviderSource>,
    constraint: VersionConstraint,
}

pub(super) fn find(
    finder: PackageFinder,
    engine: &Engine,
    required: &[ProviderRequirement],
    request: &InstallRequest,
) -> Result<Vec<Provider>, InstallError> {
    let mut requirements = BTreeMap::<String, MergedRequirement>::new();
    let any = VersionConstraint::default();
    let of_template = required.iter().map(|r| (&r.source, &r.constraint));
    let of_state = request.state_providers.iter().map(|source| (source, &any));
    for (source, constraint) in of_template.chain(of_state) {
        let key = provider_key(source);
        if source.is_builtin() || request.omits(source) {
            continue;
        }
        let is_of_template = required.iter().any(|r| provider_key(&r.source) == key);
        if !is_of_template && !may_come_from_state(source, finder.settings, request) {
            return Err(InstallError::ProviderRefused(source.clone()));
        }
        let merged = requirements.entry(key).or_default();
        merged.constraint = merged.constraint.and(constraint);
        (merged.aliases.entry(source.address(engine.product))).or_insert_with(|| source.clone());
    }

    if requirements.is_empty() {
        return Ok(Vec::new());
    }
    let cli_config = CliConfig::load(
        &finder.settings.environment,
        engine.product,
        finder.progress,
    )?;
    let mut providers = Vec::new();
    for merged in requirements.values() {
        let mut aliases = merged.aliases.values();
        let Some(first) = aliases.next() else {
            continue;
        };
        let query = ProviderQuery {
            finder,
            source: first,
            constraint: &merged.constraint,
            pinned: request.pins.of_provider(first),
            transform: engine.transform,
            protocol: newest_protocol(&engine.version),
            cli_config: &cli_config,
        };
        let InstalledRelease { version, path } = match query.find() {
            Err(error @ InstallError::Unavailable { .. }) if request.replace_unavailable_pins => {
                query.find_in_place_of_pin().ok_or(error)?
            }
            found => found?,
        };
        let cause = io::ErrorKind::NotFound.into();
        let provider =
            installed(first, version, path.clone()).ok_or(InstallError::Io { path, cause })?;
        providers.push(provider.clone());
        providers.extend(aliases.map(|source| Provider {
            source: source.clone(),
            ..provider.clone()
        }));
    }
    Ok(providers)
}

/// Returns true if a provider that only the state names may be installed. A state that a user
/// pushes is not checked as a template is, so it must not be able to make rostf run an arbitrary
/// provider.
fn may_come_from_state(
    source: &ProviderSource,
    settings: &InstallSettings,
    request: &InstallRequest,
) -> bool {
    let without_public_host = provider_key(source).parse();
    let policies = [&settings.policy, request.policy(settings)];
    request.pins.of_provider(source).is_some()
        || without_public_host.is_ok_and(|it| policies.iter().any(|by| by.allows_provider(&it)))
}

fn installed(source: &ProviderSource, version: Version, directory: PathBuf) -> Option<Provider> {
    Some(Provider {
        source: source.clone(),
        version,
        binary: Package::Provider(source).program_in(&directory)?,
        directory,
    })
}

pub(super) fn list(settings: &InstallSettings) -> Vec<Provider> {
    // A broken configuration file is reported when a provider is installed.
    let cli_config =
        CliConfig::load(&settings.environment, Product::Terraform, &|_| {}).unwrap_or_default();
    let cached = settings.cache.join("providers");
    let configured = settings.config.provider_mirrors.iter();
    let mirrors: Vec<_> = (configured.chain(cli_config.filesystem_mirrors()))
        .chain([&cached])
        .collect();
    let sources = mirrors.iter().flat_map(|it| source::mirrored_providers(it));
    let mut providers = Vec::new();
    for source in &sources.collect::<BTreeSet<_>>() {
        let mut releases = BTreeMap::new();
        for mirror in &mirrors {
            for (version, local) in source::mirrored_releases(source, mirror, settings) {
                if let LocalPackage::Unpacked(folder) = local {
                    releases.entry(version).or_insert(folder);
                }
            }
        }
        let newest_first = releases.into_iter().rev();
        providers.extend(newest_first.filter_map(|(v, folder)| installed(source, v, folder)));
    }
    providers
}
