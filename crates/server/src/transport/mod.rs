//! The layer below HTTP handlers: the listening socket, TLS, and support for very long URLs.

mod error;
mod listener;
mod long_query;
mod tls;

pub use self::error::StartError;
pub(crate) use self::listener::Listener;
pub(crate) use self::long_query::raw_query;
