//! The kinds of installable package, and their file and folder names.

use std::path::{Path, PathBuf};
use std::sync::LazyLock;
use std::{env, fmt, fs};

use rostf_template::{Product, ProviderSource, RegistryModule, Version};

/// The two public registries list the same packages. The cache stores packages from both under this
/// host.
pub(super) const PUBLIC_HOST: &str = "registry.terraform.io";

/// Providers that are not published by HashiCorp, each with its publisher's namespace. A template
/// without `required_providers` still refers to them as `hashicorp/NAME`.
const PUBLISHERS: [(&str, &str); 3] = [
    ("alicloud", "aliyun"),
    ("fortimanager", "fortinetdev"),
    ("fortios", "fortinetdev"),
];

/// Returns Terraform's name for the current platform, such as `linux_amd64`.
pub fn platform() -> &'static str {
    static PLATFORM: LazyLock<String> = LazyLock::new(|| format!("{}_{}", os(), arch()));
    &PLATFORM
}

/// Returns the platforms whose binaries run on `native`, best first. An ARM Mac runs Intel binaries
/// through Rosetta.
pub(super) fn compatible_platforms(native: &str) -> Vec<String> {
    let emulated = (native == "darwin_arm64").then_some("darwin_amd64");
    [native]
        .into_iter()
        .chain(emulated)
        .map(From::from)
        .collect()
}

fn os() -> &'static str {
    match env::consts::OS {
        "macos" => "darwin",
        other => other,
    }
}

fn arch() -> &'static str {
    match env::consts::ARCH {
        "x86_64" => "amd64",
        "aarch64" => "arm64",
        "x86" => "386",
        other => other,
    }
}

/// The host, unless it is one of the public registries.
pub(super) fn private_host(host: Option<&str>) -> Option<&str> {
    let public = [Product::Terraform, Product::OpenTofu].map(Product::registry_host);
    host.filter(|host| !public.contains(host))
}

/// Returns a key that is the same for all ways of writing one provider's address.
pub(super) fn provider_key(source: &ProviderSource) -> String {
    let name = format!("{}/{}", source.namespace(), source.name());
    match private_host(source.host()) {
        Some(host) => format!("{host}/{name}"),
        None => name,
    }
}

/// The name of an engine's executable.
pub(super) fn engine_program(product: Product) -> &'static str {
    match product {
        Product::Terraform => "terraform",
        Product::OpenTofu => "tofu",
    }
}

/// An engine, a provider or a module, without a version.
#[derive(Clone, Copy, Debug)]
pub(super) enum Package<'a> {
    Engine(Product),
    Provider(&'a ProviderSource),
    Module(&'a RegistryModule),
}

/// The namespace under which a provider is really published.
pub(super) fn publisher(source: &ProviderSource) -> &str {
    let is_implied = private_host(source.host()).is_none() && source.namespace() == "hashicorp";
    PUBLISHERS
        .iter()
        .find(|(name, _)| is_implied && *name == source.name())
        .map_or(source.namespace(), |(_, publisher)| publisher)
}

/// Returns all namespaces under which a provider is known, starting with its publisher's.
pub(super) fn namespaces(source: &ProviderSource) -> Vec<&str> {
    let publisher = publisher(source);
    let mut namespaces = vec![publisher];
    if private_host(source.host()).is_none() && PUBLISHERS.contains(&(source.name(), publisher)) {
        namespaces.push("hashicorp");
    }
    namespaces
}

/// `HOST/NAMESPACE/TYPE`, the path under which a mirror stores a provider.
pub(super) struct ProviderAddress<'a> {
    pub(super) host: &'a str,
    pub(super) namespace: &'a str,
    pub(super) name: &'a str,
}

impl<'a> ProviderAddress<'a> {
    /// Returns every address under which a mirror may store a provider. Addresses in `product`'s
    /// registry come first.
    pub(super) fn aliases(source: &'a ProviderSource, product: Product) -> Vec<Self> {
        let hosts = match private_host(source.host()) {
            Some(host) => vec![host],
            None if product == Product::OpenTofu => vec![product.registry_host(), PUBLIC_HOST],
            None => vec![PUBLIC_HOST, Product::OpenTofu.registry_host()],
        };
        Self::combinations(&hosts, &namespaces(source), source.name())
    }

    pub(super) fn combinations(
        hosts: &[&'a str],
        namespaces: &[&'a str],
        name: &'a str,
    ) -> Vec<Self> {
        let on_host = |&host| {
            namespaces.iter().map(move |&namespace| Self {
                host,
                namespace,
                name,
            })
        };
        hosts.iter().flat_map(on_host).collect()
    }
}

impl fmt::Display for ProviderAddress<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}/{}/{}", self.host, self.namespace, self.name)
    }
}

impl Package<'_> {
    /// The folder that holds the package's versions, relative to the cache.
    pub(super) fn cache_path(self) -> PathBuf {
        match self {
            Self::Engine(product) => Path::new("engines").join(engine_program(product)),
            Self::Provider(source) => {
                let host = private_host(source.host()).unwrap_or(PUBLIC_HOST);
                PathBuf::from_iter(["providers", host, publisher(source), source.name()])
            }
            Self::Module(module) => Path::new("modules").join(module_path(module)),
        }
    }

    /// The folder of a release, given the folder named after its version.
    pub(super) fn release_in(self, version_folder: PathBuf, platform: &str) -> PathBuf {
        match self {
            Self::Engine(_) | Self::Provider(_) => version_folder.join(platform),
            Self::Module(_) => version_folder,
        }
    }

    /// The name of the package's executable. A provider's file name may have a version after this
    /// name.
    pub(super) fn program_name(self) -> Option<String> {
        match self {
            Self::Engine(product) => Some(engine_program(product).to_owned()),
            Self::Provider(source) => Some(format!("terraform-provider-{}", source.name())),
            Self::Module(_) => None,
        }
    }

    /// Returns true if `name` is a valid file name for the package's executable.
    pub(super) fn is_program_name(self, name: &str) -> bool {
        let rest = (self.program_name()).and_then(|program| name.strip_prefix(&program));
        rest.is_some_and(|rest| rest.is_empty() || rest.starts_with("_v"))
    }

    /// Finds the package's executable in `folder`.
    pub(super) fn program_in(self, folder: &Path) -> Option<PathBuf> {
        let is_program = |name: &str| self.is_program_name(name);
        fs::read_dir(folder)
            .ok()?
            .flatten()
            .filter(|entry| entry.file_name().to_str().is_some_and(is_program))
            .map(|entry| entry.path())
            .filter(|path| path.is_file())
            .min()
    }

    /// Returns true if `folder` holds a release of the package.
    pub(super) fn is_in(self, folder: &Path) -> bool {
        match self {
            Self::Module(_) => folder.is_dir(),
            _ => self.program_in(folder).is_some(),
        }
    }

    /// The releases in a folder that has a sub-folder for each version.
    pub(super) fn releases_in(self, versions_folder: &Path) -> Vec<(Version, PathBuf)> {
        self.builds_in(versions_folder, platform())
    }

    /// Like [`Self::releases_in`], for the given platform.
    pub(super) fn builds_in(
        self,
        versions_folder: &Path,
        platform: &str,
    ) -> Vec<(Version, PathBuf)> {
        let entries = fs::read_dir(versions_folder)
            .into_iter()
            .flatten()
            .flatten();
        let release = |entry: fs::DirEntry| {
            let version = entry.file_name().to_str()?.parse().ok()?;
            let folder = self.release_in(entry.path(), platform);
            self.is_in(&folder).then_some((version, folder))
        };
        entries.filter_map(release).collect()
    }
}

/// Returns `HOST/NAMESPACE/NAME/SYSTEM` in lower case, because registries ignore case.
pub(super) fn module_path(module: &RegistryModule) -> PathBuf {
    let host = private_host(module.host()).unwrap_or(PUBLIC_HOST);
    let names = [host, module.namespace(), module.name(), module.system()];
    names.map(str::to_ascii_lowercase).iter().collect()
}

impl fmt::Display for Package<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Engine(product) => product.fmt(f),
            Self::Provider(source) => write!(f, "provider {}", provider_key(source)),
            Self::Module(module) => {
                f.write_str("module ")?;
                private_host(module.host())
                    .iter()
                    .try_for_each(|host| write!(f, "{host}/"))?;
                let (namespace, name) = (module.namespace(), module.name());
                write!(f, "{namespace}/{name}/{}", module.system())
            }
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_an_arm_mac_has_a_second_platform() {
        let on_mac = compatible_platforms("darwin_arm64");
        assert_eq!(on_mac, ["darwin_arm64", "darwin_amd64"]);
        assert_eq!(compatible_platforms("linux_arm64"), ["linux_arm64"]);
    }
}
