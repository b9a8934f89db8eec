//! Rules about the number of files and their paths.

pub(crate) mod endpoints_file;
pub(crate) mod no_root_module;
pub(crate) mod path_depth;
mod path_errors;
pub(crate) mod path_form;
pub(crate) mod path_length;
pub(crate) mod path_suffix;
pub(crate) mod tfvars_name;

use super::Entry;
use crate::workspace::rules::workspace_size;

pub(super) static RULES: &[Entry] = &[
    Entry::listed(&workspace_size::RULE),
    Entry::checked(&path_length::RULE, path_length::check),
    Entry::checked(&path_depth::RULE, path_depth::check),
    Entry::checked(&path_form::RULE, path_form::check),
    Entry::checked(&path_suffix::RULE, path_suffix::check),
    Entry::checked(&tfvars_name::RULE, tfvars_name::check),
    Entry::checked(&no_root_module::RULE, no_root_module::check),
    Entry::checked(&endpoints_file::RULE, endpoints_file::check),
];
