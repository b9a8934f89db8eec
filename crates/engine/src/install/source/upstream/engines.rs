//! The release sites of Terraform and OpenTofu.

use std::collections::BTreeMap;
use std::path::Path;

use rostf_template::{Product, Version};
use serde::Deserialize;

use super::client::{Client, Download, under};
use crate::install::archive::{Format, Limits};
use crate::install::error::Setback;
use crate::install::package::engine_program;
use crate::install::{UpstreamUrls, platform};

#[derive(Deserialize)]
struct TerraformIndex {
    versions: BTreeMap<String, TerraformRelease>,
}

#[derive(Deserialize)]
struct TerraformRelease {
    builds: Vec<TerraformBuild>,
}

#[derive(Deserialize)]
struct TerraformBuild {
    filename: String,
}

#[derive(Deserialize)]
struct OpenTofuIndex {
    versions: Vec<OpenTofuRelease>,
}

#[derive(Deserialize)]
struct OpenTofuRelease {
    id: String,
    files: Vec<String>,
}

pub(super) fn versions(
    client: &Client,
    product: Product,
    index: &str,
) -> Result<Vec<String>, Setback> {
    let releases: Vec<(String, Vec<String>)> = match product {
        Product::Terraform => {
            let files = |builds: Vec<TerraformBuild>| builds.into_iter().map(|b| b.filename);
            let releases = client.json::<TerraformIndex>(index)?.versions.into_iter();
            (releases.map(|(id, release)| (id, files(release.builds).collect()))).collect()
        }
        Product::OpenTofu => {
            let releases = client.json::<OpenTofuIndex>(index)?.versions.into_iter();
            (releases.map(|release| (release.id, release.files))).collect()
        }
    };
    Ok(releases
        .into_iter()
        .filter(|(version, files)| files.contains(&archive_name(product, version)))
        .map(|(version, _)| version)
        .collect())
}

/// The folder that holds a release's files.
pub(super) fn release_url(product: Product, version: &Version, urls: &UpstreamUrls) -> String {
    match product {
        Product::Terraform => under(&urls.terraform_releases, &version.to_string()),
        Product::OpenTofu => under(&urls.opentofu_releases, &format!("v{version}")),
    }
}

pub(super) fn fetch(
    client: &Client,
    release: &str,
    product: Product,
    version: &Version,
    folder: &Path,
) -> Result<(), Setback> {
    let archive = archive_name(product, &version.to_string());
    let sums = format!("{}_{version}_SHA256SUMS", engine_program(product));
    let sha256 = client.published_sum(&under(release, &sums), &archive)?;
    let download = Download {
        url: &under(release, &archive),
        format: Format::Zip,
        limits: Limits::PROGRAM,
        sha256: Some(&sha256),
    };
    client.unpack(&download, folder)
}

fn archive_name(product: Product, version: &str) -> String {
    format!("{}_{version}_{}.zip", engine_program(product), platform())
}
