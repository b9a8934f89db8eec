//! Python packages in a virtual environment.

use std::path::PathBuf;
use std::process::Command;

use crate::cache::install_once;
use crate::process::run_installer;
use crate::skip::Unavailable;

/// A virtual environment with these pinned packages, such as `moto[server]==5.2.7`.
///
/// The interpreter is `bin/python`. `name` only makes the folder recognisable.
pub fn python_env(name: &str, requirements: &[&str]) -> Result<PathBuf, Unavailable> {
    for requirement in requirements {
        assert!(requirement.contains("=="), "pin {requirement} with ==");
    }
    install_once(name, requirements, |folder| {
        run_installer(Command::new("python3").args(["-m", "venv"]).arg(folder))?;
        run_installer(
            Command::new(folder.join("bin/python"))
                .args(["-m", "pip", "install", "--quiet", "--no-compile"])
                .arg("--disable-pip-version-check")
                .args(requirements),
        )
    })
}
