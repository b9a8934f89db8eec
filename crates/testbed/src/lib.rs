//! Real parts for rostf's tests: engines, providers, servers and client libraries.
//!
//! A part is installed on first use into one per-user folder (see [`test_cache`]), so plain
//! `cargo test` needs no set-up. A function that needs a download returns [`Unavailable`] when it
//! cannot have it, which a test passes to [`require!`]. Any other failure is a panic.

mod cache;
mod cloud;
mod conda;
mod engines;
mod kubernetes;
mod moto;
mod npm;
mod postgres;
mod process;
mod python;
mod registry;
mod skip;

pub use cache::{install_once, rostf_cache, test_cache};
pub use cloud::{Call, IssuedKey, MockCloud};
pub use conda::conda_env;
pub use engines::{Engine, Provider, ProviderPackage, QUIET_ENVIRONMENT};
pub use kubernetes::Kubernetes;
pub use moto::Moto;
pub use npm::npm_packages;
pub use postgres::Postgres;
pub use process::{ChildGuard, free_port, let_the_provider_begin, wait_until};
pub use python::python_env;
pub use registry::{Hosting, Proxy, ReceivedRequest, Registry, Reply, Signer, zip};
pub use skip::{Unavailable, announce_skip, or_skip};

/// A few types in the manner of the alicloud provider, as `providers schema -json` would give them.
/// It was written for these tests, and is not that provider's schema.
pub const SMALL_ALICLOUD_SCHEMA: &str = include_str!("small_alicloud.json");
