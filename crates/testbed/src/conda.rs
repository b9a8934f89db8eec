//! Programs from conda-forge.

use std::path::{Path, PathBuf};
use std::process::Command;

use crate::cache::{install_once, lock, test_cache};
use crate::process::{find_program, run_installer};
use crate::skip::Unavailable;

/// The prefix of an environment with these conda-forge packages, such as `etcd=3.4.16`.
///
/// Its programs are in `bin/`. `name` only makes the folder recognisable.
pub fn conda_env(name: &str, packages: &[&str]) -> Result<PathBuf, Unavailable> {
    install_once(name, packages, |prefix| create(prefix, packages))
}

pub(crate) fn create(prefix: &Path, packages: &[&str]) -> Result<(), Unavailable> {
    let Some(client) = ["micromamba", "mamba", "conda"]
        .into_iter()
        .find_map(find_program)
    else {
        return Err(Unavailable::new(format!(
            "{} must come from conda-forge: put micromamba, mamba or conda on PATH",
            packages.join(", ")
        )));
    };
    // Environments share the client's package cache, which not every client locks.
    let _lock = lock(&test_cache().join("conda.lock"));
    run_installer(
        Command::new(client)
            .args(["create", "--yes", "--quiet", "--override-channels"])
            .args(["--channel", "conda-forge", "--prefix"])
            .arg(prefix)
            .args(packages),
    )
}
