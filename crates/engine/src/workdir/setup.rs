//! Writes the files of a new working folder.

use std::io::ErrorKind;

use rostf_template::Deployment;

use super::dependencies;
use crate::error::RunError;
use crate::files::{create_folder, write_file};
use crate::install::Toolchain;
use crate::layout::relative;
use crate::run::RunContext;
use crate::state::State;

/// Above `terraform.tfvars` and below `*.auto.tfvars`, which is where ROS puts its parameters.
const VARIABLES_FILE: &str = "terraform.tfvars.json";

/// Writes everything that the engine needs into an empty working folder.
pub(super) fn write_files(
    context: &RunContext,
    deployment: &Deployment,
    toolchain: &Toolchain,
    state: Option<&State>,
) -> Result<(), RunError> {
    let layout = &context.layout;
    for folder in layout
        .writable()
        .into_iter()
        .chain([layout.input(), layout.streams()])
    {
        create_folder(&folder)?;
    }
    for (name, text) in context.files.iter() {
        let path = layout.workspace().join(name);
        path.parent().map_or(Ok(()), create_folder)?;
        // Where case is ignored, the unchecked `MAIN.TF` must not become `main.tf`.
        if path.exists() {
            return Err(RunError::io("create", &path)(
                ErrorKind::AlreadyExists.into(),
            ));
        }
        write_file(&path, text)?;
    }
    write_file(
        &layout.workspace().join(VARIABLES_FILE),
        deployment.variables().expose(),
    )?;
    write_file(
        &layout.resolve(relative::CLI_SETTINGS),
        "disable_checkpoint = true\n",
    )?;
    dependencies::install(context, toolchain, deployment, state)?;
    state.map_or(Ok(()), |state| write_file(&layout.state(), state.bytes()))
}
