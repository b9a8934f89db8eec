//! Engines that the user installed: those in the configuration, and those on `PATH`.

use std::fs::File;
use std::io::Read;
use std::os::unix::fs::MetadataExt;
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};
use std::time::Duration;

use rostf_template::{Product, Version};

use super::process;
use crate::install::cache::Cache;
use crate::install::package::engine_program;
use crate::install::{InstallError, InstallSettings};

const VERSION_TIMEOUT: Duration = Duration::from_secs(30);

/// The product and version of a program, or the reason why it is not a usable engine.
type Identity = Result<(Product, Version), String>;

pub(super) fn configured(
    product: Product,
    settings: &InstallSettings,
) -> Result<Vec<(Version, PathBuf)>, InstallError> {
    let mut engines = Vec::new();
    for path in &settings.config.engines {
        let (actual_product, version) =
            identify(path, settings).map_err(|reason| InstallError::Misconfigured {
                key: "engines",
                path: path.clone(),
                reason,
            })?;
        if actual_product == product {
            engines.push((version, path.clone()));
        }
    }
    Ok(engines)
}

pub(super) fn on_path(product: Product, settings: &InstallSettings) -> Vec<(Version, PathBuf)> {
    let programs = process::executables(engine_program(product), settings.search_path.as_deref());
    let engine = |path: PathBuf| {
        let (actual_product, version) = identify(&path, settings).ok()?;
        (actual_product == product).then_some((version, path))
    };
    programs.into_iter().filter_map(engine).collect()
}

/// Runs a program to find its version. The result is cached until the file changes.
fn identify(path: &Path, settings: &InstallSettings) -> Identity {
    let unusable = |error| format!("cannot be run: {error}");
    let path = path.canonicalize().map_err(unusable)?;
    let file = path.metadata().map_err(unusable)?;
    let stamp = (file.ino(), file.len(), file.ctime(), file.ctime_nsec());
    let key = format!("program {path:?} {stamp:?}");
    let cache = Cache::new(&settings.cache);
    if let Some(identity) = cache.read_record(&key) {
        return identity;
    }

    // Refuse a script, such as a version manager's wrapper. It selects an engine according to the
    // current folder, and could not start that engine from inside the sandbox.
    let mut start = [0; 2];
    (File::open(&path).and_then(|mut file| file.read_exact(&mut start))).map_err(unusable)?;
    if start == *b"#!" {
        return Err("is a script; name the engine's binary instead".to_owned());
    }
    let mut command = Command::new(&path);
    command
        .arg("version")
        .current_dir("/")
        .stdin(Stdio::null())
        .env_clear()
        .env("CHECKPOINT_DISABLE", "1")
        .env("TF_CLI_CONFIG_FILE", "/dev/null");
    let output = process::run(&mut command, VERSION_TIMEOUT).map_err(unusable)?;
    let identity: Identity = (output.stdout.lines().find_map(read_banner))
        .ok_or_else(|| "is neither Terraform nor OpenTofu".to_owned());
    if output.succeeded {
        cache.write_record(&key, &identity);
    }
    identity
}

/// Reads a line such as `Terraform v1.5.7`.
fn read_banner(line: &str) -> Option<(Product, Version)> {
    let (product, version) = line.trim().split_once(" v")?;
    let product = match product {
        "Terraform" => Product::Terraform,
        "OpenTofu" => Product::OpenTofu,
        _ => return None,
    };
    Some((product, version.parse().ok()?))
}
