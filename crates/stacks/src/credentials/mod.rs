//! The cloud credentials of an account, and how an operation's providers get them.
//!
//! `variables` holds what is configured. `access` resolves it into one Alibaba Cloud credential
//! for an operation. `run` hands that to the provider, and `renewal` replaces it before it expires.

mod access;
mod identity;
mod renewal;
mod run;
mod variables;

pub(crate) use self::access::{CloudAccess, Resolved};
pub use self::identity::{CloudIdentity, uses_alicloud};
pub(crate) use self::run::{RenewedToken, RunCredentials};
pub use self::variables::Credentials;
