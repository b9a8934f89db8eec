//! The layer below HTTP handlers: the listening socket, TLS, support for very long URLs, and the
//! limits on connections, uploads and slow clients.

mod activity;
mod client_address;
mod connection;
mod error;
mod eviction;
mod listener;
mod long_query;
mod tls;
mod tracked;

pub(crate) use self::activity::Activity;
pub(crate) use self::client_address::ClientAddress;
pub use self::error::StartError;
pub(crate) use self::listener::Listener;
pub(crate) use self::long_query::raw_query;
