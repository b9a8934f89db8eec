//! The engines and providers that the tests run.

use std::fs;
use std::path::{Path, PathBuf};
use std::process::Command;

use crate::conda::conda_env;
use crate::skip::Unavailable;

/// Keeps engines and providers from calling a version service or a cloud's metadata address.
pub const QUIET_ENVIRONMENT: [(&str, &str); 3] = [
    ("CHECKPOINT_DISABLE", "1"),
    ("AWS_EC2_METADATA_DISABLED", "true"),
    ("ALIBABA_CLOUD_ECS_METADATA_DISABLED", "true"),
];

/// A release of Terraform or OpenTofu.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Engine {
    /// `terraform` or `tofu`.
    pub program: &'static str,
    /// The full version, such as `1.5.7`.
    pub version: &'static str,
    package: &'static str,
}

impl Engine {
    /// The only series with its own state format and no `apply -json`.
    pub const TERRAFORM_0_12: Self = Self::terraform("0.12.31");
    /// A release without `terraform_data`, `import` and `check`.
    pub const TERRAFORM_1_3: Self = Self::terraform("1.3.9");
    /// The last Terraform under the MPL.
    pub const TERRAFORM_1_5: Self = Self::terraform("1.5.7");
    /// The fallback engine for the OpenTofu Transforms.
    pub const TOFU_1_9: Self = Self {
        program: "tofu",
        version: "1.9.1",
        package: "opentofu",
    };
    /// Every engine above.
    pub const ALL: [Self; 4] = [
        Self::TERRAFORM_0_12,
        Self::TERRAFORM_1_3,
        Self::TERRAFORM_1_5,
        Self::TOFU_1_9,
    ];

    const fn terraform(version: &'static str) -> Self {
        Self {
            program: "terraform",
            version,
            package: "terraform",
        }
    }

    /// The path of the executable.
    pub fn binary(self) -> Result<PathBuf, Unavailable> {
        let prefix = pinned_env(self.package, self.version)?;
        Ok(prefix.join("bin").join(self.program))
    }

    /// A command that runs the engine in `folder`, under [`QUIET_ENVIRONMENT`].
    pub fn command(self, folder: &Path) -> Result<Command, Unavailable> {
        let mut command = Command::new(self.binary()?);
        command.current_dir(folder).envs(QUIET_ENVIRONMENT);
        Ok(command)
    }
}

/// A release of a provider in the `hashicorp` namespace.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Provider {
    /// The provider's type, such as `random`.
    pub name: &'static str,
    /// The full version, such as `3.9.0`.
    pub version: &'static str,
}

/// Where an installed provider is.
#[derive(Clone, Debug)]
pub struct ProviderPackage {
    /// A filesystem mirror of this provider: `registry.terraform.io/hashicorp/NAME/VERSION/OS_ARCH`.
    pub mirror: PathBuf,
    /// The `OS_ARCH` folder in the mirror.
    pub directory: PathBuf,
    /// The executable in that folder.
    pub binary: PathBuf,
}

impl Provider {
    /// A provider whose resources need no external service.
    pub const RANDOM: Self = Self::new("random", "3.9.0");
    /// A provider whose resources take a configurable time to create.
    pub const TIME: Self = Self::new("time", "0.14.0");
    /// An old provider. It reads files in its own process, which the sandbox tests need.
    pub const TEMPLATE: Self = Self::new("template", "2.2.0");
    /// The AWS provider, which takes about 500 MB.
    pub const AWS: Self = Self::new("aws", "5.31.0");
    /// A provider that needs a Kubernetes API server.
    pub const KUBERNETES: Self = Self::new("kubernetes", "2.38.0");
    /// A provider that needs a Kubernetes API server.
    pub const HELM: Self = Self::new("helm", "2.17.0");

    const fn new(name: &'static str, version: &'static str) -> Self {
        Self { name, version }
    }

    /// Installs the provider if necessary, and returns its paths.
    pub fn package(self) -> Result<ProviderPackage, Unavailable> {
        let prefix = pinned_env(&format!("terraform-provider-{}", self.name), self.version)?;
        let mirror = prefix.join("plugins");
        let release = mirror
            .join("registry.terraform.io/hashicorp")
            .join(self.name)
            .join(self.version);
        let directory = only_entry(&release)?;
        Ok(ProviderPackage {
            mirror,
            binary: only_entry(&directory)?,
            directory,
        })
    }
}

fn pinned_env(package: &str, version: &str) -> Result<PathBuf, Unavailable> {
    conda_env(
        &format!("{package}-{version}"),
        &[&format!("{package}={version}")],
    )
}

fn only_entry(folder: &Path) -> Result<PathBuf, Unavailable> {
    fs::read_dir(folder)
        .and_then(|mut entries| entries.next().transpose())
        .ok()
        .flatten()
        .map(|entry| entry.path())
        .ok_or_else(|| Unavailable::new(format!("the package put nothing in {folder:?}")))
}
