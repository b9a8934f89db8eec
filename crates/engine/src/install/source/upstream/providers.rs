//! The provider registry protocol.

use std::path::Path;

use rostf_template::{ProviderSource, Version};
use serde::Deserialize;

use super::client::{Client, Download, resolve, under};
use crate::install::archive::{Format, Limits};
use crate::install::error::Setback;
use crate::install::package::{arch, os, publisher};

/// The oldest plugin protocol that any supported engine speaks.
const OLDEST_PROTOCOL: u32 = 5;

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
    shasum: String,
}

impl Release {
    /// The protocol makes both lists optional, so a missing one rules nothing out.
    fn runs_here(&self, newest_protocol: u32) -> bool {
        let is_spoken = |protocol: &String| {
            let major = protocol.split('.').next().and_then(|n| n.parse().ok());
            major.is_some_and(|major| (OLDEST_PROTOCOL..=newest_protocol).contains(&major))
        };
        let is_ours = |platform: &Platform| platform.os == os() && platform.arch == arch();
        let protocols = self.protocols.as_deref().unwrap_or_default();
        let platforms = self.platforms.as_deref().unwrap_or_default();
        (protocols.is_empty() || protocols.iter().any(is_spoken))
            && (platforms.is_empty() || platforms.iter().any(is_ours))
    }
}

pub(super) fn versions(
    client: &Client,
    registry: &str,
    source: &ProviderSource,
    newest_protocol: u32,
) -> Result<Vec<String>, Setback> {
    let index: Index = client.json(&endpoint(client, registry, source, "versions")?)?;
    let releases = index.versions.into_iter().flatten();
    let usable = releases.filter(|release| release.runs_here(newest_protocol));
    Ok(usable.map(|release| release.version).collect())
}

pub(super) fn fetch(
    client: &Client,
    registry: &str,
    source: &ProviderSource,
    version: &Version,
    folder: &Path,
) -> Result<(), Setback> {
    let path = format!("{version}/download/{}/{}", os(), arch());
    let url = endpoint(client, registry, source, &path)?;
    let build: Build = client.json(&url)?;
    let published = client.published_sum(&resolve(&url, &build.shasums_url)?, &build.filename)?;
    if !published.eq_ignore_ascii_case(&build.shasum) {
        let file = build.filename;
        let reason = format!("the registry and the publisher give different checksums for {file}");
        return Err(Setback::Corrupt(reason));
    }
    let download = Download {
        url: &resolve(&url, &build.download_url)?,
        format: Format::Zip,
        limits: Limits::PROGRAM,
        sha256: Some(&published),
    };
    client.unpack(&download, folder)
}

fn endpoint(
    client: &Client,
    registry: &str,
    source: &ProviderSource,
    path: &str,
) -> Result<String, Setback> {
    let service = client.discover(registry, "providers.v1")?;
    let path = format!("{}/{}/{path}", publisher(source), source.name());
    Ok(under(&service, &path))
}
