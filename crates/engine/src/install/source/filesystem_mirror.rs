//! Local folders of providers and modules that the user maintains.

use std::collections::BTreeSet;
use std::fs::{self, File};
use std::path::{Path, PathBuf};

use rostf_template::{Product, ProviderSource, RegistryModule, Version};

use super::origin::{LocalPackage, LocalReleases};
use crate::install::archive::{self, ArchiveFormat, SizeLimits};
use crate::install::cache::Cache;
use crate::install::error::{FetchError, InstallError, io_error};
use crate::install::package::{Package, ProviderAddress, module_path, private_host};
use crate::install::settings::InstallSettings;

/// The releases of a provider in a mirror, under any of its addresses and in either of Terraform's
/// two layouts. Of each version, only the builds for the best platform are listed.
pub(in crate::install) fn mirrored_releases(
    source: &ProviderSource,
    mirror: &Path,
    settings: &InstallSettings,
) -> LocalReleases {
    let package = Package::Provider(source);
    let cached = Cache::new(&settings.cache).releases(package);
    let mut releases = LocalReleases::new();
    for platform in &settings.platforms {
        let mut builds = LocalReleases::new();
        for address in ProviderAddress::aliases(source, Product::Terraform) {
            let folder = mirror.join(address.to_string());
            let unpacked = package.builds_in(&folder, platform).into_iter();
            builds.extend(unpacked.map(|(version, it)| (version, LocalPackage::Unpacked(it))));
            for (version, zip) in zip_files(source, &folder, platform) {
                let build = match cached.iter().find(|(cached, _)| *cached == version) {
                    Some((_, folder)) => LocalPackage::Unpacked(folder.clone()),
                    None => LocalPackage::Packed(zip),
                };
                builds.push((version, build));
            }
        }
        builds.retain(|(version, _)| !releases.iter().any(|(listed, _)| listed == version));
        releases.append(&mut builds);
    }
    releases
}

fn zip_files(source: &ProviderSource, folder: &Path, platform: &str) -> Vec<(Version, PathBuf)> {
    let prefix = format!("terraform-provider-{}_", source.name());
    let suffix = format!("_{platform}.zip");
    let release = |name: String| {
        let version = name.strip_prefix(&prefix)?.strip_suffix(&suffix)?;
        Some((version.parse().ok()?, folder.join(&name)))
    };
    names_in(folder).filter_map(release).collect()
}

/// The address of every provider that has a folder in `mirror`.
pub(in crate::install) fn mirrored_providers(mirror: &Path) -> BTreeSet<ProviderSource> {
    let mut sources = BTreeSet::new();
    for host in names_in(mirror) {
        let prefix = private_host(Some(&host)).map_or(String::new(), |host| format!("{host}/"));
        for namespace in names_in(&mirror.join(&host)) {
            let names = names_in(&mirror.join(&host).join(&namespace));
            sources.extend(names.flat_map(|name| format!("{prefix}{namespace}/{name}").parse()));
        }
    }
    sources
}

pub(in crate::install) fn unpack_mirrored(zip: &Path, folder: &Path) -> Result<(), FetchError> {
    let file = File::open(zip).map_err(io_error(zip))?;
    archive::unpack(file, ArchiveFormat::Zip, SizeLimits::PROGRAM, folder)
        .map_err(|error| error.in_file(&zip.display().to_string()))
}

pub(super) fn module(
    module: &RegistryModule,
    mirror: &Path,
) -> Result<Vec<(Version, PathBuf)>, InstallError> {
    check_configured("module-mirror", mirror)?;
    Ok(Package::Module(module).releases_in(&mirror.join(module_path(module))))
}

/// Fails if a mirror's folder cannot be read, so that an unmounted mirror is not treated as an
/// empty one. `key` is the setting in the `[install]` table that names the folder.
pub(super) fn check_configured(key: &'static str, mirror: &Path) -> Result<(), InstallError> {
    (fs::read_dir(mirror).map(drop)).map_err(|error| InstallError::Misconfigured {
        key,
        path: mirror.to_owned(),
        reason: format!("cannot be read as a folder: {error}"),
    })
}

/// [`check_configured`] for a mirror that a CLI configuration file names.
pub(super) fn check_named_in(file: &Path, mirror: &Path) -> Result<(), InstallError> {
    (fs::read_dir(mirror).map(drop)).map_err(|error| InstallError::CliConfig {
        path: file.to_owned(),
        source: format!("the `filesystem_mirror` {mirror:?} cannot be read: {error}").into(),
    })
}

fn names_in(folder: &Path) -> impl Iterator<Item = String> + use<> {
    let entries = fs::read_dir(folder).into_iter().flatten().flatten();
    entries.filter_map(|entry| entry.file_name().into_string().ok())
}
