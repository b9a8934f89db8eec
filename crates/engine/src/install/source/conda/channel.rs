//! Reads a conda channel over HTTP, for a machine that has no conda client.

use std::io::Read;
use std::path::Path;
use std::time::{Duration, SystemTime};

use rostf_template::Version;
use serde::{Deserialize, Serialize};

use super::name::installed_name;
use super::repodata::{self, Build};
use crate::install::archive::{self, CondaFormat, SizeLimits};
use crate::install::cache::Cache;
use crate::install::download::{Client, Download, join, redact};
use crate::install::error::FetchError;
use crate::install::package::Package;
use crate::install::progress::Reporter;
use crate::install::settings::InstallSettings;
use crate::install::source::origin::Remote;
use crate::install::zstd::ZstdReader;

/// How long a cached [`IndexExtract`] is reused, so that one download of the index is enough for an
/// engine and its providers.
const MAX_INDEX_AGE: Duration = Duration::from_secs(3600);

/// Terraform's name for a platform, and conda's.
const SUBDIRS: [(&str, &str); 4] = [
    ("linux_amd64", "linux-64"),
    ("linux_arm64", "linux-aarch64"),
    ("darwin_amd64", "osx-64"),
    ("darwin_arm64", "osx-arm64"),
];

pub(in crate::install::source) struct Channel<'a> {
    package: Package<'a>,
    name: String,
    settings: &'a InstallSettings,
    /// An index that was downloaded before this time is not reused.
    refreshed_at: Option<SystemTime>,
}

/// The part of one platform's index that is kept in the cache.
#[derive(Serialize, Deserialize)]
struct IndexExtract {
    downloaded_at: SystemTime,
    builds: Vec<Build>,
}

impl<'a> Channel<'a> {
    pub(in crate::install::source) fn new(
        package: Package<'a>,
        name: String,
        settings: &'a InstallSettings,
        refreshed_at: Option<SystemTime>,
    ) -> Self {
        Self {
            package,
            name,
            settings,
            refreshed_at,
        }
    }

    fn url(&self) -> &'a str {
        &self.settings.config.upstream.conda_channel
    }

    /// The URL of the channel's folder for each usable platform, best first.
    fn subdir_urls(&self) -> impl Iterator<Item = String> {
        self.settings.platforms.iter().filter_map(|platform| {
            let (_, subdir) = SUBDIRS.iter().find(|(known, _)| known == platform)?;
            Some(join(self.url(), subdir))
        })
    }

    /// The package's builds in one folder. A build without a checksum is left out.
    fn builds(&self, client: &Client, subdir_url: &str) -> Result<Vec<Build>, FetchError> {
        let cache = Cache::new(&self.settings.cache);
        let key = format!("conda index {subdir_url}");
        // Lock before reading the cache, because the previous holder may have downloaded the index.
        let lock = cache.lock("conda-index", || {})?;
        let is_current = |extract: &IndexExtract| {
            let time = extract.downloaded_at;
            time.elapsed().is_ok_and(|age| age < MAX_INDEX_AGE)
                && self.refreshed_at.is_none_or(|start| start <= time)
        };
        let mut extract = match cache.read_record(&key).filter(is_current) {
            Some(extract) => extract,
            None => {
                let extract = IndexExtract {
                    builds: download_index(client, subdir_url, lock.empty_folder()?)?,
                    downloaded_at: SystemTime::now(),
                };
                cache.write_record(&key, &extract);
                extract
            }
        };
        (extract.builds).retain(|build| build.name == self.name && build.sha256.is_some());
        Ok(extract.builds)
    }
}

impl Remote for Channel<'_> {
    fn identity(&self) -> String {
        format!("{} at {}", self.name, self.url())
    }

    fn versions(&self, reporter: &Reporter) -> Result<Vec<String>, FetchError> {
        let reporter = reporter.about("the index of conda-forge".to_owned());
        let client = Client::new(self.url(), &reporter);
        let mut versions = Vec::new();
        for subdir_url in self.subdir_urls() {
            let builds = self.builds(&client, &subdir_url)?;
            versions.extend(builds.into_iter().map(|build| build.version));
        }
        Ok(versions)
    }

    fn fetch(
        &self,
        version: &Version,
        folder: &Path,
        reporter: &Reporter,
    ) -> Result<(), FetchError> {
        let client = Client::new(self.url(), reporter);
        for subdir_url in self.subdir_urls() {
            let builds = self.builds(&client, &subdir_url)?.into_iter();
            let fitting =
                builds.filter(|it| it.version.parse().is_ok_and(|v: Version| v == *version));
            let Some(build) = fitting.max_by_key(|it| (it.build_number, is_conda(it))) else {
                continue;
            };
            let url = join(&subdir_url, &build.file);
            let download = Download {
                url: &url,
                limits: SizeLimits::PROGRAM,
                sha256: build.sha256.as_slice(),
            };
            let format = match is_conda(&build) {
                true => CondaFormat::Conda,
                false => CondaFormat::TarBz2,
            };
            let file = client.download(&download, folder)?;
            let is_program = |name: &str| self.package.is_program_name(name);
            let name = installed_name(self.package, version);
            return archive::extract_program(file, format, &is_program, folder, &name)
                .map_err(|error| error.in_file(&redact(&url)));
        }
        Err(FetchError::NotFound("it is no longer listed".to_owned()))
    }
}

/// Returns true for the `.conda` format. It is preferred among equal builds, because it is smaller
/// and faster to unpack.
fn is_conda(build: &Build) -> bool {
    build.file.ends_with(".conda")
}

/// Some mirrors of a channel have only the uncompressed index.
fn download_index(
    client: &Client,
    subdir_url: &str,
    scratch: &Path,
) -> Result<Vec<Build>, FetchError> {
    let get = |url: &str| {
        let download = Download {
            url,
            limits: SizeLimits::PROGRAM,
            sha256: &[],
        };
        client.download(&download, scratch)
    };
    let url = join(subdir_url, "repodata.json");
    let json: Box<dyn Read> = match get(&format!("{url}.zst")) {
        Ok(file) => Box::new(ZstdReader::new(file)),
        Err(FetchError::NotFound(_)) => Box::new(get(&url)?),
        Err(error) => return Err(error),
    };
    repodata::read(&mut json.take(SizeLimits::PROGRAM.unpacked << 20)).map_err(|error| {
        FetchError::Failed(format!("{} is not a conda index: {error}", redact(&url)))
    })
}
