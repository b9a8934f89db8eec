//! Checks and compiles Alibaba Cloud ROS Terraform-type templates.
//!
//! [`check`] reads a template and reports all its faults. If none is an error,
//! [`Analysis::compile`] gives a [`Compiled`] template. Nothing here does I/O.
//!
//! ```
//! use rostf_template::{Policy, check};
//!
//! let template = r#"
//! ROSTemplateFormatVersion: '2015-09-01'
//! Transform: Aliyun::Terraform-v1.5
//! Workspace:
//!   main.tf: resource "random_pet" "name" {}
//! "#;
//! let compiled = check("app.yml", template.as_bytes(), &Policy::default()).compile()?;
//! assert_eq!(compiled.providers()[0].source.to_string(), "hashicorp/random");
//! # Ok::<(), rostf_template::Diagnostics>(())
//! ```

#![warn(missing_docs)]

mod address;
mod analysis;
mod budget;
mod compile;
mod condition;
mod deployment;
mod document;
#[doc(hidden)]
pub mod editor;
mod ignore;
mod interface;
mod json;
mod module;
mod output;
mod parameter;
mod pattern;
mod policy;
mod report;
mod rules;
pub mod schema;
mod secret;
mod suggest;
mod survey;
mod template;
#[cfg(test)]
mod testing;
mod text;
mod text_form;
mod transform;
mod values;
mod version;
mod workspace;

pub use address::{ProviderSource, RegistryModule};
pub use analysis::{Analysis, check, check_document, check_folder, check_packed};
pub use compile::{
    Compiled, DeclaredResource, EngineFault, FetchedModule, ModuleCall, ModuleTarget,
    ProviderRequirement, check_fetched_module,
};
pub use deployment::{
    Deployment, ShownParameter, StackIdentity, StackOutput, TerraformOutput, ValueFault,
    ValueFaultKind,
};
pub use document::{MAX_TEMPLATE_BYTES, Origins, is_terraform_template};
pub use ignore::without_ignored;
pub use module::ResourceMode;
pub use output::Output;
pub use parameter::{Constraints, InvalidValue, Parameter, ParameterType};
pub use policy::Policy;
pub use rostf_syntax as syntax;
pub use rostf_syntax::diagnostic::{Diagnostic, Diagnostics, Severity};
pub use rules::{Rule, RuleSection};
pub use secret::{MASK, Secret};
pub use suggest::nearest;
pub use survey::Survey;
pub use text::Text;
pub use text_form::ParseError;
pub use transform::{Product, Transform};
pub use values::{Given, OosReference, OosValue, OosValues, Values};
pub use version::{Version, VersionConstraint};
pub use workspace::{FolderFile, PathError, WorkspacePath};
