//! The official release sites and registries.

mod checksums;
mod discovery;
mod engines;
mod location;
mod modules;
mod providers;

use std::path::Path;

use rostf_template::{Product, ProviderSource, Version};

pub(in crate::install) use self::modules::module_root;
use self::providers::ProviderRegistry;
use super::origin::Remote;
use crate::install::download::{Client, join};
use crate::install::error::FetchError;
use crate::install::package::{Package, private_host};
use crate::install::package_query::PackageQuery;
use crate::install::progress::Reporter;
use crate::install::settings::InstallSettings;

pub(super) struct Upstream<'a> {
    wanted: &'a PackageQuery<'a>,
    settings: &'a InstallSettings,
}

impl<'a> Upstream<'a> {
    pub(super) fn new(wanted: &'a PackageQuery<'a>, settings: &'a InstallSettings) -> Self {
        Self { wanted, settings }
    }

    /// Returns the URL of the version list for an engine, or the URL of the registry for a provider
    /// or module.
    pub(super) fn site(&self) -> String {
        let urls = &self.settings.config.upstream;
        let host = match self.wanted.package {
            Package::Engine(Product::Terraform) => {
                return join(&urls.terraform_releases, "index.json");
            }
            Package::Engine(Product::OpenTofu) => return urls.opentofu_versions.clone(),
            Package::Provider(source) => source.host(),
            Package::Module(module) => module.host(),
        };
        match host.unwrap_or(self.wanted.product.registry_host()) {
            host if private_host(Some(host)).is_some() => format!("https://{host}"),
            host if host == Product::OpenTofu.registry_host() => urls.opentofu_registry.clone(),
            _ => urls.terraform_registry.clone(),
        }
    }

    fn provider_registry<'c>(
        &'c self,
        client: &'c Client,
        source: &ProviderSource,
    ) -> Result<ProviderRegistry<'c>, FetchError> {
        ProviderRegistry::discover(client, &self.site(), source, self.wanted, self.settings)
    }
}

impl Remote for Upstream<'_> {
    fn identity(&self) -> String {
        format!("{} at {}", self.wanted.package, self.site())
    }

    fn versions(&self, reporter: &Reporter) -> Result<Vec<String>, FetchError> {
        let site = self.site();
        let client = Client::new(&site, reporter);
        match self.wanted.package {
            Package::Engine(product) => {
                engines::versions(&client, product, &site, &self.settings.platforms)
            }
            Package::Provider(source) => self.provider_registry(&client, source)?.versions(),
            Package::Module(module) => modules::versions(&client, &site, module),
        }
    }

    fn fetch(
        &self,
        version: &Version,
        folder: &Path,
        reporter: &Reporter,
    ) -> Result<(), FetchError> {
        let site = self.site();
        let client = || Client::new(&site, reporter);
        match self.wanted.package {
            Package::Engine(product) => {
                engines::fetch(product, version, folder, self.settings, reporter)
            }
            Package::Provider(source) => {
                (self.provider_registry(&client(), source)?).fetch(version, folder)
            }
            Package::Module(module) => {
                let (client, urls) = (client(), &self.settings.config.upstream);
                let location = modules::locate(&client, &site, module, version, urls)?;
                modules::fetch(&client, &location, folder)
            }
        }
    }
}
