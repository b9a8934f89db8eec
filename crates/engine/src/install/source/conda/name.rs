//! The names of engines and providers on conda-forge, and of their programs once installed.

use rostf_template::{Product, Version};

use crate::install::package::{Package, namespaces, private_host};

/// Every name that [`package_name`] can return starts with one of these prefixes.
pub(super) const PACKAGE_PREFIXES: [&str; 2] = ["terraform", "opentofu"];

/// The package's name on conda-forge, where a provider has no namespace.
pub(in crate::install::source) fn package_name(package: Package) -> Option<String> {
    match package {
        Package::Engine(Product::Terraform) => Some("terraform".to_owned()),
        Package::Engine(Product::OpenTofu) => Some("opentofu".to_owned()),
        Package::Provider(source)
            if private_host(source.host()).is_none()
                && namespaces(source).contains(&"hashicorp") =>
        {
            package.program_name()
        }
        Package::Provider(_) | Package::Module(_) => None,
    }
}

/// Returns the file name of an installed executable. A provider's name includes its version,
/// because Terraform 0.12 reads the version from there.
pub(super) fn installed_name(package: Package, version: &Version) -> String {
    let name = package.program_name().unwrap_or_default();
    match package {
        Package::Provider(_) => format!("{name}_v{version}"),
        Package::Engine(_) | Package::Module(_) => name,
    }
}
