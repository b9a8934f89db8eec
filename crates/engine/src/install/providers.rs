//! Which release of each provider a template gets.

use std::collections::{BTreeMap, BTreeSet};
use std::io;
use std::path::PathBuf;

use rostf_template::{Product, ProviderRequirement, ProviderSource, Version, VersionConstraint};

use super::cli_config::CliConfig;
use super::package::{Package, provider_key};
use super::provider_query::ProviderQuery;
use super::search::{Finder, Found};
use super::source::{self, LocalPackage};
use super::toolchain::newest_protocol;
use super::{Engine, InstallError, InstallSettings, Provider, Request};

/// All that is asked of one provider, under every spelling of its address.
#[derive(Default)]
struct Need {
    /// By the address that the engine uses.
    spellings: BTreeMap<String, ProviderSource>,
    constraint: VersionConstraint,
}

pub(super) fn find(
    finder: Finder,
    engine: &Engine,
    required: &[ProviderRequirement],
    request: &Request,
) -> Result<Vec<Provider>, InstallError> {
    let mut needs = BTreeMap::<String, Need>::new();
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
        let need = needs.entry(key).or_default();
        need.constraint = need.constraint.and(constraint);
        (need.spellings.entry(source.address(engine.product))).or_insert_with(|| source.clone());
    }

    if needs.is_empty() {
        return Ok(Vec::new());
    }
    let cli_config = CliConfig::load(
        &finder.settings.environment,
        engine.product,
        finder.progress,
    )?;
    let mut providers = Vec::new();
    for need in needs.values() {
        let mut spellings = need.spellings.values();
        let Some(first) = spellings.next() else {
            continue;
        };
        let query = ProviderQuery {
            finder,
            source: first,
            constraint: &need.constraint,
            pinned: request.pins.of_provider(first),
            transform: engine.transform,
            protocol: newest_protocol(&engine.version),
            cli_config: &cli_config,
        };
        let Found { version, path } = query.find()?;
        let cause = io::ErrorKind::NotFound.into();
        let provider =
            installed(first, version, path.clone()).ok_or(InstallError::Io { path, cause })?;
        providers.push(provider.clone());
        providers.extend(spellings.map(|source| Provider {
            source: source.clone(),
            ..provider.clone()
        }));
    }
    Ok(providers)
}

/// A pushed state is not checked like a template, and must not get any program run.
fn may_come_from_state(
    source: &ProviderSource,
    settings: &InstallSettings,
    request: &Request,
) -> bool {
    let without_public_host = provider_key(source).parse();
    request.pins.of_provider(source).is_some()
        || without_public_host.is_ok_and(|source| settings.policy.allows_provider(&source))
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
