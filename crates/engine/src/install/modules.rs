//! Fetches and checks the registry modules that a template calls, directly or indirectly.

use std::fs;
use std::path::Path;

use rostf_template::{
    FetchedModule, ModuleCall, ModuleTarget, ProviderRequirement, RegistryModule,
    VersionConstraint, check_fetched_module,
};

use super::cli_config::CliConfig;
use super::error::io_error;
use super::package::{Package, module_path};
use super::release_query::ReleaseQuery;
use super::search::PackageFinder;
use super::source::module_root;
use super::toolchain::newest_protocol;
use super::{Engine, InstallError, InstallRequest, Module};

/// Limits the nesting of calls, because registry modules can call each other in a cycle.
const MAX_DEPTH: usize = 16;
const MAX_CALLS: usize = 1000;
const MAX_CONFIGURATION_BYTES: u64 = 32 << 20;
const CONFIGURATION_SUFFIXES: [&str; 4] = [".tf", ".tofu", ".tf.json", ".tofu.json"];

pub(super) struct ModuleTree<'a> {
    finder: PackageFinder<'a>,
    engine: &'a Engine,
    request: &'a InstallRequest,
    pub(super) modules: Vec<Module>,
    /// The providers that the fetched modules require.
    pub(super) providers: Vec<ProviderRequirement>,
}

impl<'a> ModuleTree<'a> {
    pub(super) fn fetch(
        finder: PackageFinder<'a>,
        engine: &'a Engine,
        request: &'a InstallRequest,
        calls: &[ModuleCall],
    ) -> Result<Self, InstallError> {
        let mut tree = Self {
            finder,
            engine,
            request,
            modules: Vec::new(),
            providers: Vec::new(),
        };
        for call in calls {
            if let ModuleTarget::Registry {
                address,
                constraint,
            } = &call.target
            {
                tree.add(&call.key, &call.source, address, constraint, 1)?;
            }
        }
        Ok(tree)
    }

    fn add(
        &mut self,
        key: &str,
        source: &str,
        address: &RegistryModule,
        constraint: &VersionConstraint,
        depth: usize,
    ) -> Result<(), InstallError> {
        let release = ReleaseQuery {
            package: Package::Module(address),
            constraint,
            pinned: self.request.pins.of_module(key, address),
            product: self.engine.product,
            protocol: newest_protocol(&self.engine.version),
            cli_config: &CliConfig::default(),
            rank: &|_| 0,
            how_to_mirror: &|| how_to_mirror(address),
        };
        let finder = self.finder;
        let found = release.search(&finder.settings.cache, |wanted| finder.find(wanted))?;
        let (package, name) = (found.path, format!("{address} {}", found.version));
        let mut directory = module_root(&package);
        directory.extend(address.subdirectory());
        let fetched = self.check(&name, &package, &directory, depth)?;

        self.providers.extend_from_slice(fetched.providers());
        self.modules.push(Module {
            key: key.to_owned(),
            source: source.to_owned(),
            version: Some(found.version),
            directory: package.iter().chain(&directory).collect(),
            package: package.clone(),
        });
        for call in fetched.module_calls() {
            let key = format!("{key}.{}", call.key);
            match &call.target {
                ModuleTarget::Registry {
                    address,
                    constraint,
                } => self.add(&key, &call.source, address, constraint, depth + 1)?,
                ModuleTarget::Local { directory } => self.modules.push(Module {
                    key,
                    source: call.source.clone(),
                    version: None,
                    directory: package.iter().chain(Path::new(directory)).collect(),
                    package: package.clone(),
                }),
            }
        }
        Ok(())
    }

    /// Checks a module against the limits and the policy. This runs at every use, even for a cached
    /// module, because the policy or the files in a mirror may have changed.
    fn check(
        &self,
        name: &str,
        package: &Path,
        directory: &Path,
        depth: usize,
    ) -> Result<FetchedModule, InstallError> {
        let unusable = |reason| InstallError::ModuleUnfit {
            module: name.to_owned(),
            reason,
        };
        if depth > MAX_DEPTH || self.modules.len() >= MAX_CALLS {
            return Err(unusable(format!(
                "registry modules may nest {MAX_DEPTH} deep and make {MAX_CALLS} calls in all"
            )));
        }
        let files = configuration_files(package)?.ok_or_else(|| {
            let limit = MAX_CONFIGURATION_BYTES >> 20;
            unusable(format!("it has more than {limit} MiB of configuration"))
        })?;
        if !(files.iter()).any(|(path, _)| Path::new(path).parent() == Some(directory)) {
            let folder = Path::new(".").join(directory);
            return Err(unusable(format!("it has no configuration in {folder:?}")));
        }
        let directory = directory.to_string_lossy();
        let policy = self.request.policy(self.finder.settings);
        let fetched =
            check_fetched_module(name, &files, &directory, policy).map_err(|diagnostics| {
                InstallError::ModuleRefused {
                    module: name.to_owned(),
                    diagnostics,
                }
            })?;
        let (product, version) = (self.engine.product, &self.engine.version);
        let required = fetched.required_version();
        if !required.allows(version) {
            return Err(unusable(format!(
                "its `required_version` is `{required}`, and the engine is {product} {version}"
            )));
        }
        if fetched.needs_older_engine_than(version) && self.request.admitted_policy.is_none() {
            return Err(unusable(format!(
                "it enables a language experiment, which {product} {version} does not accept"
            )));
        }
        Ok(fetched)
    }
}

/// Each file's path in its package, and its content.
type Files = Vec<(String, Vec<u8>)>;

/// The files that an engine could read as configuration, or `None` if they are too large.
fn configuration_files(package: &Path) -> Result<Option<Files>, InstallError> {
    let (mut files, mut size) = (Files::new(), 0);
    let mut folders = vec![String::new()];
    while let Some(prefix) = folders.pop() {
        let folder = package.join(&prefix);
        for entry in fs::read_dir(&folder).map_err(io_error(&folder))? {
            let entry = entry.map_err(io_error(&folder))?;
            let name = format!("{prefix}{}", entry.file_name().to_string_lossy());
            let path = entry.path();
            // Symbolic links to folders are not followed, so a module call that goes through one is
            // refused.
            if entry.file_type().map_err(io_error(&path))?.is_dir() {
                folders.push(name + "/");
            } else if CONFIGURATION_SUFFIXES.iter().any(|end| name.ends_with(end)) {
                size += path.metadata().map_err(io_error(&path))?.len();
                if size > MAX_CONFIGURATION_BYTES {
                    return Ok(None);
                }
                files.push((name, fs::read(&path).map_err(io_error(&path))?));
            }
        }
    }
    files.sort();
    Ok(Some(files))
}

fn how_to_mirror(address: &RegistryModule) -> String {
    format!(
        "put the module's files in a folder MIRROR/{}/VERSION/ and set \
         `module-mirror = \"MIRROR\"` in the configuration's `[install]` table",
        module_path(address).display()
    )
}
