//! Reads the address that a registry gives for a module's files.
//!
//! Public modules live on GitHub, which serves any commit as an archive, so git is not needed.

use std::path::Path;

use url::Url;

use crate::install::archive::{ArchiveFormat, normalize_relative};
use crate::install::download::{join, redact};

/// An archive, and where in it the module is.
#[derive(Debug, PartialEq, Eq)]
pub(super) struct ModuleLocation {
    pub(super) url: String,
    pub(super) format: ArchiveFormat,
    pub(super) sha256: Option<String>,
    /// Whether the archive has a single top-level folder that contains the package.
    pub(super) is_wrapped: bool,
    /// The module's folder, relative to the root of the package.
    pub(super) subdirectory: String,
}

impl ModuleLocation {
    /// Reads `address`, which the registry gave at `base`.
    pub(super) fn read(address: &str, base: &str, github_archives: &str) -> Result<Self, String> {
        let (is_git, address) = match address.strip_prefix("git::") {
            Some(address) => (true, address.to_owned()),
            None if address.starts_with("github.com/") => (true, format!("https://{address}")),
            None => (false, address.to_owned()),
        };
        let unsupported = || {
            let address = redact(&address);
            format!(
                "its files are at {address}, which is neither on GitHub nor a zip or tar.gz file"
            )
        };
        let mut url = Url::parse(base)
            .and_then(|base| base.join(&address))
            .map_err(|_| unsupported())?;

        let whole_path = url.path().to_owned();
        let (path, subdirectory) = whole_path.split_once("//").unwrap_or((&whole_path, ""));
        url.set_path(path);
        let (is_wrapped, subdirectory) = match subdirectory.strip_prefix('*') {
            Some(rest) => (true, rest.trim_start_matches('/')),
            None => (false, subdirectory),
        };
        let subdirectory = normalize_relative(Path::new(subdirectory)).ok_or_else(unsupported)?;
        let subdirectory = subdirectory.to_string_lossy().into_owned();

        if is_git {
            return Ok(Self {
                url: github_archive(&mut url, github_archives).ok_or_else(unsupported)?,
                format: ArchiveFormat::TarGz,
                sha256: None,
                is_wrapped: true,
                subdirectory,
            });
        }
        let kind = take_argument(&mut url, "archive").map_or(path.to_owned(), |a| format!(".{a}"));
        let format = match kind {
            _ if !matches!(url.scheme(), "http" | "https") => return Err(unsupported()),
            kind if kind.ends_with(".zip") => ArchiveFormat::Zip,
            kind if kind.ends_with(".tar.gz") || kind.ends_with(".tgz") => ArchiveFormat::TarGz,
            _ => return Err(unsupported()),
        };
        let sha256 = take_argument(&mut url, "checksum")
            .map(|sum| sum.strip_prefix("sha256:").map(str::to_owned))
            .map(|sum| sum.ok_or("its checksum is not of the form `sha256:HEX`"))
            .transpose()?;
        Ok(Self {
            url: url.into(),
            format,
            sha256,
            is_wrapped,
            subdirectory,
        })
    }
}

fn github_archive(repository: &mut Url, archives: &str) -> Option<String> {
    let revision = take_argument(repository, "ref").unwrap_or_else(|| "HEAD".to_owned());
    let path = repository.path().trim_matches('/');
    let (owner, name) = path.strip_suffix(".git").unwrap_or(path).split_once('/')?;
    let is_plain = |c: char| c.is_ascii_alphanumeric() || "-_.+/".contains(c);
    let is_revision = revision.chars().all(is_plain) && !revision.contains("..");
    (repository.host_str() == Some("github.com") && !name.contains('/') && is_revision)
        .then(|| join(archives, &format!("{owner}/{name}/tar.gz/{revision}")))
}

/// Removes a query parameter that is meant for the downloader, and returns its value. The other
/// parameters are not re-encoded, because they may be part of a signature.
fn take_argument(url: &mut Url, name: &str) -> Option<String> {
    let (_, value) = url.query_pairs().find(|(key, _)| key == name)?;
    let value = value.into_owned();
    let others = url.query()?.split('&');
    let others: Vec<_> = (others.filter(|pair| pair.split('=').next() != Some(name))).collect();
    let query = others.join("&");
    url.set_query(Some(query.as_str()).filter(|query| !query.is_empty()));
    Some(value)
}

#[cfg(test)]
mod tests {
    use super::*;

    fn read(address: &str) -> Result<String, String> {
        let base = "https://r.example/v1/a/b/c/1.0.0/download";
        let location = ModuleLocation::read(address, base, "https://git.example/")?;
        let wrapper = if location.is_wrapped { "*/" } else { "./" };
        let sum = location.sha256.unwrap_or_default();
        let (url, format, folder) = (location.url, location.format, location.subdirectory);
        Ok(format!("{url} {format:?} {wrapper}{folder} {sum}"))
    }

    #[test]
    fn addresses_become_archives() {
        for (address, expected) in [
            (
                "git::https://github.com/o/r?ref=0a1b",
                "https://git.example/o/r/tar.gz/0a1b TarGz */",
            ),
            (
                "git::https://github.com/o/r.git//m/x?ref=v1.0.0&depth=1",
                "https://git.example/o/r/tar.gz/v1.0.0 TarGz */m/x",
            ),
            (
                "github.com/o/r",
                "https://git.example/o/r/tar.gz/HEAD TarGz */",
            ),
            (
                "https://h.example/tarball/v1//*?archive=tar.gz",
                "https://h.example/tarball/v1 TarGz */",
            ),
            (
                "./m.zip//inner?sig=a%2Fb&checksum=sha256:ab",
                "https://r.example/v1/a/b/c/1.0.0/m.zip?sig=a%2Fb Zip ./inner ab",
            ),
            ("/files/m.tgz", "https://r.example/files/m.tgz TarGz ./"),
        ] {
            assert_eq!(read(address).unwrap().trim(), expected);
        }
    }

    #[test]
    fn other_addresses_are_refused() {
        for address in [
            "git::https://h.example/o/r?ref=v1",
            "git::https://github.com/o/r?ref=../../x",
            "s3::https://h.example/m.zip",
            "file:///m.zip",
            "https://h.example/page",
            "https://h.example/m.zip?checksum=md5:ab",
        ] {
            assert!(read(address).is_err(), "{address}");
        }
    }
}
