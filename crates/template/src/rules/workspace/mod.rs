//! Rules about the number of files and their paths.

pub(crate) mod endpoints_file;
pub(crate) mod no_root_module;
pub(crate) mod path_depth;
mod path_faults;
pub(crate) mod path_form;
pub(crate) mod path_length;
pub(crate) mod path_suffix;
pub(crate) mod tfvars_name;
pub(crate) mod workspace_size;

use super::Rule;

pub(super) static RULES: &[&Rule] = &[
    &workspace_size::RULE,
    &path_length::RULE,
    &path_depth::RULE,
    &path_form::RULE,
    &path_suffix::RULE,
    &tfvars_name::RULE,
    &no_root_module::RULE,
    &endpoints_file::RULE,
];
