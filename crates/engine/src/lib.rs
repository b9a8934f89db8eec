//! Installs, confines and runs Terraform and OpenTofu, for rostf.

pub mod http;
pub mod install;
