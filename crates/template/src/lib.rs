//! Checks and compiles Alibaba Cloud ROS Terraform-type templates.

mod address;
mod policy;
mod text_form;
mod transform;
mod version;
mod workspace;

pub use address::{ProviderSource, RegistryModule};
pub use policy::Policy;
pub use text_form::ParseError;
pub use transform::{Product, Transform};
pub use version::{Version, VersionConstraint};
pub use workspace::{PathError, WorkspacePath};
