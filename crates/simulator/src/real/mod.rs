//! Runs the real provider without a network, and calls it.
//!
//! `process` starts the program, and `grpc` makes one call. `configuration` builds a configuration
//! with made-up keys. `shared` lets all simulator processes of one engine use one real provider.
//! `pooled` calls a provider that several engines use.

mod configuration;
mod failure;
mod grpc;
mod pooled;
mod process;
mod shared;

pub(crate) use self::configuration::{offline_configuration, without_secrets};
pub(crate) use self::failure::Failure;
pub(crate) use self::grpc::Method;
pub(crate) use self::shared::RealProvider;
