//! Which release of each provider a template gets.

use std::collections::{BTreeMap, BTreeSet};
use std::io;
use std::path::PathBuf;

use rostf_template::{ProviderRequirement, ProviderSource, Version, VersionConstraint};

use super::package::{PUBLIC_HOST, Package, private_host, provider_key, publisher};
use super::release::Release;
use super::search::Finder;
use super::source::{self, Source, Stock};
use super::{Engine, InstallError, InstallSettings, Provider, Request, platform};

/// The first major version that speaks only plugin protocol 6. A registry states a release's
/// protocol, but conda-forge and mirrors do not.
const PROTOCOL_6_SINCE: [(&str, u64); 2] = [("hashicorp/helm", 3), ("hashicorp/kubernetes", 3)];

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

    let mut providers = Vec::new();
    for need in needs.values() {
        let mut spellings = need.spellings.values();
        let Some(first) = spellings.next() else {
            continue;
        };
        let provider = find_one(finder, engine, first, &need.constraint, request)?;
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

fn find_one(
    finder: Finder,
    engine: &Engine,
    source: &ProviderSource,
    constraint: &VersionConstraint,
    request: &Request,
) -> Result<Provider, InstallError> {
    let key = provider_key(source);
    let too_new = PROTOCOL_6_SINCE.iter().find(|(known, _)| *known == key);
    let constraint = match too_new.filter(|_| engine.newest_protocol() < 6) {
        Some((_, major)) => constraint.and(&below(*major)),
        None => constraint.clone(),
    };
    let release = Release {
        package: Package::Provider(source),
        constraint: &constraint,
        pinned: request.pins.of_provider(source),
    };
    let found = release.find(finder, engine, &|| how_to_mirror(source))?;
    installed(source, found.version, found.path.clone()).ok_or_else(|| InstallError::Io {
        path: found.path,
        cause: io::ErrorKind::NotFound.into(),
    })
}

fn below(major: u64) -> VersionConstraint {
    (format!("< {major}").parse()).expect("this is a valid constraint")
}

fn how_to_mirror(source: &ProviderSource) -> String {
    let host = private_host(source.host()).unwrap_or(PUBLIC_HOST);
    let (namespace, name, platform) = (publisher(source), source.name(), platform());
    format!(
        "put the release's file terraform-provider-{name}_VERSION_{platform}.zip in a folder \
         MIRROR/{host}/{namespace}/{name}/ and set `provider-mirrors = [\"MIRROR\"]` in the \
         configuration's `[install]` table"
    )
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
    let cached = settings.cache.join("providers");
    let mirrors = settings.config.provider_mirrors.iter().chain([&cached]);
    let sources: BTreeSet<_> = mirrors
        .flat_map(|m| source::mirrored_providers(m))
        .collect();
    let mut providers = Vec::new();
    for source in &sources {
        let mut releases = BTreeMap::new();
        for place in [Source::Configured, Source::Cache] {
            let stock = source::stock(place, Package::Provider(source), settings);
            for (version, stock) in stock.ok().flatten().unwrap_or_default() {
                if let Stock::Unpacked(folder) = stock {
                    releases.entry(version).or_insert(folder);
                }
            }
        }
        let newest_first = releases.into_iter().rev();
        providers.extend(newest_first.filter_map(|(v, folder)| installed(source, v, folder)));
    }
    providers
}
