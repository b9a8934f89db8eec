//! The parts of the user's Terraform or OpenTofu CLI configuration that concern installing
//! providers. Every other setting in those files is ignored.

mod environment;
mod files;
mod hcl1;
mod installation;

use std::collections::BTreeMap;
use std::fs::File;
use std::io::Read;
use std::path::{Path, PathBuf};

use rostf_template::{Product, ProviderSource};
use secrecy::SecretString;

pub use self::environment::CliEnvironment;
use self::hcl1::{Item, ParseError};
use self::installation::Method;
pub(super) use self::installation::MethodKind;
use super::error::{BoxError, InstallError};
use super::mirror_url::MirrorUrl;
use super::package::{ProviderAddress, publisher};
use super::progress::InstallProgress;

const MAX_FILE_BYTES: u64 = 1 << 20;

#[derive(Default)]
pub(super) struct CliConfig {
    pub(super) installation: Option<Installation>,
    /// Empty if there is a `provider_installation` block.
    pub(super) implied_mirrors: Vec<PathBuf>,
    pub(super) plugin_cache: Option<PluginCache>,
    /// The API tokens, keyed by the result of [`normalize_host`].
    tokens: BTreeMap<String, SecretString>,
}

/// A `provider_installation` block.
pub(super) struct Installation {
    pub(super) file: PathBuf,
    methods: Vec<Method>,
}

pub(super) struct PluginCache {
    pub(super) folder: PathBuf,
    /// The variable or file that names the folder.
    pub(super) configured_by: String,
}

impl CliConfig {
    /// Reads the configuration files. As in Terraform, a missing file that an environment variable
    /// names causes only a warning.
    pub(super) fn load(
        environment: &CliEnvironment,
        product: Product,
        progress: &dyn Fn(InstallProgress),
    ) -> Result<Self, InstallError> {
        let mut config = Self::default();
        let variable = "TF_PLUGIN_CACHE_DIR";
        config.plugin_cache = environment.path(variable).map(|folder| PluginCache {
            folder,
            configured_by: variable.to_owned(),
        });
        for path in files::config_files(environment, product) {
            if let Ok(false) = path.try_exists() {
                let path = path.display();
                let message = format!("the Terraform CLI configuration {path} does not exist");
                progress(InstallProgress::Warning { message });
            } else if let Err(source) = config.add_file(&path, environment) {
                return Err(InstallError::CliConfig { path, source });
            }
        }
        for (host, token) in environment.tokens() {
            config.add_token(&host, token);
        }
        if config.installation.is_none() {
            config.implied_mirrors = files::implied_mirrors(environment);
        }
        Ok(config)
    }

    /// The folder of every filesystem mirror, whichever providers it serves.
    pub(super) fn filesystem_mirrors(&self) -> impl Iterator<Item = &PathBuf> {
        let methods = self.installation.iter().flat_map(|it| &it.methods);
        let named = methods.filter_map(|method| match &method.kind {
            MethodKind::FilesystemMirror(folder) => Some(folder),
            _ => None,
        });
        named.chain(&self.implied_mirrors)
    }

    pub(super) fn token_for(&self, mirror: &MirrorUrl) -> Option<&SecretString> {
        self.tokens.get(&normalize_host(&mirror.host()))
    }

    fn add_file(&mut self, path: &Path, environment: &CliEnvironment) -> Result<(), BoxError> {
        for item in hcl1::parse(&read_text(path)?)? {
            match item.key.as_str() {
                "provider_installation" => {
                    if let Some(first) = &self.installation {
                        let file = first.file.display();
                        let problem = format!("may appear only once, and is already in {file}");
                        return Err(item.error(&problem).into());
                    }
                    self.installation = Some(Installation {
                        file: path.to_owned(),
                        methods: installation::parse(&item)?,
                    });
                }
                "plugin_cache_dir" if !item.string()?.is_empty() => {
                    let folder = environment.expand(item.string()?);
                    self.plugin_cache.get_or_insert_with(|| PluginCache {
                        folder,
                        configured_by: path.display().to_string(),
                    });
                }
                "credentials" => self.add_credentials(&item)?,
                _ => {}
            }
        }
        Ok(())
    }

    fn add_credentials(&mut self, block: &Item) -> Result<(), ParseError> {
        for host in block.bodies()?.into_iter().flatten() {
            let settings = host.bodies()?.into_iter().flatten();
            for token in settings.filter(|item| item.key == "token") {
                self.add_token(&host.key, token.string()?);
            }
        }
        Ok(())
    }

    fn add_token(&mut self, host: &str, token: &str) {
        (self.tokens).insert(normalize_host(host), token.trim().into());
    }
}

impl Installation {
    /// Returns the methods whose `include` and `exclude` patterns allow a provider.
    pub(super) fn methods_for(
        &self,
        source: &ProviderSource,
        product: Product,
    ) -> Vec<&MethodKind> {
        // Patterns for Terraform's registry, such as those in Alibaba Cloud's guide, also apply
        // with OpenTofu. Patterns for OpenTofu's registry apply with Terraform only if they are in
        // a `tofurc` file.
        let [terraform, opentofu] =
            [Product::Terraform, Product::OpenTofu].map(Product::registry_host);
        let is_tofurc = self.file.to_string_lossy().ends_with("tofurc");
        let hosts = match source.host().unwrap_or(product.registry_host()) {
            host if host == opentofu => vec![opentofu, terraform],
            host if host == terraform && is_tofurc => vec![terraform, opentofu],
            host => vec![host],
        };
        let namespaces = [source.namespace(), publisher(source)];
        let addresses = ProviderAddress::combinations(&hosts, &namespaces, source.name());
        let serving = self.methods.iter().filter(|it| it.serves(&addresses));
        serving.map(|method| &method.kind).collect()
    }
}

fn normalize_host(host: &str) -> String {
    host.strip_suffix(":443").unwrap_or(host).to_lowercase()
}

fn read_text(path: &Path) -> Result<String, BoxError> {
    let mut bytes = Vec::new();
    (File::open(path)?.take(MAX_FILE_BYTES + 1)).read_to_end(&mut bytes)?;
    if bytes.len() as u64 > MAX_FILE_BYTES {
        return Err("it is larger than 1 MiB".into());
    }
    let text = str::from_utf8(&bytes).map_err(|_| "it is not UTF-8 text; save it as UTF-8")?;
    let text = text.trim_start_matches('\u{feff}');
    Ok(text.replace("\r\n", "\n").replace('\r', "\n"))
}
