//! Installing, against a loopback registry and the real conda-forge.

mod channel;
mod cli_config;
mod conda;
mod downloads;
mod engines;
mod modules;
mod network_mirror;
mod providers;
mod signatures;
mod versions;

use std::fs;
use std::path::{Path, PathBuf};
use std::sync::Mutex;

use rostf_engine::install::{
    CliEnvironment, InstallConfig, InstallError, InstallProgress, InstallRequest, InstallSettings,
    Installer, Toolchain,
};
use rostf_template::{Compiled, Policy, Transform};
use rostf_testbed::Registry;
use serde_json::json;
use tempfile::TempDir;

const ALICLOUD: &str = "registry.terraform.io/aliyun/alicloud";
const VPC: &str = r#"resource "alicloud_vpc" "a" {}"#;

/// A machine with an empty cache and an empty `PATH`, whose only network source is `registry`.
struct Machine {
    folder: TempDir,
    registry: Registry,
    settings: InstallSettings,
    warnings: Mutex<Vec<String>>,
}

impl Machine {
    fn new() -> Self {
        #[derive(serde::Deserialize)]
        struct Config {
            install: InstallConfig,
        }
        let (folder, registry) = (tempfile::tempdir().unwrap(), Registry::start());
        let mut settings = InstallSettings::new(folder.path().join("cache"));
        settings.config = toml::from_str::<Config>(&registry.config())
            .unwrap()
            .install;
        settings.search_path = None;
        Self {
            folder,
            registry,
            settings,
            warnings: Mutex::default(),
        }
    }

    /// For tests that never run the engine.
    fn with_placeholder_engines() -> Self {
        let machine = Self::new();
        for version in ["0.12.31", "1.5.7"] {
            machine.registry.add_engine_as("terraform", version, b"-");
        }
        machine.registry.add_engine_as("tofu", "1.8.11", b"-");
        machine
    }

    /// Publishes a provider that is never run.
    fn publish(&self, source: &str, version: &str, protocol: &str) -> String {
        let binary = self.write("placeholder", version);
        (self.registry).add_provider(source, version, protocol, &binary)
    }

    /// Publishes a release of alicloud in the network mirror, and returns its archive's path.
    fn mirror(&self, version: &str) -> String {
        let program = format!("mirrored {version}");
        (self.registry).add_mirrored_provider(ALICLOUD, version, program.as_bytes())
    }

    fn use_mirror(&mut self) {
        self.settings.config.mirror = Some(self.registry.mirror_url().parse().unwrap());
    }

    /// Gives the user these variables, and the folder `home` as `HOME`.
    fn set_variables(&mut self, variables: &[(&str, &str)]) {
        let variables = variables
            .iter()
            .map(|(name, value)| (name.into(), value.into()));
        let home = ("HOME".into(), self.path("home").into());
        self.settings.environment = CliEnvironment::new(variables.chain([home]));
    }

    fn path(&self, name: &str) -> PathBuf {
        self.folder.path().canonicalize().unwrap().join(name)
    }

    fn write(&self, name: &str, content: impl AsRef<[u8]>) -> PathBuf {
        let path = self.path(name);
        fs::create_dir_all(path.parent().unwrap()).unwrap();
        fs::write(&path, content).unwrap();
        path
    }

    fn allow(&mut self, downloads: &str) {
        self.settings.downloads = downloads.parse().unwrap();
    }

    fn installer(&self) -> Installer {
        Installer::new(self.settings.clone())
    }

    fn prepare(&self, hcl: &str) -> Result<Toolchain, InstallError> {
        self.prepare_for("Terraform-v1.5", hcl, |_| {})
    }

    fn prepare_for(
        &self,
        name: &str,
        hcl: &str,
        adjust: impl FnOnce(&mut InstallRequest),
    ) -> Result<Toolchain, InstallError> {
        let mut request = InstallRequest::default();
        adjust(&mut request);
        (self.installer()).prepare(&compile(name, hcl), &request, &|step| {
            if let InstallProgress::Warning { message } = step {
                self.warnings.lock().unwrap().push(message);
            }
        })
    }

    /// The version of the one provider that `hcl` needs.
    #[track_caller]
    fn version(&self, hcl: &str) -> String {
        self.prepare(hcl).unwrap().providers[0].version.to_string()
    }

    /// The version of alicloud that a stack pinned to `version` gets.
    fn pinned_version(&self, version: &str) -> Result<String, InstallError> {
        let pins = json!({"providers": {"hashicorp/alicloud": version}});
        let pinned =
            |request: &mut InstallRequest| request.pins = serde_json::from_value(pins).unwrap();
        let toolchain = self.prepare_for("Terraform-v1.5", VPC, pinned)?;
        Ok(toolchain.providers[0].version.to_string())
    }

    fn take_warnings(&self) -> Vec<String> {
        std::mem::take(&mut self.warnings.lock().unwrap())
    }

    /// Expects exactly one warning since the warnings were last taken.
    #[track_caller]
    fn assert_warned(&self, phrases: &[&str]) {
        let warnings = self.take_warnings();
        let has_all = |warning: &String| phrases.iter().all(|phrase| warning.contains(phrase));
        assert!(
            matches!(&warnings[..], [only] if has_all(only)),
            "{warnings:?}"
        );
    }
}

fn transform(name: &str) -> Transform {
    format!("Aliyun::{name}").parse().unwrap()
}

fn compile(name: &str, hcl: &str) -> Compiled {
    let template = json!({
        "ROSTemplateFormatVersion": "2015-09-01",
        "Transform": transform(name),
        "Workspace": {"main.tf": format!("{hcl}\n")},
    });
    let text = template.to_string();
    let analysis = rostf_template::check("app.json", text.as_bytes(), &Policy::default());
    analysis.compile().unwrap()
}

/// A `terraform` block that requires one provider.
fn requiring(source: &str, constraint: &str) -> String {
    let name = source.rsplit('/').next().unwrap();
    let entry = format!(r#"{name} = {{ source = "{source}", version = "{constraint}" }}"#);
    format!("terraform {{\n required_providers {{\n {entry}\n }}\n}}\n")
}

/// Each provider as `SOURCE VERSION`.
fn providers_of(toolchain: &Toolchain) -> Vec<String> {
    let providers = toolchain.providers.iter();
    (providers.map(|p| format!("{} {}", p.source, p.version))).collect()
}

fn files_under(folder: &Path) -> Vec<PathBuf> {
    let entries = fs::read_dir(folder).into_iter().flatten();
    let paths = entries.map(|entry| entry.unwrap().path());
    let files = paths.flat_map(|path| match path.is_dir() {
        true => files_under(&path),
        false => vec![path],
    });
    files.collect()
}

#[track_caller]
fn assert_error_contains(error: &InstallError, phrases: &[&str]) {
    let text = format!("{error}\n{}", error.help().unwrap_or_default());
    for phrase in phrases {
        assert!(text.contains(phrase), "no {phrase:?} in:\n{text}");
    }
}
