#![doc = include_str!("../README.md")]
#![warn(missing_docs)]

mod address;
mod analysis;
mod budget;
mod compile;
mod condition;
mod deployment;
mod document;
mod ignore;
mod interface;
mod invention;
mod json;
mod module;
mod output;
mod parameter;
mod pattern;
mod policy;
mod report;
mod rules;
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

pub use address::ProviderSource;
pub use analysis::{Analysis, check};
pub use compile::{Compiled, ProviderRequirement};
pub use deployment::{StackIdentity, ValueFault, ValueFaultKind};
pub use document::{MAX_TEMPLATE_BYTES, is_terraform_template};
pub use ignore::without_ignored;
pub use output::Output;
pub use parameter::{Constraints, InvalidValue, Parameter, ParameterType};
pub use policy::Policy;
pub use rostf_syntax::diagnostic::{Diagnostic, Diagnostics, Severity};
pub use rostf_syntax::source::Location;
pub use rules::Rule;
pub use text::Text;
pub use text_form::ParseError;
pub use transform::{Product, Transform};
pub use values::{Given, Values};
pub use version::{Version, VersionConstraint};

// The rest serves rostf's other crates, and is not stable.
#[doc(hidden)]
pub mod editor;
#[doc(hidden)]
pub mod form;
#[doc(hidden)]
pub mod schema;
#[doc(hidden)]
pub use {
    address::RegistryModule,
    analysis::check_packed,
    compile::{
        DeclaredResource, EngineFault, FetchedModule, ModuleCall, ModuleTarget,
        check_fetched_module,
    },
    deployment::{Deployment, ShownParameter, StackOutput, TerraformOutput},
    document::Origins,
    invention::{Invention, Suggest},
    module::ResourceMode,
    rostf_syntax as syntax,
    rules::RuleSection,
    secret::{MASK, Secret},
    suggest::nearest,
    survey::Survey,
    values::{OosReference, OosValue, OosValues},
    workspace::{PathError, WorkspacePath},
};
