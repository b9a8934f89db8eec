//! The two signature schemes of Alibaba Cloud's APIs, for clients and for the server.
//!
//! The functions of signature version 1 are re-exported here. The newer scheme is in [`acs3`].
//! Alibaba Cloud publishes no Rust SDK, so both schemes are written here.

pub mod acs3;
mod query;
mod v1;

pub use self::acs3::sign_acs3;
pub use self::query::{canonical, encode};
pub use self::v1::{sign, string_to_sign, verify};
