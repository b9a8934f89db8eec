//! Alibaba Cloud credentials, request signing and RPC calls.
//!
//! This crate is internal to the `rostf` binary and has no stable interface.

pub mod signing;
