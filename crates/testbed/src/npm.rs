//! Node.js packages.

use std::fs;
use std::path::PathBuf;
use std::process::Command;

use crate::cache::install_once;
use crate::process::run_installer;
use crate::skip::Unavailable;

/// Installs pinned npm packages, such as `ajv@8.17.1`, and returns the `node_modules` folder for
/// use in `NODE_PATH`.
///
/// Install scripts are not run. `name` is used only in the folder's name.
pub fn npm_packages(name: &str, packages: &[&str]) -> Result<PathBuf, Unavailable> {
    for package in packages {
        // A leading `@` starts a scope, not a version.
        assert!(package.rfind('@') > Some(0), "pin {package} with @");
    }
    let folder = install_once(name, packages, |folder| {
        fs::create_dir_all(folder).expect("the test cache is writable");
        fs::write(folder.join("package.json"), "{}").expect("the test cache is writable");
        run_installer(
            Command::new("npm")
                .current_dir(folder)
                .args(["install", "--ignore-scripts", "--no-audit", "--no-fund"])
                .args(packages),
        )
    })?;
    Ok(folder.join("node_modules"))
}
