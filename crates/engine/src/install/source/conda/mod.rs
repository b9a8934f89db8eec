//! conda-forge, through the user's conda client or read directly.
//!
//! Engines and providers are self-contained programs, so only that one file of a package is kept.

mod channel;
mod client;
mod name;
mod repodata;

pub(super) use self::channel::Channel;
pub(super) use self::client::CondaClient;
pub(super) use self::name::package_name;
