//! The makers' own release sites and registries.

mod client;
mod engines;
mod location;
mod modules;
mod providers;

use std::path::Path;

use rostf_template::{Product, Version};

use self::client::Client;
pub(in crate::install) use self::modules::module_root;
use super::OnReceive;
use crate::install::UpstreamUrls;
use crate::install::error::Setback;
use crate::install::package::{Package, private_host};
use crate::install::search::Wanted;

pub(in crate::install) struct Upstream<'a> {
    wanted: &'a Wanted<'a>,
    urls: &'a UpstreamUrls,
}

impl<'a> Upstream<'a> {
    pub(super) fn new(wanted: &'a Wanted<'a>, urls: &'a UpstreamUrls) -> Self {
        Self { wanted, urls }
    }

    pub(super) fn identity(&self) -> String {
        format!("{} at {}", self.wanted.package, self.site())
    }

    pub(super) fn versions(&self) -> Result<Vec<String>, Setback> {
        let site = self.site();
        let client = Client::new(&site, &|_, _| {});
        match self.wanted.package {
            Package::Engine(product) => engines::versions(&client, product, &site),
            Package::Provider(source) => {
                providers::versions(&client, &site, source, self.wanted.protocol)
            }
            Package::Module(module) => modules::versions(&client, &site, module),
        }
    }

    pub(super) fn fetch(
        &self,
        version: &Version,
        folder: &Path,
        on_receive: OnReceive,
    ) -> Result<(), Setback> {
        let site = self.site();
        match self.wanted.package {
            Package::Engine(product) => {
                let releases = engines::release_url(product, version, self.urls);
                let client = Client::new(&releases, on_receive);
                engines::fetch(&client, &releases, product, version, folder)
            }
            Package::Provider(source) => {
                let client = Client::new(&site, on_receive);
                providers::fetch(&client, &site, source, version, folder)
            }
            Package::Module(module) => {
                let client = Client::new(&site, on_receive);
                let location = modules::locate(&client, &site, module, version, self.urls)?;
                modules::fetch(&client, &location, folder)
            }
        }
    }

    /// The list of an engine's versions, or the registry of anything else.
    fn site(&self) -> String {
        let urls = self.urls;
        let host = match self.wanted.package {
            Package::Engine(Product::Terraform) => {
                return client::under(&urls.terraform_releases, "index.json");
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
}
