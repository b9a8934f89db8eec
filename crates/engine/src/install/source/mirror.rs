//! Folders of providers and modules that the operator keeps.

use std::collections::BTreeSet;
use std::fs::{self, File};
use std::path::{Path, PathBuf};

use rostf_template::{Product, ProviderSource, RegistryModule, Version};

use super::Stock;
use crate::install::archive::{self, Format, Limits};
use crate::install::cache::Cache;
use crate::install::error::{InstallError, Setback, at};
use crate::install::package::{Package, module_shelf, namespaces, private_host};
use crate::install::{InstallSettings, platform};

/// The releases of a provider in the mirrors, under any of its names and in either of Terraform's
/// two layouts.
pub(super) fn provider(
    source: &ProviderSource,
    settings: &InstallSettings,
) -> Result<Vec<(Version, Stock)>, InstallError> {
    let package = Package::Provider(source);
    let hosts = match private_host(source.host()) {
        Some(host) => vec![host],
        None => Vec::from([Product::Terraform, Product::OpenTofu].map(Product::registry_host)),
    };
    let cached = Cache::new(&settings.cache).releases(package);
    let mut releases = Vec::new();
    for mirror in &settings.config.provider_mirrors {
        check_folder("provider-mirrors", mirror)?;
        for host in &hosts {
            for namespace in namespaces(source) {
                let shelf = mirror.join(host).join(namespace).join(source.name());
                let folders = package.releases_on(&shelf).into_iter();
                releases.extend(folders.map(|(v, folder)| (v, Stock::Unpacked(folder))));
                for (version, zip) in zip_files(source, &shelf) {
                    let stock = match cached.iter().find(|(cached, _)| *cached == version) {
                        Some((_, folder)) => Stock::Unpacked(folder.clone()),
                        None => Stock::Packed(zip),
                    };
                    releases.push((version, stock));
                }
            }
        }
    }
    Ok(releases)
}

fn zip_files(source: &ProviderSource, shelf: &Path) -> Vec<(Version, PathBuf)> {
    let prefix = format!("terraform-provider-{}_", source.name());
    let suffix = format!("_{}.zip", platform());
    let release = |name: String| {
        let version = name.strip_prefix(&prefix)?.strip_suffix(&suffix)?;
        Some((version.parse().ok()?, shelf.join(&name)))
    };
    names_in(shelf).filter_map(release).collect()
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

pub(in crate::install) fn unpack_mirrored(zip: &Path, folder: &Path) -> Result<(), Setback> {
    let file = File::open(zip).map_err(at(zip))?;
    archive::unpack(file, Format::Zip, Limits::PROGRAM, folder).map_err(|setback| match setback {
        Setback::Corrupt(reason) => Setback::Corrupt(format!("{reason} ({})", zip.display())),
        other => other,
    })
}

pub(super) fn module(
    module: &RegistryModule,
    mirror: &Path,
) -> Result<Vec<(Version, PathBuf)>, InstallError> {
    check_folder("module-mirror", mirror)?;
    Ok(Package::Module(module).releases_on(&mirror.join(module_shelf(module))))
}

/// A mirror that is not mounted must not be mistaken for an empty one.
fn check_folder(key: &'static str, mirror: &Path) -> Result<(), InstallError> {
    match fs::read_dir(mirror) {
        Ok(_) => Ok(()),
        Err(error) => Err(InstallError::Misconfigured {
            key,
            path: mirror.to_owned(),
            reason: format!("cannot be read as a folder: {error}"),
        }),
    }
}

fn names_in(folder: &Path) -> impl Iterator<Item = String> + use<> {
    let entries = fs::read_dir(folder).into_iter().flatten().flatten();
    entries.filter_map(|entry| entry.file_name().into_string().ok())
}
