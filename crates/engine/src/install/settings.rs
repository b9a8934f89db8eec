//! The settings of an [`Installer`](super::Installer): its sources and its cache.

use std::ffi::OsString;
use std::path::{Path, PathBuf};
use std::str::FromStr;
use std::{env, fmt};

use rostf_template::Policy;
use serde::Deserialize;

use super::cli_config::CliEnvironment;
use super::mirror_url::MirrorUrl;
use super::package::{compatible_platforms, platform};

/// All settings of an installer.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct InstallSettings {
    /// The folder for installed packages. Any number of processes may share it.
    pub cache: PathBuf,
    /// The network sources that may be used.
    pub downloads: Downloads,
    /// The sources that the configuration file defines.
    pub config: InstallConfig,
    /// The folders in which engines and conda are looked for, in the form of `PATH`.
    pub search_path: Option<OsString>,
    /// The policy that downloaded modules must satisfy.
    pub policy: Policy,
    /// Where the user's Terraform or OpenTofu CLI configuration is found.
    pub environment: CliEnvironment,
    /// The platforms whose builds may be installed, best first, such as `darwin_arm64`.
    pub platforms: Vec<String>,
}

impl InstallSettings {
    /// The defaults: every source is allowed, programs are looked for on `PATH`, and no Terraform
    /// CLI configuration is read.
    pub fn new(cache: impl Into<PathBuf>) -> Self {
        Self {
            cache: cache.into(),
            downloads: Downloads::ALL,
            config: InstallConfig::default(),
            search_path: env::var_os("PATH"),
            policy: Policy::default(),
            environment: CliEnvironment::default(),
            platforms: compatible_platforms(platform()),
        }
    }
}

/// The `[install]` table of the configuration file.
#[derive(Clone, Debug, Default, PartialEq, Eq, Deserialize)]
#[serde(default, deny_unknown_fields, rename_all = "kebab-case")]
#[non_exhaustive]
pub struct InstallConfig {
    /// Paths of `terraform` and `tofu` executables. rostf runs each one to find its version.
    pub engines: Vec<PathBuf>,
    /// Terraform filesystem mirrors, packed or unpacked.
    pub provider_mirrors: Vec<PathBuf>,
    /// A folder of modules, laid out as `HOST/NAMESPACE/NAME/SYSTEM/VERSION`.
    pub module_mirror: Option<PathBuf>,
    /// A provider network mirror, which is asked before any registry.
    pub mirror: Option<MirrorUrl>,
    /// The URLs of the official release sites and registries, or of proxies for them.
    pub upstream: UpstreamUrls,
}

impl InstallConfig {
    /// Resolves every relative path against `folder`.
    pub fn resolve_paths(&mut self, folder: &Path) {
        let paths = (self.engines.iter_mut())
            .chain(&mut self.provider_mirrors)
            .chain(&mut self.module_mirror)
            .chain(&mut self.upstream.signing_keys);
        for path in paths {
            *path = folder.join(&*path);
        }
    }
}

/// The `[install.upstream]` table.
#[derive(Clone, Debug, PartialEq, Eq, Deserialize)]
#[serde(default, deny_unknown_fields, rename_all = "kebab-case")]
#[non_exhaustive]
pub struct UpstreamUrls {
    /// Holds `index.json` and a folder for each Terraform version.
    pub terraform_releases: String,
    /// Holds a folder `vVERSION` for each OpenTofu version.
    pub opentofu_releases: String,
    /// The list of OpenTofu's versions.
    pub opentofu_versions: String,
    /// The registry for Terraform's providers and modules.
    pub terraform_registry: String,
    /// The registry for OpenTofu's providers and modules.
    pub opentofu_registry: String,
    /// Serves a GitHub repository as `OWNER/NAME/tar.gz/REF`.
    pub github_archives: String,
    /// The conda-forge channel, which is read directly if no conda client is on `PATH`.
    pub conda_channel: String,
    /// Files of OpenPGP public keys that may sign releases, in addition to the publishers' keys.
    pub signing_keys: Vec<PathBuf>,
    /// Whether to accept a release that has no signature. A wrong signature is never accepted.
    pub allow_unsigned: bool,
}

impl Default for UpstreamUrls {
    fn default() -> Self {
        Self {
            terraform_releases: "https://releases.hashicorp.com/terraform".into(),
            opentofu_releases: "https://github.com/opentofu/opentofu/releases/download".into(),
            opentofu_versions: "https://get.opentofu.org/tofu/api.json".into(),
            terraform_registry: "https://registry.terraform.io".into(),
            opentofu_registry: "https://registry.opentofu.org".into(),
            github_archives: "https://codeload.github.com".into(),
            conda_channel: "https://conda.anaconda.org/conda-forge".into(),
            signing_keys: Vec::new(),
            allow_unsigned: false,
        }
    }
}

/// The network sources that may be used: the value of `ROSTF_DOWNLOAD`.
///
/// A network mirror that the user has configured is used unless this is [`Self::NONE`].
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Downloads {
    /// conda-forge.
    pub conda: bool,
    /// The official release sites and registries.
    pub upstream: bool,
}

impl Downloads {
    /// Every source.
    pub const ALL: Self = Self {
        conda: true,
        upstream: true,
    };
    /// Offline.
    pub const NONE: Self = Self {
        conda: false,
        upstream: false,
    };
}

impl Default for Downloads {
    fn default() -> Self {
        Self::ALL
    }
}

/// The error for a string that is not a value of [`Downloads`].
#[derive(Debug, thiserror::Error)]
#[error("`{0}` is not `conda`, `upstream`, `conda,upstream` or `none`")]
pub struct ParseDownloadsError(String);

impl FromStr for Downloads {
    type Err = ParseDownloadsError;

    fn from_str(text: &str) -> Result<Self, Self::Err> {
        let mut downloads = Self::NONE;
        if text.trim() == "none" {
            return Ok(downloads);
        }
        for word in text.split(',') {
            match word.trim() {
                "conda" => downloads.conda = true,
                "upstream" => downloads.upstream = true,
                _ => return Err(ParseDownloadsError(text.to_owned())),
            }
        }
        Ok(downloads)
    }
}

impl fmt::Display for Downloads {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(match (self.conda, self.upstream) {
            (true, true) => "conda,upstream",
            (true, false) => "conda",
            (false, true) => "upstream",
            (false, false) => "none",
        })
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn downloads_are_read_as_they_are_written() {
        for text in ["conda", "upstream", "conda,upstream", "none"] {
            assert_eq!(text.parse::<Downloads>().unwrap().to_string(), text);
        }
        assert_eq!("upstream, conda".parse().ok(), Some(Downloads::ALL));
        for text in ["", "conda,none", "pip", "conda,"] {
            assert!(text.parse::<Downloads>().is_err(), "{text:?}");
        }
    }
}
