//! Version 5 of Terraform's plugin protocol.

pub(crate) mod messages;
pub(crate) mod schema;
