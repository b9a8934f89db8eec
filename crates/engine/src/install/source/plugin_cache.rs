//! Terraform's plugin cache: unpacked providers that need not be downloaded again.
//!
//! rostf only reads it. A release is copied out, because `terraform init` rewrites the files in
//! place and takes no lock.

use std::fs;
use std::path::Path;

use rostf_template::{Product, ProviderSource};

use super::origin::{LocalPackage, LocalReleases};
use crate::install::dirhash::relative_files;
use crate::install::error::{FetchError, io_error};
use crate::install::package::{Package, ProviderAddress};

pub(in crate::install) fn releases(source: &ProviderSource, plugin_cache: &Path) -> LocalReleases {
    let addresses = ProviderAddress::aliases(source, Product::Terraform).into_iter();
    let folders = addresses.map(|address| plugin_cache.join(address.to_string()));
    let releases = folders.flat_map(|folder| Package::Provider(source).releases_in(&folder));
    (releases.map(|(version, folder)| (version, LocalPackage::PluginCache(folder)))).collect()
}

pub(in crate::install) fn copy_release(from: &Path, to: &Path) -> Result<(), FetchError> {
    for name in relative_files(from)? {
        let (original, copy) = (from.join(&name), to.join(&name));
        fs::create_dir_all(copy.parent().unwrap_or(to)).map_err(io_error(to))?;
        fs::copy(&original, &copy).map_err(io_error(&original))?;
    }
    Ok(())
}
