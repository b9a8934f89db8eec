//! The module registry protocol.

use std::fs;
use std::path::{Path, PathBuf};

use rostf_template::{RegistryModule, Version};
use serde::Deserialize;

use super::discovery::discover;
use super::location::ModuleLocation;
use crate::files::remove_folder;
use crate::install::UpstreamUrls;
use crate::install::archive::{SizeLimits, normalize_relative};
use crate::install::download::{Client, Download, join};
use crate::install::error::{FetchError, io_error};

/// A file that records the module's folder when that is not the root of the package. The rest of
/// the package is kept, because the module may call `../other`.
const ROOT_MARKER: &str = ".rostf-module-root";

#[derive(Deserialize)]
struct Index {
    modules: Vec<Entry>,
}

#[derive(Deserialize)]
struct Entry {
    versions: Vec<Release>,
}

#[derive(Deserialize)]
struct Release {
    version: String,
}

/// OpenTofu's registry serves static files, so it returns the location in this body instead of a
/// header.
#[derive(Deserialize)]
struct Pointer {
    location: String,
}

pub(super) fn versions(
    client: &Client,
    registry: &str,
    module: &RegistryModule,
) -> Result<Vec<String>, FetchError> {
    let index: Index = client
        .get(&endpoint(client, registry, module, "versions")?)?
        .json()?;
    // Any further entries are other modules, which this one depends on.
    let releases = index.modules.into_iter().take(1).flat_map(|m| m.versions);
    Ok(releases.map(|release| release.version).collect())
}

pub(super) fn locate(
    client: &Client,
    registry: &str,
    module: &RegistryModule,
    version: &Version,
    urls: &UpstreamUrls,
) -> Result<ModuleLocation, FetchError> {
    let url = endpoint(client, registry, module, &format!("{version}/download"))?;
    let document = client.get(&url)?;
    let header = document.headers.get("x-terraform-get");
    let address = match header.and_then(|header| header.to_str().ok()) {
        Some(address) => address.to_owned(),
        None => document.json::<Pointer>()?.location,
    };
    ModuleLocation::read(&address, &url, &urls.github_archives).map_err(FetchError::Failed)
}

pub(super) fn fetch(
    client: &Client,
    location: &ModuleLocation,
    folder: &Path,
) -> Result<(), FetchError> {
    let download = Download {
        url: &location.url,
        limits: SizeLimits::MODULE,
        sha256: location.sha256.as_slice(),
    };
    client.unpack(&download, location.format, folder)?;
    if location.is_wrapped {
        unwrap_only_folder(folder)?;
    }
    let marker = folder.join(ROOT_MARKER);
    // Remove any file or folder with the marker's name that came from the archive.
    let _ = fs::remove_file(&marker).or_else(|_| remove_folder(&marker));
    if !location.subdirectory.is_empty() {
        fs::write(&marker, &location.subdirectory).map_err(io_error(&marker))?;
    }
    Ok(())
}

/// Returns the module's folder, relative to `package`.
pub(in crate::install) fn module_root(package: &Path) -> PathBuf {
    let marked = fs::read_to_string(package.join(ROOT_MARKER)).unwrap_or_default();
    normalize_relative(Path::new(&marked)).unwrap_or_default()
}

/// Replaces `folder` by the one folder in it.
fn unwrap_only_folder(folder: &Path) -> Result<(), FetchError> {
    let entries = fs::read_dir(folder).map_err(io_error(folder))?.flatten();
    let entries: Vec<_> = entries.map(|entry| entry.path()).collect();
    let inner = match &entries[..] {
        [inner] if inner.is_dir() => inner,
        _ => {
            return Err(FetchError::Corrupt(
                "its archive has no single top folder".into(),
            ));
        }
    };
    let aside = folder.with_extension("inner");
    (fs::rename(inner, &aside).and_then(|()| fs::rename(&aside, folder)))
        .map_err(io_error(folder))?;
    Ok(())
}

fn endpoint(
    client: &Client,
    registry: &str,
    module: &RegistryModule,
    path: &str,
) -> Result<String, FetchError> {
    let service = discover(client, registry, "modules.v1")?;
    let (namespace, name, system) = (module.namespace(), module.name(), module.system());
    Ok(join(
        &service,
        &format!("{namespace}/{name}/{system}/{path}"),
    ))
}
