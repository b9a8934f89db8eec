//! The lowest layer: value types and facts about ROS and Terraform that every other layer uses.

pub(crate) mod address;
pub(crate) mod budget;
pub(crate) mod builtin_blocks;
pub(crate) mod collections;
pub(crate) mod file_name;
pub(crate) mod json;
pub(crate) mod parse_error;
pub(crate) mod pattern;
pub(crate) mod policy;
pub(crate) mod secret;
pub(crate) mod secret_attribute;
pub(crate) mod text;
pub(crate) mod transform;
pub(crate) mod version;
