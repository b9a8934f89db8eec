//! Python packages in a virtual environment.

use std::path::PathBuf;
use std::process::Command;

use crate::cache::install_once;
use crate::process::run_installer;
use crate::skip::Unavailable;

/// Installs a virtual environment with these pinned packages, such as `moto[server]==5.2.7`, and
/// returns its folder.
///
/// The interpreter is `bin/python`. `name` is used only in the folder's name.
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
