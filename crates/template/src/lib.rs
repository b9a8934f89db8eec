#![doc = include_str!("../README.md")]
#![warn(missing_docs)]

// A module imports only from the modules before it in this order:
// base, diagnostic, document, workspace, module, template, schema, language, rules, check,
// deployment, form, sample, upgrade and editor.
mod base;
mod check;
mod compat;
mod deployment;
mod diagnostic;
mod document;
mod language;
mod module;
mod rules;
mod sample;
mod template;
#[cfg(test)]
mod testing;
mod workspace;

pub use base::address::ProviderSource;
pub use base::parse_error::ParseError;
pub use base::policy::Policy;
pub use base::text::Text;
pub use base::transform::{Product, Transform};
pub use base::version::{Version, VersionConstraint};
pub use check::{Analysis, Compiled, check, without_ignored};
pub use deployment::{ValueFault, ValueFaultKind};
pub use diagnostic::Rule;
pub use document::{MAX_TEMPLATE_BYTES, is_terraform_template};
pub use language::identity::StackIdentity;
pub use language::output::Output;
pub use language::parameter::{Constraints, InvalidValue, Parameter};
pub use language::parameter_type::ParameterType;
pub use language::values::{Given, Values};
pub use module::inventory::ProviderRequirement;
pub use rostf_syntax::diagnostic::{Diagnostic, Diagnostics, Severity};
pub use rostf_syntax::source::Location;

// The items below are for rostf's other crates. They have no stable interface.
#[doc(hidden)]
pub mod editor;
#[doc(hidden)]
pub mod form;
#[doc(hidden)]
pub mod schema;
#[doc(hidden)]
pub mod upgrade;
#[doc(hidden)]
pub use {
    base::address::RegistryModule,
    base::secret::{MASK, Secret},
    base::secret_attribute::{has_secret_suffix, inside_typed_value, secret_attributes},
    check::{FetchedModule, FileAnalysis, ReportedDiagnostic, check_fetched_module, check_packed},
    compat::root::*,
    deployment::{Deployment, Replay, ShownParameter, StackOutput, TerraformOutput},
    deployment::{ResourceObject, ResourceObjects, Secrecy, SecrecyTree, SecretPlaces},
    diagnostic::suggest::nearest,
    document::Origins,
    language::values::{OosReference, OosValue, OosValues},
    module::ResourceMode,
    module::inventory::{DeclaredResource, ModuleCall, ModuleTarget},
    rostf_syntax as syntax,
    rules::RuleSection,
    rules::cloud::SimulatedObject,
    sample::{SampleValues, TextGenerator},
    workspace::{
        PathError, WorkspacePath, is_configuration_file, is_debug_file, is_hcl_file, is_values_file,
    },
};
