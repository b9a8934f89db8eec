//! Rules about what the configuration files may contain.

pub(crate) mod backend;
mod declared_form;
pub(crate) mod duplicate_declaration;
pub(crate) mod file_missing;
pub(crate) mod file_path;
pub(crate) mod forbidden_setting;
pub(crate) mod forbidden_type;
pub(crate) mod hcl_syntax;
pub(crate) mod module_missing;
pub(crate) mod module_source;
mod path_literal;
pub(crate) mod provider_source;
pub(crate) mod provisioner;
mod resolve;
pub(crate) mod restricted_path;
mod settings;
pub(crate) mod templatefile;
pub(crate) mod undeclared;
pub(crate) mod unknown_block;

use super::Rule;

pub(super) static RULES: &[&Rule] = &[
    &hcl_syntax::RULE,
    &duplicate_declaration::RULE,
    &unknown_block::RULE,
    &provisioner::RULE,
    &backend::RULE,
    &module_source::RULE,
    &module_missing::RULE,
    &provider_source::RULE,
    &forbidden_setting::RULE,
    &restricted_path::RULE,
    &forbidden_type::RULE,
    &templatefile::RULE,
    &file_path::RULE,
    &file_missing::RULE,
    &undeclared::RULE,
];
