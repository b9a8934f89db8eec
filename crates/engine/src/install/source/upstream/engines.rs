//! The release sites of Terraform and OpenTofu.

use std::collections::BTreeMap;
use std::path::Path;

use rostf_template::{Product, Version};
use serde::Deserialize;

use super::checksums::Checksums;
use crate::install::archive::{ArchiveFormat, SizeLimits};
use crate::install::download::{Client, Download, join};
use crate::install::error::FetchError;
use crate::install::package::engine_program;
use crate::install::progress::Reporter;
use crate::install::settings::InstallSettings;
use crate::install::signature::Keyring;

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
    platforms: &[String],
) -> Result<Vec<String>, FetchError> {
    let releases: Vec<(String, Vec<String>)> = match product {
        Product::Terraform => {
            let files = |builds: Vec<TerraformBuild>| builds.into_iter().map(|b| b.filename);
            let releases = client
                .get(index)?
                .json::<TerraformIndex>()?
                .versions
                .into_iter();
            (releases.map(|(id, release)| (id, files(release.builds).collect()))).collect()
        }
        Product::OpenTofu => {
            let releases = client
                .get(index)?
                .json::<OpenTofuIndex>()?
                .versions
                .into_iter();
            (releases.map(|release| (release.id, release.files))).collect()
        }
    };
    let has_build = |(version, files): &(String, Vec<String>)| {
        (platforms.iter()).any(|platform| files.contains(&archive_name(product, version, platform)))
    };
    let usable = releases.into_iter().filter(has_build);
    Ok(usable.map(|(version, _)| version).collect())
}

pub(super) fn fetch(
    product: Product,
    version: &Version,
    folder: &Path,
    settings: &InstallSettings,
    reporter: &Reporter,
) -> Result<(), FetchError> {
    let (upstream, version) = (&settings.config.upstream, version.to_string());
    // The plain `.sig` file of an old Terraform release may be signed by an earlier key. OpenTofu's
    // `.sig` file is not an OpenPGP signature.
    let (release, signature_suffixes): (_, &[_]) = match product {
        Product::Terraform => (
            join(&upstream.terraform_releases, &version),
            &["72D7468F.sig", "sig"],
        ),
        Product::OpenTofu => (
            join(&upstream.opentofu_releases, &format!("v{version}")),
            &["gpgsig"],
        ),
    };
    let client = Client::new(&release, reporter);
    let url = join(
        &release,
        &format!("{}_{version}_SHA256SUMS", engine_program(product)),
    );
    let checksums = Checksums::get(&client, &url)?;
    let signatures = signature_suffixes.iter().map(|it| format!("{url}.{it}"));
    let keyring = Keyring::of_vendor(product);
    checksums.verify(&client, &signatures.collect::<Vec<_>>(), keyring, upstream)?;

    let archives = (settings.platforms.iter()).map(|it| archive_name(product, &version, it));
    let (archive, sha256) = checksums.first_of(archives.collect())?;
    let download = Download {
        url: &join(&release, &archive),
        limits: SizeLimits::PROGRAM,
        sha256: &[sha256],
    };
    client.unpack(&download, ArchiveFormat::Zip, folder)
}

fn archive_name(product: Product, version: &str, platform: &str) -> String {
    format!("{}_{version}_{platform}.zip", engine_program(product))
}
