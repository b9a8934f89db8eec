//! The provider network mirror protocol.

use std::cell::RefCell;
use std::collections::BTreeMap;
use std::path::Path;

use rostf_template::{Product, ProviderSource, Version};
use secrecy::SecretString;
use serde::Deserialize;
use serde::de::IgnoredAny;

use super::origin::Remote;
use crate::install::archive::{ArchiveFormat, SizeLimits};
use crate::install::dirhash;
use crate::install::download::{Client, Download, join, redact, resolve};
use crate::install::error::FetchError;
use crate::install::mirror_url::MirrorUrl;
use crate::install::package::ProviderAddress;
use crate::install::progress::Reporter;

pub(super) struct NetworkMirror<'a> {
    url: &'a MirrorUrl,
    token: Option<&'a SecretString>,
    /// The addresses under which the mirror may keep the provider, best first.
    addresses: Vec<ProviderAddress<'a>>,
    platforms: &'a [String],
    /// For each version that was listed, the URL of the document that describes its archives.
    release_urls: RefCell<BTreeMap<Version, String>>,
}

#[derive(Deserialize)]
struct Index {
    versions: BTreeMap<String, IgnoredAny>,
}

#[derive(Deserialize)]
struct Release {
    archives: BTreeMap<String, Archive>,
}

#[derive(Deserialize)]
struct Archive {
    url: String,
    hashes: Option<Vec<String>>,
}

impl<'a> NetworkMirror<'a> {
    pub(super) fn new(
        url: &'a MirrorUrl,
        token: Option<&'a SecretString>,
        source: &'a ProviderSource,
        product: Product,
        platforms: &'a [String],
    ) -> Self {
        Self {
            url,
            token,
            addresses: ProviderAddress::aliases(source, product),
            platforms,
            release_urls: RefCell::default(),
        }
    }

    fn client<'r>(&'r self, reporter: &'r Reporter) -> Client<'r> {
        Client::new(self.url.as_str(), reporter).with_token(self.token)
    }

    fn list(&self, client: &Client, address: &ProviderAddress) -> Result<(), FetchError> {
        let folder = join(self.url.as_str(), &address.to_string());
        let index: Index = client.get(&join(&folder, "index.json"))?.json()?;
        let mut release_urls = self.release_urls.borrow_mut();
        for text in index.versions.keys() {
            if let Ok(version) = text.parse() {
                let url = join(&folder, &format!("{text}.json"));
                release_urls.entry(version).or_insert(url);
            }
        }
        Ok(())
    }

    /// The archive of a listed version for the best platform. Its URL is absolute.
    fn archive(&self, client: &Client, version: &Version) -> Result<Archive, FetchError> {
        let url = self.release_urls.borrow().get(version).cloned();
        let unlisted = || FetchError::NotFound(format!("{} does not list it", self.url));
        let document = client.get(&url.ok_or_else(unlisted)?)?;
        let mut archives = document.json::<Release>()?.archives;
        let Some(mut archive) = self.platforms.iter().find_map(|it| archives.remove(it)) else {
            let (url, platforms) = (redact(&document.url), self.platforms.join(" or "));
            return Err(FetchError::NotFound(format!("{url} has no {platforms}")));
        };
        archive.url = resolve(&document.url, &archive.url)?;
        Ok(archive)
    }
}

impl Remote for NetworkMirror<'_> {
    fn identity(&self) -> String {
        let addresses: Vec<_> = self.addresses.iter().map(ToString::to_string).collect();
        format!("{} at {}", addresses.join(" "), self.url)
    }

    /// Finds the first registry host under which the mirror has the provider, and returns the
    /// versions from all of the provider's namespaces under that host.
    fn versions(&self, reporter: &Reporter) -> Result<Vec<String>, FetchError> {
        let client = self.client(reporter);
        let mut failure = None;
        for addresses in self.addresses.chunk_by(|a, b| a.host == b.host) {
            for address in addresses {
                match self.list(&client, address) {
                    Ok(()) | Err(FetchError::NotFound(_)) => {}
                    // Object stores answer 403 for a missing file, so another address may work.
                    Err(FetchError::Refused(reason)) => drop(failure.get_or_insert(reason)),
                    Err(error) => return Err(error),
                }
            }
            let release_urls = self.release_urls.borrow();
            if !release_urls.is_empty() {
                return Ok(release_urls.keys().map(Version::to_string).collect());
            }
        }
        let Some(reason) = failure else {
            return Ok(Vec::new());
        };
        let host = self.url.host();
        Err(FetchError::Refused(match self.token {
            Some(_) => format!("{reason}; check the token for {host}"),
            None => format!("{reason}; Terraform's `credentials` have no token for {host}"),
        }))
    }

    fn fetch(
        &self,
        version: &Version,
        folder: &Path,
        reporter: &Reporter,
    ) -> Result<(), FetchError> {
        let client = self.client(reporter);
        let archive = self.archive(&client, version)?;
        let (url, zh, h1) = (
            redact(&archive.url),
            archive.hashes("zh:"),
            archive.hashes("h1:"),
        );
        if archive.hashes("").is_empty() {
            reporter.warn(format!("the mirror gives no checksum for {url}"));
        } else if zh.is_empty() && h1.is_empty() {
            let reason =
                format!("the mirror gives neither an `h1:` nor a `zh:` checksum for {url}");
            return Err(FetchError::Corrupt(reason));
        }
        let download = Download {
            url: &archive.url,
            limits: SizeLimits::PROGRAM,
            sha256: &zh,
        };
        client.unpack(&download, ArchiveFormat::Zip, folder)?;
        match archive.h1_mismatch(folder)? {
            Some(actual) => Err(FetchError::Corrupt(format!(
                "the checksum of the files in {url} is {actual}, but h1:{} was published",
                h1.join(" or h1:")
            ))),
            None => Ok(()),
        }
    }

    fn accepts_copy(
        &self,
        version: &Version,
        folder: &Path,
        reporter: &Reporter,
    ) -> Result<bool, FetchError> {
        let archive = self.archive(&self.client(reporter), version)?;
        Ok(archive.h1_mismatch(folder)?.is_none())
    }
}

impl Archive {
    /// The hashes that begin with `prefix`, without it.
    fn hashes(&self, prefix: &str) -> Vec<String> {
        let hashes = self.hashes.iter().flatten();
        (hashes.filter_map(|hash| Some(hash.strip_prefix(prefix)?.to_owned()))).collect()
    }

    /// Returns the `h1:` hash of `folder` if it differs from all `h1:` hashes that the mirror
    /// publishes. Returns `None` if one matches, or if the mirror publishes none.
    fn h1_mismatch(&self, folder: &Path) -> Result<Option<String>, FetchError> {
        if self.hashes("h1:").is_empty() {
            return Ok(None);
        }
        let actual = dirhash::h1(folder)?;
        Ok((!self.hashes("").contains(&actual)).then_some(actual))
    }
}
