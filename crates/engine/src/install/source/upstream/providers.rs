//! The provider registry protocol.

use std::path::Path;

use rostf_template::{Product, ProviderSource, Version};
use serde::Deserialize;

use super::checksums::Checksums;
use super::discovery::discover;
use crate::install::archive::{ArchiveFormat, SizeLimits};
use crate::install::download::{Client, Document, Download, join, resolve};
use crate::install::error::FetchError;
use crate::install::package::publisher;
use crate::install::package_query::PackageQuery;
use crate::install::settings::InstallSettings;
use crate::install::signature::Keyring;

/// The oldest plugin protocol that the supported engines use.
const OLDEST_PROTOCOL: u32 = 5;

/// One provider in one registry.
pub(super) struct ProviderRegistry<'a> {
    client: &'a Client<'a>,
    /// The URL below which the provider's releases are.
    url: String,
    newest_protocol: u32,
    /// Whether a release is accepted when the registry lists no signing key. OpenTofu's registry
    /// lists none for some providers, and `tofu init` then checks no signature.
    may_lack_keys: bool,
    settings: &'a InstallSettings,
}

#[derive(Deserialize)]
struct Index {
    versions: Option<Vec<Release>>,
}

#[derive(Deserialize)]
struct Release {
    version: String,
    protocols: Option<Vec<String>>,
    platforms: Option<Vec<Platform>>,
}

#[derive(Deserialize)]
struct Platform {
    os: String,
    arch: String,
}

#[derive(Deserialize)]
struct Build {
    filename: String,
    download_url: String,
    shasums_url: String,
    shasums_signature_url: Option<String>,
    shasum: String,
    signing_keys: Option<SigningKeys>,
}

#[derive(Deserialize)]
struct SigningKeys {
    gpg_public_keys: Option<Vec<SigningKey>>,
}

#[derive(Deserialize)]
struct SigningKey {
    ascii_armor: String,
}

impl<'a> ProviderRegistry<'a> {
    pub(super) fn discover(
        client: &'a Client<'a>,
        registry: &str,
        source: &ProviderSource,
        wanted: &PackageQuery,
        settings: &'a InstallSettings,
    ) -> Result<Self, FetchError> {
        let service = discover(client, registry, "providers.v1")?;
        let host = source.host().unwrap_or(wanted.product.registry_host());
        Ok(Self {
            client,
            url: join(
                &service,
                &format!("{}/{}", publisher(source), source.name()),
            ),
            newest_protocol: wanted.protocol,
            may_lack_keys: host == Product::OpenTofu.registry_host(),
            settings,
        })
    }

    pub(super) fn versions(&self) -> Result<Vec<String>, FetchError> {
        let index: Index = self.client.get(&join(&self.url, "versions"))?.json()?;
        let releases = index.versions.into_iter().flatten();
        let usable = releases.filter(|release| self.can_run(release));
        Ok(usable.map(|release| release.version).collect())
    }

    pub(super) fn fetch(&self, version: &Version, folder: &Path) -> Result<(), FetchError> {
        let document = self.describe_build(version)?;
        let build: Build = document.json()?;
        let checksums = Checksums::get(self.client, &resolve(&document.url, &build.shasums_url)?)?;
        self.verify(&checksums, &build, &document.url)?;
        let (_, published) = checksums.first_of(vec![build.filename.clone()])?;
        if !published.eq_ignore_ascii_case(&build.shasum) {
            return Err(FetchError::Corrupt(format!(
                "the registry and the publisher give different checksums for {}",
                build.filename
            )));
        }
        let download = Download {
            url: &resolve(&document.url, &build.download_url)?,
            limits: SizeLimits::PROGRAM,
            sha256: &[published],
        };
        self.client.unpack(&download, ArchiveFormat::Zip, folder)
    }

    /// The registry's description of a release's build for the best platform that has one.
    fn describe_build(&self, version: &Version) -> Result<Document, FetchError> {
        let mut answer = Err(FetchError::NotFound("no platform is allowed".to_owned()));
        for platform in &self.settings.platforms {
            let path = format!("{version}/download/{}", platform.replace('_', "/"));
            answer = self.client.get(&join(&self.url, &path));
            if !matches!(answer, Err(FetchError::NotFound(_))) {
                break;
            }
        }
        answer
    }

    fn verify(&self, checksums: &Checksums, build: &Build, base: &str) -> Result<(), FetchError> {
        let settings = &self.settings.config.upstream;
        let keys = (build.signing_keys.as_ref()).and_then(|keys| keys.gpg_public_keys.as_deref());
        let keys = keys.unwrap_or_default();
        if keys.is_empty() {
            let reason = "the registry lists no signing key";
            return match self.may_lack_keys {
                true => Ok(()),
                false => checksums.accept_unsigned(self.client, reason, settings),
            };
        }
        // An unreadable key is ignored if at least one key is readable, because another key may
        // have made the signature.
        let mut keyring = Keyring::default();
        let errors = (keys.iter()).filter_map(|key| keyring.add(key.ascii_armor.as_bytes()).err());
        let errors: Vec<_> = errors.collect();
        if let Some(error) = errors.first().filter(|_| errors.len() == keys.len()) {
            return Err(checksums.unverified(&format!("the registry's signing key {error}")));
        }
        let url = (build.shasums_signature_url.as_ref()).filter(|url| !url.is_empty());
        let url = url.map(|url| resolve(base, url)).transpose()?;
        checksums.verify(self.client, url.as_slice(), keyring, settings)
    }

    /// Returns true if the release supports the engine's protocol and one of the platforms. Both
    /// lists are optional in the registry protocol, and a missing list excludes nothing.
    fn can_run(&self, release: &Release) -> bool {
        let is_supported = |protocol: &String| {
            let major = protocol.split('.').next().and_then(|n| n.parse().ok());
            major.is_some_and(|major| (OLDEST_PROTOCOL..=self.newest_protocol).contains(&major))
        };
        let is_usable = |Platform { os, arch }: &Platform| {
            self.settings.platforms.contains(&format!("{os}_{arch}"))
        };
        let protocols = release.protocols.as_deref().unwrap_or_default();
        let platforms = release.platforms.as_deref().unwrap_or_default();
        (protocols.is_empty() || protocols.iter().any(is_supported))
            && (platforms.is_empty() || platforms.iter().any(is_usable))
    }
}
