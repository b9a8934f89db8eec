//! The sections that ROS adds to Terraform, and the values that a user gives for them.
//!
//! Start at `interface`, which reads the sections with `parameter`, `condition`, `output` and
//! `metadata`.

mod children;
pub(crate) mod condition;
pub(crate) mod description;
pub(crate) mod identity;
pub(crate) mod interface;
pub(crate) mod link;
pub(crate) mod metadata;
pub(crate) mod output;
pub(crate) mod parameter;
pub(crate) mod parameter_type;
pub(crate) mod pseudo;
pub(crate) mod rules;
mod section_file;
pub(crate) mod values;
