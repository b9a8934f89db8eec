//! Programs from conda-forge, installed with the py-rattler library so that no conda client is
//! needed.

use std::path::{Path, PathBuf};
use std::process::Command;

use crate::cache::{install_once, lock, test_cache};
use crate::process::run_installer;
use crate::python::python_env;
use crate::skip::Unavailable;

/// `.ci/run` installs its linters with the same script and requirements.
const CREATE_SCRIPT: &str = include_str!("../conda/create.py");
const REQUIREMENTS: &str = include_str!("../conda/requirements.txt");

/// Installs a conda environment with these conda-forge packages, such as `etcd=3.4.16`, and returns
/// its folder.
///
/// The programs are in `bin/`. `name` is used only in the folder's name.
pub fn conda_env(name: &str, packages: &[&str]) -> Result<PathBuf, Unavailable> {
    install_once(name, packages, |prefix| create(prefix, packages))
}

pub(crate) fn create(prefix: &Path, packages: &[&str]) -> Result<(), Unavailable> {
    let rattler = python_env("rattler", &Vec::from_iter(REQUIREMENTS.lines()))?;
    // All environments share one download cache, and this script file.
    let _lock = lock(&test_cache().join("conda.lock"));
    let script = rattler.join("create.py");
    std::fs::write(&script, CREATE_SCRIPT).expect("the test cache is writable");
    run_installer(
        Command::new(rattler.join("bin/python"))
            .arg(script)
            .arg("--cache")
            .arg(test_cache().join("conda-downloads"))
            .arg("--prefix")
            .arg(prefix)
            .args(packages),
    )
}
