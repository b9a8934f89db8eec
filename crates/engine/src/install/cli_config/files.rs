//! Where Terraform and OpenTofu keep their CLI configuration and their implied mirrors.

use std::fs;
use std::path::PathBuf;

use rostf_template::Product;

use super::environment::CliEnvironment;

/// Returns the configuration files to read, in order. If the main file of `product` is missing, the
/// other product's main file is used, because a user of one engine may deploy a template for the
/// other.
pub(super) fn config_files(environment: &CliEnvironment, product: Product) -> Vec<PathBuf> {
    let variables = ["TF_CLI_CONFIG_FILE", "TERRAFORM_CONFIG"];
    if let Some(file) = variables.iter().find_map(|name| environment.path(name)) {
        return vec![file];
    }
    let names = match product {
        Product::Terraform => [".terraformrc", ".tofurc"],
        Product::OpenTofu => [".tofurc", ".terraformrc"],
    };
    let xdg_folder = (environment.path("XDG_CONFIG_HOME")).map(|folder| folder.join("opentofu"));
    let mut main_files = (names.iter().filter_map(|name| environment.in_home(name)))
        .chain(xdg_folder.as_ref().map(|folder| folder.join("tofurc")));
    let mut folders = (environment.in_home(".terraform.d").into_iter()).chain(xdg_folder.clone());

    let entries = folders.find_map(|folder| fs::read_dir(folder).ok());
    let paths = entries.into_iter().flatten().flatten().map(|it| it.path());
    let is_config = |path: &PathBuf| {
        let name = path.to_string_lossy();
        (name.ends_with(".tfrc") || name.ends_with(".tfrc.json")) && path.is_file()
    };
    let mut others: Vec<_> = paths.filter(is_config).collect();
    others.sort();
    let main_file = main_files.find(|file| file.exists());
    main_file.into_iter().chain(others).collect()
}

/// The folders that are filesystem mirrors when no file has a `provider_installation` block.
pub(super) fn implied_mirrors(environment: &CliEnvironment) -> Vec<PathBuf> {
    let data = (environment.path("XDG_DATA_HOME")).or_else(|| environment.in_home(".local/share"));
    let in_data = |relative| data.as_ref().map(|folder| folder.join(relative));
    let folders = [
        environment.in_home(".terraform.d/plugins"),
        environment.in_home("Library/Application Support/io.terraform/plugins"),
        in_data("terraform/plugins"),
        in_data("opentofu/plugins"),
    ];
    (folders.into_iter().flatten().filter(|it| it.is_dir())).collect()
}
